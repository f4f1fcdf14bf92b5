// What a board needs to know of the page around it: how much room there is, and if Python is gone.

const SMALLEST = 0.6; // of its natural size. Below that, scrolling is better than squinting.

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
    svg.style.width = `${Math.floor(Math.min(1, scale) * svg.getAttribute("width"))}px`;
  }
  observer.observe(stage);
  signal.addEventListener("abort", () => observer.disconnect());
  return fit;
}

function whenKernelEnds(model, ended, signal) {
  const changes = model.widget_manager?.kernel?.statusChanged;
  const onStatus = (_, status) => ["restarting", "autorestarting", "dead"].includes(status) && ended();
  changes?.connect(onStatus);
  signal.addEventListener("abort", () => changes?.disconnect(onStatus));
}
