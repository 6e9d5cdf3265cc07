/** Starts the studio with no server: Python first, and its larger libraries while it is in use. */

import { byId, make, on } from "../../gkdsl/studio/web/dom.js";
import { start } from "../../gkdsl/studio/web/main.js";
import { download } from "../../gkdsl/studio/web/sending.js";
import { InBrowser } from "./in_browser.js";
import { BUILD, checkForUpdate, keep, openCache } from "./keeping.js";
import { fetched, listedParts } from "./parts.js";
import { Python } from "./python.js";
import { useReminder } from "./reminder.js";
import { Storage } from "./storage.js";

const [loading, downloading] = [byId("loading"), byId("downloading")];
let offline = BUILD
  ? "It is still being stored for use offline."
  : "This file needs no connection.";

function sayIfOffline() {
  document.getElementById("offline")?.replaceChildren(offline);
}

/** @param {string} message */
function giveUp(message) {
  loading.replaceChildren(make("p", { className: "problem error" }, message));
}

async function main() {
  if (BUILD && location.protocol === "file:") {
    return giveUp("This page is for a web host. From a disk, open gkdsl.html instead.");
  }
  const storage = new Storage();
  if (!(await storage.projects().catch(console.error))) {
    return giveUp("This browser lets the page store nothing. Allow it site data, and reload.");
  }
  const [parts, python, cache] = [listedParts(), new Python(), await openCache()];
  const first = parts.filter(({ later }) => !later);
  const contents = await fetched(first, cache, loading, "gkdsl", checkForUpdate);
  const named = Object.fromEntries(first.map(({ name }, index) => [name, contents[index]]));
  loading.replaceChildren("Starting gkdsl…", make("progress"));

  const transport = new InBrowser(python, storage);
  const started = python.call("start", named).then(async () => {
    useReminder(transport, storage);
    await transport.catchUp();
    start(transport);
    // The first page goes ahead of the later parts.
    await new Promise((resume) => document.addEventListener("shown", resume, { once: true }));
  });
  on("click", "[data-licences]", () => download(named.licences, "licences.txt"));
  document.addEventListener("shown", sayIfOffline);
  document.addEventListener("visibilitychange", () => document.hidden || checkForUpdate());

  async function loadTheRest() {
    downloading.hidden = false;
    /** @type {Promise<void>[]} */
    const added = [];
    for (const part of parts.filter(({ later }) => later)) {
      const [content] = await fetched([part], cache, downloading, part.later, checkForUpdate);
      added.push(started.then(() => transport.add(content)));
    }
    await Promise.all(added);
    const isKept = cache && (await keep(cache, parts).catch(console.warn));
    if (BUILD)
      offline = isKept
        ? "It now works offline."
        : "This browser could not store it for use offline.";
    sayIfOffline();
  }
  await Promise.all([started, loadTheRest()]).finally(() => downloading.remove());
}

main().catch((error) => {
  console.error(error);
  giveUp(
    `gkdsl could not start. It needs a recent browser, and about 1 GB of memory. (${error.cause ?? error})`,
  );
});
