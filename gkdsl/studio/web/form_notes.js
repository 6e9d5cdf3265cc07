/** Shows the answer to a form: beside the form, or else in a bar across the page. */

import { all, make } from "../../emit/web/dom.js";
import { alertUntilClosed, alertUntilNextAction } from "./status.js";

/** @type {WeakMap<HTMLFormElement, Element>} */
const notes = new WeakMap();

/** @param {HTMLFormElement} form @param {Node} content */
export function showNote(form, content, isError = true) {
  const place =
    form.querySelector(".notes") ??
    form.closest("[data-notes]")?.querySelector(":scope > .notes, :scope > .annotations > .notes");
  clearNote(form);
  if (!place?.isConnected) {
    if (!("saves" in form.dataset)) alertUntilNextAction(content);
    return;
  }
  const shown = make("div", {}, content);
  notes.set(form, shown);
  place.append(shown);
  if (isError && "saves" in form.dataset) setInvalid(form, "true");
  else shown.scrollIntoView({ block: "nearest" });
  place.dispatchEvent(new Event("shown", { bubbles: true }));
}

/** @param {HTMLFormElement} form */
export function clearNote(form) {
  notes.get(form)?.remove();
  setInvalid(form, null);
}

/** @param {HTMLFormElement} form @param {string | null} value */
function setInvalid(form, value) {
  for (const control of all(form, "[aria-label]")) control.ariaInvalid = value;
}

/** Shows what was typed in a form that has left the page. @param {HTMLFormElement} form */
export function showUnsavedText(form) {
  const typed = [...new FormData(form)].filter(([name]) => ["value", "text"].includes(name));
  const value = typed.map(([, text]) => text).join(" / ");
  const ariaLabel = all(form, "[aria-label]")[0]?.ariaLabel;
  clearNote(form);
  const text = make("textarea", { value, ariaLabel, readOnly: true, rows: 1 });
  alertUntilClosed(`Not saved: ${ariaLabel}. Here is what you typed.`, text);
}
