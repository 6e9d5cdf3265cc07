/**
 * Starts the preview: the catalogue, kept up with each save.
 * @import { Index } from "../../emit/web/catalogue.js"
 *
 * @typedef {object} State
 * @property {string} title
 * @property {Index} index
 * @property {Record<string, string>} marks each changes when its entry's cards do
 * @property {string} problems
 * @property {string} tally
 * @property {boolean} failed
 */

import { Catalogue } from "../../emit/web/catalogue.js";
import { useEnlarging } from "../../emit/web/enlarging.js";
import { all, byId } from "./dom.js";
import { loopback } from "./loopback.js";
import { dataAt, partsAt } from "./shelf.js";

const transport = loopback();
const catalogue = new Catalogue(byId("catalogue"), partsAt(transport, "/part"));
/** @type {State | undefined} */
let shown;
let latest = "";

/** @param {State} state */
function report({ problems, tally, failed }) {
  const panel = byId("problems");
  const [heading, text] = all(panel, "span, pre");
  // Closed, it stays closed until there is something new in it.
  if (text.textContent !== problems) panel.setAttribute("open", "");
  text.textContent = problems;
  heading.textContent = failed ? `${tally}. The cards wait until all is fixed.` : tally || "Notes";
  panel.className = `problem ${failed ? "error" : "warning"}`;
  panel.hidden = !problems;
}

/** @param {State} state */
function show(state) {
  report(state);
  // A server that has been started again may not know the last good cards.
  if (state.failed && shown?.index.entries.length) return catalogue.redraw();
  const changed = Object.keys(state.marks).filter((key) => shown?.marks[key] !== state.marks[key]);
  document.title = state.title;
  byId("title").textContent = state.title;
  catalogue.show(state.index, shown ? changed : []);
  shown = state;
}

useEnlarging();
transport.listen(async ({ version, trouble }) => {
  Object.assign(byId("trouble"), { textContent: trouble ?? "", hidden: !trouble });
  if (trouble) latest = "";
  if (!version || version === latest) return;
  latest = version;
  const state = await dataAt(transport, "/state").catch(() => undefined);
  if (state && version === latest) show(state);
});
