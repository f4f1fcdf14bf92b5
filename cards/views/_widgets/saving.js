// A button that saves the notebook, if the page lets it, and then tells Python the file's name.

function render({ model, el }) {
  const button = el.appendChild(document.createElement("button"));
  button.className = "jupyter-widgets jupyter-button widget-button mod-primary";
  button.style.width = "auto";
  button.textContent = model.get("words");
  const view = () => el.closest(".cards-view") ?? el;
  const removal = new AbortController();
  const { signal } = removal;
  // The report appears under the button, which is often at the very foot of the window.
  const reveal = new ResizeObserver(() => {
    const { top } = button.getBoundingClientRect();
    if (top > 0 && top < innerHeight) view().scrollIntoView({ block: "nearest" });
  });

  // A button that is really disabled would lose the focus, and give the keys to the notebook.
  function rest(resting) {
    button.ariaDisabled = String(resting);
    button.style.opacity = resting ? 0.6 : "";
  }

  button.addEventListener("click", async () => {
    if (button.ariaDisabled === "true") return;
    const notebook = model.widget_manager?.context;
    rest(true);
    reveal.observe(view());
    const saved = await notebook?.save().then(() => true, () => false);
    model.send({ name: notebook?.path.split("/").pop() ?? "", saved: Boolean(saved) });
  });
  model.on("msg:custom", () => rest(false));
  followKeys(button, view, { shortcut: () => undefined, everywhere: () => false, signal });
  whenKernelEnds(model, signal, () => {
    rest(true);
    el.appendChild(document.createElement("b")).textContent = ` ${ENDED}`;
  });
  return () => {
    removal.abort();
    reveal.disconnect();
  };
}

export default { render };
