// Starts Python in a worker, from the image that ../image.mjs saved.

const HOME = new URL("../../python/", import.meta.url).href;
const NEWLINE = 10;
let started;

// JupyterLite's kernel calls this too, and gets the Python that is already on its way.
export const loadPyodide = () => (started ??= start(`${HOME}${self.name}/`));

async function start(runtime) {
  const image = readImage();
  const [{ loadPyodide }, { default: createModule }] = await Promise.all([
    import(`${runtime}pyodide.mjs`),
    import(`${runtime}pyodide.asm.mjs`),
  ]);
  const pyodide = await loadPyodide({
    stdLibURL: "data:,", // it is one of the image's files
    _loadSnapshot: image.then(({ memory }) => memory),
    async createPyodideModule(settings) {
      const module = await createModule(settings);
      const { memory, files } = await image;
      module.growMemory(memory.length); // or a snapshot of over 30 MiB would not fit
      for (const file of files) addFile(module, file);
      return module;
    },
  });
  pyodide.pyimport("course_engine.browser.kernel").resume();
  return pyodide;
}

async function readImage() {
  const response = await fetch(`${HOME}image`).catch(() => null);
  if (!response?.ok) throw Error("Python could not be fetched. Check your network, and reload.");
  const unpacked = response.body.pipeThrough(new DecompressionStream("gzip"));
  const bytes = new Uint8Array(await new Response(unpacked).arrayBuffer());
  const index = new TextDecoder().decode(bytes.subarray(bytes.lastIndexOf(NEWLINE)));
  const { memory, files } = JSON.parse(index);
  let at = memory;
  for (const file of files)
    if ("size" in file && !file.source) file.content = bytes.slice(at, (at += file.size));
  return { memory: bytes.subarray(0, memory), files };
}

function addFile({ FS, ERRNO_CODES }, { path, size, content, source }) {
  if (size === undefined) return FS.mkdirTree(path);
  FS.writeFile(path, content ?? "", { canOwn: true });
  if (!source) return;
  const { node } = FS.lookupPath(path);
  node.usedBytes = size;
  Object.defineProperty(node, "contents", {
    get() {
      content ??= fetchNow(HOME + source);
      if (!content) throw new FS.ErrnoError(ERRNO_CODES.ENETUNREACH);
      return content;
    },
  });
}

// Python cannot wait for a promise in the middle of a read.
function fetchNow(url) {
  const request = new XMLHttpRequest();
  request.open("GET", url, false);
  request.responseType = "arraybuffer";
  try {
    request.send();
  } catch {
    return null;
  }
  return request.status === 200 ? new Uint8Array(request.response) : null;
}
