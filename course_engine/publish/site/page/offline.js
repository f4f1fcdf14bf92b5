// The site's own files, as the browser holds them.

export async function prepareFiles(config) {
  await Promise.all([refresh(config.getBaseUrl(), config.getOption("cardsBuilt")), filesForKernels()]);
}

// The browser may still hold last week's files, which a static host has no way to call back.
async function refresh(base, built) {
  const site = await (await fetch(`${base}cards.json`, { cache: "no-cache" })).json();
  const key = `cards ${base}`;
  const seen = localStorage.getItem(key);
  localStorage.setItem(key, site.built);
  if (!seen || seen === String(site.built)) return;
  await Promise.all(site.changing.map((path) => fetch(base + path, { cache: "reload" })));
  if (built !== String(site.built)) await reload();
}

// A kernel reaches the student's files through a service worker, so it must not start sooner.
async function filesForKernels() {
  const workers = navigator.serviceWorker;
  if (!workers || workers.controller) return sessionStorage.removeItem("cards reloaded");
  const inControl = new Promise((resolve) => workers.addEventListener("controllerchange", resolve));
  const wasBypassed = (await workers.getRegistration())?.active?.state === "activated"; // Shift+F5
  if (wasBypassed && !workers.controller && !sessionStorage.getItem("cards reloaded")) {
    sessionStorage.setItem("cards reloaded", "yes");
    await reload();
  }
  await Promise.race([inControl, new Promise((resolve) => setTimeout(resolve, 3000))]);
}

const reload = () => new Promise(() => location.reload());
