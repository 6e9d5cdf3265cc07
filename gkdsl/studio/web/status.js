/** What the studio says outside the page: what it did, what it is doing, and what is wrong. */

import { byId, make } from "../../emit/web/dom.js";

let hideTimer = 0;

/** @param {string} text */
export function showStatus(text) {
  clearTimeout(hideTimer);
  byId("status").textContent = text;
  hideTimer = setTimeout(() => showStatus(""), text ? 1200 + 60 * text.length : 2 ** 30);
}

/** @param {[string, number, number] | null} progress With a total of 0, its end is unknown. */
export function showProgress(progress) {
  const status = byId("status");
  if (!progress) {
    if (status.querySelector("progress")) showStatus("");
    return;
  }
  const [task, value, max] = progress;
  clearTimeout(hideTimer);
  status.replaceChildren(task, make("progress", { ariaLabel: task, ...(max && { value, max }) }));
}

/** Shows a bar, or with no content removes it. @param {string} id @param {(Node | string)[]} content */
export function setAlert(id, ...content) {
  const old = document.getElementById(id);
  const bar = make("div", { id }, ...content);
  if (!bar.textContent) old?.remove();
  else if (!old) byId("alerts").append(bar);
  else if (old.textContent !== bar.textContent) old.replaceWith(bar);
}

/** A bar that says why an action failed. It goes at the next action. @param {Node} reason */
export function alertUntilNextAction(reason) {
  const bar = alertUntilClosed(reason);
  for (const type of ["submit", "input", "hashchange"]) {
    addEventListener(type, () => bar.remove(), { capture: true, once: true });
  }
}

/** A bar that stays until it is closed. @param {(Node | string)[]} content */
export function alertUntilClosed(...content) {
  const bar = make("div", {}, ...content);
  bar.append(make("button", { type: "button", onclick: () => bar.remove() }, "Close"));
  return byId("alerts").appendChild(bar);
}
