// Brings downloads back: notebooks, programs, practice, and whole backups. Python reads them, and
// says where each file belongs. See browser/page_requests.py.

import { asJson, asText, folderOf, nameOf, notebookOf } from "./files.js";
import { mergeNotebooks } from "./merge.js";
import { PRACTICE, replaceFile } from "./replacing.js";
import { StorageError, sameFile } from "./store.js";

export const LARGEST = 100e6;

const isKept = ({ path }) => nameOf(folderOf(path)) === "kept";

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
    const replies = await this.runPython({
      job: "load",
      files: await Promise.all(chosen.map(read)),
    });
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
    // What the backup has in kept/ goes first, so that it keeps its names if it can.
    const inOrder = [...members.filter(isKept), ...members.filter((each) => !isKept(each))];
    const lines = [];
    let count = 0;
    for (const member of inOrder) {
      try {
        lines.push(await this.#loadMember(member));
        count++;
      } catch (error) {
        if (error instanceof StorageError) throw error;
        lines.push(`${member.path} was not loaded. ${error.message}`);
      }
    }
    const done = `${name}: ${count} ${count === 1 ? "file is" : "files are"} loaded.`;
    return [done, ...lines.filter(Boolean)];
  }

  // Returns what to say about it, if anything.
  async #loadMember(member) {
    const { path, text, base64, error, master } = member;
    const file = text ? asText(text) : { format: "base64", content: base64 };
    const here = await this.store.drive.get(path).catch(() => null);
    if (here?.type === "directory") throw Error("That is the name of a folder.");
    if (error) {
      const place = await this.store.write((files) => files.keep(path, file));
      return `${error}. So it was put aside, as ${place}.`;
    }
    if (isKept(member)) {
      await this.store.write(async (files) => {
        const before = await files.get(path);
        await (before && !sameFile(before, file) ? files.keep(path, file) : files.put(path, file));
      });
      return "";
    }
    const { kept } = await (master
      ? this.#mergeNotebook(member)
      : replaceFile(this.store, path, file));
    return kept ? `${path} was different here. That copy is now ${kept}.` : "";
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
