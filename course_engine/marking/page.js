// The marking page. It shows only what Python has saved, and sends one request at a time.

const SCROLLS = { ArrowDown: 0.1, ArrowUp: -0.1, PageDown: 0.85, PageUp: -0.85, " ": 0.85 };

// `ask` sends a request to Python, and fails if that is gone. `advice` says what to do then.
// `keep` is told the marker's place, to be given back as `start` after a reload.
function mount(parent, ask, advice, start = null, keep = () => {}) {
  const classes = "cards-marking tex2jax_ignore mathjax_ignore";
  const root = make("div", { className: classes, tabIndex: 0, innerHTML: LAYOUT });
  root.dataset.lmSuppressShortcuts = "true";
  parent.append(root);
  const $ = (selector) => root.querySelector(selector);
  const box = $("textarea");
  let state = null; // the last reply
  let draft = null; // the comment as it was last saved, and the decisions that it replaces
  let queue = Promise.resolve();
  let pending = 0;
  let moving = 0;
  let timer = 0;
  let typingPoints = false;
  let faulty = null; // a box of points whose text was refused. The page stays until it is mended
  let steps = []; // what has been decided since this answer came up, for Undo
  const menu = commentMenu($, reuse);

  const about = () => ({ question: state?.question, unit: state?.unit, of: state?.of });
  const isUnsaved = () => draft && !moving && box.value !== draft.text;

  function later(job) {
    root.setAttribute("aria-busy", ++pending > 0);
    queue = queue.then(job).catch(console.error);
    queue = queue.then(() => root.setAttribute("aria-busy", --pending > 0));
  }

  // Gives the reply, or null if nothing was done.
  async function send(request) {
    let reply = null;
    try {
      reply = await ask({ ...about(), hide: $(".hide").checked, ...request });
    } catch {}
    $(".stopped").hidden = Boolean(reply);
    const isCut = !reply && (isUnsaved() || (moving && request.do === "comment"));
    const cut = isCut ? " This comment is not saved whole, so copy it first." : "";
    $(".stopped").textContent = reply ? "" : `Not saving.${cut} ${advice}`;
    root.querySelectorAll("fieldset").forEach((part) => (part.disabled = !reply));
    box.readOnly = !reply;
    $("main").style.opacity = reply ? "" : 0.55;
    if (!reply) $(".saved").textContent = "";
    if (reply?.error) $(".error").textContent = `Nothing was saved. ${reply.error}`;
    if (!reply || reply.error) return null;
    if (request.do !== "look" && !faulty) $(".error").textContent = "";
    show(reply);
    return reply;
  }

  function show(reply) {
    showReply($, reply, state, faulty);
    menu.show(reply.comments);
    state = reply;
    if (reply.guide) keep({ question: reply.question, unit: reply.unit, hide: $(".hide").checked });
    if (typingPoints || faulty === $(".points")) return;
    $(".points").value = reply.points;
    if ($(".points") === document.activeElement) $(".points").select();
  }

  // `typedIn` is the box that the request's points came from, if any. `what` names it for Undo.
  async function decide(request, what, typedIn = null) {
    const isMending = faulty && (typedIn === faulty || (request.do === "mark" && faulty === $(".points")));
    if (isMending) setFaulty(null);
    const reply = await send(request);
    if (reply?.wrote.length) showUndo([...steps, { wrote: reply.wrote, seen: request.seen, what }]);
    if (reply || !typedIn || !$(".stopped").hidden) return;
    $(".error").textContent = `${$(".error").textContent.replace(/\.$/, "")}. Mend it, or press Esc to drop it.`;
    typedIn.value = request.points;
    $(".error").scrollIntoView({ block: "nearest" });
    setFaulty(typedIn);
  }

  function setFaulty(input) {
    faulty?.removeAttribute("aria-invalid");
    faulty = input;
    faulty?.setAttribute("aria-invalid", true);
  }

  function dropTyping() {
    typingPoints = false;
    setFaulty(null);
    $(".error").textContent = "";
    $(".points").value = state.points;
    state.items.forEach((item, index) => ($(".items").children[index].lastChild.value = item.points));
    root.focus();
  }

  // A mark never moves the page on, so a comment after it is for the same student.
  function mark(change, typedIn) {
    return decide({ do: "mark", ...change, seen: state.seenMarks }, "the mark", typedIn);
  }

  function showUndo(newSteps, words = "") {
    steps = newSteps;
    $(".undo").hidden = !steps.length;
    $(".undo").textContent = `Undo ${steps.at(-1)?.what}`;
    $(".undone").textContent = words;
  }

  function undo() {
    later(async () => {
      const step = steps.at(-1);
      const reply = step && (await send({ do: "undo", wrote: step.wrote, seen: step.seen }));
      if (reply) showUndo(steps.slice(0, -1), `Took back ${step.what}.`);
    });
  }

  function give(points, typedIn = null) {
    typingPoints = false;
    later(() => {
      const items = points === state.points ? state.ticked : []; // the same points keep their reasons
      return mark({ points, items }, typedIn);
    });
  }

  function tick(index) {
    typingPoints = false;
    later(() => {
      const id = state.items[index]?.id;
      const others = state.ticked.filter((each) => each !== id);
      const items = state.ticked.includes(id) ? others : [...others, id];
      return id && mark({ items, points: "" });
    });
  }

  function setWorth(input) {
    const { name, value } = input;
    later(() => {
      const index = state.items.findIndex((item) => item.id === name);
      const request = { do: "item", item: name, points: value, seen: state.items[index]?.seen };
      return decide(request, `the points of item ${index + 1}`, input);
    });
  }

  function reuse(comment) {
    box.value = [box.value.trimEnd(), comment].filter(Boolean).join("\n");
    saveSoon(0);
    root.focus();
  }

  async function saveComment(text) {
    if (!draft || text === draft.text) return true;
    const reply = await send({ do: "comment", text, seen: draft.seen });
    if (reply) draft = { text, seen: reply.wrote };
    return Boolean(reply);
  }

  function saveSoon(milliseconds) {
    clearTimeout(timer);
    const save = () => later(() => moving || saveComment(box.value));
    if (milliseconds) timer = setTimeout(save, milliseconds);
    else save(); // so that the page counts as busy from this moment
  }

  // The box is emptied at once, so whatever is typed from now on is for the next student.
  function go(request) {
    if (typingPoints) give($(".points").value, $(".points"));
    const typed = box.value;
    const isFirst = !moving++;
    box.value = "";
    later(async () => {
      const text = isFirst ? typed : (draft?.text ?? "") + typed;
      const isSaved = await saveComment(text);
      const before = state;
      const reply = isSaved && !faulty && (await send({ do: "show", ...request }));
      if (reply && (reply.unit !== before?.unit || reply.question !== before?.question)) showUndo([]);
      if (reply) draft = { text: reply.comment, seen: reply.seenComments };
      else if (state) $(".question").value = state.question;
      if (!reply && "hide" in request) $(".hide").checked = !request.hide;
      faulty?.focus();
      if (!--moving) box.value = (reply ? reply.comment : text) + box.value;
    });
  }

  // Another tab's work shows here within a second, and so does the loss of the server.
  function look() {
    if (pending) return;
    if (!state) return go({ move: "unmarked" });
    later(async () => {
      if (!(await send({ do: "look" })) || moving) return;
      if (isUnsaved()) return saveComment(box.value);
      if (box.value !== state.comment) box.value = state.comment;
      draft = { text: state.comment, seen: state.seenComments };
    });
  }

  function startComment() {
    if (/\S$/.test(box.value)) box.value += " ";
    box.focus();
    box.setSelectionRange(box.value.length, box.value.length);
  }

  // A mark's keys all need Ctrl, which types nothing on any keyboard. So no comment can change one.
  function pressWithControl({ key, code }, isInBox) {
    const digit = /^(?:Digit|Numpad)(\d)$/.exec(code)?.[1];
    if (digit && document.activeElement !== box) root.focus(); // so that a comment can follow
    if (digit === "0") give("0");
    else if (digit) tick(digit - 1);
    else if (key === "m") $(".points").focus();
    else if (key === "k") menu.open();
    else if (key === "z" && !isInBox) undo();
    else if (key === "Enter") goToUnmarked();
    else return false;
    return true;
  }

  // Tab would reach a button that gives points, which the next Enter or space would press.
  function pressInBox({ key, target, shiftKey }) {
    if (key === "Escape" && target !== box) dropTyping();
    else if (key === "Tab" && !shiftKey && target !== box) startComment();
    else if (key === "Escape" || (key === "Enter" && target !== box)) root.focus();
    else return false;
    return true;
  }

  function pressOutside({ key, target }) {
    const answer = $(".cards-answer");
    if (key === "Escape" && faulty) dropTyping();
    else if (target !== root && (key === "Enter" || key === " ")) return false;
    else if (target.matches("select") && key.length > 1) return false;
    else if (key === "Enter") goToUnmarked();
    else if (key === "ArrowLeft" || key === "ArrowRight") go({ move: key === "ArrowLeft" ? -1 : 1 });
    else if (key in SCROLLS) answer.scrollBy(0, SCROLLS[key] * answer.clientHeight);
    else {
      if ([...key].length === 1 || key === "Dead" || key === "Process") startComment();
      return false;
    }
    return true;
  }

  function goToUnmarked() {
    root.focus();
    go({ move: "unmarked" });
  }

  function press(event) {
    if (!$(".stopped").hidden || !state) return;
    const isInBox = event.target.matches("textarea, input:not([type=checkbox])");
    let isTaken = false;
    if (event.ctrlKey && !event.altKey) isTaken = pressWithControl(event, isInBox); // with Alt, it is AltGr
    else if (event.metaKey) isTaken = ["z", "Enter"].includes(event.key) && pressWithControl(event, isInBox);
    else if (isInBox) isTaken = pressInBox(event);
    else if (!event.altKey || event.key.length === 1) isTaken = pressOutside(event);
    if (isTaken) event.preventDefault();
  }

  function leave() {
    if (isUnsaved()) ask({ ...about(), do: "comment", text: box.value, seen: draft.seen });
    if (typingPoints) ask({ ...about(), do: "mark", points: $(".points").value, seen: state.seenMarks });
  }

  function askToStay(event) {
    if (faulty || (typingPoints && isNaN($(".points").value.replace(",", ".")))) event.preventDefault();
  }

  root.addEventListener("keydown", press);
  root.addEventListener("click", (event) => {
    const button = event.target.closest("button, summary, .hide");
    const move = button?.dataset.move;
    if (move) go({ move: Number(move) || move });
    if (button?.matches(".quick button")) give(button.value);
    if (button?.matches(".item button")) tick(button.value);
    if (button?.matches(".counts button")) go({ question: button.value, unit: "", move: "unmarked" });
    if (button && event.detail && button !== $(".reuse")) root.focus(); // or Enter would press it again
  });
  $(".question").onchange = ({ target }) => {
    go({ question: target.value, unit: "", move: "unmarked" });
    root.focus();
  };
  $(".hide").onchange = ({ target }) => go({ move: 0, hide: target.checked });
  $(".zero").onclick = () => later(() => decide({ do: "zero" }, "the zeros"));
  $(".items").onchange = ({ target }) => setWorth(target);
  $(".undo").onclick = undo;
  $(".clear").onclick = () => give("");
  $(".points").onfocus = ({ target }) => target.select();
  $(".points").oninput = () => (typingPoints = true);
  $(".points").onblur = ({ target }) => typingPoints && give(target.value, target);
  box.oninput = () => saveSoon(400);
  box.onblur = () => saveSoon(0);
  window.addEventListener("pagehide", leave);
  window.addEventListener("beforeunload", askToStay);
  const beat = setInterval(look, 1000);
  $(".hide").checked = Boolean(start?.hide);
  go(start ?? { move: "unmarked" });
  return () => {
    leave();
    clearInterval(beat);
    window.removeEventListener("pagehide", leave);
    window.removeEventListener("beforeunload", askToStay);
  };
}

// In a notebook, the same page talks to the kernel.
function render({ model, el }) {
  const waiting = new Map();
  model.on("msg:custom", ({ ticket, reply }) => waiting.get(ticket)?.(reply));
  function ask(request) {
    const ticket = String(Math.random());
    return new Promise((resolve, reject) => {
      waiting.set(ticket, resolve);
      setTimeout(reject, request.do === "look" ? 2500 : 15000);
      model.send({ ticket, request });
    }).finally(() => waiting.delete(ticket));
  }
  return mount(el, ask, "The kernel is busy or has stopped. If it was restarted, run this cell again.");
}

export default { render };
