// Reports a presenter's two keys wherever the focus is, and remembers the place over a reload.

const KEYS = {
  PageDown: "forward", ArrowRight: "forward", ArrowDown: "forward",
  PageUp: "back", ArrowLeft: "back", ArrowUp: "back",
  Home: "reset", m: "menu",
};
const HELD = { forward: "skip", back: "reset" };

function render({ model }) {
  const memory = `demo ${model.get("opening")}`;
  const kernel = model.widget_manager?.kernel;
  let holding = false;

  function onKey(event) {
    const press = KEYS[event.key];
    if (!press || event.ctrlKey || event.metaKey || event.altKey || event.target.isContentEditable) return;
    event.preventDefault();
    event.stopPropagation();
    if (kernel?.status === "dead" || kernel?.connectionStatus === "disconnected") location.reload();
    else if (!event.repeat) model.send({ press });
    else if (!holding && HELD[press]) model.send({ press: HELD[press] });
    holding = event.repeat;
  }

  // Voilà ends the kernel as the page is left, but only with this cookie, which it never sets.
  if (!/\b_xsrf=/.test(document.cookie)) {
    document.cookie = `_xsrf=${crypto.randomUUID().replaceAll("-", "")}; SameSite=Strict`;
  }
  const earlier = sessionStorage.getItem(memory);
  if (earlier) model.send({ resume: JSON.parse(earlier) });
  model.on("change:bookmark", () => sessionStorage.setItem(memory, JSON.stringify(model.get("bookmark"))));
  window.addEventListener("keydown", onKey, true);
  return () => window.removeEventListener("keydown", onKey, true);
}

export default { render };
