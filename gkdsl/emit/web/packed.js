/**
 * Starts the static page, from what `html.py` has packed into it.
 * @import { Index } from "./catalogue.js"
 *
 * @typedef {object} Packed
 * @property {Index} index
 * @property {string[]} pieces of SVG
 * @property {Record<string, {front: number[][], back: number[][], ledger: string}>} parts
 */

import { Catalogue } from "./catalogue.js";
import { byId } from "./dom.js";
import { useZoom } from "./zoom.js";

/** @param {string} base64 @returns {Promise<Packed>} */
function unpacked(base64) {
  const letters = atob(base64);
  const bytes = new Uint8Array(letters.length).map((_, at) => letters.charCodeAt(at));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  return new Response(stream).json();
}

const { index, pieces, parts } = await unpacked(byId("packed").textContent);
useZoom();
new Catalogue(byId("catalogue"), async (key, part) => {
  if (part === "ledger") return [parts[key].ledger];
  return parts[key][part].map((page) => page.map((number) => pieces[number]).join(""));
}).show(index);
