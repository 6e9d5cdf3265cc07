/** Keyboard shortcuts, and double clicks. */

import { byId, on } from "../../emit/web/dom.js";

/**
 * Ignores a double click's second half, since another button may be under the pointer by then.
 * @param {MouseEvent} event
 */
function dropSecondClick(event) {
  const pressed = event.target instanceof Element && event.target.closest("a, button");
  if (event.detail < 2 || !pressed || pressed.closest("#history, [data-repeats]")) return;
  event.preventDefault();
  event.stopPropagation();
}

export function useKeys() {
  addEventListener("click", dropSecondClick, true);
  on("click", "[data-focus]", ({ dataset }) => byId(dataset.focus ?? "").focus());
  on("keydown", "html", (_, event) => {
    const key = event.key.toLowerCase();
    // A box of text has the browser's own undo.
    const isTyping = document.activeElement?.matches("textarea, input:not([type=checkbox])");
    if (!(event.ctrlKey || event.metaKey) || !"zy".includes(key) || isTyping) return;
    if (document.querySelector("dialog[open]")) return;
    event.preventDefault();
    byId(key === "y" || event.shiftKey ? "redo" : "undo").click();
  });
  on("keydown", "input[data-steps]", (element, event) => {
    const input = /** @type {HTMLInputElement} */ (element);
    const step = { ArrowUp: 1, ArrowDown: -1 }[event.key];
    const figure = Number((input.value || input.placeholder.replace("?", "")).replace("−", "-"));
    if (!step || Number.isNaN(figure)) return;
    event.preventDefault();
    input.value = String(Number((figure + step).toFixed(6)));
    input.dispatchEvent(new Event("input", { bubbles: true }));
  });
}
