/**
 * Starts the preview: the catalogue, updated at each save.
 * @import { Index } from "../../emit/web/catalogue.js"
 *
 * @typedef {object} State
 * @property {string} title
 * @property {Index} index
 * @property {Record<string, string>} etags each changes when its entry's cards do
 * @property {string} problems
 * @property {string} tally
 * @property {boolean} failed
 */

import { Catalogue } from "../../emit/web/catalogue.js";
import { all, byId } from "../../emit/web/dom.js";
import { useZoom } from "../../emit/web/zoom.js";
import { catalogueSource, fetchJson } from "./catalogue_source.js";
import { loopback } from "./loopback.js";

const transport = loopback();
const catalogue = new Catalogue(byId("catalogue"), catalogueSource(transport, "/part"));
/** @type {State | undefined} */
let shown;
let latest = "";

/** @param {State} state */
function showProblems({ problems, tally, failed }) {
  const panel = byId("problems");
  const [heading, text] = all(panel, "span, pre");
  // Closed, it stays closed until there is something new in it.
  if (text.textContent !== problems) panel.setAttribute("open", "");
  text.textContent = problems;
  heading.textContent = failed
    ? `${tally}. The cards will be updated when this is fixed.`
    : tally || "Notes";
  panel.className = `problem ${failed ? "error" : "warning"}`;
  panel.hidden = !problems;
}

/** @param {State} state */
function show(state) {
  showProblems(state);
  // A server that has been started again may not know the last good cards.
  if (state.failed && shown?.index.entries.length) return catalogue.redraw();
  const changed = Object.keys(state.etags).filter((key) => shown?.etags[key] !== state.etags[key]);
  document.title = state.title;
  byId("title").textContent = state.title;
  catalogue.show(state.index, shown ? changed : []);
  shown = state;
}

useZoom();
transport.listen(async ({ version, error }) => {
  Object.assign(byId("disconnected"), { textContent: error ?? "", hidden: !error });
  if (error) latest = "";
  if (!version || version === latest) return;
  latest = version;
  const state = await fetchJson(transport, "/state").catch(() => undefined);
  if (state && version === latest) show(state);
});
