/**
 * How the page reaches Python: a server on loopback, or a worker in the browser.
 *
 * @typedef {object} Transport
 * @property {(method: "GET" | "POST", address: string, body?: string) => Promise<Response>} send
 *   It rejects, with words for the user, if Python cannot be reached.
 * @property {(hear: (news: News) => void) => void} listen
 *
 * @typedef {object} News
 * @property {string} [version] of the project's files
 * @property {[string, number, number] | null} [progress] a task, how much is done, and of how much
 * @property {string} [trouble] why Python cannot be reached
 */

/**
 * One of the notes that `Response.saying` adds.
 * @param {Response} response
 * @param {"notes" | "place" | "said" | "version" | "download"} name
 */
export function noteOf(response, name) {
  return decodeURIComponent(response.headers.get(`X-${name}`) ?? "");
}
