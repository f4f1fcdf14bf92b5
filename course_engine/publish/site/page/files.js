// Files as JupyterLite stores them. A record's content is JSON, text or base64, by its `format`.

export const nameOf = (path) => path.split("/").pop();
export const folderOf = (path) => path.split("/").slice(0, -1).join("/");
export const inFolder = (folder, name) => (folder ? `${folder}/${name}` : name);
export const isNotebook = (path) => path.toLowerCase().endsWith(".ipynb");

export const asJson = (content) => ({ format: "json", content });
export const asText = (content) => ({ format: "text", content });

export function asBase64(bytes) {
  let binary = "";
  for (let start = 0; start < bytes.length; start += 0x4000)
    binary += String.fromCharCode(...bytes.subarray(start, start + 0x4000));
  return { format: "base64", content: btoa(binary) };
}

// The file as it would be on a disk.
export function bytesOf({ format, content }) {
  if (format !== "base64")
    return new TextEncoder().encode(format === "json" ? JSON.stringify(content, null, 1) : content);
  const binary = atob(content);
  return new Uint8Array(binary.length).map((_, index) => binary.charCodeAt(index));
}

export function textOf(file) {
  if (file.format === "base64") return new TextDecoder().decode(bytesOf(file));
  return file.format === "json" ? JSON.stringify(file.content) : file.content;
}

// The editor has only one kind of line ending. A file is saved with the kind that it had `before`.
export const editedText = (file) => textOf(file).replace(/\r\n?/g, "\n");
export const editedFile = (text, before) =>
  asText(before && textOf(before).includes("\r\n") ? text.replaceAll("\n", "\r\n") : text);

// The file's value, or null if it is not JSON.
export function jsonOf(file) {
  try {
    return file.format === "json" ? file.content : JSON.parse(textOf(file));
  } catch {
    return null;
  }
}

// The notebook in a file, or null if there is none.
export function notebookOf(file) {
  const value = file && jsonOf(file);
  const isCell = (cell) => typeof cell?.cell_type === "string";
  return Array.isArray(value?.cells) && value.cells.every(isCell) ? value : null;
}

// What to store for `file` at `path`, in place of the record `before`.
export function recordOf(path, file, before) {
  const now = new Date().toISOString();
  const mimetypes = { json: "application/json", text: "text/plain" };
  return {
    name: nameOf(path),
    path,
    type: file.type === "directory" ? "directory" : isNotebook(path) ? "notebook" : "file",
    format: file.format,
    content: file.content,
    mimetype: file.mimetype ?? mimetypes[file.format] ?? "application/octet-stream",
    size: file.type === "directory" ? 0 : bytesOf(file).length,
    created: before?.created ?? now,
    last_modified: now,
    writable: true,
  };
}

export const FOLDER = { type: "directory", format: "json", content: null };
