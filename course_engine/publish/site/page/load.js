// Brings downloads back: notebooks, programs, practice, and whole backups. Python reads them, and
// says where each file belongs. See browser/page_requests.py.

import { asJson, asText, folderOf, nameOf, notebookOf } from "./files.js";
import { mergeNotebooks } from "./merge.js";
import { PRACTICE, replaceFile } from "./replacing.js";
import { StorageError, sameFile } from "./store.js";

export const LARGEST = 100e6;

export class Loader {
  constructor(app, services) {
    Object.assign(this, { app, ...services });
  }

  // Puts each file where it belongs, whatever its download was called. Returns what to say.
  async load(chosen) {
    const tooLarge = chosen.find((file) => file.size > LARGEST);
    if (tooLarge) throw Error(`${tooLarge.name}: larger than the limit of ${LARGEST / 1e6} MB`);
    const read = async (file) => ({
      name: file.name,
      data: new Uint8Array(await file.arrayBuffer()),
    });
    const replies = await this.runPython({ job: "load", files: await Promise.all(chosen.map(read)) });
    await this.documents.saveAll();
    const lines = [];
    for (const [index, reply] of replies.entries()) {
      const { name } = chosen[index];
      try {
        if (reply.error) lines.push(`${reply.error}. So it was not loaded.`);
        else if (reply.members) lines.push(...(await this.#loadBackup(name, reply.members)));
        else lines.push(await this.#loadFile(name, reply));
      } catch (error) {
        lines.push(`${name} was not loaded, or not all of it. ${error.message}`);
      }
    }
    await this.documents.saveAll(); // so that those which are open show what was loaded
    this.notices.askToPersist();
    return lines;
  }

  async #loadFile(name, { path, text, summary, master }) {
    const file = path.endsWith(".ipynb") ? asJson(JSON.parse(text)) : asText(text);
    const { kept } = await replaceFile(this.store, path, file, { master });
    const aside = kept ? ` The copy that was here is now ${kept}.` : "";
    if (path === PRACTICE)
      return `${name} is added to your practice. Run a task's cell to see it.${aside}`;
    await this.app.commands.execute("docmanager:open", { path });
    return `${name} is now ${path}. ${summary}${aside}`;
  }

  async #loadBackup(name, members) {
    const lines = [];
    let count = 0;
    // What the backup has in kept/ goes first, so that it keeps its names if it can.
    const isKept = ({ path }) => nameOf(folderOf(path)) === "kept";
    for (const member of [...members.filter(isKept), ...members.filter((each) => !isKept(each))]) {
      const { path, text, base64, error } = member;
      const file = text ? asText(text) : { format: "base64", content: base64 };
      try {
        if (error || isKept(member)) {
          const place = await this.store.write(async (files) => {
            const before = await files.get(path);
            if (error || (before && !sameFile(before, file))) return files.keep(path, file);
            await files.put(path, file);
          });
          if (error) lines.push(`${error}. So it was put aside, as ${place}.`);
        } else {
          const { kept } = await (member.master
            ? this.#mergeNotebook(member)
            : replaceFile(this.store, path, file));
          if (kept) lines.push(`${path} was different here. That copy is now ${kept}.`);
        }
        count++;
      } catch (failure) {
        if (failure instanceof StorageError) throw failure;
        lines.push(`${path} was not loaded. ${failure.message}`);
      }
    }
    return [`${name}: ${count} ${count === 1 ? "file is" : "files are"} loaded.`, ...lines];
  }

  // One of the course's notebooks gets the answers of both computers. Where they differ, the
  // backup's are taken, and the other copy is kept.
  #mergeNotebook({ path, text, master }) {
    return this.store.write(async (files) => {
      const before = await files.get(path);
      const [loaded, here] = [JSON.parse(text), notebookOf(before)];
      const { notebook, clashes } = here
        ? mergeNotebooks(master, loaded, here, { withNotes: false })
        : { notebook: loaded, clashes: before ? 1 : 0 };
      const kept = clashes ? await files.keep(path, before) : null;
      await files.put(path, asJson(notebook));
      return { kept };
    });
  }
}
