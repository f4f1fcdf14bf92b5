// What the course adds to JupyterLite. No notebook opens until `activate` has finished.

import { addBar } from "./bar.js";
import { Documents } from "./documents.js";
import { Downloads } from "./download.js";
import { bytesOf, nameOf } from "./files.js";
import { Journal } from "./journal.js";
import { manageKernels } from "./kernels.js";
import { Loader } from "./load.js";
import { NewWeek } from "./new_week.js";
import { Notices } from "./notices.js";
import { keepForOffline } from "./offline.js";
import { guardDrive, guardKernels } from "./replacing.js";
import { joinLinesOnReading } from "./outputs.js";
import { runPython } from "./run_python.js";
import { trustDefaultSettings } from "./settings.js";
import { Store } from "./store.js";
import { suitTablets } from "./tablet.js";
import { typeAfterDoubleClick } from "./text_cells.js";

export function plugin(lab) {
  trustDefaultSettings(lab.DefaultSchemaValidator); // before any plugin loads its own
  return { id: "cards-course:site", autoStart: true, activate: (app) => activate(app, lab) };
}

async function activate(app, lab) {
  joinLinesOnReading(app.serviceManager.contents);
  suitTablets(app);
  typeAfterDoubleClick(app);
  const services = guardWork(app, lab);
  const programs = JSON.parse(lab.PageConfig.getOption("cardsPrograms"));
  const newWeek = new NewWeek(app, services);
  await services.journal.recover();
  await newWeek.update();
  manageKernels(app, lab);
  globalThis.cardsSite = { check: (path) => check(app, services, path) };
  const downloads = new Downloads(app, programs, services);
  addBar(app, lab, { downloads, loader: new Loader(app, services), notices: services.notices });
  app.restored.then(async () => {
    const asked = new URLSearchParams(location.search).has("path");
    const isOpen = [...app.shell.widgets("main")].some((each) => each.context);
    const path = lab.PageConfig.getOption("cardsFirstLesson");
    if (path && !asked && !isOpen) await app.commands.execute("docmanager:open", { path });
    keepForOffline(lab, services.notices);
    await newWeek.tell();
  });
}

// Takes over every write to the student's files. Returns the parts that do so.
function guardWork(app, lab) {
  const base = lab.PageConfig.getBaseUrl();
  const notices = new Notices(lab, base);
  const store = new Store(app.serviceManager.contents.defaultDrive, base);
  const journal = new Journal(store, notices);
  const documents = new Documents(app, store, journal, notices);
  guardDrive(store, notices);
  guardKernels(lab.DriveContentsProcessor, notices);
  return { notices, store, journal, documents, runPython };
}

// The grader's report on a saved file, as HTML.
async function check(app, { notices, runPython }, path) {
  if (notices.hasUnsaved) throw Error("Your work could not be saved, so it was not checked.");
  const file = await app.serviceManager.contents.get(path, { content: true }).catch(() => null);
  if (!file) throw Error(`There is no ${nameOf(path)} yet. Run the cell that exports it.`);
  const files = [{ name: nameOf(path), data: bytesOf(file) }];
  return (await runPython({ job: "check", files }))[0].html;
}
