// Draws the marking page from Python's replies. `$` finds a part of the page.

const LAYOUT = `
<div class="stopped" role="alert" hidden></div>
<fieldset>
<header>
  <b class="course"></b>
  <select class="question" aria-label="Question"></select>
  <button data-move="-1">Previous</button>
  <button data-move="1">Next</button>
  <button data-move="unmarked">Next unmarked</button>
  <button class="zero">Give 0 to blank answers</button>
  <label><input type="checkbox" class="hide"> Hide names</label>
  <span class="said quiet" role="status"></span>
  <span class="place" role="status"></span>
</header>
<nav class="counts" aria-label="Questions that are left"></nav>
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
    </div>
    <div class="state">
      <span class="saved quiet" role="status"></span>
      <span class="undone quiet" role="status"></span>
      <button class="undo" hidden>Undo</button>
    </div>
    <div class="items"></div>
    <!-- What comes and goes is beneath the items, so that they stay still under the pointer. -->
    <p class="error" role="alert"></p>
    <div class="notices" role="status"></div>
    <div class="sum quiet"></div>
    <div class="remarks quiet"></div>
    </fieldset>
    <textarea rows="3" placeholder="A comment for the student" aria-label="Comment"></textarea>
    <fieldset>
    <button class="reuse" aria-haspopup="menu" aria-expanded="false" hidden>Reuse a comment</button>
    <div class="menu" role="menu" aria-label="Comments in use" hidden></div>
    </fieldset>
    <details class="asked" open><summary>The question</summary><div></div></details>
    <details class="model"><summary>The model answer</summary><div></div></details>
  </div>
</main>
<footer>
  <div>
  <kbd>Ctrl</kbd> with: <kbd>1</kbd> to <kbd>9</kbd> tick an item &ensp; <kbd>0</kbd> no points &ensp;
  <kbd>M</kbd> type the points &ensp; <kbd>K</kbd> reuse a comment &ensp; <kbd>Enter</kbd> next unmarked
  </div>
  <div class="keys">
  Anything that you type is the comment. &ensp;
  <kbd>Enter</kbd> next unmarked &ensp; <kbd>←</kbd> <kbd>→</kbd> step &ensp; <kbd>↑</kbd> <kbd>↓</kbd> scroll
  </div>
  <div class="writing">You are writing the comment. &ensp; <kbd>Esc</kbd> leaves it.</div>
</footer>`;

function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

// `faulty` is a box whose text could not be saved, which is left as it was typed.
function showReply($, reply, before, faulty) {
  const changed = (name) => JSON.stringify(before?.[name]) !== JSON.stringify(reply[name]);
  $(".course").textContent = reply.course;
  if (reply.guide) showGuide($, reply);
  if (reply.answer) showAnswer($, reply);
  if (changed("questions") || changed("question")) showQuestions($, reply);
  const elsewhere = reply.questions.reduce((sum, each) => sum + each.waiting, 0) - reply.waiting;
  const finished = elsewhere ? `${elsewhere} left in other questions` : "All are marked";
  const left = reply.waiting ? `${reply.waiting} left to mark` : finished;
  $(".place").textContent = `${reply.place} of ${reply.count} · ${left} · ${reply.marker}`;
  const by = reply.by ? `, by ${reply.by}` : "";
  $(".saved").textContent = reply.points ? `Saved${by}` : "Not marked";
  if (reply.said || reply.guide) $(".said").textContent = reply.said ?? "";
  for (const button of $(".quick").children) {
    button.setAttribute("aria-pressed", button.textContent === reply.points);
  }
  reply.items.forEach((item, index) => {
    const [button, worth] = $(".items").children[index]?.children ?? [];
    button?.setAttribute("aria-pressed", reply.ticked.includes(item.id));
    // Who ticked what stays in view while a dispute is being settled.
    if (button && item.tickedBy.length) button.lastChild.textContent = item.tickedBy.join(", ");
    if (worth && worth !== document.activeElement && worth !== faulty) worth.value = item.points;
  });
  const sum = +reply.items.reduce((total, item) => total + +item.points, 0).toFixed(2);
  const isOff = reply.items.length && reply.items.every((item) => item.points) && sum !== reply.most;
  $(".sum").textContent = isOff ? `The items add up to ${sum}, and not to ${reply.most}.` : "";
  if (changed("notices")) {
    $(".notices").replaceChildren(...reply.notices.map((words) => make("p", {}, words)));
  }
}

// The menu has every question. The line beneath it has just those with something left to mark.
function showQuestions($, { question, questions }) {
  const title = (name) => name.replace(".", ": ");
  const count = (waiting) => (waiting ? `${waiting} left` : "done");
  const options = questions.map(({ name, waiting }) => new Option(`${title(name)} (${count(waiting)})`, name));
  $(".question").replaceChildren(...options);
  $(".question").value = question;
  const shown = questions.filter(({ name, waiting }) => waiting || name === question);
  const buttons = shown.map(({ name, waiting }) => {
    const properties = { value: name, title: title(name), ariaCurrent: name === question };
    return make("button", properties, `${name.split(".")[1]}: ${count(waiting)}`);
  });
  $(".counts").replaceChildren(...buttons);
  $(".counts").hidden = questions.length < 2;
}

function showGuide($, { guide, items, most }) {
  $(".most").textContent = `of ${most}\u2003`;
  const whole = Array.from({ length: most > 12 ? 1 : most + 1 }, (_, points) => String(points));
  $(".quick").replaceChildren(...whole.map((n) => make("button", { value: n }, n)));
  $(".items").replaceChildren(...items.map((item, index) => itemRow(item.id, index, guide)));
  $(".remarks").innerHTML = guide.remarks;
  for (const name of ["asked", "model"]) {
    $(`.${name} div`).innerHTML = guide[name];
    $(`.${name}`).hidden = !guide[name];
  }
}

function itemRow(id, index, guide) {
  const words = make("span", { innerHTML: guide.items[id] });
  const button = make("button", { value: index }, make("kbd", {}, index + 1), words, make("b", {}));
  const title = `The points of item ${index + 1}, for everyone who has it`;
  const worth = make("input", { title, ariaLabel: title, name: id, placeholder: "?", inputMode: "decimal" });
  return make("div", { className: "item" }, button, worth);
}

function showAnswer($, { answer, place }) {
  $(".who").textContent = answer.who || `Answer ${place}`;
  $(".file").textContent = answer.file;
  $(".found").textContent = answer.found;
  $(".words").innerHTML = answer.html || "<p><i>Blank: nothing was added to the notebook.</i></p>";
  $(".spare div").innerHTML = answer.spare;
  $(".code pre").textContent = answer.code;
  $(".rest pre").textContent = answer.rest;
  for (const name of ["spare", "code", "rest"]) $(`.${name}`).hidden = !answer[name];
  $(".cards-answer").scrollTop = 0;
}
