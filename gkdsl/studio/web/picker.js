/** Filters a list as its search box is typed in. */

import { all, on } from "../../emit/web/dom.js";
import { Search, wordsOf } from "../../emit/web/search.js";

/** @param {HTMLElement} picker */
function filter(picker) {
  const [box, showAll] = /** @type {HTMLInputElement[]} */ (all(picker, ".finder input"));
  if (!box) return;
  const rows = all(picker, "[data-terms]");
  const entries = rows.map((row) => {
    const [names, terms] = /** @type {string[][]} */ (JSON.parse(row.dataset.terms ?? ""));
    return { row, names, terms, text: all(row, ".about")[0].textContent };
  });
  const [offered, others] = [false, true].map((isOther) => {
    const some = entries.filter(({ row }) => row.matches(".unavailable") === isOther);
    const scores = new Search(some, JSON.parse(box.dataset.spellings ?? "")).find(box.value);
    return [...scores].sort((a, b) => b[1] - a[1]).map(([entry]) => entry);
  });
  const found = showAll?.checked ? [...offered, ...others] : offered;
  for (const count of all(picker, "[data-more]")) count.textContent = String(others.length);
  for (const name of all(picker.parentElement ?? picker, "[data-searched]"))
    name.textContent = box.value.trim() && `“${box.value.trim()}”`;
  // Enter takes the first. `rifle` means the Rifle, not the Anti-Tank Rifle or what carries one.
  const typed = wordsOf(box.value).join(" ");
  const best = found.find(({ names }) => wordsOf(names[0]).join(" ") === typed) ?? found[0];
  if (typed && best?.row.matches("dialog *")) best.row.parentElement?.prepend(best.row);
  const shown = new Set(found.map(({ row }) => row));
  for (const row of rows) row.hidden = !shown.has(row);
  for (const empty of all(picker, ":scope > .empty")) empty.hidden = found.length > 0;
}

export function usePickers() {
  on("input", ".picker", filter);
  document.addEventListener("shown", () => all(document, "main .picker").forEach(filter));
  on("keydown", ".picker", (picker, event) => {
    const rows = all(picker, "[data-terms]:not([hidden])");
    const at = rows.findIndex((row) => row.contains(document.activeElement));
    const first = (/** @type {number} */ row) => rows[row] && all(rows[row], "a, button, input")[0];
    if (event.key === "Enter" && document.activeElement?.matches("[type=search]"))
      first(0)?.click();
    else if (event.key === "ArrowDown") first(at + 1)?.focus();
    else if (event.key === "ArrowUp") (first(at - 1) ?? all(picker, "[type=search]")[0])?.focus();
    else return;
    event.preventDefault();
  });
}
