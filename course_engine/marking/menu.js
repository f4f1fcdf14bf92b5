// The menu of comments that are already in use. Arrows move in it, and only Enter or a click picks.

function commentMenu($, pick) {
  const button = $(".reuse");
  const list = $(".menu");
  let opener = button;

  function open(isOpen) {
    if (isOpen) opener = document.activeElement;
    list.hidden = !isOpen;
    button.setAttribute("aria-expanded", isOpen);
    if (isOpen) list.firstChild?.focus();
  }

  button.onclick = () => open(list.hidden);
  list.onclick = ({ target }) => {
    const choice = target.closest("button");
    if (!choice) return;
    pick(choice.value);
    open(false);
  };
  list.onmousedown = (event) => event.preventDefault(); // Safari would take the focus from the menu
  list.addEventListener("focusout", ({ relatedTarget }) => {
    if (relatedTarget !== button && !list.contains(relatedTarget)) open(false);
  });
  button.onkeydown = (event) => {
    if (event.key !== "ArrowDown") return;
    event.preventDefault();
    event.stopPropagation();
    open(true);
  };
  list.onkeydown = (event) => {
    const choices = [...list.children];
    const at = choices.indexOf(event.target);
    const to = { ArrowDown: at + 1, ArrowUp: at - 1, Home: 0, End: -1 }[event.key];
    if (event.ctrlKey) return;
    event.stopPropagation();
    if (event.key === "Escape") {
      opener.focus();
      open(false);
    } else if (to !== undefined) {
      event.preventDefault();
      choices.at(to % choices.length).focus();
    }
  };

  return {
    open: () => button.hidden || open(true),
    // While it is open it stays as it is, or a choice could change under the marker's hand.
    show(comments) {
      if (!list.hidden) return;
      const choices = comments.map((text) => {
        const label = text.length > 160 ? `${text.slice(0, 160)}…` : text;
        return make("button", { value: text, role: "menuitem", tabIndex: -1 }, label);
      });
      list.replaceChildren(...choices);
      button.hidden = !choices.length;
    },
  };
}
