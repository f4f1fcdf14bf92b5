// What a board needs to know of the page around it: how much room there is, and if Python is gone.

const SMALLEST = 0.6; // of its natural size. Below that, scrolling is better than squinting.
const SETTLING_MS = 1500; // for the controls to be drawn, and the picture fitted
const ENDED = "The kernel has stopped or restarted. To go on, run each cell from the first down to this one.";

// Returns a function that shrinks the picture until the whole view fits JupyterLab's pane.
function fitting(stage, view, signal) {
  const observer = new ResizeObserver(() => requestAnimationFrame(fit));
  let pane;
  function fit() {
    const svg = stage.querySelector("svg");
    if (!pane && (pane = stage.closest(".jp-WindowedPanel-outer"))) {
      observer.observe(pane);
      observer.observe(view());
    }
    if (!svg || !pane || !stage.offsetHeight) return;
    const room = pane.clientHeight - (view().offsetHeight - stage.offsetHeight) - 12;
    const scale = Math.max(SMALLEST, room / svg.getAttribute("height"));
    const width = (share) => `${Math.floor(share * svg.getAttribute("width"))}px`;
    Object.assign(svg.style, { width: width(Math.min(1, scale)), minWidth: width(SMALLEST) });
  }
  observer.observe(stage);
  signal.addEventListener("abort", () => observer.disconnect());
  return fit;
}

// Scrolls a new view into sight, if its cell has just been run and the student is still there.
// JupyterLab scrolls to the next cell, but does so before this one has its output.
function revealing(stage, view, signal) {
  let timer;
  const observer = new ResizeObserver(() => {
    if (!stage.offsetHeight) return;
    if (!timer) observer.observe(view());
    timer ??= setTimeout(stop, SETTLING_MS);
    if (isAwaited(stage)) view().scrollIntoView({ block: "nearest" });
  });
  const stop = () => observer.disconnect();
  observer.observe(stage);
  signal.addEventListener("abort", stop);
  for (const type of ["pointerdown", "wheel", "keydown"]) {
    window.addEventListener(type, stop, { capture: true, passive: true, once: true, signal });
  }
}

function isAwaited(stage) {
  const cell = stage.closest(".jp-Cell");
  const pane = stage.closest(".jp-WindowedPanel-outer");
  if (!cell || !pane || cell.querySelector(".cards-board") !== stage) return false;
  const isCurrent = [cell, cell.nextElementSibling].some((each) => each?.matches(".jp-mod-active"));
  const isTyping = document.activeElement?.isContentEditable && document.activeElement.textContent;
  const [its, seen] = [cell.getBoundingClientRect(), pane.getBoundingClientRect()];
  return isCurrent && !isTyping && its.top < seen.bottom && its.bottom > seen.top;
}

// A kernel that is shut down, or swapped for another, is disposed of with no change of status.
function whenKernelEnds(model, signal, ended) {
  const kernel = model.widget_manager?.kernel;
  function forget() {
    kernel?.statusChanged.disconnect(onChange);
    kernel?.disposed.disconnect(onChange);
  }
  function onChange(_, status = "dead") {
    if (!["restarting", "autorestarting", "dead"].includes(status)) return;
    forget();
    ended();
  }
  kernel?.statusChanged.connect(onChange);
  kernel?.disposed.connect(onChange);
  signal.addEventListener("abort", forget);
}
