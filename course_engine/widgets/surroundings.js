// What a board needs to know of the page around it: how much room there is, and if Python is gone.

const SMALLEST = 0.6; // of its natural size. Below that, scrolling is better than squinting.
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
