// Reports a presenter's two keys wherever the focus is, and remembers the place.

const KEYS = {
  PageDown: "forward", ArrowRight: "forward", ArrowDown: "forward",
  PageUp: "back", ArrowLeft: "back", ArrowUp: "back",
  Home: "reset", m: "menu",
};
const HELD = { forward: "skip", back: "reset" };
// Every lecture ends by stopping the server, and the next must not go on with its questions.
const MINUTES_TO_RESTART = 10;

// Returns this tab's own place after a reload, or else that of a tab whose server has just stopped.
function earlierPlace(memory) {
  const left = JSON.parse(localStorage.getItem(memory));
  localStorage.removeItem(memory);
  const isRecent = left && Date.now() - left.at < MINUTES_TO_RESTART * 60_000;
  return JSON.parse(sessionStorage.getItem(memory)) ?? (isRecent ? left.bookmark : null);
}

function render({ model }) {
  const memory = model.get("memory");
  const removal = new AbortController();
  const { signal } = removal;
  const keepPlace = () => sessionStorage.setItem(memory, JSON.stringify(model.get("bookmark")));
  const leavePlace = () =>
    localStorage.setItem(memory, JSON.stringify({ bookmark: model.get("bookmark"), at: Date.now() }));
  const notice = noticeWhenStopped(model.widget_manager?.kernel, leavePlace, signal);
  let holding = false;

  function onKey(event) {
    // Many clickers have a button that sends F5.
    const press = KEYS[event.key] ?? (event.key === "F5" && notice.isShown());
    if (!press || event.ctrlKey || event.metaKey || event.altKey || event.target.isContentEditable) return;
    event.preventDefault();
    event.stopPropagation();
    if (notice.isShown()) notice.reloadIfServed();
    else if (!event.repeat) model.send({ press });
    else if (!holding && HELD[press]) model.send({ press: HELD[press] });
    holding = event.repeat;
  }

  // Voilà ends the kernel as the page is left, but only with this cookie, which it never sets.
  if (!/\b_xsrf=/.test(document.cookie)) {
    document.cookie = `_xsrf=${crypto.randomUUID().replaceAll("-", "")}; SameSite=Strict`;
  }
  const tall = window.matchMedia("(max-aspect-ratio: 3/2)");
  function reportShape() {
    model.set("is_tall", tall.matches);
    model.save_changes();
  }
  tall.addEventListener("change", reportShape, { signal });
  reportShape();
  const earlier = earlierPlace(memory);
  if (earlier) model.send({ resume: earlier });
  else keepPlace();
  model.on("change:bookmark", keepPlace);
  window.addEventListener("keydown", onKey, { capture: true, signal });
  return () => removal.abort();
}

export default { render };
