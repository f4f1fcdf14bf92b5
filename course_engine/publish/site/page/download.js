// Gives the student's work as files: one notebook to hand in, or all of it as a backup.

import {
  asJson,
  asText,
  bytesOf,
  folderOf,
  inFolder,
  isNotebook,
  nameOf,
  notebookOf,
} from "./files.js";
import { withEdits } from "./journal.js";
import { LARGEST } from "./load.js";
import { PRACTICE } from "./replacing.js";
import { zipped } from "./zip.js";

const MARK = "cards-backup.json"; // by which Load knows a backup. See browser/backups.py
const PASSING = /(^|\/)\.(interrupt-[^/]*|[^/]*\.part)$/; // files that a kernel needs for a moment

export class Downloads {
  constructor(app, programs, services) {
    Object.assign(this, { app, programs, ...services });
  }

  // Downloads the open notebook, any program that is handed in with it, and the practice.
  async current() {
    const { shell } = this.app; // which has no current widget until one has had the focus
    const shown = shell.currentWidget ?? [...shell.widgets("main")].find((each) => each.isVisible);
    const context = shown?.context;
    if (!context) throw Error("Open the notebook that you want, and press Download again.");
    await context.ready;
    const work = await this.#allWork();
    const { model, path } = context;
    const isOpenAsNotebook = Boolean(model.cells);
    const onScreen = isOpenAsNotebook ? asJson(model.toJSON()) : asText(model.toString());
    offer(path, bytesOf(notebookOf(work.get(path)) ? work.get(path) : onScreen));
    const { lesson, exercise } = (isOpenAsNotebook && model.getMetadata("cards")) || {};
    const program = this.programs[exercise] && inFolder(folderOf(path), this.programs[exercise]);
    const fault = program && (await this.#faultIn(program, work));
    const offerStored = (each) => work.has(each) && offer(each, bytesOf(work.get(each)));
    if (program && !fault) offerStored(program);
    offerStored(PRACTICE);

    const done = `Downloaded ${nameOf(path)}`;
    const aside = work.has(PRACTICE)
      ? ` Keep ${PRACTICE} for yourself: it holds your practice.`
      : "";
    if (lesson) {
      const advice = "To hand in, open your notebook from the exercises folder, and download that.";
      this.notices.tell("Download", [`${done}, which is a lesson. ${advice}${aside}`]);
    } else if (fault) {
      const anyway = work.has(program) ? `Get ${nameOf(program)} as it is` : undefined;
      const lines = [`${done}, but not ${nameOf(program)}.${aside}`, fault];
      this.notices.tell("Download", lines, anyway).then((yes) => yes && offerStored(program));
    } else {
      const rest = program ? ` and ${nameOf(program)}. Hand in both.` : ", and no other work.";
      this.notices.done(`${done}${rest}${aside}`);
    }
  }

  // Downloads every file as one zip.
  async all() {
    const work = await this.#allWork();
    if (!work.size) throw Error("You have no work in this browser yet.");
    const now = new Date();
    const day = [now.getFullYear(), now.getMonth() + 1, now.getDate()];
    const stem = `cards-backup-${day.map((each) => String(each).padStart(2, "0")).join("-")}`;
    const members = [...work, [MARK, asJson({ format: 1 })]].map(([path, file]) => ({
      path,
      bytes: bytesOf(file),
      date: new Date(file.last_modified ?? now),
    }));
    const zip = zipped(members);
    offer(`${stem}.zip`, zip);
    const done = `Downloaded all of your work, as ${stem}.zip.`;
    if (zip.size <= LARGEST) return this.notices.done(`${done} Load brings it back.`);
    const advice = "To bring it back, unpack it, take out the largest files, and zip it again.";
    this.notices.tell("Back up", [`${done} It is too large for Load. ${advice}`]);
  }

  // Returns why the program is not the one to hand in, or "".
  async #faultIn(program, work) {
    const name = nameOf(program);
    if (!work.has(program)) return `You have not exported ${name} yet.`;
    const isSource = (path) => isNotebook(path) && folderOf(path) === folderOf(program);
    const files = [...work]
      .filter(([path]) => isSource(path) || path === program)
      .map(([path, file]) => ({
        name: nameOf(path),
        data: bytesOf(file),
        modified: new Date(file.last_modified ?? Date.now()) / 1000,
      }));
    const advice = "Run the cell that exports it, check it, and press Download again.";
    try {
      const { is_current: isCurrent } = await this.runPython({ job: "compare", program, files });
      const cause = "it is not what the answers in your notebooks now make";
      return isCurrent ? "" : `${name} is not current: ${cause}. ${advice}`;
    } catch (error) {
      const cause = "it could not be compared with your notebooks";
      return `${name} may not be current: ${cause}. ${error.message}`;
    }
  }

  // Returns every file by its path, with the edits that any tab has not been able to save yet.
  async #allWork() {
    const { documents, journal, store } = this;
    await documents.saveAll();
    const records = await store
      .read((files) => files.under(""))
      .catch((error) => {
        if (!documents.all().length) throw error;
        this.notices.tell("Only what is open", [
          `${error.message} So closed files cannot be read.`,
        ]);
        return [];
      });
    const work = new Map(records.map((each) => [each.path, each]));
    const entries = [...journal.others().values()];
    for (const each of documents.all().filter(({ model }) => model.dirty)) {
      if (work.has(each.context.path)) entries.push(each.edits());
      else work.set(each.context.path, each.kind.file(each.model));
    }
    for (const entry of entries.filter(Boolean)) {
      const { path } = entry;
      const before = work.get(path) ?? (await journal.published(path).catch(() => null));
      const { file, isClash } = withEdits(before, entry);
      if (isClash) work.set(path.replace(/(\.\w+)?$/, `-other-${work.size}$&`), before);
      work.set(path, file);
    }
    return new Map([...work].filter(([path]) => !PASSING.test(path) && path !== MARK));
  }
}

function offer(path, content) {
  const href = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: nameOf(path) }).click();
}
