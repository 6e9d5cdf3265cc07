/** Choices that change what is shown, and nothing in the project. @import { Pages } from "./pages.js" */

import { all, on } from "./dom.js";
import { here } from "./pages.js";
import { say } from "./status.js";

/** @param {Element} element */
function labelOf(element) {
  return element.ariaLabel ?? element.textContent;
}

/** @param {Pages} pages */
export function useChoices(pages) {
  /** @type {HTMLElement | null} the form that has been typed in since its choices were last taken */
  let typedIn = null;
  /** @type {Set<Element>} */
  const held = new Set();
  let isReplaying = false;

  /** They are kept in the address, so that they outlast a reload. @param {HTMLElement} element */
  function choose(element) {
    const form = /** @type {HTMLFormElement} */ (element);
    typedIn = null;
    const query = new URLSearchParams([...new FormData(form)].map(([n, v]) => [n, String(v)]));
    history.replaceState(null, "", `#${form.getAttribute("action")}?${query}`);
    pages.refresh();
  }

  /**
   * A link, or a button in a part that is fetched, was made from the earlier choices. So its press
   * waits for the new ones, and is dropped only if it has come to say something else.
   * @param {MouseEvent} event
   */
  async function press(event) {
    const target = event.target instanceof Element ? event.target : null;
    if (isReplaying || !target?.closest("form[data-chooses] :is(a, button)")) return;
    if (typedIn?.isConnected) choose(typedIn);
    const pressed = target.closest("a[href^='#'], [data-load] button");
    const opensElsewhere = event.ctrlKey || event.metaKey || event.shiftKey;
    if (!pressed || opensElsewhere || !pages.isBehind(pressed)) return;
    event.preventDefault();
    event.stopPropagation();
    if (held.has(pressed)) return;
    const [label, place] = [labelOf(pressed), here()];
    held.add(pressed);
    await pages.caughtUp(pressed);
    held.delete(pressed);
    if (place !== here()) return;
    const now = pressed.isConnected ? pressed : document.getElementById(pressed.id);
    if (!(now instanceof HTMLElement) || labelOf(now) !== label) {
      return say("Your choice has changed what that does. Look at it again.");
    }
    isReplaying = true;
    now.click();
    isReplaying = false;
  }
  addEventListener("click", press, true);
  on("input", "form[data-chooses]", (form, { target }) => {
    if (target instanceof HTMLInputElement && target.name) typedIn = form;
  });
  on("change", "form[data-chooses]", choose);
  on("submit", "form[data-chooses]:not([method=post])", (form, event) => {
    event.preventDefault();
    choose(form);
  });

  const key = (/** @type {Element} */ box) => `gkdsl ${box.id}`;
  on("change", "[data-remembers]", (box) =>
    localStorage.setItem(key(box), `${box.matches(":checked")}`),
  );
  document.addEventListener("shown", () => {
    for (const box of all(document, "[data-remembers]")) {
      const kept = localStorage.getItem(key(box));
      if (kept) Object.assign(box, { checked: kept === "true" });
    }
  });
}
