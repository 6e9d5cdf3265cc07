/** The Library page: the catalogue, with ways into the studio. @import { Transport } from "./transport.js" */

import { Catalogue } from "../../emit/web/catalogue.js";
import { all, byId } from "../../emit/web/dom.js";
import { catalogueSource } from "./catalogue_source.js";
import { BUG_MESSAGE } from "./pages.js";
import { alertUntilClosed } from "./status.js";

/** @param {string} path @param {string} name @param {string[]} keys */
function linkTo(path, name, keys) {
  return `#${path}?${keys.map((key) => `${name}=${encodeURI(key)}`).join("&")}`;
}

/** @param {HTMLElement} root @param {Transport} transport */
function catalogueIn(root, transport) {
  const catalogue = new Catalogue(root, catalogueSource(transport, "/library/part"));
  catalogue.onEntry = (entry, key) => {
    all(entry, ".name")[0].setAttribute("href", linkTo("/design", "record", [key]));
    for (const button of all(entry, "form button")) button.setAttribute("value", key);
  };
  catalogue.onPins = (keys) => {
    const [link] = all(root, "#compare");
    link.setAttribute("href", linkTo("/compare", "unit", keys));
    link.hidden = keys.length < 2;
  };
  return catalogue;
}

/** @param {Transport} transport */
export function useLibrary(transport) {
  /** It is kept while other pages are shown, with all that it has drawn. @type {Catalogue | undefined} */
  let catalogue;
  let latestRequest = 0;

  async function refresh() {
    const root = document.getElementById("catalogue");
    if (!root) return;
    catalogue ??= catalogueIn(root, transport);
    if (root !== catalogue.root) {
      root.replaceWith(catalogue.root);
      catalogue.resume();
    }
    const request = ++latestRequest;
    // If Python cannot be reached, an update says so.
    const response = await transport.send("GET", "/library/index").catch(() => undefined);
    if (response && !response.ok) return alertUntilClosed(BUG_MESSAGE);
    const index = await response?.json();
    if (index && request === latestRequest) catalogue.show(index);
  }

  byId("app").addEventListener("shown", ({ target }) => target === byId("app") && refresh());
}
