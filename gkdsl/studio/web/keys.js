/** The keyboard's short cuts. */

import { byId, on } from "./dom.js";

export function useKeys() {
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
