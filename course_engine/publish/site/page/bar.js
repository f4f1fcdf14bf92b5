// The course's title and buttons, at the top right of the page.

export function addBar(app, lab, { downloads, loader, notices }) {
  const bar = new lab.Widget();
  bar.id = "cards-bar";
  const add = (tag, properties) =>
    bar.node.appendChild(Object.assign(document.createElement(tag), properties));
  const button = (textContent, title) =>
    add("button", { textContent, title, className: "jp-mod-styled jp-mod-accept" });

  // The button rests until `work` is done, which takes seconds if it needs Python.
  async function run(pressed, words, failure, work) {
    const { textContent } = pressed;
    Object.assign(pressed, { disabled: true, textContent: words });
    await work().catch((error) => void notices.tell(failure, [error.message]));
    Object.assign(pressed, { disabled: false, textContent });
  }

  add("link", { rel: "stylesheet", href: new URL("bar.css", import.meta.url) });
  const course = lab.PageConfig.getOption("appName");
  add("strong", { textContent: course, title: course });
  bar.node.append(notices.label, notices.offlineLabel);
  const accept = ".ipynb,.py,.json,.zip";
  const picker = add("input", { type: "file", accept, multiple: true, hidden: true });
  const download = button("Download", "Save the open notebook to this computer, to hand in");
  const backUp = button("Back up", "Download all of your work, as one file");
  const load = button("Load", "Bring back a backup, a notebook or your practice");

  const NONE = "Nothing was downloaded";
  download.onclick = () => run(download, "Checking…", NONE, () => downloads.current());
  backUp.onclick = () => run(backUp, "Packing…", NONE, () => downloads.all());
  load.onclick = () => picker.click();
  picker.onchange = async () => {
    const work = async () => void notices.tell("Load", await loader.load([...picker.files]));
    await run(load, "Loading…", "Nothing was loaded", work);
    picker.value = "";
  };
  app.shell.add(bar, "top", { rank: 1000 });
}
