// Shows the SVG frames that Python sends, and sends back the action of a click or a key.
// An element with a data-id glides from where it was in the frame before.
// One with a data-drag can be dragged, with those after it in its group, to one with a data-drop.

const GLIDE_MS = 380;
const CLICKER = { PageDown: "ArrowRight", ArrowDown: "ArrowRight", PageUp: "ArrowLeft", ArrowUp: "ArrowLeft" };

function element(parent, className, attributes = {}) {
  const child = parent.appendChild(document.createElement("div"));
  child.className = className;
  for (const [name, value] of Object.entries(attributes)) child.setAttribute(name, value);
  return child;
}

// Calls drop(action) when a drag ends. Returns a test for the click that follows every drag.
function allowDragging(stage, drop) {
  let drag;
  let dragged = false;

  stage.addEventListener("pointerdown", (event) => {
    const card = event.button === 0 && event.target.closest("[data-drag]");
    dragged = false;
    if (!card) return;
    const group = [...card.parentNode.querySelectorAll("[data-drag]")];
    drag = { card, riders: group.slice(group.indexOf(card)), x: event.clientX, y: event.clientY };
  });
  stage.addEventListener("pointermove", (event) => {
    if (!drag?.card.isConnected || !event.buttons) return;
    const [dx, dy] = [event.clientX - drag.x, event.clientY - drag.y];
    if (!dragged && Math.hypot(dx, dy) < 6) return;
    const svg = drag.card.ownerSVGElement;
    if (!dragged) {
      dragged = true;
      stage.setPointerCapture(event.pointerId);
      drag.homes = drag.riders.map((rider) => rider.style.transform);
      svg.append(...drag.riders);
    }
    const scale = svg.getScreenCTM().a;
    drag.riders.forEach((rider, n) => {
      rider.style.transform = `translate(${dx / scale}px,${dy / scale}px) ${drag.homes[n]}`;
    });
  });
  const finish = (event) => {
    if (drag && dragged) {
      const under = event.type === "pointerup" ? document.elementsFromPoint(event.clientX, event.clientY) : [];
      const place = under.find((each) => stage.contains(each) && each.dataset?.drop);
      drop(`${drag.card.dataset.drag}:${place?.dataset.drop ?? ""}`);
    }
    drag = undefined;
  };
  stage.addEventListener("pointerup", finish);
  stage.addEventListener("pointercancel", finish);
  return () => dragged;
}

function render({ model, el }) {
  // Without data-lm-suppress-shortcuts, typing "1" would turn the cell into a heading.
  const stage = element(el, "cards-board", {
    tabindex: "0",
    role: "group",
    "data-lm-suppress-shortcuts": "true",
  });
  const problem = element(el, "cards-problem", { role: "alert" });
  const spoken = element(el, "cards-spoken", { "aria-live": "polite" });
  const calm = window.matchMedia("(prefers-reduced-motion: reduce)");
  const movers = () => [...stage.querySelectorAll("[data-id]")];
  let timer;

  function draw(svg, glide) {
    const before = new Map(movers().map((mover) => [mover.dataset.id, mover.style.transform]));
    const focused = stage.contains(document.activeElement) && document.activeElement;
    stage.innerHTML = svg;
    const same = focused?.dataset?.id && movers().find((m) => m.dataset.id === focused.dataset.id);
    if (focused) (same && same.tabIndex === 0 ? same : stage).focus({ preventScroll: true });
    if (!glide || calm.matches) return;
    for (const mover of movers()) {
      const from = before.get(mover.dataset.id);
      if (!from || from === mover.style.transform) continue;
      mover.animate([{ transform: from }, { transform: mover.style.transform }], {
        duration: model.get("scene").glide ?? GLIDE_MS,
        delay: Number(mover.dataset.delay ?? 0),
        easing: "ease-in-out",
        fill: "backwards",
      });
    }
  }

  function play(index, glide = true) {
    const scene = model.get("scene");
    const { frames, name } = scene;
    clearTimeout(timer);
    if (!frames) return;
    const at = Math.min(index, frames.length - 1);
    const last = at === frames.length - 1;
    draw(frames[at].svg, glide);
    stage.setAttribute("aria-label", name);
    stage.setAttribute("aria-busy", String(!last));
    if (last) spoken.textContent = scene.spoken ?? scene.text;
    if (!last) timer = setTimeout(() => play(at + 1), frames[at].hold);
    else if (scene.timer) timer = setTimeout(() => model.send(scene.timer[0]), scene.timer[1]);
  }

  // While frames are playing, a click or key skips to the end and answers nothing.
  function send(action) {
    if (stage.getAttribute("aria-busy") === "true") play(Infinity, false);
    else if (action) model.send(action);
  }

  const actionAt = (target) => target.closest("[data-action]")?.dataset.action;
  const wasDragged = allowDragging(stage, send);
  stage.addEventListener("click", (event) => {
    const repeat = event.detail > 1 && !model.get("scene").doubleClicks; // else it is one answer
    if (!repeat && !wasDragged()) send(actionAt(event.target));
  });
  const presenting = model.get("presenting");
  const keyboard = presenting ? document : stage;
  function onKey(event) {
    if (presenting && event.target.isContentEditable) return;
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.key === "Enter" && event.shiftKey) return;
    const key = event.key.length === 1 ? event.key.toLowerCase() : (presenting && CLICKER[event.key]) || event.key;
    const pressed = event.key === "Enter" || event.key === " ";
    if (pressed && event.target.matches("button:focus-visible, input, select")) return;
    const action = (pressed && event.target.matches(":focus-visible") && actionAt(event.target)) || model.get("scene").shortcuts?.[key];
    if (!action) return;
    event.preventDefault();
    event.stopPropagation();
    send(action);
  }
  keyboard.addEventListener("keydown", onKey, true);

  const showProblem = () => (problem.textContent = model.get("problem"));
  model.on("change:scene", () => play(0));
  model.on("change:problem", showProblem);
  play(Infinity, false);
  showProblem();
  return () => {
    clearTimeout(timer);
    keyboard.removeEventListener("keydown", onKey, true);
  };
}

export default { render };
