/** Choices that change what is shown, and nothing in the project. @import { Pages } from "./pages.js" */

import { all, on } from "./dom.js";

/** @param {Pages} pages */
export function useChoices(pages) {
  /** They are kept in the address, so that they outlast a reload. @param {HTMLElement} element */
  function choose(element) {
    const form = /** @type {HTMLFormElement} */ (element);
    const query = new URLSearchParams([...new FormData(form)].map(([n, v]) => [n, String(v)]));
    history.replaceState(null, "", `#${form.getAttribute("action")}?${query}`);
    pages.refresh();
  }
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
