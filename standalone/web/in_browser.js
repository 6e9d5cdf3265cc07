/**
 * The transport to Python in a worker. It keeps Python's files and the stored ones alike.
 * @import { News, Transport } from "../../gkdsl/studio/web/transport.js"
 * @import { Order, Python, Reply } from "./python.js"
 * @import { Project, Storage } from "./storage.js"
 */

import { alertOf } from "../../gkdsl/studio/web/status.js";
import { reloading } from "./keeping.js";

const OPEN = "gkdsl project";
export const ZIP = "/export/project";
const UNKNOWN = -1;
const WHEN = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });
const BROKEN = "gkdsl has stopped. What was saved is safe: reload the page to carry on.";

/** @implements {Transport} */
export class InBrowser {
  #python;
  #storage;
  /** Each tab has its own open project. */
  #id = sessionStorage.getItem(OPEN) ?? "";
  /** Of the files that Python has. */
  #revision = UNKNOWN;
  #version = "";
  /** @type {(news: News) => void} */
  #hear = () => {};
  /** @type {Promise<unknown>} */
  #last = Promise.resolve();
  /** Called after each piece of work, which may have changed the open project. */
  onTurn = () => {};

  /** @param {Python} python @param {Storage} storage */
  constructor(python, storage) {
    this.#python = python;
    this.#storage = storage;
  }

  /** @param {"GET" | "POST"} method @param {string} address */
  send(method, address, body = "") {
    return this.#inTurn(async () => {
      const { body: content, ...rest } = await this.#exchange(method, address, body);
      this.#version = rest.headers["X-Version"];
      return new Response(content, rest);
    });
  }

  /** @param {(news: News) => void} hear */
  listen(hear) {
    this.#hear = hear;
    this.#python.onProgress = (progress) => hear({ progress });
    const look = () => document.hidden || this.catchUp();
    this.#storage.news.addEventListener("message", look);
    document.addEventListener("visibilitychange", look);
    hear({ version: this.#version });
  }

  /** With the stored projects, which another tab may have changed. */
  catchUp() {
    return this.#inTurn(() => this.#catchUp());
  }

  /** As it is stored. @returns {Promise<Project | undefined>} */
  async openProject() {
    return (await this.#storage.projects()).find(({ id }) => id === this.#id);
  }

  /** Gives Python libraries that it has been doing without. @param {Blob} part */
  add(part) {
    return this.#inTurn(async () => {
      await this.#python.call("unpack", part);
      this.#version = await this.#python.call("look_again");
    });
  }

  /** @template T @param {() => Promise<T>} work */
  #inTurn(work) {
    const done = this.#last.then(async () => {
      const before = this.#version;
      const result = await work();
      this.#hear(before === this.#version ? {} : { version: this.#version });
      this.onTurn();
      return result;
    });
    this.#last = done.catch((error) => {
      console.error(error);
      this.#revision = UNKNOWN;
      // If it is this project that stops Python, there must still be a way to the others.
      alertOf("trouble", BROKEN, reloading("Reload"), reloading("Go to Projects", "/projects"));
    });
    return done.catch((cause) => Promise.reject(new Error(BROKEN, { cause })));
  }

  async #catchUp() {
    const projects = await this.#storage.projects();
    if (!this.#id) this.#choose(projects[0]?.id ?? "first");
    if ((projects.find(({ id }) => id === this.#id)?.changed ?? 0) !== this.#revision) {
      const [project, files] = await this.#storage.read(this.#id);
      this.#version = await this.#python.call("open", this.#id, project?.title ?? "", files);
      this.#revision = project?.changed ?? 0;
    }
    return projects;
  }

  /** @param {string} id */
  #choose(id) {
    [this.#id, this.#revision] = [id, UNKNOWN];
    sessionStorage.setItem(OPEN, id);
  }

  /** @param {string} method @param {string} address @returns {Promise<Reply>} */
  async #exchange(method, address, body = "") {
    const projects = (await this.#catchUp()).map((one) => [
      one.id,
      one.title,
      WHEN.format(one.changed),
      one.zipped === one.changed,
    ]);
    /** @type {Reply} */
    const reply = await this.#python.call("respond", method, address, body, projects);
    const { order, changes, title } = reply;
    if (address.split("?")[0] === ZIP && reply.headers["X-Download"]) {
      // A browser with no room must still let the work out.
      await this.#storage.noteZip(this.#id, this.#revision).catch(console.warn);
    }
    if (!order && !changes.length) return reply;
    try {
      if (order?.deletes) await this.#storage.delete(order.deletes);
      if (order?.adds) {
        const revision = await this.#storage.write(order.opens, 0, ...order.adds);
        await this.#storage.noteZip(order.opens, revision).catch(console.warn);
      }
      if (!order) {
        this.#revision = await this.#storage.write(this.#id, this.#revision, title, changes);
        if (this.#revision) return reply;
      }
    } catch (error) {
      const { name, message } = /** @type {Error} */ (error);
      return this.#takeBack(name === "QuotaExceededError" ? "it has no room left" : message);
    }
    if (order) return this.#pageAfter(order);
    // Another tab got in first. The form is judged again, against what that tab saved.
    await this.#takeBack("");
    return this.#exchange(method, address, body);
  }

  /** @param {string} reason @returns {Promise<Reply>} */
  #takeBack(reason) {
    this.#revision = UNKNOWN;
    return this.#python.call("take_back", reason);
  }

  /** @param {Order} order */
  async #pageAfter({ opens, place, said }) {
    this.#choose(opens);
    const page = await this.#exchange("GET", place);
    const notes = { "X-Place": encodeURIComponent(place), "X-Said": encodeURIComponent(said) };
    return { ...page, headers: { ...page.headers, ...notes } };
  }
}
