/**
 * A tracker's game: the counts, their undo and storage, and the result. It holds no rule.
 * `model/tracker.py` explains the data.
 *
 * @typedef {{field: string, parts: string, when_full: string, group: string}} Entry
 * @typedef {{label: string, most: number, start: number, look: string, steps: number[], entry: Entry | null}} Dial
 * @typedef {{label: string, values: string[], dials: Record<string, number>, counts_full: boolean}} Figure
 * @typedef {{dial: string, steps: [number, string][], slot: string}} Mark
 * @typedef {{label: string, marks: Mark[], menus: string[], die: string}} Option
 * @typedef {{title: string, options: Option[], takes_many: boolean}} Menu
 * @typedef {{option: Option, entry: Entry | null, further: string}} Blow
 * @typedef {{title: string, note: string, figures: Figure[], dials: string[], gone: string[]}} Row
 *
 * @typedef {object} Design
 * @property {string} title
 * @property {string} subtitle
 * @property {string} color
 * @property {string} silhouette
 * @property {Record<string, Dial>} dials
 * @property {Figure} points
 * @property {Figure[]} headline
 * @property {Figure[]} states
 * @property {Row[]} panels
 * @property {Blow[]} blows
 * @property {Row[]} at_hand
 * @property {Record<string, Menu>} menus
 * @property {{title: string, rows: Row[]}[]} sections
 * @property {{label: string, value: string}[]} rules
 * @property {string[][]} outs
 * @property {string} when_out
 *
 * @typedef {object} Army
 * @property {string} army
 * @property {string} battle
 * @property {string} color
 * @property {string} stamp
 * @property {{label: string, source: string, design_id: string, formation: string, design: number}[]} units
 * @property {Design[]} designs
 * @property {Record<string, string>} words
 *
 * @typedef {{dial: string, by: number, parts: string, slot: string}} Move
 * @typedef {{blow: number, words: string[], moves: Move[]}} Hit
 * @typedef {{moved: Record<string, number>, hits: Hit[]}} Marks
 * @typedef {{what: string, before: Record<number, Marks>}} Step
 */

const UNDO_STEPS = 200;

/** One unit, and what has been marked on it. */
export class Unit {
  /** @param {Army} army @param {number} number */
  constructor(army, number) {
    const { label, source, design_id, formation, design } = army.units[number];
    this.number = number;
    this.label = label;
    this.source = source;
    this.designId = design_id;
    this.formation = formation;
    this.design = army.designs[design];
    /** @type {Marks} */
    this.marks = { moved: {}, hits: [] };
  }

  /** @param {string} key */
  count(key) {
    return this.design.dials[key].start + (this.marks.moved[key] ?? 0);
  }

  /** @param {string} key */
  isFull(key) {
    return this.count(key) >= this.design.dials[key].most;
  }

  /** @param {string[]} keys */
  areFull(keys) {
    return keys.length > 0 && keys.every((key) => this.isFull(key));
  }

  get isOut() {
    return this.design.outs.some((keys) => this.areFull(keys));
  }

  /** @param {Figure} figure */
  value({ values, dials, counts_full }) {
    let step = 0;
    for (const [key, weight] of Object.entries(dials))
      step += weight * (counts_full ? Number(this.isFull(key)) : this.count(key));
    return values[Math.min(step, values.length - 1)];
  }

  /** NaN if it is not known. */
  get points() {
    return this.isOut ? 0 : Number(this.value(this.design.points));
  }

  /** Moves a dial as far as it can go, and returns how far. @param {string} key @param {number} by */
  move(key, by) {
    const { start, most } = this.design.dials[key];
    const before = this.marks.moved[key] ?? 0;
    this.marks.moved[key] = Math.max(0, Math.min(most - start, before + by));
    return this.marks.moved[key] - before;
  }

  /** Adds an option's marks to a hit. @param {Hit} hit @param {Option} option */
  choose(hit, option) {
    const leadsToDice = option.die && this.design.menus[option.menus[0]]?.options[0].die;
    if (!leadsToDice) hit.words.push(option.label);
    for (const { dial, steps, slot } of option.marks) {
      const [wanted, parts] = steps[Math.min(this.count(dial), steps.length - 1)];
      const by = this.move(dial, wanted);
      if (by) hit.moves.push({ dial, by, parts, slot });
    }
  }

  /** Removes its last hit. An earlier one must wait, since what followed depends on it. */
  takeBack() {
    for (const { dial, by } of this.marks.hits.pop()?.moves ?? []) this.move(dial, -by);
  }

  /** Each entry of the result, with its field. @returns {Generator<[string, string]>} */
  *entries() {
    const item = (/** @type {string[]} */ parts) => `${this.source}(${parts.join(", ")})`;
    if (this.isOut && this.design.when_out) yield [this.design.when_out, this.source];
    for (const hit of this.marks.hits) {
      const { entry, further } = this.design.blows[hit.blow];
      if (!entry) continue;
      /** @type {Map<string, string>[]} */
      const lines = [new Map()];
      for (const { parts, slot } of hit.moves.filter((move) => move.parts)) {
        if (lines.every((line) => line.has(slot))) lines.push(new Map([["", further]]));
        lines.find((line) => !line.has(slot))?.set(slot, parts);
      }
      for (const line of lines) yield [entry.field, item([entry.parts, ...line.values()])];
    }
    /** @type {Map<string, string[]>} */
    const groups = new Map();
    for (const [key, { entry }] of Object.entries(this.design.dials)) {
      const moved = this.marks.moved[key];
      if (!entry || !moved) continue;
      const parts = (this.isFull(key) && entry.when_full) || entry.parts;
      const group = groups.get(entry.group || key) ?? [entry.field];
      groups.set(entry.group || key, [...group, parts.replace("{n}", String(moved))]);
    }
    for (const [field, ...parts] of groups.values()) yield [field, item(parts)];
  }
}

export class Game {
  /** @type {Step[]} */
  steps = [];
  isStored = true;
  /** @type {string | null} what this page last stored or loaded */
  #known = null;

  /** @param {Army} army */
  constructor(army) {
    this.army = army;
    this.name = `gkdsl tracker ${army.stamp}`;
    this.units = army.units.map((_, number) => new Unit(army, number));
    this.whole = this.points;
    this.load();
    this.store();
  }

  /** What the units are still worth. It has a `+` if the worth of some is not known. */
  get points() {
    const each = this.units.map((unit) => unit.points);
    const known = each.reduce((sum, points) => sum + (points || 0), 0);
    return each.some(Number.isNaN) ? `${known}+` : String(known);
  }

  /** Starts a step that can be undone. @param {string} what @param {Unit[]} units that it changes */
  begin(what, units) {
    const before = units.map((unit) => [unit.number, structuredClone(unit.marks)]);
    this.steps = [
      ...this.steps.slice(1 - UNDO_STEPS),
      { what, before: Object.fromEntries(before) },
    ];
  }

  undo() {
    const step = this.steps.pop();
    for (const unit of this.units) unit.marks = step?.before[unit.number] ?? unit.marks;
    return step;
  }

  /** Takes up the stored game, if it is news to this page. Returns whether it was. */
  load() {
    try {
      const text = localStorage.getItem(this.name);
      const stored = JSON.parse(text ?? "null");
      if (text === this.#known || stored?.marks?.length !== this.units.length) return false;
      for (const unit of this.units) unit.marks = stored.marks[unit.number];
      this.steps = stored.steps;
      this.#known = text;
      return true;
    } catch {
      return false; // `store` finds out whether storage is refused
    }
  }

  store() {
    try {
      const marks = this.units.map((unit) => unit.marks);
      const text = JSON.stringify({ marks, steps: this.steps });
      localStorage.setItem(this.name, text);
      this.#known = text;
      this.isStored = true;
    } catch {
      this.isStored = false;
    }
  }

  /** The lines of a battle, between the two comments that `editing/results.py` looks for. */
  get result() {
    const { army, battle } = this.army;
    /** @type {Record<string, {unit: Unit, entry: string}[]>} */
    const lists = {};
    for (const unit of this.units)
      for (const [field, entry] of unit.entries())
        lists[field] = [...(lists[field] ?? []), { unit, entry }];
    const named = new Set(Object.values(lists).flatMap((list) => list.map(({ unit }) => unit)));
    const ids = [...named].map((unit) => unit.designId).join(", ");
    let text = `# Tracker result of ${army}${battle && ` in ${battle}`}${ids && `, for ${ids}`}.\n`;
    for (const [field, list] of Object.entries(lists))
      text += `${field}: [\n${list.map(({ entry }) => `  ${entry}\n`).join("")}]\n`;
    return `${text}# End of result, check ${adler32(text.replace(/[^0-9A-Za-z]/g, ""))}\n`;
  }
}

/** @param {string} text in ASCII */
function adler32(text) {
  let [low, high] = [1, 0];
  for (const letter of text) {
    low = (low + letter.charCodeAt(0)) % 65521;
    high = (high + low) % 65521;
  }
  return (high * 65536 + low).toString(16).padStart(8, "0");
}
