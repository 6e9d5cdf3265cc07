/**
 * The projects, in IndexedDB. A change is stored whole or not at all.
 * @import { Change } from "./python.js"
 *
 * @typedef {object} Project
 * @property {string} id
 * @property {string} title
 * @property {number} changed when, which is later at each change and so serves as its revision
 * @property {number} [zipped] the revision that its user last downloaded or brought as a zip
 */

/** @template T @param {IDBRequest<T>} request @returns {Promise<T>} */
function resultOf(request) {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

/** @param {string} id */
function filesOf(id) {
  return IDBKeyRange.bound([id], [id, []]);
}

export class Storage {
  /** @type {IDBDatabase | undefined} */
  #database;
  /** @type {Promise<void> | undefined} */
  #persistenceRequest;
  /** Called when the browser has answered the request to keep the projects. */
  onPersistence = () => {};
  /** Other tabs hear of each change. */
  channel = new BroadcastChannel("gkdsl");

  /** The projects, with the last to be changed first. */
  async projects() {
    /** @type {Project[]} */
    const found = await this.#transaction("readonly", (projects) => resultOf(projects.getAll()));
    return found.sort((a, b) => b.changed - a.changed);
  }

  /** @param {string} id @returns {Promise<[Project | undefined, Change[]]>} */
  read(id) {
    return this.#transaction("readonly", (projects, files) =>
      Promise.all([resultOf(projects.get(id)), resultOf(files.getAll(filesOf(id)))]),
    );
  }

  /**
   * Stores changes, and returns the new revision, or 0 if another tab has changed the project.
   * @param {string} id @param {number} revision @param {string} title @param {Change[]} changes
   */
  write(id, revision, title, changes) {
    this.#askToPersist();
    return this.#transaction("readwrite", async (projects, files) => {
      const old = await resultOf(projects.get(id));
      if ((old?.changed ?? 0) !== revision) return 0;
      const changed = Math.max(Date.now(), revision + 1);
      projects.put({ ...old, id, title, changed }, id);
      for (const [path, content] of changes) {
        if (content) files.put([path, content], [id, path]);
        else files.delete([id, path]);
      }
      return changed;
    });
  }

  /** Notes that a zip of this revision exists. @param {string} id @param {number} revision */
  markZipped(id, revision) {
    return this.#transaction("readwrite", async (projects) => {
      const project = await resultOf(projects.get(id));
      if (project) projects.put({ ...project, zipped: revision }, id);
    });
  }

  /** Whether the browser has promised not to delete the projects unasked. */
  async isPersistent() {
    return (await navigator.storage?.persisted?.().catch(() => false)) ?? false;
  }

  /** Asks once in a visit. It is not awaited, since Firefox waits for its user's answer. */
  #askToPersist() {
    this.#persistenceRequest ??= navigator.storage
      ?.persist?.()
      .then(this.onPersistence, console.warn);
  }

  /** @param {string} id */
  delete(id) {
    return this.#transaction("readwrite", async (projects, files) => {
      projects.delete(id);
      files.delete(filesOf(id));
    });
  }

  /**
   * Runs work in one transaction, which ends only once what was written is on the disk.
   * @template T
   * @param {IDBTransactionMode} mode
   * @param {(projects: IDBObjectStore, files: IDBObjectStore) => Promise<T>} work
   */
  async #transaction(mode, work) {
    const stores = ["projects", "files"];
    if (!this.#database) {
      const opening = indexedDB.open("gkdsl", 1);
      opening.onupgradeneeded = () => stores.map((name) => opening.result.createObjectStore(name));
      this.#database = await resultOf(opening);
      // Clearing the browser's data closes it.
      this.#database.onclose = () => {
        this.#database = undefined;
      };
    }
    const transaction = this.#database.transaction(stores, mode, { durability: "strict" });
    const ended = new Promise((resolve, reject) => {
      transaction.oncomplete = resolve;
      transaction.onabort = () => reject(transaction.error);
    });
    const working = work(transaction.objectStore("projects"), transaction.objectStore("files"));
    working.catch(() => transaction.error ?? transaction.abort());
    const [result] = await Promise.all([working, ended]);
    if (mode === "readwrite") this.channel.postMessage("changed");
    return result;
  }
}
