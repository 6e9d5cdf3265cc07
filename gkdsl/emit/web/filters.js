/**
 * The catalogue's menus: the options in each, and which entries a choice leaves, in what order.
 * @import { Entry, Index } from "./catalogue.js"
 *
 * @typedef {Record<string, string>} Choices by the name of the control
 * @typedef {[value: string, label: string]} MenuOption
 */

const ALPHABET = new Intl.Collator("en", { numeric: true, sensitivity: "base" });
const LAST = Number.MAX_SAFE_INTEGER;

/** @type {Record<string, [string, (a: Entry, b: Entry) => number]>} */
const ORDERS = {
  name: ["Name", (a, b) => ALPHABET.compare(a.name, b.name)],
  cheapest: ["Cheapest first", (a, b) => (a.value ?? LAST) - (b.value ?? LAST)],
  costliest: ["Most expensive first", (a, b) => (b.value ?? -LAST) - (a.value ?? -LAST)],
  earliest: ["Earliest first", (a, b) => (a.year ?? LAST) - (b.year ?? LAST)],
  latest: ["Latest first", (a, b) => (b.year ?? -LAST) - (a.year ?? -LAST)],
};

/**
 * Each menu's options in the chosen game. A menu with nothing to choose between is empty.
 * @param {Index} index @param {string} game @returns {Record<string, MenuOption[]>}
 */
export function menusOf({ entries, nations, years }, game) {
  const some = entries.filter((entry) => entry.game === game);
  const among = some.length ? some : entries;
  /** @param {string[]} values */
  function distinct(values, label = (/** @type {string} */ value) => value) {
    /** @type {MenuOption[]} */
    const options = [...new Set(values)].map((value) => [value, label(value)]);
    return options.length > 1 ? options.sort((a, b) => ALPHABET.compare(a[1], b[1])) : [];
  }
  /** @param {string} any @param {MenuOption[]} options @returns {MenuOption[]} */
  const menu = (any, options) => (options.length ? [["", any], ...options] : []);
  const isDated = among.some((entry) => entry.year);
  const isPriced = among.some((entry) => entry.value !== null);
  const orders = ["name", ...(isPriced ? ["cheapest", "costliest"] : [])];
  if (isDated) orders.push("earliest", "latest");
  const served = among.flatMap((entry) => Object.keys(entry.service)).filter(Boolean);
  const nationOptions = distinct(served, (id) => nations[id]);
  /** @type {MenuOption[]} */
  const orderOptions = orders.map((order) => [order, ORDERS[order][0]]);
  return {
    game: menu("All games", distinct(entries.map((entry) => entry.game))),
    kind: menu("All kinds", distinct(among.map((entry) => entry.kind))),
    nation: menu("All nations", nationOptions),
    year: menu("Any year", isDated ? years.map((year) => [`${year}`, `${year}`]) : []),
    whose: menu("Anywhere", distinct(among.map((entry) => entry.whose))),
    order: menu("Best match", orderOptions),
  };
}

/** Why an entry passes a filter that it says nothing about. @param {Entry} entry @param {Choices} choices */
export function caveatsOf({ service, year }, choices) {
  return [
    ...(choices.nation && Object.keys(service).length === 1 ? ["No nation given"] : []),
    ...(choices.year && !year ? ["No year given"] : []),
  ];
}

/** @param {Entry} entry @param {Choices} choices */
function passes(entry, { game, kind, whose, nation, year }) {
  const { service } = entry;
  const years = service[Object.keys(service).length === 1 ? "" : nation];
  return (
    (!game || game === entry.game) &&
    (!kind || kind === entry.kind) &&
    (!whose || whose === entry.whose) &&
    Array.isArray(years) &&
    (!year || years.includes(Number(year)))
  );
}

/** @param {Map<Entry, number>} matches with their scores @param {Choices} choices */
export function filterAndSort(matches, choices) {
  const rank = (/** @type {Entry} */ entry) =>
    (caveatsOf(entry, choices).length ? 100 : 0) - (matches.get(entry) ?? 0);
  const order = ORDERS[choices.order]?.[1] ?? ((a, b) => rank(a) - rank(b));
  return [...matches.keys()].filter((entry) => passes(entry, choices)).sort(order);
}
