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
import { byId, unpacked } from "./dom.js";
import { useZoom } from "./zoom.js";

/** @type {Packed} */
const { index, pieces, parts } = await unpacked();
useZoom();
new Catalogue(byId("catalogue"), async (key, part) => {
  if (part === "ledger") return [parts[key].ledger];
  return parts[key][part].map((page) => page.map((number) => pieces[number]).join(""));
}).show(index);
