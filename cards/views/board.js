// Shows the SVG frames that Python sends, and sends back the action of a click or a key.
// An element with a data-id glides from where it was in the frame before.

const GLIDE_MS = 380;

function element(parent, className, attributes = {}) {
  const child = parent.appendChild(document.createElement("div"));
  child.className = className;
  for (const [name, value] of Object.entries(attributes)) child.setAttribute(name, value);
  return child;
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
    const focused = stage.contains(document.activeElement);
    stage.innerHTML = svg;
    if (focused) stage.focus({ preventScroll: true });
    if (!glide || calm.matches) return;
    for (const mover of movers()) {
      const from = before.get(mover.dataset.id);
      if (!from || from === mover.style.transform) continue;
      mover.animate([{ transform: from }, { transform: mover.style.transform }], {
        duration: GLIDE_MS,
        delay: Number(mover.dataset.delay ?? 0),
        easing: "ease-in-out",
        fill: "backwards",
      });
    }
  }

  function play(index, glide = true) {
    const { frames, name, text } = model.get("scene");
    clearTimeout(timer);
    if (!frames) return;
    const at = Math.min(index, frames.length - 1);
    const last = at === frames.length - 1;
    draw(frames[at].svg, glide);
    stage.setAttribute("aria-label", name);
    stage.setAttribute("aria-busy", String(!last));
    if (last) spoken.textContent = text;
    else timer = setTimeout(() => play(at + 1), frames[at].hold);
  }

  // While frames are playing, a click or key skips to the end and answers nothing.
  function send(action) {
    if (stage.getAttribute("aria-busy") === "true") play(Infinity, false);
    else if (action) model.send(action);
  }

  const actionAt = (target) => target.closest("[data-action]")?.dataset.action;
  stage.addEventListener("click", (event) => {
    if (event.detail < 2) send(actionAt(event.target)); // a double click is one answer
  });
  stage.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.key === "Enter" && event.shiftKey) return;
    const pressed = event.key === "Enter" || event.key === " ";
    const action = (pressed && actionAt(event.target)) || model.get("scene").shortcuts?.[event.key];
    if (!action) return;
    event.preventDefault();
    event.stopPropagation();
    send(action);
  });

  const showProblem = () => (problem.textContent = model.get("problem"));
  model.on("change:scene", () => play(0));
  model.on("change:problem", showProblem);
  play(Infinity, false);
  showProblem();
  return () => clearTimeout(timer);
}

export default { render };
