// Gives a view the keys for as long as the focus is on its board or on one of its controls.

const TYPING = "input:not([type=checkbox]), textarea, select, [contenteditable=true]";
const SLIDING = ["ArrowLeft", "ArrowRight", "ArrowUp", "ArrowDown", "PageUp", "PageDown", "Home", "End"];

// `shortcut(key)` is the action of a key, if it has one. With `everywhere`, the focus doesn't matter.
function followKeys(stage, view, { shortcut, send, everywhere, signal }) {
  function onKey(event) {
    const { target } = event;
    if (!everywhere() && !view().contains(target)) return;
    const key = event.key?.length === 1 ? event.key.toLowerCase() : event.key;
    const chord = event.ctrlKey || event.metaKey || event.altKey || (key === "Enter" && event.shiftKey);
    // Jupyter keeps saving and running. But "1" must not make the cell a heading, nor Ctrl+Backspace merge it.
    const forJupyter = chord && (key === "s" || key === "Enter");
    // The mark has to be on the focused element itself: Jupyter looks no further up.
    target.toggleAttribute("data-lm-suppress-shortcuts", !forJupyter);
    if (key === "Escape" && !shortcut(key)) view().closest(".jp-Cell")?.focus({ preventScroll: true });
    if (chord || target.matches(TYPING)) return;
    if (target.matches("[role=slider]") && SLIDING.includes(key)) return;
    const pressed = (key === "Enter" || key === " ") && target.matches(":focus-visible");
    if (pressed && target.matches("button, input")) return;
    const action = (pressed && target.closest("[data-action]")?.dataset.action) || shortcut(key);
    if (!action) return;
    event.preventDefault();
    event.stopPropagation();
    send(action);
  }

  // After a click on a button, Space must not press it again. And Safari gives it no focus at all.
  function onClick(event) {
    if (!event.detail || !view().contains(event.target) || event.target.closest(TYPING)) return;
    const focused = document.activeElement;
    if (!view().contains(focused) || focused.matches("button")) stage.focus({ preventScroll: true });
  }

  window.addEventListener("keydown", onKey, { capture: true, signal });
  window.addEventListener("click", onClick, { capture: true, signal });
}
