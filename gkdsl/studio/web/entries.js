/**
 * Keeps each entry of a list with its own elements when entries come, go or move.
 * An entry's ids hold its index, so morphing alone would give its focus and typing to a neighbour.
 */

import { all } from "../../emit/web/dom.js";

/**
 * Renumbers the entries, before morphing into `page`. Returns a function that restores the focus.
 * @param {DocumentFragment} page
 */
export function followEntries(page) {
  const focused = document.activeElement;
  const fallbacks = focusFallbacks(focused);
  // Outer lists come first, and give the lists inside them their new ids.
  for (const wanted of all(page, "ul.entries")) {
    const list = document.getElementById(wanted.id);
    if (list) renumber(entriesOf(list), entriesOf(wanted));
  }
  return () => {
    if (!focused?.isConnected) fallbacks.find((one) => one.isConnected)?.focus();
  };
}

/** @param {Element} list */
function entriesOf(list) {
  return all(list, ":scope > .entry");
}

/**
 * Where the focus can go if the element is removed: its entry, or a later row.
 * Not their buttons, which a repeated key would press.
 * @param {Element | null} element
 */
function focusFallbacks(element) {
  const entry = element?.closest(".entry");
  if (!(entry instanceof HTMLElement && entry.parentElement)) return [];
  const rows = all(entry.parentElement, ":scope > li");
  return rows.slice(rows.indexOf(entry));
}

/** @param {HTMLElement[]} old @param {HTMLElement[]} wanted */
function renumber(old, wanted) {
  const pairs = paired(old, wanted);
  for (const entry of old) if (!pairs.includes(entry)) entry.remove();
  for (const [index, entry] of pairs.entries()) {
    if (entry && entry.id !== wanted[index].id) rename(entry, wanted[index]);
  }
  const kept = pairs.filter((entry) => entry !== undefined);
  if (old.filter((entry) => entry.isConnected).every((entry, at) => entry === kept[at])) return;
  // Moving an element takes its focus away, so the others move around it.
  const fixed = kept.find((entry) => entry.contains(document.activeElement)) ?? kept[0];
  fixed.before(...kept.slice(0, kept.indexOf(fixed)));
  fixed.after(...kept.slice(kept.indexOf(fixed) + 1));
}

/**
 * For each wanted entry, the old one that it is, if any.
 * @param {HTMLElement[]} old @param {HTMLElement[]} wanted
 */
function paired(old, wanted) {
  const unmatched = new Set(old);
  const take = (/** @type {HTMLElement | undefined} */ entry) =>
    entry && unmatched.delete(entry) ? entry : undefined;
  const texts = wanted.map(({ dataset }) => dataset.text);
  const isUnmoved = (/** @type {number} */ at) =>
    old.length === wanted.length && old[at].dataset.text === texts[at];
  const pairs = texts
    .map((_, at) => (isUnmoved(at) ? take(old[at]) : undefined))
    .map((entry, at) => entry ?? take([...unmatched].find((e) => e.dataset.text === texts[at])));
  // If as many are left on each side, they have been edited where they stand.
  const isEdited = unmatched.size === pairs.filter((entry) => !entry).length;
  return isEdited ? pairs.map((entry) => entry ?? take([...unmatched][0])) : pairs;
}

/** @param {HTMLElement} entry @param {HTMLElement} wanted */
function rename(entry, wanted) {
  const [from, to] = [entry, wanted].map(({ id }) => id.replace("entry-", ""));
  const holders = { id: "[id]", list: "[list]", value: "[name=path]" };
  for (const [name, selector] of Object.entries(holders)) {
    for (const element of all(entry, selector)) {
      element.setAttribute(name, (element.getAttribute(name) ?? "").replace(from, to));
    }
  }
  entry.id = wanted.id;
}
