// What the course adds to JupyterLite. No notebook opens until `activate` has finished.

import { Copies } from "./copies.js";
import { manageKernels } from "./kernels.js";
import { prepareFiles } from "./offline.js";
import { joinLinesOnReading } from "./outputs.js";
import { runPython } from "./run_python.js";
import { suitTablets } from "./tablet.js";

const TWO_TABS =
  "Work in only one of them. If both have a notebook open, one can save over the other.";

export const plugin = (lab) => ({
  id: "cards-course:site",
  autoStart: true,
  async activate(app) {
    joinLinesOnReading(app.serviceManager.contents);
    suitTablets(app);
    const base = lab.PageConfig.getBaseUrl();
    const programs = JSON.parse(lab.PageConfig.getOption("cardsPrograms"));
    const copies = new Copies(app, base, programs, (request) => runPython(lab.PageConfig, request));
    const say = (title, lines) => tell(lab, title, lines);
    await prepareFiles(lab.PageConfig);
    const news = await copies.update().catch((error) => [`The update failed: ${error.message}`]);
    const isOpenElsewhere = !(await isOnlyTab(base));
    manageKernels(app);
    globalThis.cardsSite = { check: (path) => copies.check(path) };
    addBar(app, lab, copies, say);
    app.shell.currentChanged.connect((_, { newValue }) => saveInTurn(newValue?.context));
    app.restored.then(async () => {
      const asked = new URLSearchParams(location.search).has("path");
      const isOpen = [...app.shell.widgets("main")].some((each) => each.context);
      const path = lab.PageConfig.getOption("cardsFirstLesson");
      if (path && !asked && !isOpen) await app.commands.execute("docmanager:open", { path });
      if (news.length) await say("Your instructor has changed the course", news);
      if (isOpenElsewhere) say("The course is open in another tab", [TWO_TABS]);
    });
  },
});

// The lock is held until the tab closes. A reload may take a moment to let go of it.
function isOnlyTab(name) {
  return new Promise((resolve) => {
    if (!navigator.locks) return resolve(true);
    navigator.locks.request(name, () => new Promise(() => resolve(true)));
    setTimeout(resolve, 1000, false);
  });
}

// Ctrl+S during one of the frequent automatic saves would be told that the file had changed.
function saveInTurn(context) {
  if (!context || Object.hasOwn(context, "save")) return;
  const save = context.save.bind(context);
  let latest = Promise.resolve();
  context.save = () => (latest = latest.then(save, save));
}

function addBar(app, lab, copies, say) {
  const bar = new lab.Widget();
  bar.id = "cards-bar";
  const add = (tag, properties) =>
    bar.node.appendChild(Object.assign(document.createElement(tag), properties));
  const button = (textContent, title, onclick) =>
    add("button", { textContent, title, onclick, className: "jp-mod-styled jp-mod-accept" });
  add("link", { rel: "stylesheet", href: new URL("bar.css", import.meta.url) });
  const course = lab.PageConfig.getOption("appName");
  add("strong", { textContent: course, title: course });
  add("span", { textContent: "Your work is kept in this browser only." });
  const picker = add("input", { type: "file", accept: ".ipynb,.py,.json", multiple: true, hidden: true });
  button("Download", "Save the open notebook and your practice to this computer", () =>
    copies.download().then(
      ({ words, isWork }) =>
        isWork ? lab.Notification.success(words, { autoClose: 8000 }) : say("Download", [words]),
      (error) => say("Nothing was downloaded", [error.message]),
    ),
  );
  const load = button("Load", "Bring back a notebook, or your practice, from a download", () => picker.click());
  picker.onchange = async () => {
    Object.assign(load, { disabled: true, textContent: "Loading…" });
    const lines = await copies.load([...picker.files]).catch((error) => [error.message]);
    Object.assign(load, { disabled: false, textContent: "Load" });
    picker.value = "";
    say("Load", lines);
  };
  app.shell.add(bar, "top", { rank: 1000 });
}

function tell(lab, title, lines) {
  const body = new lab.Widget();
  body.addClass("cards-news");
  for (const line of lines) body.node.appendChild(document.createElement("p")).textContent = line;
  return lab.showDialog({ title, body, buttons: [lab.Dialog.okButton()] });
}
