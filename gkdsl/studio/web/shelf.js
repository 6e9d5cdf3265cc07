/**
 * A catalogue's entries, from `shelf.py`.
 * @import { Source } from "../../emit/web/catalogue.js"
 * @import { Transport } from "./transport.js"
 */

/** It rejects if there is no answer. @param {Transport} transport @param {string} address */
export async function dataAt(transport, address) {
  const response = await transport.send("GET", address);
  if (!response.ok) throw new Error(`No answer to ${address}`);
  return response.json();
}

/** @param {Transport} transport @param {string} path @returns {Source} */
export function partsAt(transport, path) {
  return (key, part) => dataAt(transport, `${path}?${new URLSearchParams({ key, part })}`);
}
