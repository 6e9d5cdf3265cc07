/**
 * The catalogue of the page, the preview and the studio. Its markup is `catalogue.html.jinja`.
 *
 * @typedef {object} Entry
 * @property {string} key
 * @property {string} id
 * @property {string} name
 * @property {string} game
 * @property {string} kind
 * @property {string} whose
 * @property {string} price
 * @property {number | null} value
 * @property {number | null} year its first
 * @property {Record<string, number[]>} service its years by nation, and under "" for any nation
 * @property {string[]} names
 * @property {string[]} terms
 * @property {string} text these three are its `SearchTerms`
 * @property {string} back
 * @property {number} cards
 * @property {number} silhouette its place in the index's
 * @property {boolean} costed whether it has a ledger
 *
 * @typedef {object} Index
 * @property {Entry[]} entries
 * @property {string[]} silhouettes SVGs, of which one may be empty
 * @property {Record<string, string>} nations their names
 * @property {number[]} years
 * @property {[string, string][]} spellings
 * @property {number} shape a card's width over its height
 * @property {string} credit
 *
 * @typedef {"front" | "back" | "ledger"} Part
 * @typedef {(key: string, part: Part) => Promise<string[]>} Source SVGs, or a ledger's HTML
 */

import { all, make } from "./dom.js";
import { caveatsOf, filterAndSort, menusOf } from "./filters.js";
import { recall, remember } from "./memory.js";
import { Painter } from "./painter.js";
import { Search } from "./search.js";
import { Tile } from "./tile.js";

export class Catalogue {
  /** Called with each new entry's element. @type {(element: HTMLElement, key: string) => void} */
  onEntry = () => {};
  /** Called with the keys of the pinned entries. @type {(keys: string[]) => void} */
  onPins = () => {};
  #memory = recall();
  /** @type {Map<string, Tile>} */
  #tiles = new Map();
  /** @type {Tile[]} */
  #shown = [];
  /** @type {{index: Index, search: Search<Entry>} | undefined} */
  #contents;
  /** Where the list was, while the pinned are shown in its place. */
  #leftAt = this.#memory.place;
  /** Where `resume` scrolled to, until the reader moves on. @type {number | undefined} */
  #resumedAt;
  #painter;

  /** @param {HTMLElement} root @param {Source} source */
  constructor(root, source) {
    this.root = root;
    this.#painter = new Painter(source, (tile, part, content) => {
      this.#followScroll();
      tile.take(part, content);
      this.#reopen(tile);
      // A ledger that has come late may have moved the reader's place.
      if (this.#resumedAt !== undefined) this.resume();
    });
    history.scrollRestoration = "manual";
    this.#one("#filters").oninput = ({ target }) => {
      const { name, value } = /** @type {HTMLInputElement} */ (target);
      this.#choose({ ...this.#memory.choices, [name]: value });
    };
    this.#one("#filters").onsubmit = (event) => event.preventDefault();
    this.#one("#clear").onclick = () => {
      if (this.#memory.together) return this.#showPinsOnly(false);
      this.#choose({ order: this.#memory.choices.order });
      this.#one("#search").focus();
    };
    this.#one("#together").onclick = () => this.#showPinsOnly(!this.#memory.together);
    this.#one("#unpin").onclick = () => this.#pin([]);
    root.addEventListener("toggle", ({ target }) => this.#toggled(target), true);
    addEventListener("scroll", () => this.#followScroll(), { passive: true });
  }

  /** @param {Index} index @param {string[]} changed the keys of those to highlight */
  show(index, changed = []) {
    this.#followScroll();
    this.#contents = { index, search: new Search(index.entries, index.spellings) };
    this.root.style.setProperty("--shape", `${index.shape}`);
    this.#one("#credit").textContent = index.credit && `${index.credit} ≈ marks an estimate.`;
    const old = this.#tiles;
    this.#tiles = new Map(index.entries.map((e) => [e.key, old.get(e.key) ?? this.#tile(e)]));
    for (const [key, tile] of old) if (!this.#tiles.has(key)) this.#painter.forget(tile);
    for (const entry of index.entries) this.#tileOf(entry).entry = entry;
    this.#render();
    this.resume();
    this.#highlight(this.#shown.filter((tile) => changed.includes(tile.entry.key)));
    this.redraw();
  }

  redraw() {
    this.#painter.redraw();
  }

  /** Goes back to where the reader was. */
  resume() {
    const [key, top] = this.#memory.place ?? ["", 0];
    const element = this.#tiles.get(key)?.element;
    if (element?.isConnected) scrollBy(0, element.getBoundingClientRect().top - top);
    this.#resumedAt = scrollY;
  }

  /** @param {string} selector */
  #one(selector) {
    return all(this.root, selector)[0];
  }

  /** @param {Entry} entry */
  #tileOf(entry) {
    return /** @type {Tile} */ (this.#tiles.get(entry.key));
  }

  /** @param {Entry} entry */
  #tile(entry) {
    const tile = new Tile(/** @type {HTMLTemplateElement} */ (this.#one("template")), entry);
    tile.one(".pin").onclick = () => this.#pin(toggled(this.#memory.pins, entry.key));
    this.onEntry(tile.element, entry.key);
    this.#reopen(tile);
    this.#painter.watch(tile);
    return tile;
  }

  /** @param {Record<string, string>} choices */
  #choose(choices) {
    Object.assign(this.#memory, { choices, together: false });
    this.#render();
    this.#scrollToTop();
  }

  /** @param {string[]} pins */
  #pin(pins) {
    this.#memory.pins = pins;
    if (this.#memory.together && !this.#pins.length) this.#showPinsOnly(false);
    else this.#render();
  }

  /** The pinned tiles. A pin outlasts a mistake that takes its unit away for a while. */
  get #pins() {
    return this.#memory.pins.flatMap((key) => this.#tiles.get(key) ?? []);
  }

  /** @param {boolean} together */
  #showPinsOnly(together) {
    if (together) this.#leftAt = this.#memory.place;
    Object.assign(this.#memory, { together, place: together ? null : this.#leftAt });
    this.#render();
    if (together) this.#scrollToTop();
    else this.resume();
  }

  #scrollToTop() {
    if (this.root.getBoundingClientRect().top < 0) scrollTo(0, 0);
    this.#rememberPlace();
  }

  /** Brings the page into line with the memory. */
  #render() {
    if (!this.#contents) return;
    const { index, search } = this.#contents;
    const [choices, pins] = [this.#fillMenus(index), this.#pins];
    const isTogether = this.#memory.together && pins.length > 0;
    const found = filterAndSort(search.find(choices.search), choices).map((e) => this.#tileOf(e));
    this.#shown = isTogether ? pins : found;
    // What the chosen entries all share goes without saying.
    const varied = /** @type {const} */ (["game", "whose"]).filter(
      (name) => !choices[name] && this.#one(`#${name}`).children.length,
    );
    for (const tile of this.#shown) {
      const { entry } = tile;
      const tags = [...(entry.cards ? [] : [entry.kind]), ...varied.map((name) => entry[name])];
      tile.outline(index.silhouettes[entry.silhouette]);
      tile.describe(tags, isTogether ? [] : caveatsOf(entry, choices), pins.includes(tile));
    }
    const elements = this.#shown.map((tile) => tile.element);
    place(this.#one("#entries"), elements);
    const [shown, total] = [this.#shown.length, index.entries.length];
    this.root.classList.toggle("together", isTogether);
    this.#one("#count").textContent = isTogether ? `${shown} pinned` : `${shown} of ${total}`;
    this.#one("#clear").hidden = shown === total && !isTogether;
    this.#one("#clear").textContent = isTogether ? "Back to the list" : "Show all";
    this.#one("#empty").hidden = shown > 0 || total === 0;
    this.#one("#none").hidden = total > 0;
    this.#listPins(pins, isTogether);
    remember(this.#memory);
  }

  /** Gives the choices that can be made now. The others are still remembered. @param {Index} index */
  #fillMenus(index) {
    const wanted = this.#memory.choices;
    /** @type {Record<string, string>} */
    const choices = { search: wanted.search ?? "" };
    const box = /** @type {HTMLInputElement} */ (this.#one("#search"));
    if (box.value !== choices.search) box.value = choices.search;
    for (const [name, options] of Object.entries(menusOf(index, wanted.game))) {
      const menu = /** @type {HTMLSelectElement} */ (this.#one(`#${name}`));
      if (menu.dataset.options !== `${options}`) {
        menu.replaceChildren(...options.map(([value, label]) => new Option(label, value)));
        menu.dataset.options = `${options}`;
      }
      choices[name] = options.some(([value]) => value === wanted[name]) ? wanted[name] : "";
      menu.value = choices[name];
      menu.classList.toggle("chosen", choices[name] !== "");
      menu.closest("label")?.toggleAttribute("hidden", !options.length);
    }
    return choices;
  }

  /** @param {Tile[]} pins @param {boolean} isTogether */
  #listPins(pins, isTogether) {
    const chips = pins.map(({ entry: { name, key } }) => {
      const onclick = () => {
        this.#pin(toggled(this.#memory.pins, key));
        this.#one("#together").focus({ preventScroll: true });
      };
      const ariaLabel = `Unpin ${name}`;
      const words = make("span", {}, name);
      return make("li", {}, make("button", { type: "button", ariaLabel, onclick }, words, "✕"));
    });
    this.#one(".chips").replaceChildren(...chips);
    this.#one("#pins").hidden = !pins.length;
    const label = isTogether ? "Back to the list" : `Side by side (${pins.length})`;
    this.#one("#together").textContent = label;
    this.onPins(pins.map((tile) => tile.entry.key));
  }

  /** @param {EventTarget | null} branch */
  #toggled(branch) {
    if (!(branch instanceof HTMLDetailsElement && branch.closest(".listed"))) return;
    const others = this.#memory.open.filter((id) => id !== branch.id);
    this.#memory.open = branch.open ? [...others, branch.id] : others;
    remember(this.#memory);
    this.#painter.draw();
  }

  /** Opens the remembered branches, but only new ones: the reader may have just closed an old one. @param {Tile} tile */
  #reopen(tile) {
    for (const branch of all(tile.element, "details:not([data-known])")) {
      branch.toggleAttribute("open", this.#memory.open.includes(branch.id));
      branch.toggleAttribute("data-known");
    }
  }

  /** A scroll's event comes a frame late, so this also goes before anything that resumes. */
  #followScroll() {
    if (scrollY !== this.#resumedAt) this.#rememberPlace();
  }

  #rememberPlace() {
    this.#resumedAt = undefined;
    if (!this.#contents || !this.root.isConnected) return;
    const boxOf = (/** @type {Tile} */ tile) => tile.element.getBoundingClientRect();
    const first = scrollY > 0 && this.#shown.find((tile) => boxOf(tile).bottom > 0);
    this.#memory.place = first ? [first.entry.key, boxOf(first).top] : null;
    remember(this.#memory);
  }

  /** @param {Tile[]} changed */
  #highlight(changed) {
    this.#painter.urgent = new Set(changed);
    if (!changed.length) return;
    for (const { element } of changed) {
      element.animate({ boxShadow: ["0 0 0 6px var(--brass)", "0 0 0 0 transparent"] }, 1500);
    }
    const boxes = changed.map(({ element }) => element.getBoundingClientRect());
    if (boxes.some((box) => box.bottom > 100 && box.top < innerHeight - 100)) return;
    changed[0].element.scrollIntoView({ block: "center" });
    this.#rememberPlace();
  }
}

/** @param {string[]} keys @param {string} key */
function toggled(keys, key) {
  return keys.includes(key) ? keys.filter((one) => one !== key) : [...keys, key];
}

/** Sets a list's children. It moves as few as it can, since moving loses the focus. @param {Element} list @param {Element[]} wanted */
function place(list, wanted) {
  const kept = new Set(wanted);
  for (const child of [...list.children]) if (!kept.has(child)) child.remove();
  let next = list.firstElementChild;
  for (const element of wanted) {
    if (element === next) next = next.nextElementSibling;
    else list.insertBefore(element, next);
  }
}
