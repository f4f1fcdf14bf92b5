// Shows the SVG frames that Python sends, and sends back the action of a click or a key.
// An element with a data-id glides from where it was in the frame before.

const GLIDE_MS = 380;
const PATIENCE_MS = 1500;
const PAUSE_MS = 500;
const WAITING = "Waiting for Python. If a cell is running, this will go on when it ends.";

function element(parent, className, attributes = {}) {
  const child = parent.appendChild(document.createElement("div"));
  child.className = className;
  for (const [name, value] of Object.entries(attributes)) child.setAttribute(name, value);
  return child;
}

function draw(stage, svg, milliseconds) {
  const movers = () => [...stage.querySelectorAll("[data-id]")];
  const before = new Map(movers().map((mover) => [mover.dataset.id, mover.style.transform]));
  const focused = stage.contains(document.activeElement) && document.activeElement;
  stage.innerHTML = svg;
  const same = focused?.dataset?.id && movers().find((m) => m.dataset.id === focused.dataset.id);
  if (focused) (same && same.tabIndex === 0 ? same : stage).focus({ preventScroll: true });
  if (!milliseconds || window.matchMedia("(prefers-reduced-motion: reduce)").matches) return;
  for (const mover of movers()) {
    const from = before.get(mover.dataset.id);
    if (!from || from === mover.style.transform) continue;
    mover.animate([{ transform: from }, { transform: mover.style.transform }], {
      duration: milliseconds,
      delay: Number(mover.dataset.delay ?? 0),
      easing: "ease-in-out",
      fill: "backwards",
    });
  }
}

// Brings the start of a task's reply into sight, but not so much of it that the board has to go.
function showReply(view) {
  const title = view.parentElement?.querySelector(":scope > .cards-reply b");
  if (!title) return;
  title.style.scrollMarginBottom = "80px";
  title.scrollIntoView({ block: "nearest" });
}

function render({ model, el }) {
  el.innerHTML = model.get("hiding");
  el.classList.add("cards-screen");
  const problem = element(el, "cards-problem", { role: "alert" });
  const stage = element(el, "cards-board", { tabindex: "0", role: "group" });
  const note = element(el, "cards-note", { role: "status" });
  const spoken = element(el, "cards-spoken", { "aria-live": "polite" });
  const view = () => el.closest(".cards-view") ?? el;
  const removal = new AbortController();
  const { signal } = removal;
  const whole = () => el.closest(".cards-series") ?? view(); // a series has buttons above the view
  const fit = fitting(stage, view, signal);
  revealing(stage, whole, signal);
  let ended = false;
  let timer;
  let waiting;
  let misplaced = false; // whether a dropped element lies where Python did not put it

  function play(index, glide = true) {
    const scene = model.get("scene");
    const { frames, name } = scene;
    clearTimeout(timer);
    if (!frames) return;
    const at = Math.min(index, frames.length - 1);
    const last = at === frames.length - 1;
    misplaced = false;
    draw(stage, frames[at].svg, glide && (scene.glide ?? GLIDE_MS));
    fit();
    stage.setAttribute("aria-label", name);
    stage.setAttribute("aria-busy", String(!last));
    if (last) spoken.textContent = scene.spoken ?? scene.text;
    if (ended) return;
    if (!last) timer = setTimeout(() => play(at + 1), frames[at].hold);
    else if (scene.timer) timer = setTimeout(() => ask(scene.timer[0]), scene.timer[1]);
    else if (glide) timer = setTimeout(() => model.send({ paused: true }), PAUSE_MS);
  }

  function settle(words) {
    waiting = clearTimeout(waiting);
    note.textContent = words;
    if (misplaced) play(Infinity);
  }

  function ask(message) {
    if (ended) return;
    waiting ??= setTimeout(() => settle(WAITING), PATIENCE_MS);
    model.send(message);
  }

  // While frames are playing, a click or key skips to the end and answers nothing.
  function send(action) {
    if (stage.getAttribute("aria-busy") === "true") play(Infinity, false);
    else if (action) ask(action);
  }

  followPointer(stage, {
    // The second half of a double click does what the data-double under the first half says.
    click: (data, first) => send(first && !model.get("scene").repeats ? first.double : data.action),
    drop(dragged, place) {
      misplaced = true;
      if (!place) play(Infinity);
      ask(`${dragged}:${place ?? ""}`);
    },
  });
  const shortcut = (key) => model.get("scene").shortcuts?.[key];
  followKeys(stage, whole, { shortcut, send, everywhere: () => model.get("presenting"), signal });
  // A button speaks to Python for itself, so this only asks whether Python is listening.
  const onButton = ({ target }) => view().contains(target) && target.closest("button") && ask({});
  window.addEventListener("click", onButton, { signal });

  whenKernelEnds(model, signal, () => {
    const hadKeys = view().contains(document.activeElement);
    ended = true;
    clearTimeout(timer);
    settle(model.get("presenting") ? "" : ENDED); // a projector has its own notice, in large print
    el.classList.add("cards-ended");
    for (const part of [stage, ...view().querySelectorAll(":scope > .widget-hbox")]) part.inert = true;
    el.tabIndex = -1; // so that a user who has not noticed does not type into the notebook
    if (hadKeys) el.focus({ preventScroll: true });
  });

  const showProblem = () => (problem.textContent = model.get("problem"));
  model.on("change:scene", () => {
    play(0);
    if (model.get("scene").verdict) requestAnimationFrame(() => showReply(view()));
  });
  model.on("change:problem", showProblem);
  model.on("change:answers", () => settle(""));
  play(Infinity, false);
  showProblem();
  if (model.get("autofocus")) {
    model.set("autofocus", false);
    model.save_changes();
    requestAnimationFrame(() => {
      stage.focus({ preventScroll: true });
      view().scrollIntoView({ block: "nearest" });
    });
  }
  return () => {
    removal.abort();
    clearTimeout(timer);
    clearTimeout(waiting);
  };
}

export default { render };
