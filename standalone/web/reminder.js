/**
 * The line above every page that says whether the open project exists outside this browser.
 * It is always there, so that the page does not move under its user's hand when that changes.
 * @import { WorkerTransport } from "./worker_transport.js"
 * @import { Storage } from "./storage.js"
 */

import { download, make } from "../../gkdsl/emit/web/dom.js";
import { metadataOf } from "../../gkdsl/studio/web/transport.js";
import { ZIP_ACTION } from "./worker_transport.js";

const IS_A_FILE = location.protocol === "file:";
const NO_PROJECT = IS_A_FILE
  ? "Missing your projects? Firefox keeps them by this file's name and folder: put those back."
  : "Missing your projects? Each browser and each address has its own. Add one from its zip.";
const SAFE = "Your last zip of this project has every change.";
const AT_RISK = "This work is only in this browser.";
const MAY_BE_CLEARED = "The browser may delete it: Safari does after seven days without a visit.";
const FOLLOWS_THE_FILE = "In Firefox, it disappears if this file is moved or renamed.";

/** @param {WorkerTransport} transport @param {Storage} storage */
export function useReminder(transport, storage) {
  const text = make("span");
  const button = make("button", { type: "button", onclick: downloadZip }, "Download a copy");
  const line = make("aside", { id: "reminder", ariaLabel: "Keeping your work" }, text, button);
  document.body.prepend(line);

  async function downloadZip() {
    const response = await transport.send("POST", ZIP_ACTION, "{}");
    const name = metadataOf(response, "download");
    if (name) download(await response.blob(), name);
    else location.hash = "/projects"; // its button shows the reason
  }

  async function show() {
    const [isPersistent, project] = [await storage.isPersistent(), await transport.openProject()];
    const isAtRisk = project !== undefined && project.zipped !== project.changed;
    const risks = [AT_RISK];
    if (!isPersistent) risks.push(MAY_BE_CLEARED);
    if (IS_A_FILE) risks.push(FOLLOWS_THE_FILE);
    if (!project) text.textContent = NO_PROJECT;
    else text.textContent = isAtRisk ? risks.join(" ") : SAFE;
    line.classList.toggle("at-risk", isAtRisk);
    button.style.visibility = isAtRisk ? "" : "hidden";
  }

  transport.afterWork = storage.onPersistence = () => void show().catch(console.warn);
}
