/** The worker that Python runs in. Each call brings a port, for its progress and its result. */

const LIBRARIES = "/libraries";
const START = `
import json, sys
sys.path.append("${LIBRARIES}")
from gkdsl.studio.browser.missing_libraries import MissingLibraryFinder
sys.meta_path.append(MissingLibraryFinder(json.loads(pending)))
from gkdsl.studio.browser.tab import Tab
Tab("/projects", progress)
`;

/** @type {any} */
let pyodide;
/** @type {any} */
let tab;
/** @type {MessagePort} */
let caller;

/** @param {Record<string, Blob>} parts */
async function start(parts) {
  /** @param {string} name */
  const imported = (name) =>
    import(URL.createObjectURL(new Blob([parts[name]], { type: "text/javascript" })));
  // Pyodide would wait for ever, and say nothing.
  if (!WebAssembly.validate(await parts["pyodide.asm.wasm"].arrayBuffer())) {
    throw new Error("this browser's WebAssembly is too old");
  }
  // Pyodide takes its WebAssembly only by fetching it, and one file has nothing beside it.
  const headers = { "Content-Type": "application/wasm" };
  self.fetch = async (address) =>
    new Response(parts[`${address}`.split("/").pop() ?? ""], { headers });
  pyodide = await (await imported("pyodide.mjs")).loadPyodide({
    indexURL: "parts:/",
    createPyodideModule: (await imported("pyodide.asm.mjs")).default,
  });
  await unpack(parts.libraries);
  await unpack(parts.gkdsl);
  const progress = (/** @type {unknown[]} */ ...values) => caller.postMessage({ progress: values });
  const globals = pyodide.toPy({ pending: await parts.pending.text(), progress });
  tab = pyodide.runPython(START, { globals });
}

/** @param {Blob} part */
async function unpack(part) {
  pyodide.unpackArchive(await part.arrayBuffer(), "zip", { extractDir: LIBRARIES });
}

/** A method of `Tab`. @param {string} name @param {unknown[]} values */
function call(name, values) {
  const given = values.map((value) => pyodide.toPy(value));
  const result = tab[name](...given);
  const plain = result?.toJs?.({ dict_converter: Object.fromEntries }) ?? result;
  for (const proxy of [...given, result]) proxy?.destroy?.();
  return plain;
}

addEventListener("message", async ({ data: [name, ...values], ports: [port] }) => {
  caller = port;
  try {
    const own = { start, unpack }[/** @type {"start" | "unpack"} */ (name)];
    port.postMessage({ result: own ? await own(values[0]) : call(name, values) });
  } catch (error) {
    port.postMessage({ error: String(error) });
  }
});
