// The student's files, in JupyterLite's database. Every write is one transaction of this module,
// which reads what it replaces. So no other tab can come between the reading and the writing.

import { FOLDER, bytesOf, folderOf, inFolder, nameOf, recordOf } from "./files.js";
import { sameValue } from "./merge.js";

const FULL = "This browser's storage is full";
const REFUSED = "This browser refuses to store anything for this site";
const SITES_CACHES = "cards "; // how their names begin. All that is in them can be fetched again

export class StorageError extends Error {
  constructor(cause) {
    const isFull = cause?.name === "QuotaExceededError";
    super(`${isFull ? FULL : REFUSED}.`, { cause });
    this.isFull = isFull;
  }
}

export class Store {
  constructor(drive, base) {
    this.drive = drive;
    this.base = base;
    this.#shareChanges();
  }

  // Returns what `look(files)` does.
  read(look) {
    return this.#transact("readonly", look);
  }

  // Stores all that `change(files)` puts, or else none of it, and throws StorageError.
  // It may be called more than once, and must wait for nothing but `files`.
  async write(change) {
    try {
      return await this.#transact("readwrite", change);
    } catch (error) {
      if (!error.isFull || !(await dropCaches())) throw error;
    }
    for (let tries = 1; ; tries++) {
      try {
        return await this.#transact("readwrite", change);
      } catch (error) {
        if (!error.isFull || tries === 5) throw error;
        await sleep(200 * tries); // the browser takes a moment to count the room as free
      }
    }
  }

  async #transact(mode, work) {
    const database = await this.#open();
    try {
      const transaction = database.transaction("files", mode);
      const files = new Files(transaction.objectStore("files"));
      const ended = new Promise((resolve) => {
        transaction.oncomplete = () => resolve(null);
        transaction.onabort = () => resolve(new StorageError(transaction.error));
      });
      let result;
      try {
        result = await work(files);
      } catch (error) {
        if (transaction.error) throw await ended;
        transaction.abort();
        throw error;
      }
      const failure = await ended;
      if (failure) throw failure;
      for (const change of files.changes) this.drive.fileChanged.emit(change);
      return result;
    } catch (error) {
      throw error instanceof DOMException ? new StorageError(error) : error;
    } finally {
      database.close(); // or JupyterLite could not add its other tables
    }
  }

  async #open() {
    try {
      const storage = await this.drive.storage;
      await storage.ready();
      return await settled(indexedDB.open(storage.config("name")));
    } catch (error) {
      throw new StorageError(error);
    }
  }

  // Each tab hears of the others' changes as it does of its own.
  #shareChanges() {
    const channel = new BroadcastChannel(`cards files ${this.base}`);
    const withoutContent = (record) => record && { ...record, content: null };
    this.drive.fileChanged.connect((_, { type, oldValue, newValue, isElsewhere }) => {
      if (!isElsewhere) channel.postMessage({ type, oldValue, newValue: withoutContent(newValue) });
    });
    channel.onmessage = ({ data }) => this.drive.fileChanged.emit({ ...data, isElsewhere: true });
  }
}

// The stored files, within one transaction. The site's own, until they are saved, are not here.
class Files {
  changes = [];

  constructor(table) {
    this.table = table;
  }

  get(path) {
    return settled(this.table.get(path));
  }

  paths() {
    return settled(this.table.getAllKeys());
  }

  // Returns the records of the files in `folder`, at any depth.
  async under(folder) {
    const range = folder ? IDBKeyRange.bound(`${folder}/`, `${folder}/\uffff`) : null;
    return (await settled(this.table.getAll(range))).filter((each) => each.type !== "directory");
  }

  // Replaces whatever is at `path`, and makes any folder that it needs.
  async put(path, file) {
    const [folder, before] = [folderOf(path), await this.get(path)];
    if (before && (before.type === "directory") !== (file.type === "directory"))
      throw Error(`${path} is the name of a ${before.type === "directory" ? "folder" : "file"}.`);
    if (folder && (await this.get(folder))?.type !== "directory") await this.put(folder, FOLDER);
    const record = recordOf(path, file, before);
    await settled(this.table.put(record, path));
    this.changes.push({ type: "save", oldValue: null, newValue: record });
    return record;
  }

  // Puts `file` at `path`, and removes `from`. A document that is open follows it.
  async move(from, path, file) {
    const record = await this.put(path, file);
    await settled(this.table.delete(from));
    Object.assign(this.changes.at(-1), { type: "rename", oldValue: { path: from } });
    return record;
  }

  // Puts a version of `path` in kept/, beside it, unless it is there already. Returns where it is.
  async keep(path, file) {
    const isKept = nameOf(folderOf(path)) === "kept";
    const folder = isKept ? folderOf(path) : inFolder(folderOf(path), "kept");
    const name = isKept ? nameOf(path).replace(/-\d+(?=(\.\w+)?$)/, "") : nameOf(path);
    const others = (await this.under(folder)).filter((each) => each.path !== path);
    const twin = others.find((each) => sameFile(each, file));
    if (twin) return twin.path;
    for (let number = 1; ; number++) {
      const place = `${folder}/${name.replace(/(\.\w+)?$/, `-${number}$&`)}`;
      if (!(await this.get(place))) return (await this.put(place, file)).path;
    }
  }
}

export function sameFile(a, b) {
  if (a.format === b.format) return sameValue(a.content, b.content);
  const [these, those] = [bytesOf(a), bytesOf(b)];
  return these.length === those.length && these.every((byte, index) => byte === those[index]);
}

// Returns whether there were any.
async function dropCaches() {
  const names = (await globalThis.caches?.keys().catch(() => [])) ?? [];
  const ours = names.filter((name) => name.startsWith(SITES_CACHES));
  await Promise.allSettled(ours.map((name) => caches.delete(name)));
  return ours.length > 0;
}

const settled = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

export const sleep = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));
