/** One entry on the page. @import { Entry, Part } from "./catalogue.js" */

import { all, make, parsed } from "./dom.js";
import { joinGlyphs } from "./glyphs.js";

export class Tile {
  /** Whether it is on screen, or nearly. */
  isNear = false;
  /** The parts that are up to date. @type {Set<Part>} */
  fresh = new Set();
  /** @type {Partial<Record<Part, string[]>>} */
  #pictures = {};
  #ledger = "";
  #silhouette = "";

  /** @param {HTMLTemplateElement} template @param {Entry} entry */
  constructor(template, entry) {
    this.element = document.importNode(all(template.content, ".listed")[0], true);
    this.entry = entry;
    this.element.id = entry.key;
    this.element.dataset.id = entry.id;
    for (const part of ["back", "ledger"]) this.one(`.${part}`).id = `${entry.key}-${part}`;
  }

  /** @param {string} selector */
  one(selector) {
    return all(this.element, selector)[0];
  }

  /** @param {string[]} tags @param {string[]} caveats @param {boolean} isPinned */
  describe(tags, caveats, isPinned) {
    const { name, id, price, cards, text, costed } = this.entry;
    for (const [selector, words] of [
      [".name", name],
      ["h2 code", id],
      [".points", price],
      [".gist", cards ? "" : text],
      [".pin", isPinned ? "Pinned" : "Pin"],
    ]) {
      if (this.one(selector).textContent !== words) this.one(selector).textContent = words;
    }
    Object.assign(this.one(".pin"), { ariaPressed: `${isPinned}`, ariaLabel: `Pin ${name}` });
    this.one(".tags").replaceChildren(
      ...tags.map((tag) => make("small", {}, tag)),
      ...caveats.map((caveat) => make("small", { className: "warning" }, caveat)),
    );
    this.element.classList.toggle("cardless", !cards);
    this.one(".front").hidden = !cards;
    this.one(".front").ariaLabel = `Enlarge the card: ${text}`;
    this.one(".ledger").hidden = !costed;
    this.#labelBack();
  }

  /** Shows its silhouette, which is there long before its card is drawn. @param {string} svg */
  outline(svg) {
    if (svg === this.#silhouette) return;
    this.#silhouette = svg;
    const src = `data:image/svg+xml,${encodeURIComponent(svg)}`;
    Object.assign(this.one(".silhouette"), { hidden: !svg }, svg && { src });
  }

  /** Labels the backs. Further cards go with them, so that drawing moves nothing. */
  #labelBack() {
    const { back, cards } = this.entry;
    const more = (this.#pictures.front?.length ?? cards) - 1;
    const further = `${more} more ${more === 1 ? "card" : "cards"}${back ? ", and the backs" : ""}`;
    this.one(".back > summary").textContent = more > 0 ? further : "Back of the card";
    this.one(".back").hidden = !back && more < 1;
  }

  /** The first part that is wanted and is not fresh. @returns {Part | undefined} */
  get missingPart() {
    const isOpen = (/** @type {Part} */ part) =>
      this.one(`.${part}`).matches("[open]:not([hidden])");
    const parts = /** @type {const} */ (["front", "ledger", "back"]);
    const wanted = parts.filter((part) => (part === "front" ? this.entry.cards > 0 : isOpen(part)));
    return wanted.find((part) => !this.fresh.has(part));
  }

  /** @param {Part} part @param {string[]} content SVGs, or a ledger's HTML */
  take(part, content) {
    if (part === "ledger") {
      if (this.#ledger !== content[0]) this.one(".working-out").replaceChildren(parsed(content[0]));
      this.#ledger = content[0];
      return;
    }
    const old = this.#pictures[part] ?? [];
    const type = "image/svg+xml";
    this.#pictures[part] = content.map((svg) =>
      URL.createObjectURL(new Blob([joinGlyphs(svg)], { type })),
    );
    this.paint();
    for (const link of old) URL.revokeObjectURL(link);
    this.#labelBack();
  }

  /** Shows its pictures. A drawn card takes a megabyte or more, so one that is far away is only kept as a file. */
  paint() {
    const { front = [], back = [] } = this.#pictures;
    this.#paint(this.one(".front"), front[0], this.entry.text);
    /** @type {[string, string[], string][]} */
    const rows = [
      [".more", front.slice(1), "Continued"],
      [".backs", back, this.entry.back],
    ];
    for (const [selector, links, words] of rows) {
      const row = this.one(selector);
      while (row.children.length > links.length) row.lastElementChild?.remove();
      while (row.children.length < links.length) {
        row.append(make("button", { type: "button", className: "card", title: "Enlarge" }));
        row.lastElementChild?.toggleAttribute("data-enlarges");
      }
      for (const [at, link] of links.entries()) {
        this.#paint(row.children[at], link, at ? "Continued" : words);
      }
    }
  }

  /** @param {Element} card @param {string | undefined} link @param {string} alt */
  #paint(card, link, alt) {
    if (!link || !this.isNear) return card.replaceChildren();
    const picture = card.querySelector("img") ?? card.appendChild(make("img"));
    if (picture.src !== link) Object.assign(picture, { src: link, alt });
  }

  discard() {
    this.element.remove();
    for (const link of Object.values(this.#pictures).flat()) URL.revokeObjectURL(link);
  }
}
