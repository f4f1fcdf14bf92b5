// The student's working copies. A notebook comes from the site until it is first saved. From then
// on the browser's own copy hides it, so that copy has to be brought up to date.

const LARGEST = 100e6;
const PRACTICE = "practice.json"; // see support/practice_record.py
const nameOf = (path) => path.split("/").pop();
const folderOf = (path) => path.split("/").slice(0, -1).join("/");
const textOf = ({ format, content }) =>
  format === "json" ? JSON.stringify(content, null, 1) : content;
const bytesOf = (model) => new TextEncoder().encode(textOf(model));
const typedIn = (path, text) =>
  path.endsWith(".ipynb")
    ? JSON.stringify(JSON.parse(text).cells?.map((cell) => [cell.source].flat().join("")))
    : text;

function offer(path, text) {
  const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: nameOf(path) }).click();
}

export class Copies {
  constructor(app, base, programs, runPython) {
    Object.assign(this, { app, base, programs, runPython, contents: app.serviceManager.contents });
  }

  // Returns a line for each notebook that was not up to date.
  async update() {
    this.site = await (await fetch(`${this.base}cards.json`)).json();
    const files = [];
    for (const [path, version] of Object.entries(this.site.notebooks)) {
      const copy = await this.stored(path);
      const { cards, cards_master } = copy?.content?.metadata ?? {};
      const same =
        JSON.stringify([cards?.fingerprint, cards_master?.cells]) === JSON.stringify(version);
      if (copy && !same) files.push({ name: path, data: bytesOf(copy), copy });
    }
    if (!files.length) return [];
    const replies = await this.runPython({
      job: "update",
      files: files.map(({ name, data }) => ({ name, data })),
    });
    const lines = [];
    for (const [index, reply] of replies.entries()) {
      const { name, copy } = files[index];
      if (reply.error) lines.push(`${reply.error}. So it was not updated.`);
      else if ((await this.stored(name)).last_modified !== copy.last_modified)
        lines.push(`${name} was saved in another tab just now. Close that, and reload this one.`);
      else lines.push(`${name}: ${reply.summary} ${await this.replace(name, reply.text)}`);
    }
    return lines;
  }

  // Puts each file where it belongs, whatever its download was called. Returns a line for each.
  async load(chosen) {
    const tooLarge = chosen.find((file) => file.size > LARGEST);
    if (tooLarge) throw Error(`${tooLarge.name}: larger than the limit of ${LARGEST / 1e6} MB`);
    const read = async (file) => ({
      name: file.name,
      data: new Uint8Array(await file.arrayBuffer()),
    });
    // The browser's own practice goes first, so that any that is loaded is added to it.
    const practice = await this.read(PRACTICE).catch(() => null);
    const own = practice ? [{ name: PRACTICE, data: bytesOf(practice) }] : [];
    const files = [...own, ...(await Promise.all(chosen.map(read)))];
    const replies = await this.runPython({ job: "load", files });
    const isOwnLeftOut = Boolean(practice && replies.shift().error);
    const lines = [];
    for (const [index, { error, path, text, summary }] of replies.entries()) {
      if (error) {
        lines.push(`${error}. So it was not loaded.`);
        continue;
      }
      if (path === PRACTICE) {
        const kept = isOwnLeftOut ? await this.replace(path, text) : await this.write(path, text).then(() => "");
        lines.push(`${chosen[index].name} is added to your practice. Run a task's cell to see it. ${kept}`);
        continue;
      }
      for (const open of [...this.app.shell.widgets("main")].filter(
        (each) => each.context?.path === path,
      )) {
        if (open.context.model.dirty) await open.context.save();
        open.dispose();
      }
      const updated = summary && `It is ${summary}`;
      lines.push(
        `${chosen[index].name} is now ${path}. ${updated} ${await this.replace(path, text)}`,
      );
      await this.app.commands.execute("docmanager:open", { path });
    }
    return lines;
  }

  // Returns what to tell the student, and whether it was something to hand in.
  async download() {
    const { words, isWork } = await this.downloadWork();
    const practice = await this.read(PRACTICE).catch(() => null);
    if (!practice) return { words, isWork };
    offer(PRACTICE, textOf(practice));
    return { words: `${words} Keep ${PRACTICE} for yourself: it holds your practice.`, isWork };
  }

  async downloadWork() {
    const { shell } = this.app; // which has no current widget until one has had the focus
    const shown = shell.currentWidget ?? [...shell.widgets("main")].find((each) => each.isVisible);
    const context = shown?.context;
    if (!context) throw Error("Open the notebook that you want, and press Download again.");
    // What is on the page, so that work can be rescued even when the browser's storage is full.
    const { model, path } = context;
    const isNotebook = path.endsWith(".ipynb");
    offer(path, isNotebook ? JSON.stringify(model.toJSON(), null, 1) : model.toString());
    const { lesson, exercise } = (isNotebook && model.getMetadata("cards")) || {};
    const done = `Downloaded ${nameOf(path)}`;
    if (lesson) {
      const advice = "To hand in, open your notebook from the exercises folder, and download that.";
      return { words: `${done}, which is a lesson. ${advice}`, isWork: false };
    }
    const file = this.programs[exercise]; // which is handed in with this notebook
    if (!file) return { words: `${done}, and no other work.`, isWork: true };
    const program = await this.read(`${folderOf(path)}/${file}`).catch(() => null);
    if (!program) return { words: `${done}. You have not exported ${file} yet.`, isWork: false };
    offer(file, program.content);
    return { words: `${done} and ${file}. Hand in both.`, isWork: true };
  }

  // The grader's report on a saved file, as HTML.
  async check(path) {
    const file = await this.read(path).catch(() => null);
    if (!file) throw Error(`There is no ${nameOf(path)} yet. Run the cell that exports it.`);
    const [reply] = await this.runPython({
      job: "check",
      files: [{ name: nameOf(path), data: bytesOf(file) }],
    });
    return reply.html;
  }

  read(path) {
    return this.contents.get(path, {
      content: true,
      format: path.endsWith(".ipynb") ? "json" : "text",
    });
  }

  // The browser's own copy, if it has one.
  async stored(path) {
    const file = await this.contents.get(path).catch(() => null);
    return file && Date.parse(file.last_modified) !== 1000 * this.site.built
      ? this.read(path)
      : null;
  }

  write(path, text) {
    const isNotebook = path.endsWith(".ipynb");
    const content = isNotebook ? JSON.parse(text) : text;
    return this.contents.save(path, { format: isNotebook ? "json" : "text", content });
  }

  // Any other work that was there is first put in kept/, beside it. Returns a sentence that says so.
  async replace(path, text) {
    const before = await this.stored(path);
    let kept;
    if (before && typedIn(path, textOf(before)) !== typedIn(path, text)) {
      const folder = path.replace(/[^/]+$/, "kept");
      await this.contents
        .get(folder)
        .catch(() => this.contents.save(folder, { type: "directory", format: "json" }));
      const taken = (await this.contents.get(folder, { content: true })).content.map(
        (each) => each.path,
      );
      for (let n = 1; !kept || taken.includes(kept); n++)
        kept = `${folder}/${nameOf(path).replace(/\.\w+$/, `-${n}$&`)}`;
      await this.write(kept, textOf(before));
    }
    await this.write(path, text);
    return kept ? `The copy that was here is now ${kept}.` : "";
  }
}
