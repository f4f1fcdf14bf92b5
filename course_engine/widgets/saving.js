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

  // A kernel in a browser can start no process, so the page starts another Python.
  async function checkInPage(path) {
    const text = (words) =>
      Object.assign(document.createElement("p"), { textContent: words }).outerHTML;
    model.send({
      html: text(
        `Running ${path.split("/").pop()} from the top, in a new Python. It can take a few minutes…`,
      ),
    });
    model.send({ html: await cardsSite.check(path).catch((error) => text(error.message)) });
    rest(false);
  }

  button.addEventListener("click", async () => {
    if (button.ariaDisabled === "true") return;
    const notebook = model.widget_manager?.context;
    rest(true);
    reveal.observe(view());
    const saved = await notebook?.save().then(
      () => true,
      () => false,
    );
    if (globalThis.cardsSite) return checkInPage(model.get("file") || notebook.path);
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
