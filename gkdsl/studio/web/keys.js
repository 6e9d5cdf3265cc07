/** Keyboard shortcuts, a phone's keypad, and double clicks. */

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

/** A phone's keypad has no minus and no letters, so two keys beside the box give them. */
function useKeypad() {
  /** @type {HTMLInputElement | undefined} the box that has changed to letters */
  let lettered;
  const keepLetters = () => {
    if (lettered === document.activeElement) lettered.inputMode = "text";
    else lettered = undefined;
  };
  document.addEventListener("shown", keepLetters);
  // The box keeps the focus, or the keypad would close.
  on("mousedown", "[data-key]", (_, event) => event.preventDefault());
  on("click", ".box:has([data-key])", (box, { target }) => {
    const key = target instanceof HTMLElement && target.dataset.key;
    const input = /** @type {HTMLInputElement} */ (box.querySelector("input"));
    if (key === "sign") {
      input.value = (/^[-−]/.test(input.value) ? "" : "-") + input.value.replace(/^[-−+]/, "");
      input.dispatchEvent(new Event("input", { bubbles: true }));
    } else if (key === "letters") {
      lettered = input;
      keepLetters();
    }
  });
}

export function useKeys() {
  useKeypad();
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
