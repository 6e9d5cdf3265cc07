/**
 * The transport to Python in a worker. It keeps Python's files in step with the stored ones.
 * @import { Update, Transport } from "../../gkdsl/studio/web/transport.js"
 * @import { Python, Reply, StorageCommand } from "./python.js"
 * @import { Project, Storage } from "./storage.js"
 */

import { setAlert } from "../../gkdsl/studio/web/status.js";
import { reloadButton } from "./offline_cache.js";

const OPEN_PROJECT_KEY = "gkdsl project";
export const ZIP_ACTION = "/export/project";
const UNKNOWN = -1;
const TIME_FORMAT = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });
const BROKEN = "gkdsl has stopped. What was saved is safe: reload the page to carry on.";

/** @implements {Transport} */
export class WorkerTransport {
  #python;
  #storage;
  /** Each tab has its own open project. A new tab starts with the one last used in any. */
  #id = sessionStorage.getItem(OPEN_PROJECT_KEY) ?? "";
  /** The revision of the files that Python has. */
  #revision = UNKNOWN;
  #version = "";
  /** @type {(update: Update) => void} */
  #onUpdate = () => {};
  /** @type {Promise<unknown>} */
  #last = Promise.resolve();
  /** Called after each piece of work, which may have changed the open project. */
  afterWork = () => {};

  /** @param {Python} python @param {Storage} storage */
  constructor(python, storage) {
    this.#python = python;
    this.#storage = storage;
  }

  /** @param {"GET" | "POST"} method @param {string} address */
  send(method, address, body = "") {
    return this.#enqueue(async () => {
      const { body: content, ...rest } = await this.#exchange(method, address, body);
      this.#version = rest.headers["X-Version"];
      return new Response(content, rest);
    });
  }

  /** @param {(update: Update) => void} onUpdate */
  listen(onUpdate) {
    this.#onUpdate = onUpdate;
    this.#python.onProgress = (progress) => onUpdate({ progress });
    const syncIfVisible = () => document.hidden || this.sync();
    this.#storage.channel.addEventListener("message", syncIfVisible);
    document.addEventListener("visibilitychange", syncIfVisible);
    onUpdate({ version: this.#version });
  }

  /** Brings Python up to date with the stored projects, which another tab may have changed. */
  sync() {
    return this.#enqueue(() => this.#sync());
  }

  /** The open project, as it is stored. @returns {Promise<Project | undefined>} */
  async openProject() {
    return (await this.#storage.projects()).find(({ id }) => id === this.#id);
  }

  /** Gives Python libraries that it has been doing without. @param {Blob} part */
  add(part) {
    return this.#enqueue(async () => {
      await this.#python.call("unpack", part);
      this.#version = await this.#python.call("reload");
    });
  }

  /** @template T @param {() => Promise<T>} work */
  #enqueue(work) {
    const done = this.#last.then(async () => {
      const before = this.#version;
      const result = await work();
      this.#onUpdate(before === this.#version ? {} : { version: this.#version });
      this.afterWork();
      return result;
    });
    this.#last = done.catch((error) => {
      console.error(error);
      this.#revision = UNKNOWN;
      // If it is this project that stops Python, there must still be a way to the others.
      setAlert(
        "disconnected",
        BROKEN,
        reloadButton("Reload"),
        reloadButton("Go to Projects", "/projects"),
      );
    });
    return done.catch((cause) => Promise.reject(new Error(BROKEN, { cause })));
  }

  async #sync() {
    const projects = await this.#storage.projects();
    if (!this.#id) {
      const lastOpen = projects.find(({ id }) => id === localStorage.getItem(OPEN_PROJECT_KEY));
      this.#choose((lastOpen ?? projects[0])?.id ?? "first");
    }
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
    sessionStorage.setItem(OPEN_PROJECT_KEY, id);
  }

  #rememberAsLastOpen() {
    try {
      localStorage.setItem(OPEN_PROJECT_KEY, this.#id);
    } catch {
      // A browser with no room must still let the work out.
    }
  }

  /** @param {string} method @param {string} address @returns {Promise<Reply>} */
  async #exchange(method, address, body = "") {
    const projects = (await this.#sync()).map((one) => [
      one.id,
      one.title,
      TIME_FORMAT.format(one.changed),
      one.zipped === one.changed,
    ]);
    if (!document.hidden) this.#rememberAsLastOpen();
    /** @type {Reply} */
    const reply = await this.#python.call("respond", method, address, body, projects);
    const { command, changes, title } = reply;
    if (address.split("?")[0] === ZIP_ACTION && reply.headers["X-Download"]) {
      // A browser with no room must still let the work out.
      await this.#storage.markZipped(this.#id, this.#revision).catch(console.warn);
    }
    if (!command && !changes.length) return reply;
    try {
      if (command?.delete_id) await this.#storage.delete(command.delete_id);
      if (command?.added) {
        const revision = await this.#storage.write(command.open_id, 0, ...command.added);
        await this.#storage.markZipped(command.open_id, revision).catch(console.warn);
      }
      if (!command) {
        this.#revision = await this.#storage.write(this.#id, this.#revision, title, changes);
        if (this.#revision) return reply;
      }
    } catch (error) {
      const { name, message } = /** @type {Error} */ (error);
      return this.#rollBack(name === "QuotaExceededError" ? "it has no room left" : message);
    }
    if (command) return this.#pageAfter(command);
    // Another tab got in first. The form is checked again, against what that tab saved.
    await this.#rollBack("");
    return this.#exchange(method, address, body);
  }

  /** @param {string} reason @returns {Promise<Reply>} */
  #rollBack(reason) {
    this.#revision = UNKNOWN;
    return this.#python.call("roll_back", reason);
  }

  /** @param {StorageCommand} command */
  async #pageAfter({ open_id: id, place, message }) {
    this.#choose(id);
    const page = await this.#exchange("GET", place);
    const metadata = {
      "X-Place": encodeURIComponent(place),
      "X-Message": encodeURIComponent(message),
    };
    return { ...page, headers: { ...page.headers, ...metadata } };
  }
}
