/**
 * How the page reaches Python: a server on loopback, or a worker in the browser.
 *
 * @typedef {object} Transport
 * @property {(method: "GET" | "POST", address: string, body?: string) => Promise<Response>} send
 *   It rejects, with words for the user, if Python cannot be reached.
 * @property {(onUpdate: (update: Update) => void) => void} listen
 *
 * @typedef {object} Update
 * @property {string} [version] of the project's files
 * @property {[string, number, number] | null} [progress] a task, how much is done, and of how much
 * @property {string} [error] why Python cannot be reached
 */

/**
 * One of the headers that `Response.with_metadata` adds.
 * @param {Response} response
 * @param {"notes" | "place" | "message" | "version" | "download"} name
 */
export function metadataOf(response, name) {
  return decodeURIComponent(response.headers.get(`X-${name}`) ?? "");
}
