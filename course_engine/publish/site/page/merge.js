// Joins two versions of a file that were both made from `base`. It reads and writes nothing.

const NOTE =
  "**Two versions.** The cell above was also changed in another tab or by an update, to the " +
  "text below. Take what you need from it, and then delete this note.";

// Returns the notebook with the changes of both sides. Where both changed one cell, `mine` stays
// and a note beneath it quotes `theirs`, unless `withNotes` is false. `clashes` counts those cells.
export function mergeNotebooks(base, mine, theirs, { withNotes = true } = {}) {
  const [old, ours, others] = matched(cellsOf(base), cellsOf(mine), theirs.cells);
  const present = new Set([...ours.values(), ...others.values()].map((cell) => cell.source));
  const cells = [];
  let clashes = 0;
  for (const id of orderOf(old, ours, others)) {
    const { cell, loser } = chosen(old.get(id), ours.get(id), others.get(id));
    if (cell) cells.push(complete(cell));
    if (!loser) continue;
    clashes++;
    const note = noteOn(loser);
    if (withNotes && !present.has(note.source)) cells.push(note);
  }
  const metadata = mergeMetadata(base.metadata, mine.metadata, theirs.metadata);
  return { notebook: { cells, metadata, nbformat: 4, nbformat_minor: 5 }, clashes };
}

// Returns the cells, each with its source as one string and with an id of its own.
export function cellsOf(notebook) {
  const taken = new Set();
  return notebook.cells.map((cell) => {
    let id = cell.id ?? newId();
    while (taken.has(id)) id += "-again";
    taken.add(id);
    return { ...cell, id, source: [cell.source ?? ""].flat().join("") };
  });
}

// Whether the same was typed or pasted into both cells. Outputs do not count.
export const sameCell = (a, b) =>
  a.cell_type === b.cell_type &&
  a.source === b.source &&
  sameValue(a.attachments ?? {}, b.attachments ?? {});

// Returns the three lists as maps by id. A cell that `theirs` has renamed is known by its text.
function matched(old, ours, given) {
  const others = cellsOf({ cells: given });
  const known = new Set([...old, ...ours].map((cell) => cell.id));
  const claimed = new Set(others.map((cell) => cell.id));
  const renamed = new Map();
  for (const [index, cell] of others.entries()) {
    const hasId = Boolean(given[index].id);
    if (known.has(cell.id) || (hasId && !cell.source.trim())) continue;
    const twin = [...old, ...ours].find((each) => !claimed.has(each.id) && sameCell(each, cell));
    if (!twin) continue;
    claimed.add(twin.id);
    if (hasId) renamed.set(twin.id, cell.id);
    else cell.id = twin.id;
  }
  const entry = (cell, id = renamed.get(cell.id) ?? cell.id) => [id, { ...cell, id }];
  return [old, ours, others].map((cells) => new Map(cells.map((cell) => entry(cell))));
}

// Returns every id, in the order of the side that moved cells. A new cell follows its neighbour.
function orderOf(old, ours, others) {
  const shared = (a, b) => [...a.keys()].filter((id) => b.has(id));
  const weMoved = !sameValue(shared(old, ours), shared(ours, old));
  const [first, second] = weMoved ? [ours, others] : [others, ours];
  const order = [...first.keys()];
  let place = 0;
  for (const id of second.keys()) {
    if (first.has(id)) place = order.indexOf(id) + 1;
    else order.splice(place++, 0, id);
  }
  return order;
}

// Returns the `cell` that stays, if any, and the `loser` whose text is not in it, if any.
function chosen(old, ours, other) {
  if (!ours || !other) {
    const cell = ours ?? other;
    return old && sameCell(old, cell) ? {} : { cell }; // a change outweighs a deletion
  }
  const cell = { ...other, ...ours, attachments: ours.attachments };
  if (sameCell(ours, other) || (old && sameCell(old, other))) return { cell };
  if ((old && sameCell(old, ours)) || addsNothing(ours, other, old)) return { cell: other };
  return addsNothing(other, ours, old) ? { cell } : { cell, loser: other };
}

// Whether each line and picture of `cell` is also in `other`, or it differs from `old` by spaces.
function addsNothing(cell, other, old) {
  const pictures = Object.entries(cell.attachments ?? {});
  if (!pictures.every(([name, data]) => sameValue(data, other.attachments?.[name]))) return false;
  return cell.source.trim() === old?.source.trim() || hasLinesOf(other.source, cell.source);
}

// Whether the lines of `part` are all in `whole`, in the same order.
export function hasLinesOf(whole, part) {
  const linesOf = (text) =>
    text
      .split("\n")
      .map((line) => line.trimEnd())
      .filter(Boolean);
  const lines = linesOf(whole);
  let next = 0;
  return linesOf(part).every((line) => (next = lines.indexOf(line, next) + 1) > 0);
}

function complete({ outputs = [], execution_count = null, attachments, ...cell }) {
  const ofKind = cell.cell_type === "code" ? { outputs, execution_count } : { attachments };
  return { metadata: {}, ...cell, ...ofKind };
}

// The text is quoted, because as a cell it would be run, and graded, beside the one that stays.
function noteOn({ source, attachments }) {
  let fence = "````";
  while (source.includes(fence)) fence += "`";
  const text = `${NOTE}\n\n${fence}\n${source}\n${fence}`;
  return { id: newId(), cell_type: "markdown", metadata: {}, source: text, attachments };
}

function mergeMetadata(old = {}, ours = {}, others = {}) {
  const pick = (key) => (sameValue(old[key], ours[key]) ? others[key] : ours[key]);
  const entries = Object.keys({ ...others, ...ours }).map((key) => [key, pick(key)]);
  return Object.fromEntries(entries.filter(([, value]) => value !== undefined));
}

// Returns the text with the changes of both sides, or null if they are in neighbouring lines.
export function mergeTexts(base, mine, theirs) {
  if (theirs === base || theirs === mine) return mine;
  if (mine === base) return theirs;
  const lines = base.split("\n");
  const changes = [mine, theirs].map((text) => difference(lines, text.split("\n")));
  const [first, last] = changes.sort((a, b) => a.start - b.start);
  if (first.end >= last.start) return null;
  const between = lines.slice(first.end, last.start);
  const parts = [lines.slice(0, first.start), first.added, between, last.added];
  return [...parts.flat(), ...lines.slice(last.end)].join("\n");
}

// Returns the one stretch of `before` that `added` must replace. Both are strings, or lists.
export function difference(before, after) {
  const shortest = Math.min(before.length, after.length);
  let [start, tail] = [0, 0];
  while (start < shortest && before[start] === after[start]) start++;
  while (start + tail < shortest && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
  return { start, end: before.length - tail, added: after.slice(start, after.length - tail) };
}

// Returns the later try at each task and drill, and the higher count of hints. It returns null
// unless both are records of practice, as support/practice_record.py writes them.
export function mergePractice(earlier, later, now = Date.now()) {
  const isRecord = (each) => each?.format === 1 && each.tasks && each.drills && each.hints;
  if (!isRecord(earlier) || !isRecord(later)) return null;
  const joined = (part, prevails) => {
    const stays = ([key, value]) => !(key in later[part]) || prevails(value, later[part][key]);
    return { ...later[part], ...Object.fromEntries(Object.entries(earlier[part]).filter(stays)) };
  };
  // A try that is dated in the future, by a wrong clock, must not outlast all that follow it.
  const isNewer = (a, b) => Date.parse(a?.at) > Date.parse(b?.at) && Date.parse(a.at) <= now;
  const hints = joined("hints", (a, b) => a > b);
  return { drills: joined("drills", isNewer), format: 1, hints, tasks: joined("tasks", isNewer) };
}

export function sameValue(a, b) {
  if (a === b) return true;
  if (!a || !b || typeof a !== "object" || typeof b !== "object") return false;
  return Object.keys({ ...a, ...b }).every((key) => sameValue(a[key], b[key]));
}

export const newId = () => crypto.getRandomValues(new Uint32Array(2)).join("-");
