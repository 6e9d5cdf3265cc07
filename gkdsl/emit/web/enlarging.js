/** Shows a card large enough to read, even on a phone. */

import { all, byId, make, on } from "./dom.js";

export function useEnlarging() {
  const dialog = /** @type {HTMLDialogElement} */ (byId("dialog"));
  on("pointerdown", "dialog", (_, { target }) => target === dialog && dialog.close());
  on("click", "[data-enlarges]", (card) => {
    const close = make("button", { id: "dialog-title", onclick: () => dialog.close() }, "Close");
    const pictures = all(card, "img").map((one) => one.cloneNode());
    if (!pictures.length) return;
    dialog.className = "enlarged";
    dialog.replaceChildren(close, make("div", { className: "scrolls", tabIndex: 0 }, ...pictures));
    dialog.showModal();
  });
}
