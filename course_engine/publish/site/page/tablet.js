// Makes the page fit a narrow screen, and a finger. The sizes are in custom.css.

// Where the file browser would leave too little room for a table.
const NARROW = "(max-width: 900px), (pointer: coarse) and (max-width: 1200px)";

export function suitTablets(app) {
  const href = new URL("custom.css", import.meta.url);
  document.head.append(Object.assign(document.createElement("link"), { rel: "stylesheet", href }));
  openFilesByOneTap();
  const isLinked = new URLSearchParams(location.search).has("path");
  const makeRoom = () => matchMedia(NARROW).matches && app.shell.collapseLeft();
  app.restored.then(makeRoom);
  app.shell.currentChanged.connect((_, { newValue }) => newValue?.context && makeRoom());
  // After a link to a notebook, JupyterLite shows it in the file browser, once.
  app.commands.commandExecuted.connect(function onCommand(_, { id, result }) {
    if (id !== "docmanager:show-in-file-browser") return;
    app.commands.commandExecuted.disconnect(onCommand);
    if (isLinked) result.then(makeRoom);
  });
}

// JupyterLab wants a double click, and takes two taps that are a little slow as a wish to rename.
function openFilesByOneTap() {
  let byFinger = false;
  const tapped = ({ target }) => byFinger && target.closest?.(".jp-DirListing-item");
  const listen = (type, listener) => window.addEventListener(type, listener, { capture: true });
  listen("pointerdown", (event) => (byFinger = event.pointerType === "touch"));
  listen("click", (event) => {
    // The second tap of a pair would open whatever the first had brought under the finger.
    if (!tapped(event) || event.detail > 1 || event.target.matches("input")) return;
    event.target.dispatchEvent(new MouseEvent("dblclick", event));
  });
  listen("dblclick", (event) => event.isTrusted && tapped(event) && event.stopPropagation());
}
