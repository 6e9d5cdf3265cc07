/**
 * What a reader has done in the catalogue. It lasts as long as the tab.
 *
 * @typedef {object} Memory
 * @property {Record<string, string>} choices the search and the menus
 * @property {string[]} pins
 * @property {boolean} together whether only the pinned are shown
 * @property {string[]} open the ids of the open branches
 * @property {[key: string, top: number] | null} place the first entry on screen, and where
 */

const MEMORY_NAME = `gkdsl catalogue ${location.pathname}`;

/** @returns {Memory} */
export function recall() {
  const fresh = { choices: {}, pins: [], together: false, open: [], place: null };
  try {
    return { ...fresh, ...JSON.parse(sessionStorage.getItem(MEMORY_NAME) ?? "{}") };
  } catch {
    return fresh;
  }
}

/** @param {Memory} memory */
export function remember(memory) {
  try {
    sessionStorage.setItem(MEMORY_NAME, JSON.stringify(memory));
  } catch {
    // A browser that blocks storage still shows the catalogue.
  }
}
