/** Keeps a playtest going, one short request after another. @import { Pages } from "./pages.js" */

/** @param {Pages} pages */
export function usePlaytest(pages) {
  document.addEventListener("shown", ({ target: part }) => {
    if (!(part instanceof Element && part.matches("#progress:not([data-failed])"))) return;
    if (part.querySelector("[data-continues]")) part.ariaBusy = "true";
    else if (part.querySelector("[data-ended]")) pages.refresh();
  });
}
