/** Starts the studio with no server: Python first, and its larger libraries while it is in use. */

import { byId, download, make, on } from "../../gkdsl/emit/web/dom.js";
import { start } from "../../gkdsl/studio/web/main.js";
import { BUILD, checkForUpdate, openCache, storeForOffline } from "./offline_cache.js";
import { fetchParts, listedParts } from "./parts.js";
import { Python } from "./python.js";
import { useReminder } from "./reminder.js";
import { Storage } from "./storage.js";
import { WorkerTransport } from "./worker_transport.js";

const [loading, downloading] = [byId("loading"), byId("downloading")];
let offline = BUILD
  ? "It is still being stored for use offline."
  : "This file needs no connection.";

function showOfflineStatus() {
  document.getElementById("offline")?.replaceChildren(offline);
}

/** @param {string} message */
function showFatalError(message) {
  loading.replaceChildren(make("p", { className: "problem error" }, message));
}

async function main() {
  if (BUILD && location.protocol === "file:") {
    return showFatalError("This page is for a web host. From a disk, open gkdsl.html instead.");
  }
  const storage = new Storage();
  if (!(await storage.projects().catch(console.error))) {
    return showFatalError(
      "This browser does not let the page store anything. Allow site data, and reload.",
    );
  }
  const [parts, python, cache] = [listedParts(), new Python(), await openCache()];
  const first = parts.filter(({ deferred }) => !deferred);
  const contents = await fetchParts(first, cache, loading, "gkdsl", checkForUpdate);
  const named = Object.fromEntries(first.map(({ name }, index) => [name, contents[index]]));
  loading.replaceChildren("Starting gkdsl…", make("progress"));

  const transport = new WorkerTransport(python, storage);
  const started = python.call("start", named).then(async () => {
    useReminder(transport, storage);
    await transport.sync();
    start(transport);
    // The first page goes ahead of the later parts.
    await new Promise((resume) => document.addEventListener("shown", resume, { once: true }));
  });
  on("click", "[data-licences]", () => download(named.licences, "licences.txt"));
  document.addEventListener("shown", showOfflineStatus);
  document.addEventListener("visibilitychange", () => document.hidden || checkForUpdate());

  async function loadTheRest() {
    downloading.hidden = false;
    /** @type {Promise<void>[]} */
    const added = [];
    for (const part of parts.filter(({ deferred }) => deferred)) {
      const [content] = await fetchParts([part], cache, downloading, part.deferred, checkForUpdate);
      added.push(started.then(() => transport.add(content)));
    }
    await Promise.all(added);
    const isStored = cache && (await storeForOffline(cache, parts).catch(console.warn));
    if (BUILD)
      offline = isStored
        ? "It now works offline."
        : "This browser could not store it for use offline.";
    showOfflineStatus();
  }
  await Promise.all([started, loadTheRest()]).finally(() => downloading.remove());
}

main().catch((error) => {
  console.error(error);
  showFatalError(
    `gkdsl could not start. It needs a recent browser, and about 1 GB of memory. (${error.cause ?? error})`,
  );
});
