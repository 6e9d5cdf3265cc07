/**
 * Shows the page that the address names, its slower parts, and dialogs.
 * @import { Transport } from "./transport.js"
 * @import { Preserve } from "./morph.js"
 */

import { all, byId, make, on, parsed } from "../../emit/web/dom.js";
import { followEntries } from "./entries.js";
import { morph } from "./morph.js";
import { alertUntilClosed, alertUntilNextAction, showProgress } from "./status.js";
import { metadataOf } from "./transport.js";

export const BUG_MESSAGE = "Something went wrong in gkdsl itself. Your files are as they were.";

export function currentPlace() {
  return location.hash.length > 2 ? location.hash.slice(1) : "/units";
}

export class Pages {
  place = "";
  version = "";
  /** @type {Preserve} */
  preserve = () => undefined;
  #transport;
  /** @type {Promise<unknown>} */
  #last = Promise.resolve();
  #waiting = 0;
  #isLoading = false;
  dialog = /** @type {HTMLDialogElement} */ (byId("dialog"));

  /** @param {Transport} transport */
  constructor(transport) {
    this.#transport = transport;
    addEventListener("hashchange", () => this.refresh());
    on("toggle", "details", () => this.#loadParts());
    on("click", "[data-dialog]", (opener) => this.#openDialog(opener));
    on("click", "[data-closes], dialog a[href^='#']", () => this.dialog.close());
  }

  /** Runs work one piece at a time, so that answers come in order. @param {() => Promise<void>} work */
  enqueue(work) {
    this.#waiting += 1;
    const slow = setTimeout(() => showProgress(["Working…", 0, 0]), 700);
    this.#last = this.#last
      .then(work)
      .catch(reportError)
      .finally(() => {
        clearTimeout(slow);
        this.#waiting -= 1;
        if (!this.#waiting) showProgress(null);
        this.#loadParts();
      });
  }

  /** @param {string} [version] If the page is of this version, it is fresh enough. */
  refresh(version) {
    this.enqueue(async () => {
      const place = currentPlace();
      if (version === this.version && place === this.place) return this.#retryParts();
      const response = await this.#get(place);
      if (response && place === currentPlace()) await this.show(response, place);
    });
  }

  /** @param {Response} response @param {string} place @param {Preserve} preserve */
  async show(response, place, preserve = this.preserve) {
    // Before any wait, in which its user might go somewhere else.
    if (place !== currentPlace()) history.pushState(null, "", `#${place}`);
    const [app, page] = [byId("app"), parsed(await response.text())];
    // If the page's own form has changed the address, it is still the same page.
    const hasSamePath = place.split("?")[0] === this.place.split("?")[0];
    const isSame = place === this.place || (hasSamePath && app.querySelector("form[data-chooses]"));
    if (isSame) {
      const refocus = followEntries(page);
      morph(app, page, preserve);
      refocus();
    } else app.replaceChildren(page);
    [this.place, this.version] = [place, metadataOf(response, "version")];
    document.title = `${byId("main").dataset.title} · gkdsl`;
    if (!isSame) {
      this.dialog.close();
      scrollTo(0, 0);
      (all(app, "[autofocus]")[0] ?? byId("main")).focus({ preventScroll: true });
    }
    for (const part of all(app, "[data-load]")) part.ariaBusy = "true";
    app.dispatchEvent(new Event("shown", { bubbles: true }));
  }

  /** Whether an element is about to be brought up to date. @param {Element} element */
  isOutOfDate(element) {
    return this.#waiting > 0 || Boolean(element.closest("[data-load][aria-busy]"));
  }

  /** @param {Element} element */
  async whenUpToDate(element) {
    while (this.isOutOfDate(element)) {
      await (this.#waiting
        ? this.#last
        : new Promise((done) => document.addEventListener("shown", done, { once: true })));
    }
  }

  /** Undefined if Python cannot be reached. An update says so. @param {string} address */
  async #get(address) {
    const response = await this.#transport.send("GET", address).catch(() => undefined);
    if (!response || response.status < 500) return response;
    alertUntilClosed(BUG_MESSAGE);
    return undefined;
  }

  #retryParts() {
    for (const part of all(document, "[data-load][data-failed]")) part.ariaBusy = "true";
  }

  /** Fetches the slow parts one at a time, and never ahead of a change. */
  async #loadParts() {
    if (this.#isLoading || this.#waiting) return;
    const busy = all(document, "[data-load][aria-busy]");
    const part = busy.find((one) => !one.closest("details:not([open])"));
    if (!part?.dataset.load) return;
    const [address, version] = [part.dataset.load, this.version];
    this.#isLoading = true;
    const response = await this.#get(address);
    const content = response && parsed(await response.text());
    this.#isLoading = false;
    if (content) morph(part, response.ok ? content : problemsIn(content), this.preserve);
    if (address === part.dataset.load && version === this.version) part.ariaBusy = null;
    part.toggleAttribute("data-failed", !content);
    part.dispatchEvent(new Event("shown", { bubbles: true }));
    showProgress(null);
    this.#loadParts();
  }

  /** Opens a dialog at once, to catch what is typed before its content comes. @param {HTMLElement} opener */
  #openDialog({ dataset }) {
    const early = make("input", { ariaLabel: "Opening" });
    const [typed] = dataset.carries ? all(this.dialog, dataset.carries) : [];
    if (typed instanceof HTMLInputElement) early.value = typed.value;
    this.dialog.className = "opening";
    this.dialog.replaceChildren(early);
    this.dialog.showModal();
    early.focus();
    this.enqueue(async () => {
      const response = await this.#get(dataset.dialog ?? "");
      const content = parsed((await response?.text()) ?? "");
      if (!this.dialog.open || !early.isConnected) return;
      if (!response?.ok) {
        this.dialog.close();
        return response && alertUntilNextAction(problemsIn(content));
      }
      this.dialog.className = "";
      this.dialog.replaceChildren(content);
      const [first] = all(this.dialog, "[autofocus]");
      (first ?? all(this.dialog, "button")[0]).focus();
      if (!(first instanceof HTMLInputElement)) return;
      first.select();
      if (early.value) first.setRangeText(early.value, 0, first.value.length, "end");
      first.dispatchEvent(new Event("input", { bubbles: true }));
    });
  }
}

/** The messages of an error page, without its frame. @param {DocumentFragment} page */
function problemsIn(page) {
  const found = new DocumentFragment();
  found.append(...all(page, ".problem"));
  return found;
}
