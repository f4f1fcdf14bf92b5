// A notebook comes from the site until it is first saved. From then on the browser's own copy
// hides it, so that copy has to be brought up to date when the instructor publishes a new week.

import { asJson, bytesOf, notebookOf } from "./files.js";
import { mergeNotebooks, sameValue } from "./merge.js";
import { recall, remember } from "./notices.js";
import { sameFile } from "./store.js";

export class NewWeek {
  #lines = []; // on the student's own notebooks

  constructor(app, { store, notices, runPython }) {
    Object.assign(this, { app, store, notices, runPython, key: `cards notebooks ${store.base}` });
    // Each notebook's `title` and `version`, by its path. See site/contents.py.
    this.notebooks = fetch(`${store.base}cards.json`)
      .then(async (response) => (await response.json()).notebooks)
      .catch(() => ({})); // with no network, there is no news
  }

  // Python is started only if a stored copy is out of date.
  async update() {
    try {
      const copies = await this.#outdated();
      if (!copies.length) return;
      const files = copies.map((copy) => ({ name: copy.path, data: bytesOf(copy) }));
      const replies = await this.runPython({ job: "update", files });
      for (const [index, reply] of replies.entries()) {
        if (reply.error) this.#lines.push(`${reply.error}. So it was not updated.`);
        else await this.#store(copies[index], reply);
      }
    } catch (error) {
      const advice = "Your work is as you left it. Reload the page to try again.";
      this.#lines.push(`Your notebooks could not be updated. ${error.message} ${advice}`);
    }
  }

  // Says what has arrived and what has changed, if anything has.
  async tell() {
    const notebooks = await this.notebooks;
    const paths = Object.keys(notebooks);
    const seen = recall(this.key) ?? paths;
    const arrived = paths.filter((path) => !seen.includes(path));
    const lines = arrived.map((path) => this.#link(path, notebooks[path].title));
    if (lines.length || this.#lines.length)
      await this.notices.tell("Your instructor has changed the course", [...lines, ...this.#lines]);
    if (paths.length) remember(this.key, [...seen, ...arrived]);
  }

  async #outdated() {
    const stored = await this.store.read((files) => files.paths()).catch(() => []);
    if (!stored.length) return [];
    const notebooks = await this.notebooks;
    const paths = stored.filter((path) => Object.hasOwn(notebooks, path));
    const copies = await this.store.read((files) => Promise.all(paths.map((p) => files.get(p))));
    return copies.filter(Boolean).filter((copy) => {
      const { cards, cards_master } = notebookOf(copy)?.metadata ?? {};
      return !sameValue([cards?.fingerprint, cards_master?.cells], notebooks[copy.path].version);
    });
  }

  async #store(copy, { path, text, summary, is_typed_in: isTypedIn }) {
    const updated = JSON.parse(text);
    const kept = await this.store.write(async (files) => {
      const now = await files.get(path);
      if (!now) return null;
      let notebook = updated;
      if (!sameFile(now, copy)) {
        // Another tab has saved it while Python was at work.
        const [base, mine] = [copy, now].map(notebookOf);
        if (!base || !mine) throw Error(`${path} was replaced in another tab.`);
        notebook = mergeNotebooks(base, mine, updated).notebook;
      }
      await files.put(path, asJson(notebook));
      return summary && isTypedIn && files.keep(path, copy);
    });
    if (!summary) return;
    const { title } = (await this.notebooks)[path];
    const safe = kept ? ` All that you typed is still there, and the old copy is ${kept}.` : "";
    this.#lines.push(`In “${title}”: ${summary}${safe}`);
  }

  #link(path, title) {
    const line = document.createDocumentFragment();
    const link = Object.assign(document.createElement("a"), { textContent: title });
    link.href = `?path=${encodeURIComponent(path)}`;
    link.onclick = (event) => {
      event.preventDefault();
      this.notices.lab.Dialog.tracker.currentWidget?.resolve();
      this.app.commands.execute("docmanager:open", { path });
    };
    line.append(path.startsWith("exercises/") ? "New exercises: " : "New lesson: ", link);
    return line;
  }
}
