// Writes that replace a file whole: a kernel's, Upload, Save As, a rename or a checkpoint's return.
// None of them has shown the student what it replaces, so that is first put in kept/.

import { asBase64, asText, bytesOf, isNotebook, jsonOf, notebookOf, textOf } from "./files.js";
import { cellsOf, difference, mergePractice, sameCell } from "./merge.js";
import { StorageError, sameFile, sleep } from "./store.js";
import { crc32 } from "./zip.js";

export const PRACTICE = "practice.json"; // see support/practice_record.py

// Files that nobody typed: what this tab's kernels have written, and exports that were not edited.
const replaceable = new Set();

function digestOf(file) {
  const bytes = bytesOf(file);
  return `${bytes.length} ${crc32(bytes)}`;
}

// Returns the new `record`, and where the old file is `kept` if it held anything else.
// With `from`, that file is moved. What is in a notebook's `master` needs no keeping.
export async function replaceFile(store, path, file, { from, master } = {}) {
  await allowIfExport(path.endsWith(".py") && (await store.read((files) => files.get(path))));
  return store.write(async (files) => {
    const before = await files.get(path);
    let after = (from && (await files.get(from))) || file;
    const practice = path === PRACTICE && before && mergePractice(jsonOf(before), jsonOf(after));
    if (practice) after = asText(JSON.stringify(practice));
    const isLost = before && !practice && wouldLose(before, after, master);
    const kept = isLost ? await files.keep(path, before) : null;
    return { record: await (from ? files.move(from, path, after) : files.put(path, after)), kept };
  });
}

function wouldLose(before, after, master = { cells: [] }) {
  if (before.type === "directory" || sameFile(before, after)) return false;
  if (replaceable.has(digestOf(before))) return false;
  const [old, fresh] = [before, after].map((file) => isNotebook(before.path) && notebookOf(file));
  if (old && fresh) {
    const cells = [fresh, master].flatMap(cellsOf);
    const isThere = (cell) => !cell.source.trim() || cells.some((each) => sameCell(each, cell));
    return !cellsOf(old).every(isThere);
  }
  const { start, end } = difference(bytesOf(before), bytesOf(after));
  return end > start; // or else something was only added
}

// An export ends with a hash of the rest. See program/write_program.py.
async function allowIfExport(record) {
  const [, text, seal] = (record && /^(.*\n)# [^\n]*: (\w{12})\n$/s.exec(textOf(record))) || [];
  if (!seal || !crypto.subtle) return;
  const hash = new Uint8Array(await crypto.subtle.digest("SHA-256", bytesOf(asText(text))));
  const hex = [...hash].map((byte) => byte.toString(16).padStart(2, "0")).join("");
  if (hex.startsWith(seal)) replaceable.add(digestOf(record));
}

// Sends all that JupyterLite's drive writes through `replaceFile`.
export function guardDrive(store, notices) {
  const { drive } = store;
  async function replace(path, file, from) {
    const { record, kept } = await replaceFile(store, path, file, { from });
    if (kept) notices.kept(path, kept);
    return record;
  }

  // The drive stores every file by this one method. The table sets its own again on its first use.
  const setItem = { get: () => (path, file) => replace(path, file), set() {} };
  drive.storage.then((table) => Object.defineProperty(table, "setItem", setItem));

  // Opening a document makes a checkpoint. It must open even when there is no room for one.
  const createCheckpoint = drive.createCheckpoint.bind(drive);
  drive.createCheckpoint = (path) => createCheckpoint(path).catch(() => null);

  // The drive would copy a file and then delete it, with whatever another tab had saved meanwhile.
  const rename = drive.rename.bind(drive);
  drive.rename = async (from, path) => {
    const file = await drive.get(from, { content: true });
    const target = await drive.get(path).catch(() => null);
    if (from === path) return file;
    if (target && (target.type === "directory") !== (file.type === "directory"))
      throw Error(`${path} is there already.`);
    if (file.type === "directory") return rename(from, path);
    const record = await replace(path, file, from);
    await (await drive.checkpoints).removeItem(from);
    return record;
  };

  // The drive would store a large upload piece by piece, so a failure would leave a part of it.
  const save = drive.save.bind(drive);
  const uploads = new Map();
  drive.save = async (path, { chunk, ...file } = {}) => {
    if (!chunk) return save(path, file);
    const pieces = [...(chunk === 1 ? [] : (uploads.get(path) ?? [])), bytesOf(file)];
    uploads.set(path, pieces);
    if (chunk !== -1) return { ...file, path };
    uploads.delete(path);
    const bytes = new Uint8Array(await new Blob(pieces).arrayBuffer());
    return save(path, { ...file, ...asBase64(bytes) });
  };

  // The drive numbers new files from 0 in each browser, whatever has been loaded into it.
  const nextNumber = drive._incrementCounter.bind(drive);
  drive._incrementCounter = async (type) => {
    const paths = await store.read((files) => files.paths());
    const stem = { directory: "Untitled Folder", notebook: "Untitled", file: "untitled" }[type];
    for (;;) {
      const number = await nextNumber(type);
      const taken = new RegExp(`(^|/)${stem}${number || ""}(\\.|$)`);
      if (!paths.some((path) => taken.test(path))) return number;
    }
  };
}

// A kernel cannot be told that a write has failed. So it waits until the write can be made.
export function guardKernels(DriveContentsProcessor, notices) {
  const { processDriveRequest } = DriveContentsProcessor.prototype;
  DriveContentsProcessor.prototype.processDriveRequest = async function (request) {
    try {
      for (;;) {
        try {
          const reply = await processDriveRequest.call(this, request);
          if (request.method === "put") replaceable.add(digestOf(fileIn(request.data)));
          return reply;
        } catch (error) {
          if (!(error instanceof StorageError)) throw error;
          notices.notSaved(request, error);
          await sleep(2000);
        }
      }
    } finally {
      notices.saved(request);
    }
  };
}

const fileIn = ({ format, data }) => ({
  format,
  content: format === "json" && data ? JSON.parse(data) : data,
});
