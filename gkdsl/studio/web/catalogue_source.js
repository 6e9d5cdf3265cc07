/**
 * Fetches a catalogue's cards and ledgers from `card_images.py`.
 * @import { Source } from "../../emit/web/catalogue.js"
 * @import { Transport } from "./transport.js"
 */

/** Rejects if there is no answer. @param {Transport} transport @param {string} address */
export async function fetchJson(transport, address) {
  const response = await transport.send("GET", address);
  if (!response.ok) throw new Error(`No answer to ${address}`);
  return response.json();
}

/** @param {Transport} transport @param {string} path @returns {Source} */
export function catalogueSource(transport, path) {
  return (key, part) => fetchJson(transport, `${path}?${new URLSearchParams({ key, part })}`);
}
