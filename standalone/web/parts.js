/**
 * Gets the page's parts: from inside it, from the cache, or from beside it.
 *
 * @typedef {object} Part
 * @property {string} name
 * @property {string} address
 * @property {number} size gzipped, in bytes
 * @property {string} later what it is called, if the studio can start without it
 */

import { all, make } from "../../gkdsl/studio/web/dom.js";

const RETRY = 3000;

/** @returns {Part[]} */
export function listedParts() {
  return all(document, "[data-part]").map(({ dataset, textContent }) => ({
    name: dataset.part ?? "",
    address: textContent,
    size: Number(dataset.size),
    later: dataset.later ?? "",
  }));
}

/**
 * It waits for as long as they cannot be had, and says so.
 * @param {Part[]} parts @param {Cache | undefined} cache
 * @param {HTMLElement} meter @param {string} called @param {() => void} onFailure
 */
export function fetched(parts, cache, meter, called, onFailure) {
  const max = parts.reduce((sum, { size }) => sum + size, 0);
  const [words, bar] = [new Text(), make("progress", { value: 0, max })];
  const counts = parts.map(() => 0);
  meter.replaceChildren(words, bar);
  /** @param {Part} part @param {number} index @returns {Promise<Blob>} */
  const patiently = (part, index) =>
    unpacked(part, cache, (count) => {
      counts[index] = count;
      bar.value = counts.reduce((a, b) => a + b);
      words.data = `Loading ${called}: ${Math.round(bar.value / 1e6)} of ${Math.round(max / 1e6)} MB`;
    }).catch(async () => {
      words.data = `Waiting for a connection, to load ${called}`;
      onFailure();
      await new Promise((resume) => setTimeout(resume, RETRY));
      return patiently(part, index);
    });
  words.data = `Loading ${called}`;
  return Promise.all(parts.map(patiently));
}

/** @param {Part} part @param {Cache | undefined} cache @param {(count: number) => void} tell */
async function unpacked({ address }, cache, tell) {
  const kept = await cache?.match(address);
  const response = kept ?? (await fetch(address));
  if (!response.ok || !response.body) throw new Error(response.statusText);
  /** @type {Uint8Array<ArrayBuffer>[]} */
  const chunks = [];
  let count = 0;
  const counting = new TransformStream({
    transform(chunk, onward) {
      chunks.push(chunk);
      count += chunk.length;
      tell(count);
      onward.enqueue(chunk);
    },
  });
  // Unpacking tests its checksum, so nothing damaged is kept.
  const stream = response.body.pipeThrough(counting).pipeThrough(new DecompressionStream("gzip"));
  const content = await new Response(stream).blob().catch(async (error) => {
    await cache?.delete(address);
    throw error;
  });
  // With no room for it, the page still works while there is a connection.
  if (!kept) await cache?.put(address, new Response(new Blob(chunks))).catch(console.warn);
  return content;
}
