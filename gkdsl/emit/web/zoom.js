/** Shows a card large enough to read, even on a phone. */

import { all, byId, make, on } from "./dom.js";

export function useZoom() {
  const dialog = /** @type {HTMLDialogElement} */ (byId("dialog"));
  on("mousedown", "dialog", (_, event) => {
    if (event.target !== dialog) return;
    // The second half of the double click that opened it must not close it.
    if (event.detail > 1) event.preventDefault();
    else dialog.close();
  });
  on("click", "[data-enlarges]", (card) => {
    const close = make("button", { id: "dialog-title", onclick: () => dialog.close() }, "Close");
    const pictures = all(card, "img").map((one) => one.cloneNode());
    if (!pictures.length) return;
    const shape = getComputedStyle(card).getPropertyValue("--shape");
    const className = Number(shape) > 1 ? "scrolls wide" : "scrolls";
    const sides = make("div", { className, tabIndex: 0 }, ...pictures);
    sides.style.setProperty("--shape", shape);
    dialog.className = "enlarged";
    dialog.replaceChildren(close, sides);
    dialog.showModal();
  });
}
