// The first thing that the page runs. JupyterLite starts when this has finished.

import { startPythonEarly } from "./workers.js";

const SITE = new URL("../../", import.meta.url).href;
const WORKER = `${SITE}service-worker.js`;
const PATIENCE_MS = 10000;

export async function boot(python, liteVersion) {
  const gaveUp = new Promise((resolve) => setTimeout(resolve, PATIENCE_MS, false));
  const isServed = await Promise.race([takeControl(liteVersion).catch(() => false), gaveUp]);
  if (!isServed) await refresh().catch(console.warn);
  startPythonEarly(python);
  import("./plugin.js").catch(console.warn); // which JupyterLite would ask for only at the last
}

// Returns once every request goes through the service worker.
async function takeControl(liteVersion) {
  const workers = navigator.serviceWorker;
  const isInControl = () => workers.controller?.scriptURL === WORKER;
  // Without this, JupyterLite would end every service worker of the host's, and begin its own.
  localStorage.setItem(`${WORKER}-version`, liteVersion);
  if (isInControl()) return true;
  const { active } = await workers.register(WORKER);
  if (active?.scriptURL === WORKER) active.postMessage("take control"); // a new one does so unasked
  while (!isInControl())
    await new Promise((resolve) => workers.addEventListener("controllerchange", resolve));
  return true;
}

// With no service worker, the browser may hold last week's files, which a host cannot call back.
async function refresh() {
  const site = await (await fetch(`${SITE}cards.json`, { cache: "no-cache" })).json();
  const key = `cards ${SITE}`;
  const seen = localStorage.getItem(key);
  if (seen && seen !== String(site.built))
    await Promise.all(site.changing.map((path) => fetch(SITE + path, { cache: "reload" })));
  localStorage.setItem(key, site.built);
}
