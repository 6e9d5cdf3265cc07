/**
 * Sends forms. One with `data-saves` goes as it is typed in, and what is typed stays until it
 * has been saved or discarded.
 * @import { Transport } from "./transport.js"
 * @import { Pages } from "./pages.js"
 *
 * @typedef {object} Unsaved
 * @property {number} edits how often it has been changed, to tell if a save has them all
 * @property {number} timer
 * @property {"typed" | "invalid" | "stale" | "unsent"} state
 * @property {string} place the page that it was typed on
 * @property {string} visit an id for this visit to its box, which is one step to undo
 */

import { all, download, make, on, parsed } from "../../emit/web/dom.js";
import { encodeForm } from "./form_data.js";
import { clearNote, showNote, showUnsavedText } from "./form_notes.js";
import { isText } from "./morph.js";
import { BUG_MESSAGE, currentPlace } from "./pages.js";
import { showStatus } from "./status.js";
import { metadataOf } from "./transport.js";

// Milliseconds after the last key. Keys that come during a save go together in the next.
const PAUSE = { figure: 10, text: 350 };

export class FormSender {
  /** @type {Map<HTMLFormElement, Unsaved>} */
  #unsaved = new Map();
  /** @type {Set<HTMLFormElement>} */
  #sending = new Set();
  /** @type {WeakMap<Element, string | undefined>} each form's source before this typing began */
  #originalSource = new WeakMap();
  /** @type {EventTarget | null} */
  #typedIn = null;
  #visit = newVisit();
  /** A key is being handled by a closed menu, which takes each choice that it passes. */
  #isBrowsing = false;
  #transport;
  #pages;

  /** @param {Transport} transport @param {Pages} pages */
  constructor(transport, pages) {
    this.#transport = transport;
    this.#pages = pages;
    pages.preserve = (element) => {
      if (this.#unsaved.has(asForm(element))) return "all";
      // The answer to one choice may come while the next is being typed.
      return isText(element) && element.matches("[data-chooses] :focus") ? "typed" : undefined;
    };
    on("input", "form[data-saves]", (form, { target }) => this.#onInput(asForm(form), target));
    on("focusin", "form[data-saves]", (form) => {
      this.#visit = newVisit();
      if (!this.#unsaved.has(asForm(form))) this.#originalSource.delete(form);
    });
    const menus = "form[data-saves]:has(select)";
    on("keydown", menus, (form, event) => this.#onMenuKey(asForm(form), event));
    on("keypress", menus, (form, event) => this.#onMenuKey(asForm(form), event));
    on("focusout", "form[data-saves]", (form, event) => this.#onFocusOut(asForm(form), event));
    on("submit", "form[method=post]", (element, event) => {
      const form = asForm(element);
      event.preventDefault();
      // A button that is pressed twice, such as Remove, must not act on the next entry too.
      if (this.#sending.has(form) && !("saves" in form.dataset) && !form.matches("#history"))
        return;
      this.#send(form, event.submitter, true);
      this.#visit = newVisit();
    });
    document.addEventListener("shown", () => this.#rescueDetached());
    addEventListener("beforeunload", (event) => {
      if (this.#unsaved.size || this.#sending.size) event.preventDefault();
    });
  }

  /** Sends what could not be sent while Python was out of reach. */
  retry() {
    for (const [form, unsaved] of this.#unsaved) {
      if (unsaved.state === "unsent") this.#send(form, null, true);
    }
  }

  /** @param {HTMLFormElement} form @param {EventTarget | null} control */
  #onInput(form, control) {
    const { place } = this.#pages;
    /** @type {Unsaved} */
    const fresh = { edits: 0, timer: 0, state: "typed", place, visit: "" };
    const unsaved = this.#unsaved.get(form) ?? fresh;
    // A colour changes all the while that it is dragged, which is like typing.
    const isGradual = isText(control) || this.#isBrowsing || form.querySelector("[type=color]");
    const isConfirmed = !isGradual;
    unsaved.visit = isConfirmed ? newVisit() : this.#visit;
    this.#unsaved.set(form, unsaved);
    if (!this.#originalSource.has(form)) this.#originalSource.set(form, form.dataset.source);
    this.#typedIn = control;
    unsaved.edits += 1;
    clearTimeout(unsaved.timer);
    if (unsaved.state === "stale") return;
    unsaved.state = "typed";
    if (isConfirmed) return this.#send(form, null, true);
    const box = /** @type {HTMLInputElement} */ (control);
    // An empty box takes its entry away, and is often only on the way to another figure.
    if (!box.value.trim()) return;
    if (form.dataset.saves === "when-done")
      return isText(control) || showStatus("Press Enter to add it");
    const pause = "steps" in box.dataset ? PAUSE.figure : PAUSE.text;
    unsaved.timer = setTimeout(() => this.#send(form, null, box.name === "text"), pause);
  }

  /** @param {HTMLFormElement} form @param {KeyboardEvent} event */
  #onMenuKey(form, event) {
    const isPending = this.#unsaved.has(form);
    if (event.key === "Enter") {
      if (!isPending) return;
      event.preventDefault();
      form.requestSubmit();
    } else if (event.key === "Escape") {
      if (isPending && form.dataset.saves === "when-done") this.#discard(form);
    } else {
      // The menu acts on the key before any timer can run.
      this.#isBrowsing = true;
      setTimeout(() => {
        this.#isBrowsing = false;
      });
    }
  }

  /** @param {HTMLFormElement} form @param {FocusEvent} event */
  #onFocusOut(form, { relatedTarget }) {
    // Looking at another window does not confirm half an entry.
    if (form.dataset.saves === "when-done" && !document.hasFocus()) return;
    const hasLeft = !(relatedTarget instanceof Node && form.contains(relatedTarget));
    if (hasLeft && this.#unsaved.get(form)?.state === "typed") this.#send(form, null, true);
    else if (!this.#unsaved.has(form) && document.hasFocus()) form.reset();
  }

  /**
   * @param {HTMLFormElement} form @param {HTMLElement | null} submitter
   * @param {boolean} isDone If not, an error is held back, since half a figure is seldom right.
   */
  #send(form, submitter, isDone) {
    const action = submitter?.getAttribute("formaction") ?? form.getAttribute("action") ?? "";
    const isAutosave = "saves" in form.dataset && !submitter?.hasAttribute("formaction");
    // What is still being typed elsewhere goes first.
    const ahead = [...(isAutosave ? [] : this.#unsaved)].filter(
      ([other, { state }]) => state === "typed" && other !== form,
    );
    for (const [other] of ahead) this.#send(other, null, true);
    // A button means what it meant when it was pressed. Typing goes as it is by then.
    const pressed = isAutosave ? undefined : encodeForm(form, submitter, this.#pages.place);
    const { parentEtag } = form.dataset;
    clearTimeout(this.#unsaved.get(form)?.timer);
    this.#sending.add(form);
    this.#pages.enqueue(async () => {
      const unsaved = this.#unsaved.get(form);
      const [edits, place] = [unsaved?.edits, unsaved?.place ?? this.#pages.place];
      try {
        if (isAutosave && !unsaved) return;
        // That typing is no change from elsewhere, so a button beside it takes the new etag.
        const takesNewEtag =
          ahead.length && parentEtag && form.isConnected && parentEtag === form.dataset.parentEtag;
        const sent = String(new FormData(form).get("value"));
        const visit = [["visit", unsaved?.visit ?? ""]];
        const isAsPressed = pressed && !takesNewEtag;
        const body = await (isAsPressed ? pressed : encodeForm(form, submitter, place, visit));
        const response = await this.#transport.send("POST", action, body);
        if (!response.ok) return await this.#onFailure(form, response, isDone, place);
        if (unsaved?.edits === edits) this.#unsaved.delete(form);
        if (isDone) this.#originalSource.delete(form);
        if (form.dataset.saves === "when-done") emptyAdder(form, sent);
        showStatus(metadataOf(response, "message"));
        await this.#onSuccess(form, response, place);
      } catch (error) {
        if (unsaved) unsaved.state = "unsent";
        showNote(form, errorNote(/** @type {Error} */ (error).message));
      } finally {
        this.#sending.delete(form);
      }
    });
  }

  /** @param {HTMLFormElement} form @param {Response} response @param {string} place */
  async #onSuccess(form, response, place) {
    const [file, next] = [metadataOf(response, "download"), metadataOf(response, "place")];
    clearNote(form);
    if (metadataOf(response, "notes")) showNote(form, parsed(metadataOf(response, "notes")), false);
    if (file) return download(await response.blob(), file);
    if (!next) return showNote(form, parsed(await response.text()), false);
    if (form.closest("dialog")) this.#pages.dialog.close();
    if (next === place && place !== currentPlace()) return this.#pages.refresh();
    if (form.querySelector("[type=file]")) form.reset();
    await this.#pages.show(response, next, (element) => {
      // The form takes its new etag, but its text is not tidied under the typist's fingers.
      if (!form.contains(element)) return this.#pages.preserve(element);
      const isInUse = element === document.activeElement && element === this.#typedIn;
      return this.#unsaved.has(form) || (isInUse && isText(element)) ? "typed" : undefined;
    });
  }

  /**
   * @param {HTMLFormElement} form @param {Response} response
   * @param {boolean} isDone @param {string} place
   */
  async #onFailure(form, response, isDone, place) {
    const unsaved = this.#unsaved.get(form);
    const isStale = response.status === 409;
    if (!isDone && response.status === 422 && form.contains(document.activeElement)) {
      // It is shown once the typing has stopped.
      if (unsaved) unsaved.timer = setTimeout(() => this.#send(form, null, true), 1200);
      return;
    }
    const reason = response.status < 500 ? parsed(await response.text()) : errorNote(BUG_MESSAGE);
    if (isStale) this.#pages.refresh();
    if (!unsaved || form.querySelector("[type=file]")) {
      if (this.#unsaved.delete(form)) form.reset();
      return showNote(form, reason);
    }
    unsaved.state = isStale ? "stale" : "invalid";
    if (response.status === 422) await this.#revert(form, place);
    const again = isStale
      ? button("Save mine", () => this.#overwrite(form))
      : button("Try again", () => this.#send(form, null, true));
    const discard = button("Discard mine", () => this.#discard(form));
    const choices = make("p", { className: "buttons" }, make("b", {}, "Not saved"), again, discard);
    showNote(form, make("div", {}, reason, choices));
    this.#rescueDetached();
  }

  /**
   * Puts the old value back. The `2` of an invalid `2o` was saved as it was typed.
   * @param {HTMLFormElement} form @param {string} place
   */
  async #revert(form, place) {
    const source = this.#originalSource.get(form);
    if (source === undefined || source === form.dataset.source) return;
    const visit = this.#unsaved.get(form)?.visit ?? "";
    const body = await encodeForm(form, null, place, Object.entries({ source, visit }));
    const response = await this.#transport.send("POST", form.getAttribute("action") ?? "", body);
    if (!response.ok) return;
    showStatus("");
    await this.#onSuccess(form, response, place);
  }

  /** Saves over a change from elsewhere, unless this is now another entry. @param {HTMLFormElement} form */
  #overwrite(form) {
    this.#pages.enqueue(async () => {
      const page = parsed(await (await this.#transport.send("GET", currentPlace())).text());
      const fresh = page.getElementById(form.id);
      if (fresh?.dataset.parentEtag !== form.dataset.parentEtag) return;
      const [[etag], [now]] = [form, fresh ?? form].map((one) => all(one, "[name=etag]"));
      etag.setAttribute("value", now.getAttribute("value") ?? "");
      this.#send(form, null, true);
    });
  }

  /** @param {HTMLFormElement} form */
  #discard(form) {
    this.#unsaved.delete(form);
    clearNote(form);
    form.reset();
    this.#pages.refresh();
  }

  /** Sends or shows the unsaved text of forms that have left the page. */
  #rescueDetached() {
    for (const [form, { state }] of this.#unsaved) {
      if (form.isConnected || state === "unsent") continue;
      if (state === "typed") this.#send(form, null, true);
      else if (this.#unsaved.delete(form)) showUnsavedText(form);
    }
  }
}

/** @param {Element} element */
function asForm(element) {
  return /** @type {HTMLFormElement} */ (element);
}

function newVisit() {
  return String(Math.random());
}

/** Empties an adder, except for what has been typed since. @param {HTMLFormElement} form @param {string} sent */
function emptyAdder(form, sent) {
  const box = form.elements.namedItem("value");
  const isNext = box instanceof HTMLSelectElement && box.value !== sent;
  if (isText(box))
    box.value = box.value.startsWith(sent) ? box.value.slice(sent.length) : box.value;
  else if (!isNext) form.reset();
}

/** @param {string} message */
function errorNote(message) {
  return make("p", { className: "problem error" }, message);
}

/** @param {string} label @param {() => void} onclick */
function button(label, onclick) {
  return make("button", { type: "button", onclick }, label);
}
