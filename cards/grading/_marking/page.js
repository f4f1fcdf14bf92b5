// The marking page. It shows only what Python has saved, and sends one request at a time.

const LAYOUT = `
<div class="stopped" role="alert" hidden></div>
<fieldset>
<header>
  <select class="question" aria-label="Question"></select>
  <button data-move="-1">Previous</button>
  <button data-move="1">Next</button>
  <button data-move="unmarked">Next unmarked</button>
  <button class="zero">Give 0 to blank answers</button>
  <label><input type="checkbox" class="hide"> Hide names</label>
  <span class="said quiet" role="status"></span>
  <span class="place" role="status"></span>
</header>
</fieldset>
<main>
  <div class="cards-answer">
    <h2><span class="who"></span> <span class="file quiet"></span></h2>
    <p class="found"></p>
    <div class="words"></div>
    <details class="spare"><summary>Other text that the student added</summary><div></div></details>
    <details class="code" open><summary>The student's related code</summary><pre></pre></details>
    <details class="rest"><summary>The rest of their code</summary><pre></pre></details>
  </div>
  <div class="right">
    <fieldset>
    <div class="giving">
      <input class="points" aria-label="Points" inputmode="decimal" autocomplete="off">
      <span class="most"></span>
      <span class="quick"></span>
      <button class="clear">Clear</button>
      <span class="saved quiet" role="status"></span>
    </div>
    <p class="error" role="alert"></p>
    <div class="notices" role="status"></div>
    <div class="items"></div>
    <div class="sum quiet"></div>
    <div class="remarks quiet"></div>
    </fieldset>
    <textarea rows="3" placeholder="A comment for the student" aria-label="Comment"></textarea>
    <fieldset><select class="reuse" aria-label="Reuse a comment"></select></fieldset>
    <details class="asked" open><summary>The question</summary><div></div></details>
    <details class="model"><summary>The model answer</summary><div></div></details>
  </div>
</main>
<footer>
  <kbd>1</kbd> to <kbd>9</kbd> tick an item &ensp; <kbd>0</kbd> no points &ensp; <kbd>=</kbd> type the points &ensp;
  a letter starts the comment, and <kbd>Esc</kbd> ends it &ensp;
  <kbd>Enter</kbd> next unmarked &ensp; <kbd>←</kbd> <kbd>→</kbd> step
</footer>`;

function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

// `ask` sends a request to Python, and fails if that is gone. `advice` says what to do then.
function mount(parent, ask, advice) {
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
    $(".stopped").textContent = reply ? "" : `Not saving. ${advice}`;
    root.querySelectorAll("fieldset").forEach((part) => (part.disabled = !reply));
    box.readOnly = !reply;
    $("main").style.opacity = reply ? "" : 0.55;
    if (!reply) $(".saved").textContent = "";
    if (reply?.error) $(".error").textContent = `${reply.error} Nothing was saved.`;
    if (!reply || reply.error) return null;
    if (request.do !== "look") $(".error").textContent = "";
    show(reply);
    return reply;
  }

  function show(reply) {
    const before = state;
    const changed = (name) => JSON.stringify(before?.[name]) !== JSON.stringify(reply[name]);
    state = reply;
    if (reply.guide) showGuide(reply);
    if (reply.answer) showAnswer(reply.answer);
    const left = reply.waiting ? `${reply.waiting} left to mark` : "All are marked";
    $(".place").textContent = `${reply.place} of ${reply.count} · ${left} · ${reply.marker}`;
    if (!typingPoints) $(".points").value = reply.points;
    const by = reply.by ? `, by ${reply.by}` : "";
    $(".saved").textContent = reply.points ? `Saved${by}` : "Not marked";
    if (reply.said || reply.guide) $(".said").textContent = reply.said ?? "";
    for (const button of $(".quick").children) {
      button.setAttribute("aria-pressed", button.textContent === reply.points);
    }
    reply.items.forEach((item, index) => {
      const [button, worth] = $(".items").children[index]?.children ?? [];
      button?.setAttribute("aria-pressed", reply.ticked.includes(item.id));
      if (worth && worth !== document.activeElement) worth.value = item.points;
    });
    const sum = +reply.items.reduce((total, item) => total + +item.points, 0).toFixed(2);
    const isOff = reply.items.length && sum !== reply.most;
    $(".sum").textContent = isOff ? `The items add up to ${sum}, and not to ${reply.most}.` : "";
    if (changed("notices")) {
      $(".notices").replaceChildren(...reply.notices.map((words) => make("p", {}, words)));
    }
    if (changed("comments")) {
      const options = reply.comments.map((text) => new Option(text.slice(0, 90), text));
      $(".reuse").replaceChildren(new Option("Reuse a comment…", ""), ...options);
      $(".reuse").hidden = !options.length;
    }
  }

  function showGuide({ guide, question, questions, items, most }) {
    const options = questions.map((name) => new Option(name.replace(".", ": "), name));
    $(".question").replaceChildren(...options);
    $(".question").value = question;
    $(".most").textContent = `of ${most}\u2003`;
    const whole = Array.from({ length: most > 12 ? 1 : most + 1 }, (_, points) => String(points));
    $(".quick").replaceChildren(...whole.map((n) => make("button", { onclick: () => give(n) }, n)));
    $(".items").replaceChildren(...items.map((item, index) => itemRow(item.id, index, guide)));
    $(".remarks").innerHTML = guide.remarks;
    for (const name of ["asked", "model"]) {
      $(`.${name} div`).innerHTML = guide[name];
      $(`.${name}`).hidden = !guide[name];
    }
  }

  function itemRow(id, index, guide) {
    const words = make("span", { innerHTML: guide.items[id] });
    const button = make("button", { onclick: () => tick(index) }, make("kbd", {}, index + 1), words);
    const title = `The points of item ${index + 1}, for everyone who has it`;
    const worth = make("input", { title, ariaLabel: title, inputMode: "decimal" });
    worth.onchange = () => {
      const points = worth.value;
      later(() => send({ do: "item", item: id, points, seen: state.items[index].seen }));
    };
    return make("div", { className: "item" }, button, worth);
  }

  function showAnswer(answer) {
    $(".who").textContent = answer.who || `Answer ${state.place}`;
    $(".file").textContent = answer.file;
    $(".found").textContent = answer.found;
    $(".words").innerHTML = answer.html || "<p><i>Blank: nothing was added to the notebook.</i></p>";
    $(".spare div").innerHTML = answer.spare;
    $(".code pre").textContent = answer.code;
    $(".rest pre").textContent = answer.rest;
    for (const name of ["spare", "code", "rest"]) $(`.${name}`).hidden = !answer[name];
    $(".cards-answer").scrollTop = 0;
  }

  // A mark never moves the page on, so a comment after it is for the same student.
  function give(points) {
    typingPoints = false;
    later(() => send({ do: "mark", points, seen: state.seenMarks }));
  }

  function tick(index) {
    later(() => {
      const id = state.items[index]?.id;
      const others = state.ticked.filter((each) => each !== id);
      const items = state.ticked.includes(id) ? others : [...others, id];
      return id && send({ do: "mark", items, points: "0", seen: state.seenMarks });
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
    timer = setTimeout(() => later(() => moving || saveComment(box.value)), milliseconds);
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

  function press(event) {
    const { key, target } = event;
    if (target.matches("textarea, input:not([type=checkbox])")) {
      const isDone = key === "Escape" || (key === "Enter" && (target !== box || event.ctrlKey));
      if (!isDone) return;
      root.focus();
      if (target === box && key === "Enter") go({ move: "unmarked" });
    } else if (event.ctrlKey || event.metaKey || event.altKey || !$(".stopped").hidden) return;
    else if (target !== root && (target.matches("select") || key === "Enter" || key === " ")) return;
    else if (key === "0") give("0");
    else if (/^[1-9]$/.test(key)) tick(key - 1);
    else if (key === "=") $(".points").focus();
    else if (key === "Enter") go({ move: "unmarked" });
    else if (key === "ArrowLeft" || key === "ArrowRight") go({ move: key === "ArrowLeft" ? -1 : 1 });
    else return key.length === 1 && key !== " " && box.focus();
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
    if (button && event.detail) root.focus(); // or Enter would press it again
  });
  $(".question").onchange = ({ target }) => {
    go({ question: target.value, unit: "", move: "unmarked" });
    root.focus();
  };
  $(".hide").onchange = () => go({ move: 0 });
  $(".zero").onclick = () => later(() => send({ do: "zero" }));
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
  look();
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
