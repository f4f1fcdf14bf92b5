// Has the service worker fetch the rest of the site, once the first notebook has had its turn.

import { firstPython } from "./workers.js";

const FIRST_MS = 5000; // after Python has loaded, so that a first cell has the network to itself
const AGAIN_MS = 30_000;
const NEWER = "Your instructor has changed the course. Reload the page when you are ready.";

export function keepForOffline({ Notification, PageConfig }, notices) {
  if (!navigator.serviceWorker?.controller) return;
  const base = PageConfig.getBaseUrl();
  let latest = PageConfig.getOption("cardsBuilt");
  let timer;
  const after = (milliseconds) => {
    clearTimeout(timer);
    timer = setTimeout(() => keep().catch(() => after(AGAIN_MS)), milliseconds);
  };

  async function keep() {
    const { hasRoom, built } = await (await fetch(`${base}api/keep-everything`)).json();
    notices.worksOffline(hasRoom);
    if (!hasRoom || String(built) === latest) return;
    latest = String(built);
    const actions = [{ label: "Reload", callback: () => location.reload() }];
    Notification.info(NEWER, { autoClose: false, actions });
  }

  firstPython.then(() => {
    after(FIRST_MS);
    // A tab may be left open for weeks.
    addEventListener("online", () => after(0));
    document.addEventListener("visibilitychange", () => document.hidden || after(FIRST_MS));
  });
}
