/** Filters a list as its search box is typed in. */

import { all, on } from "../../emit/web/dom.js";

/** Text without case, accents or punctuation, so that `t34` finds "T-34". @param {string} text */
function normalized(text) {
  return text
    .normalize("NFKD")
    .toLowerCase()
    .replace(/[^\p{L}\p{N}\s]/gu, "");
}

/** @param {HTMLElement} picker */
function filter(picker) {
  const [search, others] = /** @type {HTMLInputElement[]} */ (all(picker, ".finder input"));
  const words = normalized(search?.value ?? "").split(/\s+/);
  const has = (/** @type {string} */ text) =>
    words.every((word) => normalized(text).includes(word));
  const rows = all(picker, "[data-words]");
  const available = rows.filter((row) => others?.checked || !row.matches(".unavailable"));
  const name = (/** @type {HTMLElement} */ row) =>
    `${all(row, "b")[0].textContent} ${row.dataset.words}`;
  // Every weapon's figures say "damage", so they count only where no name does.
  const named = available.filter((row) => has(name(row)));
  const found = named.length
    ? named
    : available.filter((row) => has(all(row, ".about")[0].textContent));
  // Enter takes the first, and `rifle` does not mean the Anti-Tank Rifle.
  const exact = found.find(
    (row) => normalized(all(row, "b")[0].textContent) === words.join(" ").trim(),
  );
  if (exact?.matches("dialog *")) exact.parentElement?.prepend(exact);
  for (const row of rows) row.hidden = !found.includes(row);
  for (const empty of all(picker, ":scope > .empty")) empty.hidden = found.length > 0;
}

export function usePickers() {
  on("input", ".picker", filter);
  document.addEventListener("shown", () => all(document, "main .picker").forEach(filter));
  on("keydown", ".picker", (picker, event) => {
    const rows = all(picker, "[data-words]:not([hidden])");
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
