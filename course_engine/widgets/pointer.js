// Turns a mouse, pen or finger into clicks and drops.
// An element with a data-drag can be dragged, with those after it in its group, to one with a data-drop.

const SLACK_PX = { mouse: 6, other: 14 }; // a press that moves less is a click. A fingertip rolls.
const DOUBLE_MS = 250; // for a finger. With a mouse, the system says what a double click is.

// Python may redraw the board between a press and its release, and the browser then reports no
// click at all. So a click means whatever was under the pointer when it went down.
function followPointer(stage, { click, drop }) {
  let press;
  let last;
  const slack = (event) => SLACK_PX[event.pointerType] ?? SLACK_PX.other;
  const far = (event, from) => Math.hypot(event.clientX - from.x, event.clientY - from.y) >= slack(event);
  const dataAt = (event) => ({ ...event.target.closest("[data-action]")?.dataset });

  function lift() {
    const dragged = [...stage.querySelectorAll("[data-drag]")].find((each) => each.dataset.drag === press.data.drag);
    const group = dragged ? [...dragged.parentNode.querySelectorAll("[data-drag]")] : [];
    press.lifted = group.slice(group.indexOf(dragged)).map((item) => [item, item.style.transform]);
    stage.focus({ preventScroll: true }); // an element loses the focus when it is brought to the front
    for (const [item] of press.lifted) {
      for (const glide of item.getAnimations()) glide.cancel();
      item.ownerSVGElement.append(item);
    }
  }

  stage.addEventListener("pointerdown", (event) => {
    if (event.button !== 0 || !event.isPrimary) return;
    const repeat = last && !last.lifted && !far(event, last) && event.timeStamp - last.time < DOUBLE_MS;
    press = { x: event.clientX, y: event.clientY, data: dataAt(event), repeat };
  });
  stage.addEventListener("mousedown", (event) => {
    if (press && last && event.detail > 1) press.repeat = true;
  });
  // Or the browser would take a finger's drag as a scroll: touch-action does nothing inside an SVG.
  function keepFinger(event) {
    if (!event.cancelable || !event.target.closest("[data-drag]")) return;
    event.preventDefault();
    stage.focus({ preventScroll: true });
  }
  stage.addEventListener("touchstart", keepFinger, { passive: false });
  stage.addEventListener("pointermove", (event) => {
    if (!event.isPrimary || !press?.data.drag || !event.buttons || (!press.lifted && !far(event, press))) return;
    if (!press.lifted) stage.setPointerCapture(event.pointerId);
    if (!press.lifted?.[0]?.[0].isConnected) lift();
    const scale = stage.querySelector("svg").getScreenCTM().a;
    const [dx, dy] = [(event.clientX - press.x) / scale, (event.clientY - press.y) / scale];
    for (const [item, home] of press.lifted) item.style.transform = `translate(${dx}px,${dy}px) ${home}`;
  });

  function release(event) {
    if (!press || !event.isPrimary) return; // such as a thumb, while a finger drags
    const { data, repeat, lifted } = press;
    const completed = event.type === "pointerup";
    const strayed = far(event, press) && dataAt(event).action !== data.action;
    const first = repeat ? last.first : data;
    [last, press] = [{ ...press, first, time: event.timeStamp }, undefined];
    if (lifted) {
      const under = completed ? document.elementsFromPoint(event.clientX, event.clientY) : [];
      drop(data.drag, under.find((each) => stage.contains(each) && each.dataset?.drop)?.dataset.drop);
    } else if (completed && !strayed) click(data, repeat && first);
  }
  stage.addEventListener("pointerup", release);
  stage.addEventListener("pointercancel", release);
  stage.addEventListener("click", (event) => {
    const fromPointer = event.detail > 0 && last && event.timeStamp - last.time < 1000;
    if (!fromPointer) click(dataAt(event)); // as a screen reader does it
  });
}
