/**
 * Draws entries as they scroll into view, one part at a time, and those on screen first.
 * @import { Part, Source } from "./catalogue.js"
 * @import { Tile } from "./tile.js"
 */

export class Painter {
  /** The tiles to draw before the rest. @type {Set<Tile>} */
  urgent = new Set();
  /** @type {Map<Element, Tile>} */
  #tiles = new Map();
  #isBusy = false;
  #source;
  #put;
  #observer = new IntersectionObserver((seen) => this.#see(seen), { rootMargin: "100% 0px" });

  /** @param {Source} source @param {(tile: Tile, part: Part, content: string[]) => void} put */
  constructor(source, put) {
    this.#source = source;
    this.#put = put;
  }

  /** @param {Tile} tile */
  watch(tile) {
    this.#tiles.set(tile.element, tile);
    this.#observer.observe(tile.element);
  }

  /** @param {Tile} tile */
  forget(tile) {
    this.#tiles.delete(tile.element);
    this.#observer.unobserve(tile.element);
    tile.discard();
  }

  /** Fetches every part again, since any may have changed. */
  redraw() {
    for (const tile of this.#tiles.values()) tile.fresh = new Set();
    this.draw();
  }

  /** @param {IntersectionObserverEntry[]} seen */
  #see(seen) {
    for (const { target, isIntersecting } of seen) {
      const tile = this.#tiles.get(target);
      if (!tile) continue;
      tile.isNear = isIntersecting;
      if ("failed" in tile.element.dataset) tile.fresh = new Set();
      tile.paint();
    }
    this.draw();
  }

  async draw() {
    if (this.#isBusy) return;
    this.#isBusy = true;
    for (let tile = this.#next(); tile?.missingPart; tile = this.#next()) {
      const [part, fresh] = [tile.missingPart, tile.fresh];
      const content = await this.#source(tile.entry.key, part).catch(() => undefined);
      // A part that cannot be fetched waits for `redraw`, or until it comes into view again.
      fresh.add(part);
      if (part === "front") tile.element.toggleAttribute("data-failed", !content);
      if (!content) continue;
      this.#put(tile, part, content);
      // Typing and scrolling get their turn.
      await new Promise((resume) => setTimeout(resume));
    }
    this.#isBusy = false;
  }

  #next() {
    const waiting = [...this.#tiles.values()].filter((tile) => tile.isNear && tile.missingPart);
    const distances = waiting.map((tile) => {
      const { top, bottom } = tile.element.getBoundingClientRect();
      if (bottom < 0) return innerHeight - bottom;
      return this.urgent.has(tile) && top < innerHeight ? -1 : Math.max(top, 0);
    });
    return waiting.at(distances.indexOf(Math.min(...distances)));
  }
}
