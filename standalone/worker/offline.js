/** The service worker. The page fills the cache itself, so this has only the page to supply. */

const scope = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));
const home = scope.registration.scope;
// How long a poor connection may hold up a page that is cached.
const TIMEOUT_MS = 4000;

/** The published page if it can be fetched, so that a new build is seen at once. */
async function page() {
  const fresh = fetch(`${home}index.html`, { cache: "no-cache" }).then(
    // A navigation takes no response that has been redirected.
    (response) => new Response(response.body, response),
  );
  const cached = await caches.match(`${home}index.html`, { cacheName: home });
  if (!cached) return fresh;
  const late = new Promise((resolve) => setTimeout(resolve, TIMEOUT_MS, cached));
  return Promise.race([
    fresh.then(
      (found) => (found.ok ? found : cached),
      () => cached,
    ),
    late,
  ]);
}

scope.addEventListener("fetch", (event) => {
  const { mode, url } = event.request;
  const isThePage = [home, `${home}index.html`].includes(url.split(/[?#]/)[0]);
  if (mode === "navigate" && isThePage) event.respondWith(page());
});
