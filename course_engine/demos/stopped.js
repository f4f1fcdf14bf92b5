// Covers the page with a notice while Python is out of reach, and says how to go on.

const PATIENCE_MS = 3000;
const HEADLINE = "The demo has stopped.";
const START_AGAIN = "Run the same command again. Its new page will go on from here.";
const PRESS_A_KEY = "Press Forward to go on from here.";

// Whether a reload would work. A server that has been started again refuses this page's token.
async function canReload(kernel) {
  const address = `${kernel.serverSettings.baseUrl}api/kernels/${kernel.id}`;
  try {
    const reply = await fetch(address, { cache: "no-store", signal: AbortSignal.timeout(PATIENCE_MS) });
    return reply.ok || reply.status === 404;
  } catch {
    return false;
  }
}

// Calls `onStop` as the notice appears. Returns what a key needs of the notice.
function noticeWhenStopped(kernel, onStop, signal) {
  const notice = document.body.appendChild(document.createElement("div"));
  const [headline, advice] = ["h1", "p"].map((name) => notice.appendChild(document.createElement(name)));
  Object.assign(notice, { className: "cards-stopped", role: "alert", hidden: true });
  headline.textContent = HEADLINE;
  let hasEnded = false; // a kernel that has restarted has lost its widgets, though it is connected
  let isLeaving = false;

  async function advise() {
    const isServed = await canReload(kernel);
    advice.textContent = isServed ? PRESS_A_KEY : START_AGAIN;
    return isServed;
  }

  function update() {
    hasEnded ||= kernel.isDisposed || ["restarting", "autorestarting", "dead"].includes(kernel.status);
    const isStopped = !isLeaving && (hasEnded || kernel.connectionStatus !== "connected");
    const appears = isStopped && notice.hidden;
    notice.hidden = !isStopped;
    if (!appears) return;
    advice.textContent = START_AGAIN;
    onStop();
    advise();
  }

  const changes = kernel ? [kernel.statusChanged, kernel.connectionStatusChanged, kernel.disposed] : [];
  for (const change of changes) change.connect(update);
  window.addEventListener("beforeunload", () => (isLeaving = true), { signal });
  signal.addEventListener("abort", () => {
    for (const change of changes) change.disconnect(update);
    if (notice.hidden) notice.remove();
  });
  return {
    isShown: () => !notice.hidden,
    reloadIfServed: async () => (await advise()) && location.reload(),
  };
}
