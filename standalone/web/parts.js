/**
 * Gets the page's parts: from inside it, from the cache, or from beside it.
 *
 * @typedef {object} Part
 * @property {string} name
 * @property {string} address
 * @property {number} size gzipped, in bytes
 * @property {string} deferred its name for the user, if the studio can start without it
 */

import { all, make } from "../../gkdsl/emit/web/dom.js";

const RETRY_MS = 3000;

/** @returns {Part[]} */
export function listedParts() {
  return all(document, "[data-part]").map(({ dataset, textContent }) => ({
    name: dataset.part ?? "",
    address: textContent,
    size: Number(dataset.size),
    deferred: dataset.deferred ?? "",
  }));
}

/**
 * Fetches parts, with a progress bar. Without a connection it says so, and keeps trying.
 * @param {Part[]} parts @param {Cache | undefined} cache
 * @param {HTMLElement} meter @param {string} title @param {() => void} onFailure
 */
export function fetchParts(parts, cache, meter, title, onFailure) {
  const max = parts.reduce((sum, { size }) => sum + size, 0);
  const [text, bar] = [new Text(), make("progress", { value: 0, max })];
  const counts = parts.map(() => 0);
  meter.replaceChildren(text, bar);
  /** @param {Part} part @param {number} index @returns {Promise<Blob>} */
  const withRetries = (part, index) =>
    fetchPart(part, cache, (count) => {
      counts[index] = count;
      bar.value = counts.reduce((a, b) => a + b);
      text.data = `Loading ${title}: ${Math.round(bar.value / 1e6)} of ${Math.round(max / 1e6)} MB`;
    }).catch(async () => {
      text.data = `Waiting for a connection, to load ${title}`;
      onFailure();
      await new Promise((resume) => setTimeout(resume, RETRY_MS));
      return withRetries(part, index);
    });
  text.data = `Loading ${title}`;
  return Promise.all(parts.map(withRetries));
}

/** @param {Part} part @param {Cache | undefined} cache @param {(count: number) => void} onProgress */
async function fetchPart({ address }, cache, onProgress) {
  const cached = await cache?.match(address);
  const response = cached ?? (await fetch(address));
  if (!response.ok || !response.body) throw new Error(response.statusText);
  /** @type {Uint8Array<ArrayBuffer>[]} */
  const chunks = [];
  let count = 0;
  const counting = new TransformStream({
    transform(chunk, onward) {
      chunks.push(chunk);
      count += chunk.length;
      onProgress(count);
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
  if (!cached) await cache?.put(address, new Response(new Blob(chunks))).catch(console.warn);
  return content;
}
