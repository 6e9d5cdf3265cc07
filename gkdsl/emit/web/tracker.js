/**
 * Shows a tracker: the list of units, one unit, and the sheets that rise over them.
 * @import { Army, Figure, Hit, Row, Unit } from "./tally.js"
 */

import { byId, download, make, unpacked } from "./dom.js";
import { Game } from "./tally.js";

const MOST_PIPS = 12;
const SAID_FOR = 3000; // ms
const DOUBLE_TAP = 300; // ms

/** @type {Army} */
const army = await unpacked();
const { words } = army;
const game = new Game(army);
const sheet = /** @type {HTMLDialogElement} */ (byId("sheet"));
let saidTimer = 0;

/** The unit that is open is in the address, so the phone's Back leads to the list. */
function openUnit() {
  return game.units.find((unit) => location.hash === `#${unit.number + 1}`);
}

/** @param {string} className @param {(Node | string)[]} children */
function box(className, ...children) {
  return make("div", { className }, ...children);
}

/** @param {string} text @param {() => void} act @param {Partial<HTMLButtonElement>} more */
function button(text, act, more = {}) {
  return make("button", { type: "button", onclick: act, ...more }, text);
}

/** @param {string} text */
function say(text) {
  byId("said").textContent = text;
  clearTimeout(saidTimer);
  saidTimer = setTimeout(() => byId("said").replaceChildren(), SAID_FOR);
}

/** One step that can be undone. @param {Unit} unit @param {string} what @param {() => void} act */
function change(unit, what, act) {
  game.begin(`${unit.label}: ${what}`, [unit]);
  act();
  changed();
}

function changed() {
  game.store();
  show();
}

function undo() {
  const step = game.undo();
  say(`${words.undone} · ${step?.what}`);
  changed();
}

/** @param {Unit} unit @param {Figure} figure */
function figureOf(unit, figure) {
  const value = unit.value(figure);
  const className = value === figure.values[0] ? "figure" : "figure worse";
  return make("span", { className }, make("i", {}, figure.label), make("b", {}, value));
}

/** @param {Unit} unit @param {Figure[]} figures */
function figuresOf(unit, figures) {
  return box("figures", ...figures.map((figure) => figureOf(unit, figure)));
}

/** @param {Unit} unit */
function statesOf(unit) {
  const states = unit.design.states.map((figure) => unit.value(figure)).filter(Boolean);
  return box("states", ...(unit.isOut ? [words.out] : states).map((it) => make("small", {}, it)));
}

/** Its silhouette, label and worth. @param {Unit} unit @param {"h2" | "h3"} level */
function headOf(unit, level) {
  const { silhouette, title, color } = unit.design;
  const picture = box("silhouette");
  picture.style.background = color;
  const src = `data:image/svg+xml,${encodeURIComponent(silhouette)}`;
  if (silhouette) picture.append(make("img", { src, alt: "" }));
  const name = box("name", make(level, {}, unit.label), make("p", {}, title));
  const points = Number.isNaN(unit.points) ? "?" : String(unit.points);
  const worth = box("figure", make("i", {}, words.points), make("b", {}, points));
  return box("head", picture, name, worth);
}

function listView() {
  return game.units.flatMap((unit, number) => {
    const link = make(
      "a",
      { href: `#${number + 1}`, id: `unit-${number}`, className: "unit panel" },
      headOf(unit, "h3"),
      figuresOf(unit, unit.isOut ? [] : unit.design.headline),
      statesOf(unit),
    );
    link.classList.toggle("out", unit.isOut);
    const isFirst = unit.formation !== (game.units[number - 1]?.formation ?? "");
    return isFirst ? [make("h2", { className: "caption" }, unit.formation), link] : [link];
  });
}

/** A dial's reading, between its buttons. @param {Unit} unit @param {string} key */
function dialOf(unit, key) {
  const { label, look, most, steps } = unit.design.dials[key];
  const [count, isFull] = [unit.count(key), unit.isFull(key)];
  const mover = (/** @type {string} */ text, /** @type {number} */ by, name = text) => {
    const act = () => change(unit, `${label} ${name}`, () => unit.move(key, by));
    const disabled = by > 0 ? isFull : !unit.marks.moved[key];
    return button(text, act, { id: `${key} ${name}`, ariaLabel: `${label} ${name}`, disabled });
  };
  if (look === "switch") {
    const act = () => change(unit, label, () => unit.move(key, isFull ? -1 : 1));
    const more = { id: key, role: "switch", ariaLabel: label, ariaChecked: String(isFull) };
    return box("dial", button("", act, more));
  }
  const back = mover("↺", -1, words.remove);
  back.className = "back";
  const shown = make("output", {}, make("b", {}, String(look === "count" ? count : most - count)));
  if (look !== "count") shown.append(` / ${most}`);
  if (look === "boxes" && most <= MOST_PIPS) {
    const pips = Array.from({ length: most }, (_, n) => box(n < count ? "pip marked" : "pip"));
    shown.replaceChildren(...pips);
    shown.ariaLabel = `${most - count} / ${most}`;
  }
  const sign = look === "count" ? "+" : "−";
  const buttons = steps.map((by) => mover(`${sign}${by}`, by));
  if (look === "boxes" && most > 1 && unit.design.dials[key].entry?.when_full)
    buttons.unshift(mover("✕", most, `−${most}`));
  return box(`dial ${look}`, shown, box("steps", back, ...buttons));
}

/** @param {Unit} unit @param {Row} row */
function rowOf(unit, { title, note, figures, dials, gone }) {
  const name = box("name", make("h4", {}, title), make("p", {}, note));
  const row = box("line", name, figuresOf(unit, figures), ...dials.map((it) => dialOf(unit, it)));
  row.classList.toggle("gone", unit.areFull(gone));
  return row;
}

/** @param {string} title @param {Node[]} children */
function sectionOf(title, children) {
  const caption = make("h3", { className: "caption" }, title);
  return children.length ? [caption, box("panel lines", ...children)] : [];
}

/** @param {Unit} unit */
function unitView(unit) {
  const { panels, sections } = unit.design;
  const tiles = panels.map(({ title, figures }) =>
    box("tile", make("h3", {}, title), figuresOf(unit, figures)),
  );
  const hits = unit.marks.hits.map(({ words: [level, ...results] }, place, all) => {
    const name = box("name", make("h4", {}, level), make("p", {}, results.join("; ")));
    const act = () => change(unit, `${words.remove} ${level}`, () => unit.takeBack());
    return box("line", name, place === all.length - 1 ? button(words.remove, act) : "");
  });
  const top = box("panel unit", headOf(unit, "h2"), box("tiles", ...tiles));
  top.classList.toggle("out", unit.isOut);
  const rows = (/** @type {Row[]} */ some) => some.map((row) => rowOf(unit, row));
  return [
    top,
    ...sections.flatMap((section) => sectionOf(section.title, rows(section.rows))),
    ...sectionOf(words.hits, hits),
  ];
}

/** @param {string} title @param {Node[]} body @param {Node[]} buttons */
function showSheet(title, body, buttons) {
  const heading = make("h2", { id: "sheet-title", tabIndex: -1 }, title);
  sheet.replaceChildren(heading, box("body", ...body), box("buttons", ...buttons));
  say("");
  if (!sheet.open) sheet.showModal();
  heading.focus();
}

function doneButton() {
  return button(words.done, () => sheet.close());
}

/** @param {Unit} unit @param {number} blow */
function strike(unit, blow) {
  const { option } = unit.design.blows[blow];
  /** @type {Hit} */
  const hit = { blow, words: [], moves: [] };
  change(unit, option.label, () => {
    unit.marks.hits.push(hit);
    unit.choose(hit, option);
  });
  ask(unit, hit, option.menus);
}

/** Asks a hit's menus, one by one. @param {Unit} unit @param {Hit} hit @param {string[]} waiting */
function ask(unit, hit, waiting) {
  // Another button is about to be under the thumb, and a double tap would press it.
  document.body.style.pointerEvents = "none";
  setTimeout(() => document.body.style.removeProperty("pointer-events"), DOUBLE_TAP);
  if (!waiting.length || unit.isOut) {
    sheet.close();
    return say(hit.words.join(" · "));
  }
  const [key, ...later] = waiting;
  const menu = unit.design.menus[key];
  const options = menu.options.map((option) => {
    const act = () => {
      unit.choose(hit, option);
      changed();
      ask(unit, hit, menu.takes_many ? waiting : [...option.menus, ...later]);
    };
    const isSpent = !option.die && unit.areFull(option.marks.map((mark) => mark.dial));
    const made = button(option.label, act, { className: "option", disabled: isSpent });
    if (option.die) made.prepend(make("b", {}, option.die));
    return made;
  });
  const cancel = () => {
    sheet.close();
    undo();
  };
  const soFar = make("p", { className: "hint" }, [unit.label, ...hit.words].join(" · "));
  const next = button(menu.takes_many ? words.done : words.skip, () => ask(unit, hit, later));
  showSheet(menu.title, [soFar, ...options], [button(words.cancel, cancel), next]);
}

/** @param {Unit} unit */
function showRules({ design }) {
  const paragraphs = [{ label: "", value: design.subtitle }, ...design.rules].map((rule) =>
    make("p", {}, make("b", {}, rule.label), " ", rule.value),
  );
  showSheet(design.title, paragraphs, [doneButton()]);
}

function showResult() {
  const { result } = game;
  const text = make("textarea", { value: result, readOnly: true, ariaLabel: words.result });
  const copy = button(words.copy, () => {
    // A page that is opened from a file may have no `navigator.clipboard`.
    text.select();
    if (document.execCommand("copy")) copy.textContent = words.copied;
  });
  copy.className = "main";
  const name = [army.battle, army.army, "result.txt"].filter(Boolean).join("-");
  const save = button(words.save, () => download(new Blob([result], { type: "text/plain" }), name));
  showSheet(words.result, [make("p", {}, words.how), text], [doneButton(), save, copy]);
}

function askForNewGame() {
  const act = () => {
    game.begin(words.fresh, game.units);
    for (const unit of game.units) unit.marks = { moved: {}, hits: [] };
    sheet.close();
    changed();
  };
  const buttons = [button(words.cancel, () => sheet.close())];
  buttons.push(button(words.fresh, act, { className: "danger" }));
  showSheet(words.fresh, [make("p", {}, words.sure)], buttons);
}

/** The buttons under the thumb. @param {Unit | undefined} unit */
function barOf(unit) {
  const back = button(words.undo, undo, { id: "undo", disabled: !game.steps.length });
  if (!unit) return [button(words.fresh, askForNewGame), button(words.result, showResult), back];
  const turn = (/** @type {string} */ text, /** @type {number} */ by, /** @type {string} */ id) => {
    const number = (unit.number + by + game.units.length) % game.units.length;
    const more = { id, className: "turn", ariaLabel: words[id] };
    return button(text, () => location.replace(`#${number + 1}`), more);
  };
  return [
    button(words.list, () => location.assign("#")),
    turn("‹", -1, "previous"),
    turn("›", 1, "next"),
    button(words.rules, () => showRules(unit)),
    back,
  ];
}

function show() {
  const unit = openUnit();
  const focused = document.activeElement?.id;
  byId("view").replaceChildren(...(unit ? unitView(unit) : listView()));
  byId("bar").replaceChildren(...barOf(unit));
  const blows = unit?.design.blows.map(({ option }, blow) =>
    button(option.label, () => strike(unit, blow), { id: `blow-${blow}`, disabled: unit.isOut }),
  );
  const rows = unit?.design.at_hand.map((row) => rowOf(unit, row)) ?? [];
  // Down here, a new state moves no button from under the thumb.
  byId("blows").replaceChildren(...(unit ? [statesOf(unit), ...rows, ...(blows ?? [])] : []));
  byId("left").textContent = game.points;
  byId("whole").textContent = `/ ${game.whole}`;
  const [value, max] = [game.points, game.whole].map((text) => Number.parseInt(text, 10));
  Object.assign(byId("strength"), { max: max || 1, value });
  byId("unstored").hidden = game.isStored;
  if (focused) document.getElementById(focused)?.focus({ preventScroll: true });
}

addEventListener("hashchange", ({ oldURL }) => {
  sheet.close();
  say("");
  show();
  const last = document.getElementById(`unit-${Number(new URL(oldURL).hash.slice(1)) - 1}`);
  if (last) last.scrollIntoView({ block: "center" });
  else scrollTo(0, 0);
});
// The same game may be open in another tab. A page that was asleep is not told of its marks.
for (const event of ["storage", "visibilitychange"])
  addEventListener(event, () => {
    if (!game.load()) return;
    sheet.close();
    show();
  });
document.body.style.setProperty("--nation", army.color);
show();
