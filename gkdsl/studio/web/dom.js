/** The static page has the same ways into the page. */

export * from "../../emit/web/dom.js";
