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
  let earlier = []; // this answer's marks since it came up, for Undo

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
    if (request.do !== "look") $(".error").textContent = "";
    show(reply);
    return reply;
  }

  function show(reply) {
    showReply($, reply, state);
    state = reply;
    if (reply.guide) keep({ question: reply.question, unit: reply.unit, hide: $(".hide").checked });
    if (typingPoints) return;
    $(".points").value = reply.points;
    if ($(".points") === document.activeElement) $(".points").select();
  }

  // A mark never moves the page on, so a comment after it is for the same student.
  // A digit may have been meant for the comment, so the page says if a key threw a mark away.
  async function mark(change, byKey) {
    const was = { points: state.points, items: state.ticked };
    if (!(await send({ do: "mark", ...change, seen: state.seenMarks }))) return;
    const isReplaced = byKey && +was.points && !(change.items && was.items.length);
    showUndo([...earlier, was], isReplaced ? `That key replaced a mark of ${was.points}.` : "");
  }

  function showUndo(marks, words = "") {
    earlier = marks;
    $(".undo").hidden = !earlier.length;
    $(".replaced").textContent = words;
  }

  function undo() {
    later(async () => {
      const was = earlier.at(-1);
      if (was && (await send({ do: "mark", ...was, seen: state.seenMarks }))) showUndo(earlier.slice(0, -1));
    });
  }

  function give(points, byKey = false) {
    typingPoints = false;
    later(() => mark({ points }, byKey));
  }

  function tick(index, byKey = false) {
    later(() => {
      const id = state.items[index]?.id;
      const others = state.ticked.filter((each) => each !== id);
      const items = state.ticked.includes(id) ? others : [...others, id];
      return id && mark({ items, points: "" }, byKey);
    });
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
    const typed = box.value;
    const isFirst = !moving++;
    box.value = "";
    typingPoints = false;
    later(async () => {
      const text = isFirst ? typed : (draft?.text ?? "") + typed;
      const isSaved = await saveComment(text);
      const reply = isSaved && (await send({ do: "show", ...request }));
      if (reply) showUndo([]);
      if (reply) draft = { text: reply.comment, seen: reply.seenComments };
      else if (state) $(".question").value = state.question;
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

  // Whatever cannot be part of a number ends the points, and does what it does elsewhere.
  function endsPoints({ key, target, ctrlKey, metaKey }) {
    if (target !== $(".points") || ctrlKey || metaKey) return false;
    if (key === "ArrowLeft") return target.selectionEnd === 0;
    if (key === "ArrowRight") return target.selectionStart === target.value.length;
    return /^\p{L}$/u.test(key);
  }

  function press(event) {
    const { key } = event;
    if (endsPoints(event)) root.focus();
    const target = document.activeElement;
    const answer = $(".cards-answer");
    if (target.matches("textarea, input:not([type=checkbox])")) {
      const isDone = key === "Escape" || (key === "Enter" && (target !== box || event.ctrlKey));
      if (!isDone) return;
      root.focus();
      if (target === box && key === "Enter") go({ move: "unmarked" });
    } else if (!$(".stopped").hidden) return;
    else if (key === "z" && (event.ctrlKey || event.metaKey)) undo();
    else if (event.ctrlKey || event.metaKey || event.altKey) return;
    else if (target !== root && (target.matches("select") || key === "Enter" || key === " ")) return;
    else if (key === "0") give("0", true);
    else if (/^[1-9]$/.test(key)) tick(key - 1, true);
    else if (key === "=") $(".points").focus();
    else if (key === "Enter") go({ move: "unmarked" });
    else if (key === "ArrowLeft" || key === "ArrowRight") go({ move: key === "ArrowLeft" ? -1 : 1 });
    else if (key in SCROLLS) answer.scrollBy(0, SCROLLS[key] * answer.clientHeight);
    else return key.length === 1 && startComment();
    event.preventDefault();
  }

  function leave() {
    if (isUnsaved()) ask({ ...about(), do: "comment", text: box.value, seen: draft.seen });
    if (typingPoints) ask({ ...about(), do: "mark", points: $(".points").value, seen: state.seenMarks });
  }

  root.addEventListener("keydown", press);
  root.addEventListener("click", (event) => {
    const button = event.target.closest("button, summary, .hide");
    const move = button?.dataset.move;
    if (move) go({ move: Number(move) || move });
    if (button?.matches(".quick button")) give(button.value);
    if (button?.matches(".item button")) tick(button.value);
    if (button && event.detail) root.focus(); // or Enter would press it again
  });
  $(".question").onchange = ({ target }) => {
    go({ question: target.value, unit: "", move: "unmarked" });
    root.focus();
  };
  $(".hide").onchange = () => go({ move: 0 });
  $(".zero").onclick = () => later(() => send({ do: "zero" }));
  $(".items").onchange = ({ target: { name, value } }) => {
    const seen = () => state.items.find((item) => item.id === name)?.seen;
    later(() => send({ do: "item", item: name, points: value, seen: seen() }));
  };
  $(".undo").onclick = undo;
  $(".clear").onclick = () => give("");
  $(".points").onfocus = ({ target }) => target.select();
  $(".points").oninput = () => (typingPoints = true);
  $(".points").onblur = ({ target }) => typingPoints && give(target.value);
  $(".reuse").onchange = ({ target }) => {
    box.value = [box.value.trimEnd(), target.value].filter(Boolean).join("\n");
    target.value = "";
    saveSoon(0);
    root.focus();
  };
  box.oninput = () => saveSoon(400);
  box.onblur = () => saveSoon(0);
  window.addEventListener("pagehide", leave);
  const beat = setInterval(look, 1000);
  $(".hide").checked = Boolean(start?.hide);
  go(start ?? { move: "unmarked" });
  return () => {
    leave();
    clearInterval(beat);
    window.removeEventListener("pagehide", leave);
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
