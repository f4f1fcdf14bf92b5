// Saves each open notebook and text file by merging it with what is stored, and shows in it what
// other tabs save. So JupyterLab never has to ask which version to throw away.

import { asJson, editedFile, editedText, notebookOf } from "./files.js";
import { editsIn, withEdits } from "./journal.js";
import { cellsOf, difference, mergeNotebooks, mergeTexts, sameCell, sameValue } from "./merge.js";
import { joinLines } from "./outputs.js";

export class Documents {
  #open = new Map(); // by JupyterLab's context

  constructor(app, store, journal, notices) {
    for (const [factory, kind] of Object.entries({ Notebook: NOTEBOOK, Editor: TEXT })) {
      const createNew = (widget, context) => {
        if (!this.#open.has(context)) {
          this.#open.set(context, new Document(context, kind, { store, journal, notices }));
          context.disposed.connect(() => this.#open.delete(context));
        }
        saveOnClose(widget, context);
      };
      app.docRegistry.addWidgetExtension(factory, { createNew });
    }
    store.drive.fileChanged.connect((_, { newValue }) => {
      for (const each of this.all()) if (each.context.path === newValue?.path) each.catchUp();
    });
    journal.adopt = (entry) =>
      this.all().some((each) => each.context.path === entry.path && each.adopt(entry));
    document.addEventListener("visibilitychange", () => this.saveAll());
    // JupyterLab asks "Leave this page?" if this is true.
    const isAtRisk = () => notices.hasUnsaved || this.all().some((each) => !each.isJournalled);
    Object.defineProperty(app.status, "isDirty", { get: isAtRisk });
  }

  all() {
    return [...this.#open.values()].filter((each) => each.base !== undefined);
  }

  // Brings every document and its stored file into step, as far as the browser allows.
  saveAll() {
    const settle = (each) => (each.context.model.dirty ? each.context.save() : each.catchUp());
    return Promise.allSettled(this.all().map(settle));
  }
}

// JupyterLab would offer to discard the last second's typing.
function saveOnClose(widget, context) {
  const close = widget.close.bind(widget);
  widget.close = () => (context.model.dirty ? context.save().then(close, close) : close());
}

class Document {
  base; // the stored version that the screen's was made from
  isJournalled = true;
  #sent; // the version that is on its way to the database
  #key;
  #queue = Promise.resolve();
  #isNoteDue = false;

  constructor(context, kind, services) {
    Object.assign(this, { context, kind, model: context.model, ...services });
    this.#key = this.journal.newKey();
    const revert = context.revert.bind(context);
    context.revert = () => this.#inTurn(() => revert().then(() => this.#begin()));
    context.save = () => context.ready.then(() => this.#inTurn(() => this.#save()));
    context._maybeOverWrite = async () => {}; // Save As would delete the file that is in its way
    context.ready.then(() => {
      if (context.isDisposed) return;
      this.#begin();
      this.model.contentChanged.connect(() => this.#noteSoon());
      context.pathChanged.connect(() => this.#note());
      this.catchUp();
    });
    context.disposed.connect(() => {
      this.journal.write(this.#key, null);
      this.notices.saved(this);
    });
  }

  // The edits that are not stored yet, as the journal has them, or null.
  edits() {
    return editsIn(this.#entry());
  }

  // Shows the edits that an ended tab has left, as if they were typed here. Returns whether it has.
  adopt(entry) {
    const { kind, model } = this;
    const { file, isClash } = withEdits(kind.file(model), entry);
    if (isClash) return false;
    kind.merge(model, kind.typed(model), kind.read(file));
    model.dirty = true;
    this.#note();
    return this.isJournalled;
  }

  catchUp() {
    const look = async (files) => this.#takeIn(await files.get(this.context.path));
    return this.#inTurn(() => this.store.read(look)).catch(() => {}); // the next save will say why
  }

  #inTurn(task) {
    const result = this.#queue.then(() => this.context.isDisposed || task());
    this.#queue = result.catch(() => {});
    return result;
  }

  #begin() {
    this.base = this.kind.typed(this.model);
    this.#note();
  }

  async #save() {
    const { context, kind, model } = this;
    let isChanged = false;
    const onChange = () => (isChanged = true);
    model.contentChanged.connect(onChange);
    context.saveState.emit("started");
    try {
      const { record, kept } = await this.store.write(async (files) => {
        const before = await files.get(context.path);
        if (context.isDisposed) return {};
        const isTakenIn = this.#takeIn(before);
        const file = kind.file(model, before);
        this.#sent = kind.typed(model);
        isChanged = false;
        this.#note();
        const kept = !isTakenIn && (await files.keep(context.path, before));
        return { record: await files.put(context.path, file), kept };
      });
      if (context.isDisposed) return;
      if (editsIn({ base: this.base, mine: this.#sent })) this.notices.askToPersist();
      if (kept) this.notices.kept(context.path, kept);
      this.base = this.#sent;
      if (!isChanged) model.dirty = false;
      this.notices.saved(this);
      context._updateContentsModel(record);
      context.saveState.emit("completed");
    } catch (error) {
      this.notices.notSaved(this, error);
      context.saveState.emit("failed");
      throw error;
    } finally {
      model.contentChanged.disconnect(onChange);
      this.#sent = undefined;
      this.#note();
    }
  }

  // Merges a stored file into the screen. Returns false if it cannot, and so must be kept.
  #takeIn(record) {
    if (!record || this.context.isDisposed) return true;
    const { kind, model } = this;
    const theirs = kind.read(record);
    const wasDirty = model.dirty;
    if (theirs === null || !kind.merge(model, this.base, theirs)) return false;
    model.dirty = wasDirty;
    this.base = theirs;
    this.#note();
    return true;
  }

  // One key or one command can make many changes.
  #noteSoon() {
    if (this.#isNoteDue) return;
    this.#isNoteDue = true;
    queueMicrotask(() => {
      this.#isNoteDue = false;
      this.#note();
    });
  }

  #note() {
    if (!this.context.isDisposed) this.isJournalled = this.journal.write(this.#key, this.#entry());
  }

  #entry() {
    const mine = this.kind.typed(this.model);
    return { path: this.context.path, base: this.base, mine, sent: this.#sent };
  }
}

// A kind of document has what is `typed` in it, and the whole `file`. It can `read` a stored
// version, and `merge` one into the screen.

const TEXT = {
  typed: (model) => model.toString(),
  file: (model, before) => editedFile(model.toString(), before),
  read: editedText,
  merge(model, base, theirs) {
    const merged = mergeTexts(base, model.toString(), theirs);
    if (merged !== null) showText(model.sharedModel, merged);
    return merged !== null;
  },
};

const NOTEBOOK = {
  typed({ sharedModel }) {
    const cells = sharedModel.cells.map((cell) => ({
      id: cell.id,
      cell_type: cell.cell_type,
      source: cell.getSource(),
      attachments: cell.getAttachments?.(),
    }));
    return { cells, metadata: sharedModel.getMetadata() };
  },
  file(model) {
    if (model.nbformatMinor < 5) model.sharedModel.nbformat_minor = 5; // or ids would be left out
    return asJson(model.toJSON());
  },
  read: (record) => joinLines(notebookOf(record)),
  merge(model, base, theirs) {
    // A new notebook is stored with no cell, and shown with an empty one.
    if (theirs.cells.length)
      showNotebook(model, mergeNotebooks(base, NOTEBOOK.typed(model), theirs).notebook);
    return true;
  },
};

// Changes no more than differs, so that the cursor stays. Undo must not take the change back.
function showText(shared, text) {
  const { start, end, added } = difference(shared.getSource(), text);
  if (start === end && !added) return;
  // Half of a character, such as an emoji, cannot be replaced.
  const isRisky = /[\ud800-\udfff]/.test(
    text.slice(Math.max(0, start - 1), start + added.length + 1),
  );
  shared.transact(
    () => (isRisky ? shared.setSource(text) : shared.updateSource(start, end, added)),
    false,
  );
}

// A cell whose text is the same is left alone, with its outputs and its live widgets.
function showNotebook(model, notebook) {
  const shared = model.sharedModel;
  const quietly = (change) => shared.transact(change, false);
  const wanted = new Map(notebook.cells.map((cell) => [cell.id, cell]));
  const shown = cellsOf(NOTEBOOK.typed(model));
  for (let index = shown.length - 1; index >= 0; index--) {
    if (wanted.get(shown[index].id)?.cell_type === shown[index].cell_type) continue;
    quietly(() => shared.deleteCell(index));
    shown.splice(index, 1);
  }
  for (const [index, cell] of notebook.cells.entries()) {
    const place = shown.findIndex((each) => each.id === cell.id);
    if (place < 0) quietly(() => shared.insertCell(index, cell));
    else if (place !== index) quietly(() => shared.moveCell(place, index));
    shown.splice(index, 0, place < 0 ? cell : shown.splice(place, 1)[0]);
    if (!sameCell(shown[index], cell)) showCell(shared.cells[index], cell);
  }
  if (!sameValue(shared.getMetadata(), notebook.metadata)) shared.setMetadata(notebook.metadata);
}

function showCell(shared, cell) {
  showText(shared, cell.source);
  if (cell.cell_type !== "code") return shared.setAttachments(cell.attachments);
  shared.setOutputs(cell.outputs);
  shared.execution_count = cell.execution_count;
}
