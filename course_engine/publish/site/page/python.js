// Starts Python in a worker, from the image that ../image.mjs saved.

const HOME = new URL("../../python/", import.meta.url).href;
const NEWLINE = 10;
const fetched = {};
let started;

// JupyterLite's kernel calls this too, and gets the Python that is already on its way.
export const loadPyodide = () => (started ??= start(`${HOME}${self.name}/`));

async function start(runtime) {
  const image = readImage();
  const codeFailed = failureToInstantiate();
  const [{ loadPyodide }, { default: createModule }] = await Promise.all([
    import(`${runtime}pyodide.mjs`),
    import(`${runtime}pyodide.asm.mjs`),
  ]);
  const pyodide = await loadPyodide({
    stdLibURL: "data:,", // it is one of the image's files
    _loadSnapshot: image.then(({ memory }) => memory),
    async createPyodideModule(settings) {
      const module = await Promise.race([createModule(settings), codeFailed]);
      const { bytes, memory, files } = await image;
      module.growMemory(memory.length); // or a snapshot of over 30 MiB would not fit
      for (const file of files) addFile(module, file, bytes);
      return module;
    },
  });
  (await image).bytes.buffer.transfer?.(0); // or Pyodide would hold on to all 50 MB
  pyodide.pyimport("course_engine.browser.kernel").resume();
  return pyodide;
}

// If its WebAssembly does not arrive, Pyodide only logs that, and then waits for ever.
function failureToInstantiate() {
  const instantiate = WebAssembly.instantiateStreaming;
  return new Promise((_, reject) => {
    WebAssembly.instantiateStreaming = (...given) => instantiate(...given).catch(reject);
  });
}

async function readImage() {
  const response = await fetch(`${HOME}image`);
  const unpacked = response.body.pipeThrough(new DecompressionStream("gzip"));
  const bytes = new Uint8Array(await new Response(unpacked).arrayBuffer());
  const index = new TextDecoder().decode(bytes.subarray(bytes.lastIndexOf(NEWLINE)));
  const { memory, files } = JSON.parse(index);
  // Files lie end to end: in their `source`, or if they have none, after the memory.
  const ends = new Map([[undefined, memory]]);
  for (const file of files) {
    file.start = ends.get(file.source) ?? 0;
    ends.set(file.source, file.start + (file.size ?? 0));
  }
  return { bytes, memory: bytes.subarray(0, memory), files };
}

function addFile({ FS, ERRNO_CODES }, { path, size, source, start }, image) {
  if (size === undefined) return FS.mkdirTree(path);
  if (!source) return FS.writeFile(path, image.slice(start, start + size), { canOwn: true });
  FS.writeFile(path, "");
  const { node } = FS.lookupPath(path);
  node.usedBytes = size;
  Object.defineProperty(node, "contents", {
    get() {
      const bytes = (fetched[source] ??= fetchNow(HOME + source));
      if (!bytes) throw new FS.ErrnoError(ERRNO_CODES.ENETUNREACH);
      return bytes.subarray(start, start + size);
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
