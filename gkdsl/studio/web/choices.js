/** Forms with `data-chooses`, which change what is shown and nothing in the project. @import { Pages } from "./pages.js" */

import { all, on } from "../../emit/web/dom.js";
import { currentPlace } from "./pages.js";
import { showStatus } from "./status.js";

const labelOf = (/** @type {Element} */ element) => element.ariaLabel ?? element.textContent;

/** @param {Pages} pages */
export function useChoices(pages) {
  /** @type {HTMLElement | null} the form that has been typed in since its choices were last taken */
  let typedIn = null;
  /** @type {Set<Element>} */
  const held = new Set();
  let isReplaying = false;

  /** Puts the choices in the address, so that they outlast a reload. @param {HTMLElement} element */
  function choose(element) {
    const form = /** @type {HTMLFormElement} */ (element);
    typedIn = null;
    const query = new URLSearchParams([...new FormData(form)].map(([n, v]) => [n, String(v)]));
    history.replaceState(null, "", `#${form.getAttribute("action")}?${query}`);
    pages.refresh();
  }

  /**
   * Holds back a click on a link, or on a button in a fetched part, since it was made from the
   * earlier choices. The click is replayed afterwards, unless the label has changed.
   * @param {MouseEvent} event
   */
  async function holdClick(event) {
    const target = event.target instanceof Element ? event.target : null;
    if (isReplaying || !target?.closest("form[data-chooses] :is(a, button)")) return;
    if (typedIn?.isConnected) choose(typedIn);
    const pressed = target.closest("a[href^='#'], [data-load] button");
    const opensElsewhere = event.ctrlKey || event.metaKey || event.shiftKey;
    if (!pressed || opensElsewhere || !pages.isOutOfDate(pressed)) return;
    event.preventDefault();
    event.stopPropagation();
    if (held.has(pressed)) return;
    const [label, place] = [labelOf(pressed), currentPlace()];
    held.add(pressed);
    await pages.whenUpToDate(pressed);
    held.delete(pressed);
    if (place !== currentPlace()) return;
    const now = pressed.isConnected ? pressed : document.getElementById(pressed.id);
    if (!(now instanceof HTMLElement) || labelOf(now) !== label) {
      return showStatus("Your choice has changed what that does. Look at it again.");
    }
    isReplaying = true;
    now.click();
    isReplaying = false;
  }
  addEventListener("click", holdClick, true);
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
      const stored = localStorage.getItem(key(box));
      if (stored) Object.assign(box, { checked: stored === "true" });
    }
  });
}
