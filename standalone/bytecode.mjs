/** Swaps each .py under a folder for its bytecode, which only Pyodide's own Python can make. */

import { loadPyodide } from "pyodide";

const pyodide = await loadPyodide({ env: { PYTHONHASHSEED: "0" } });
pyodide.mountNodeFS("/staged", process.argv[2]);
pyodide.runPython(`
from pathlib import Path
from py_compile import PycInvalidationMode, compile

for path in sorted(Path("/staged").rglob("*.py")):
    name = "/".join(path.parts[3:])
    compile(path, f"{path}c", name, True, invalidation_mode=PycInvalidationMode.UNCHECKED_HASH)
    path.unlink()
`);
