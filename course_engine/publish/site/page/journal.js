// Edits that are not saved yet. The database takes a moment, which a closing page does not have,
// so each edit goes at once to localStorage. When a tab has ended, any other saves what it left.
//
// An entry has a `path`, and three versions of it: the `base` that was last stored, `mine` on the
// screen, and the one that was being `sent` to the database, which may or may not have arrived.

import { asJson, editedFile, editedText, notebookOf } from "./files.js";
import { cellsOf, mergeNotebooks, mergeTexts, newId, sameCell } from "./merge.js";
import { sleep } from "./store.js";

export class Journal {
  #tab = newId();
  #awaited = new Map();
  // Takes over an entry that cannot be saved, if it can, and returns whether it has.
  adopt = () => false;

  constructor(store, notices) {
    Object.assign(this, { store, notices, prefix: `cards unsaved ${store.base} ` });
    navigator.locks?.request(this.prefix + this.#tab, () => new Promise(() => {}));
  }

  newKey() {
    return `${this.prefix}${this.#tab} ${newId()}`;
  }

  // Records an entry, or removes it if there is no edit. Returns whether that could be done.
  write(key, entry) {
    try {
      const edits = entry && editsIn(entry);
      if (edits) localStorage.setItem(key, JSON.stringify(edits));
      else localStorage.removeItem(key);
      return true;
    } catch {
      return false;
    }
  }

  // Returns the entries of all other tabs, open or ended, by their keys.
  others() {
    try {
      const isOthers = (key) => key.startsWith(this.prefix) && this.#tabOf(key) !== this.#tab;
      const keys = Object.keys(localStorage).filter(isOthers);
      const entries = keys.map((key) => [key, JSON.parse(localStorage.getItem(key))]);
      return new Map(entries.filter(([, entry]) => entry)); // one may have been removed meanwhile
    } catch {
      return new Map();
    }
  }

  // Saves what ended tabs have left, and from now on what any other leaves when it ends.
  async recover() {
    const watch = (key) => this.#whenEnded(this.#tabOf(key));
    addEventListener("storage", ({ key }) => {
      if (navigator.locks && key?.startsWith(this.prefix)) watch(key);
    });
    // A tab that is still open is not waited for.
    await Promise.race([Promise.all([...this.others().keys()].map(watch)), sleep(1000)]);
  }

  #tabOf(key) {
    return key.slice(this.prefix.length).split(" ")[0];
  }

  // A tab holds its lock until it ends, even by a crash. A site on plain HTTP has no locks.
  #whenEnded(tab) {
    const replay = async () => {
      await sleep(50); // its last entry may still be on its way to this tab
      for (const [key, entry] of this.others())
        if (this.#tabOf(key) === tab) await this.#replay(key, entry);
      this.#awaited.delete(tab);
    };
    if (!this.#awaited.has(tab))
      this.#awaited.set(tab, navigator.locks?.request(this.prefix + tab, replay) ?? replay());
    return this.#awaited.get(tab);
  }

  async #replay(key, entry) {
    const { path } = entry;
    for (;;) {
      try {
        const published = await this.published(path);
        const kept = await this.store.write(async (files) => {
          const before = (await files.get(path)) ?? published;
          const { file, isClash } = withEdits(before, entry);
          const place = isClash && (await files.keep(path, before));
          await files.put(path, file);
          return place;
        });
        if (kept) this.notices.kept(path, kept);
        break;
      } catch (error) {
        if (this.adopt(entry)) break;
        this.notices.notSaved(key, error);
        await sleep(2000);
      }
    }
    this.write(key, null);
    this.notices.saved(key);
  }

  // The file as it would open, which is the site's own if none is stored. Null if there is none.
  async published(path) {
    const exists = await this.store.drive.get(path).catch(() => null);
    return exists && this.store.drive.get(path, { content: true });
  }
}

// Returns the entry without the text of the cells that are alike in all its versions, or null if
// the versions do not differ.
export function editsIn({ path, base, mine, sent = base }) {
  if (typeof mine === "string")
    return mine === base && sent === base
      ? null
      : { path, base, mine, ...(sent !== base && { sent }) };
  const versions = [base, mine, sent].map(cellsOf);
  const maps = versions.map((cells) => new Map(cells.map((cell) => [cell.id, cell])));
  const isAlike = (cell) =>
    maps.every((map) => map.has(cell.id) && sameCell(map.get(cell.id), cell));
  const isInPlace = (cell, index) => isAlike(cell) && versions[0][index].id === cell.id;
  if (versions.every((cells) => cells.every(isInPlace))) return null;
  const typed = ({ id, cell_type, source, attachments }) => ({
    id,
    cell_type,
    source,
    attachments,
  });
  const brief = (cell) => (isAlike(cell) ? { id: cell.id } : typed(cell));
  [base, mine, sent] = versions.map((cells) => ({ cells: cells.map(brief) }));
  return { path, base, mine, sent };
}

// Returns the `file` with an entry's edits. If `isClash`, it does not hold all that `before` did.
export function withEdits(before, { base, mine, sent }) {
  if (typeof mine === "string") {
    const theirs = before ? editedText(before) : base;
    const merged = mergeTexts(theirs === sent ? sent : base, mine, theirs);
    return { file: editedFile(merged ?? mine, before), isClash: merged === null };
  }
  const stored = notebookOf(before);
  const theirs = stored ?? { cells: [] };
  const now = new Map(cellsOf(theirs).map((cell) => [cell.id, cell]));
  const arrived = sent.cells.filter((cell) => now.has(cell.id) && sameCell(now.get(cell.id), cell));
  const old = new Map([...base.cells, ...arrived].map((cell) => [cell.id, cell]));
  const { notebook } = mergeNotebooks({ cells: [...old.values()] }, mine, theirs);
  return { file: asJson(notebook), isClash: Boolean(before && !stored) };
}
