/** Keeps the site for use offline, and tells of a newer build. @import { Part } from "./parts.js" */

import { byId, make } from "../../gkdsl/emit/web/dom.js";
import { setAlert } from "../../gkdsl/studio/web/status.js";

const HOME = new URL(".", location.href).href;
const PAGE = `${HOME}index.html`;
/** This build's hash. The single file has none, since nothing can update it. */
export const BUILD = byId("build").getAttribute("content");

/** A button that loads the page afresh. @param {string} label @param {string} [place] */
export function reloadButton(label, place) {
  function onclick() {
    if (place) history.pushState(null, "", `#${place}`);
    location.reload();
  }
  return make("button", { type: "button", onclick }, label);
}

/** The site's cache, if any. A browser gives no cache to a site without HTTPS. */
export async function openCache() {
  if (!BUILD || !("serviceWorker" in navigator)) return undefined;
  try {
    await navigator.serviceWorker.register("offline.js");
    return await caches.open(HOME);
  } catch {
    return undefined;
  }
}

/** Announces a newer build. Returns the published page, if it is this build. */
export async function checkForUpdate() {
  const response = BUILD ? await fetch(PAGE, { cache: "no-cache" }).catch(() => {}) : undefined;
  const text = response?.ok ? await response.text() : "";
  const build = /<meta id="build" name="build" content="(\w+)">/.exec(text)?.[1];
  if (build && build !== BUILD) {
    const reload = reloadButton("Reload");
    const later = make("button", { type: "button", onclick: () => setAlert("update") }, "Later");
    setAlert(
      "update",
      "There is a new version of gkdsl. Your projects stay as they are.",
      reload,
      later,
    );
  }
  return build === BUILD ? text : undefined;
}

/**
 * Caches the page. It goes in last, so an update that is cut short leaves the old build whole.
 * @param {Cache} cache @param {Part[]} parts @returns {Promise<boolean>} whether it works offline
 */
export async function storeForOffline(cache, parts) {
  const wanted = [PAGE, ...parts.map(({ address }) => HOME + address)];
  const [page, kept] = [await checkForUpdate(), (await cache.keys()).map(({ url }) => url)];
  if (!page || !wanted.slice(1).every((url) => kept.includes(url))) return kept.includes(PAGE);
  await cache.put(PAGE, new Response(page, { headers: { "Content-Type": "text/html" } }));
  for (const url of kept) if (!wanted.includes(url)) await cache.delete(url);
  await navigator.serviceWorker.ready;
  return true;
}
