// A button that saves the notebook, if the page lets it, and then tells Python the file's name.

function render({ model, el }) {
  const button = el.appendChild(document.createElement("button"));
  button.className = "jupyter-widgets jupyter-button widget-button mod-primary";
  button.style.width = "auto";
  button.textContent = model.get("words");
  button.addEventListener("click", async () => {
    const notebook = model.widget_manager?.context;
    button.disabled = true;
    const saved = await notebook?.save().then(() => true, () => false);
    model.send({ name: notebook?.path.split("/").pop() ?? "", saved: Boolean(saved) });
  });
  model.on("msg:custom", () => (button.disabled = false));
}

export default { render };
