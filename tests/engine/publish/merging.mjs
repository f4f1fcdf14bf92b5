// Two tabs edit one notebook at random. They save, catch up, and end at any point of a save.
// Nothing that was typed may be missing afterwards, unless its cell was deleted on the screen.

export async function lostTokens(page, seeds) {
  const { cellsOf, mergeNotebooks } = await import(`${page}/merge.js`);
  const { editsIn, withEdits } = await import(`${page}/journal.js`);
  const faults = [];

  for (let seed = 1; seed <= seeds; seed++) {
    let state = seed * 7919;
    const below = (limit) => (state = (state * 48271) % 2147483647) % limit;
    const cell = (id, source) => ({ id, cell_type: "code", source, metadata: {} });
    let stored = { cells: [..."abcd"].map((id) => cell(id, `stub ${id}`)), metadata: {} };
    const opened = () => ({ base: stored, mine: structuredClone(stored) });
    const tabs = [opened(), opened()];
    const owed = new Set();
    // In every other run the tabs never touch the same cell, so there must be no note.
    const isApart = seed % 2 === 0;
    const catchUp = (tab) => {
      tab.mine = structuredClone(mergeNotebooks(tab.base, tab.mine, stored).notebook);
      tab.base = stored;
    };
    const end = (index) => {
      const entry = JSON.parse(JSON.stringify(editsIn(tabs[index])));
      if (entry) stored = withEdits({ format: "json", content: stored }, entry).file.content;
      tabs[index] = opened();
    };

    for (let step = 0; step < 40; step++) {
      const index = below(2);
      const tab = tabs[index];
      const { cells } = tab.mine;
      const token = `<${step}>`;
      const isOwn = ({ id }) => !isApart || id === "ab"[index] || id.startsWith(`${index}-`);
      const type = () => {
        const own = cells.filter(isOwn);
        if (!own.length) return;
        const target = own[below(own.length)];
        const typed = [target.source + token, `${token}\n${target.source}`];
        target.source = typed[below(2)];
        owed.add(token);
      };
      const action = below(12);
      if (action < 4) type();
      else if (action === 4) {
        cells.splice(below(cells.length + 1), 0, cell(`${index}-${step}`, token));
        owed.add(token);
      } else if (action === 5 && cells.length) {
        const [moved] = cells.splice(below(cells.length), 1);
        cells.splice(below(cells.length + 1), 0, moved);
      } else if (action === 6 && cells.length && !isApart) {
        const [{ source }] = cells.splice(below(cells.length), 1);
        for (const each of owed) if (source.includes(each)) owed.delete(each);
      } else if (action === 7) catchUp(tab);
      else if (action === 8) end(index);
      else {
        catchUp(tab);
        const sent = structuredClone(tab.mine);
        const isCutShort = action === 9;
        if (!isCutShort || below(2)) stored = sent;
        if (!isCutShort) tab.base = sent;
        else {
          tab.sent = sent;
          tab.mine.cells.forEach((each) => isOwn(each) && below(2) && (each.source += "."));
          end(index);
        }
      }
    }
    end(0);
    end(1);
    const text = stored.cells.map(({ source }) => source).join("\n");
    const lost = [...owed].filter((token) => !text.includes(token));
    if (lost.length) faults.push(`seed ${seed} lost ${lost}`);
    if (isApart && text.includes("Two versions")) faults.push(`seed ${seed} has a needless note`);
    if (cellsOf(stored).some(({ id }, index) => id !== stored.cells[index].id))
      faults.push(`seed ${seed} has an id twice`);
  }
  return faults;
}
