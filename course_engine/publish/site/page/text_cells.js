// A double click on a text cell shows its source, but JupyterLab leaves the cursor outside it.
// What the student then types is taken for shortcuts, and an x cuts the cell.

export function typeAfterDoubleClick(app) {
  const enter = () => app.commands.execute("notebook:enter-edit-mode");
  const isText = (target) => target.closest?.(".jp-MarkdownOutput");
  addEventListener("dblclick", ({ target }) => isText(target) && setTimeout(enter), true);
}
