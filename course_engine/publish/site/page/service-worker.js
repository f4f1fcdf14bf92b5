// Answers for the site's own files, and keeps them, so that the course works with no network.
// cards.json lists them: see ../packing.py. The build moves this file to the top of the site.

const SITE = registration.scope;
const STORE = `cards ${SITE}`;
const PATIENCE_MS = 3000; // with a network that is connected, but does not answer
const AT_ONCE = 3;
const LARGE = 1e6; // bytes. Keeping the many smaller files would slow the start, so they wait
// Two copies of cards.json are kept: the one in use, and the latest whose files have all arrived.
const [IN_USE, WHOLE] = [`${SITE}in-use`, `${SITE}whole`];
let inUse;

addEventListener("fetch", (event) => {
  const { request } = event;
  const url = request.url.replace(/[?#].*/, "");
  if (request.method !== "GET" || !url.startsWith(SITE)) return;
  const path = decoded(url.slice(SITE.length)).replace(/(^|\/)$/, "$1index.html");
  if (path === "api/service-worker-heartbeat") return;
  if (request.mode === "navigate" && path === "lab/index.html") inUse = chooseVersion();
  event.respondWith(path === "api/keep-everything" ? keepEverything() : answer(event, path));
});

// From a page that came by another way: a first visit, or a reload with Shift.
addEventListener("message", (event) => {
  inUse = chooseVersion();
  event.waitUntil(clients.claim());
});

// JupyterLite's own, through which a kernel reaches the student's files. It gets the other requests.
importScripts("drive-worker.js");

function decoded(path) {
  try {
    return decodeURIComponent(path);
  } catch {
    return path; // which has a stray %
  }
}

// Storage that is full or refused only means that the network is asked again.
const kept = (url) => caches.match(url, { cacheName: STORE }).catch(() => undefined);
const keep = async (url, response) => (await caches.open(STORE)).put(url, response);
const keyOf = ({ key, source }) => SITE + (key ?? source);
const keptVersion = async (name) => (await kept(name))?.json();
const published = async (options) =>
  (await fetch(`${SITE}cards.json`, { cache: "no-cache", ...options })).json();

async function chooseVersion() {
  const whole = await keptVersion(WHOLE);
  const known = whole ?? (await keptVersion(IN_USE));
  const signal = known && AbortSignal.timeout(PATIENCE_MS);
  const version = await published({ signal }).catch(async () =>
    (await wantsLogin(signal)) ? undefined : known,
  );
  if (!version) return; // so the host answers for itself
  await keep(IN_USE, Response.json(version)).catch(() => {});
  // If the older week has to serve again, it must not turn the student's notebooks back.
  if (whole && whole.built !== version.built)
    await keep(WHOLE, Response.json({ ...whole, notebooks: {} })).catch(() => {});
  return version;
}

// Such a host must get the page's request, or no new week could ever arrive.
async function wantsLogin(signal) {
  const options = { cache: "no-store", redirect: "manual", signal };
  const response = await fetch(`${SITE}cards.json`, options).catch(() => null);
  return response?.type === "opaqueredirect" || [401, 403].includes(response?.status);
}

async function answer(event, path) {
  inUse ??= keptVersion(IN_USE).then((version) => version ?? chooseVersion());
  const version = await inUse;
  if (version && path === "cards.json") return Response.json(version);
  const file = Object.hasOwn(version?.files ?? {}, path) && version.files[path];
  if (!file) return fetch(event.request);
  const key = keyOf(file);
  const held = await kept(key);
  if (held) return held;
  const response = await download(file);
  // The site has been built again since this page was opened.
  if (!response.ok) return fetch(event.request);
  if (file.size < LARGE) return response;
  const keeping = keep(key, response.clone()).catch(() => {});
  event.waitUntil(keeping);
  if (!file.key) return response;
  await keeping; // so that what the browser compiles from it is kept too
  return (await kept(key)) ?? response;
}

async function download({ source, type }) {
  const response = await fetch(SITE + source, { cache: "no-store" });
  if (!response.ok) return response;
  const { body } = response;
  const isPacked = source.startsWith("packed/");
  const plain = isPacked ? body.pipeThrough(new DecompressionStream("gzip")) : body;
  return new Response(plain, { headers: { "Content-Type": type } });
}

// Fetches what is missing of the latest version, and forgets older ones. Answers with its date.
async function keepEverything() {
  const version = (await published().catch(() => null)) ?? (await keptVersion(WHOLE));
  if (!version) return Response.error();
  const cache = await caches.open(STORE);
  const held = new Set((await cache.keys()).map(({ url }) => url));
  const missing = Object.values(version.files).filter((file) => !held.has(keyOf(file)));
  const { quota, usage } = await navigator.storage.estimate();
  const needed = missing.reduce((sum, { size }) => sum + size, 0);
  if (2 * needed > quota - usage) return Response.json({ hasRoom: false }); // work comes first
  async function fetchInTurn() {
    for (let file; (file = missing.shift()); ) {
      if (await kept(keyOf(file))) continue; // the page has asked for it meanwhile
      const response = await download(file);
      if (!response.ok) throw Error(`${file.source}: ${response.status}`);
      await cache.put(keyOf(file), response);
    }
  }
  await Promise.all(Array.from({ length: AT_ONCE }, fetchInTurn));
  await cache.put(WHOLE, Response.json(version));
  const versions = [version, await keptVersion(IN_USE)];
  const files = versions.flatMap((each) => Object.values(each?.files ?? {}));
  const wanted = new Set([IN_USE, WHOLE, ...files.map(keyOf)]);
  await Promise.all([...held].filter((url) => !wanted.has(url)).map((url) => cache.delete(url)));
  return Response.json({ hasRoom: true, built: version.built });
}
