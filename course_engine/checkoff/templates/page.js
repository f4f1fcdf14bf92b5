// Shows the list, or the student whom the address names. The server makes all of the HTML.
const $ = (selector) => document.querySelector(selector);
const all = (selector) => [...document.querySelectorAll(selector)];
const drafts = new Map(); // by student: what was typed, and not saved
let visit = 0; // counts the pages shown, so that a late reply cannot land on another student's
let onKey = () => {};
let onlyWaiting = false;
let saving = Promise.resolve();

async function post(request) {
  try {
    const response = await fetch(location.href, { method: "POST", body: JSON.stringify(request) });
    $("#stopped").hidden = response.status !== 403; // the token of a server that has gone
    return response.ok ? await response.json() : { error: `The server says: ${response.statusText}.` };
  } catch {
    $("#stopped").hidden = false;
    return { error: "The server did not answer." };
  }
}

function errorBox(text) {
  return Object.assign(document.createElement("p"), { className: "error", textContent: text });
}

async function route() {
  const mine = ++visit;
  const student = location.hash.slice(1);
  const early = []; // a quick typist's keys, which are for the page that is coming
  onKey = (event) => {
    if (!student && !event.ctrlKey && /^(.|Enter)$/u.test(event.key)) early.push(event.key);
  };
  $("#view").replaceChildren();
  await saving;
  const reply = await post(student ? { do: "show", student } : { do: "list" });
  if (mine !== visit) return;
  if (reply.error) {
    const back = Object.assign(document.createElement("a"), { href: "#", textContent: "The class" });
    $("#view").replaceChildren(errorBox(reply.error), student ? back : "");
    return;
  }
  $("#view").innerHTML = reply.html;
  onKey = student ? showStudent(student, reply, () => mine === visit) : showList(early.filter((key) => key !== "Enter").join(""));
  if (early.length > 1 && early.at(-1) === "Enter") onKey({ key: "Enter", target: $("#search") });
}

// Unlike a link, this takes the keys from the old page at once.
function go(hash) {
  history.pushState(null, "", hash);
  route();
}

function plain(text) {
  return text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
}

function showList(typed) {
  const links = all(".list li a");
  let shown = links;
  let chosen = 0;

  function choose(index) {
    chosen = Math.max(0, Math.min(index, shown.length - 1));
    for (const link of links) link.classList.toggle("chosen", link === shown[chosen]);
    shown[chosen]?.scrollIntoView({ block: "nearest" });
  }

  function filter() {
    const words = plain($("#search").value).split(/[\s,]+/);
    const fits = (link) => words.every((word) => plain(link.dataset.words).includes(word));
    const begins = (link) => words.every((word) => plain(` ${link.dataset.words}`).includes(` ${word}`));
    onlyWaiting = $("#waiting").checked;
    shown = links.filter((link) => fits(link) && !(onlyWaiting && link.matches(".done")));
    for (const link of links) link.parentNode.hidden = !shown.includes(link);
    $("#nobody").hidden = shown.length > 0;
    choose(shown.findIndex(begins));
  }

  const unsaved = links.filter((link) => drafts.has(link.hash.slice(1)));
  if (unsaved.length) $("#drafts").append("Typed, but not saved:");
  for (const link of unsaved) {
    const textContent = link.querySelector("b").textContent;
    $("#drafts").append(" ", Object.assign(document.createElement("a"), { href: link.hash, textContent }));
  }
  $("#waiting").checked = onlyWaiting;
  $("#search").value = typed;
  $("#search").oninput = $("#waiting").onchange = filter;
  $("#search").focus();
  filter();
  return (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step) {
      event.preventDefault();
      choose(chosen + step);
    } else if (event.key === "Enter" && event.target.tagName !== "A" && shown[chosen]) go(shown[chosen].hash);
    else if (!event.ctrlKey && /^\S$/u.test(event.key)) $("#search").focus();
  };
}

function showStudent(student, first, isShown) {
  const points = $("#points");
  const comment = $("#comment");
  let saved;
  let asked = 0;
  let lastAnswer; // the last to have had the focus

  function changes() {
    const found = {};
    if (points.value.trim() !== saved.points) found.points = points.value.trim();
    if (comment.value.trim() !== saved.comment) found.comment = comment.value.trim();
    return found;
  }

  function noteDraft() {
    const draft = changes();
    const isChanged = Object.keys(draft).length > 0;
    if (isChanged) drafts.set(student, draft);
    else drafts.delete(student);
    if (!isShown()) return;
    $("#saved").textContent = isChanged ? "Not saved yet. Press Enter." : saved.saved;
    $("#saved").className = isChanged ? "unsaved" : "";
  }

  function take(state, typed) {
    saved = state;
    points.value = typed.points ?? state.points;
    comment.value = typed.comment ?? state.comment;
    noteDraft();
    if (!isShown()) return;
    $("#out-of").textContent = state.outOf;
    $("#notices").innerHTML = state.notices;
    $("#withdraw").hidden = !state.isGiven;
  }

  // One at a time, so that each save replaces the last, and does not dispute it.
  function save(forced = {}) {
    saving = saving.then(async () => {
      const before = { points: points.value, comment: comment.value };
      const sent = { ...changes(), ...forced };
      if (!Object.keys(sent).length) return;
      const reply = await post({ do: "save", student, seen: saved.seen, ...sent });
      const since = Object.entries({ points, comment }).filter(([name, box]) => box.value !== before[name]);
      if (!reply.error) take(reply, Object.fromEntries(since.map(([name, box]) => [name, box.value])));
      if (isShown()) $("#error").textContent = reply.error ?? "";
    });
  }

  async function ask(what) {
    const mine = ++asked;
    $("#questions").innerHTML = '<p class="quiet">Tracing their code…</p>';
    $(".asking").scrollTop = 0;
    const reply = await post({ do: what, student });
    if (!isShown() || mine !== asked) return;
    if (reply.error) $("#questions").replaceChildren(errorBox(reply.error));
    else $("#questions").innerHTML = reply.html;
    $("#others").hidden = !$("#can-redraw");
    showCode($("#questions article"));
  }

  function askOthers() {
    if (!$("#others").hidden) ask("others");
  }

  function showCode(article) {
    const heading = document.getElementById(`code-${article?.dataset.question}`);
    if (heading) $(".code").scrollTop = heading.offsetTop - 12;
  }

  function step(by) {
    const summaries = all(".answer > summary");
    const at = summaries.indexOf(lastAnswer);
    const next = summaries[Math.max(0, Math.min(at + by, summaries.length - 1))];
    next?.closest("article").scrollIntoView({ block: "start" });
    next?.focus({ preventScroll: true });
  }

  take(first, drafts.get(student) ?? {});
  ask("questions");
  $(".asking").focus();
  $(".asking").addEventListener("focusin", (event) => {
    const article = event.target.closest("article");
    lastAnswer = article?.querySelector(".answer > summary") ?? lastAnswer;
    showCode(article);
  });
  $(".asking").addEventListener("toggle", (event) => event.target.open && event.target.scrollIntoView({ block: "nearest" }), true);
  $("#others").onclick = askOthers;
  $("#withdraw").onclick = () => save({ points: "" });
  $("#mark").oninput = noteDraft;
  $("#mark").onsubmit = (event) => {
    event.preventDefault();
    save(saved.isHeld && points.value.trim() ? { points: points.value } : {}); // to confirm it
    $(".asking").focus();
  };

  // A key that writes only ever writes, so a hasty comment cannot open an answer.
  return (event) => {
    const key = event.ctrlKey ? `Ctrl-${event.key.toUpperCase()}` : event.key;
    const isTyping = event.target === points || event.target === comment;
    const toPartner = () => $(".partner") && go($(".partner").hash);
    const anywhere = { Escape: () => go("#"), "Ctrl-O": askOthers, "Ctrl-P": toPartner };
    const outside = { ArrowRight: () => step(1), ArrowLeft: () => step(-1) };
    const inPoints = { " ": () => comment.focus() };
    const inComment = event.shiftKey ? {} : { Enter: () => $("#mark").requestSubmit() };
    const here = event.target === points ? inPoints : event.target === comment ? inComment : outside;
    const action = anywhere[key] ?? here[key];
    if (action) {
      event.preventDefault();
      if (!event.repeat) action();
    } else if (!isTyping && /^\d$/.test(key)) {
      points.focus();
      points.select();
    } else if (!isTyping && /^\S$/u.test(key)) comment.focus();
  };
}

addEventListener("keydown", (event) => event.metaKey || event.altKey || event.isComposing || onKey(event));
addEventListener("hashchange", route);
addEventListener("beforeunload", (event) => drafts.size && event.preventDefault());
route();
