/**
 * Calls Python, in its worker.
 *
 * @typedef {[string, Uint8Array | undefined]} Change a path, with no content if its file was deleted
 *
 * @typedef {object} StorageCommand what to do with the stored projects, and the page to show then
 * @property {string} message
 * @property {string} place
 * @property {string} open_id
 * @property {string} delete_id
 * @property {[string, Change[]]} [added] the title and the files of the project to open
 *
 * @typedef {object} Reply
 * @property {Uint8Array<ArrayBuffer>} body
 * @property {number} status
 * @property {Record<string, string>} headers
 * @property {string} title
 * @property {Change[]} changes
 * @property {StorageCommand} [command] in place of all the rest
 */

import { byId } from "../../gkdsl/emit/web/dom.js";

export class Python {
  // A page that is opened as a file may start no other kind of worker.
  #worker = new Worker(byId("worker").textContent, { type: "module" });
  /** @type {Promise<never>} */
  #failure = new Promise((_, reject) => {
    this.#worker.onerror = ({ message }) => reject(new Error(message ?? "its worker cannot start"));
  });
  /** @type {(progress: [string, number, number]) => void} */
  onProgress = () => {};

  /** @param {string} name @param {unknown[]} values @returns {Promise<any>} */
  call(name, ...values) {
    const { port1, port2 } = new MessageChannel();
    this.#worker.postMessage([name, ...values], [port2]);
    const answer = new Promise((resolve, reject) => {
      port1.onmessage = ({ data }) => {
        if (data.progress) return this.onProgress(data.progress);
        port1.close();
        if (data.error) reject(new Error(data.error));
        else resolve(data.result);
      };
    });
    return Promise.race([answer, this.#failure]);
  }
}
