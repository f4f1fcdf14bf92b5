"""Brings a working copy's cells up to date with its master. It reads and writes no file.

The `bases` are the versions that the copy may have come from: usually one, and sometimes several
or none. A cell counts as unchanged only if every base agrees, so doubt never holds back a change.
"""

from collections import Counter
from dataclasses import dataclass, field
from difflib import SequenceMatcher

from course_engine.notebook.reading import Json
from course_engine.publish.master import Version, entry_of, renamed, source_of, version_of, with_ids
from course_engine.publish.match_cells import is_answer, is_typed_in, match_cells, texts_by_id

NOTE_LABEL = "**Note from the update.**"  # a heading would end the question, for the grader
_EDITED = "The cell above is as you left it. The instructor's new text for it is below."
_REMOVED = "The instructor has removed a cell that you typed in. Yours is kept, above."
_NEW_STUB = "Your answer above is as you left it. Its cell now starts out like this:"


@dataclass(eq=False)
class _Block:
    """A cell that the instructor gave, and the student's cells that travel with it."""

    id: str
    cell: Json | None = None
    before: list[Json] = field(default_factory=list)
    after: list[Json] = field(default_factory=list)
    notes: list[Json] = field(default_factory=list)  # last, so that they split no written answer


class Merge:
    """`cells` is the result, `changes` counts what was done, and `notes` are the texts it added."""

    def __init__(self, copy: Json, bases: list[Version], master: Json) -> None:
        self.changes: Counter[str] = Counter()
        self.notes: list[str] = []
        self._bases = bases
        self._new: dict[str, Json] = {cell["id"]: cell for cell in master["cells"]}
        self._texts = texts_by_id([*bases, version_of(master)])
        self._present = {source_of(cell) for cell in copy["cells"]}
        self._blocks = [_Block("")]
        ids = match_cells(copy["cells"], bases, master)
        for index, cell in enumerate(copy["cells"]):
            if index not in ids:
                self._blocks[-1].after.append(cell)
            elif ids[index] in self._new:
                self._blocks.append(self._revised(ids[index], cell))
            elif is_typed_in(cell, self._texts[ids[index]]):
                self._blocks.append(_Block("", after=[cell], notes=self._note(_REMOVED)))
            else:
                self.changes["removed"] += 1
        self._arrange()
        self.cells = self._flattened()

    def _revised(self, id: str, cell: Json) -> _Block:
        new = self._new[id]
        if not is_typed_in(cell, self._texts[id]):
            is_old = is_typed_in(cell, {entry_of(new).text})
            if is_old or any(entry_of(new) not in base for base in self._bases):
                replacement = new | {"metadata": cell["metadata"] | new["metadata"]}
                self.changes["replaced"] += entry_of(replacement) != entry_of(renamed(cell, id))
                return _Block(id, replacement)
            return _Block(id, cell)
        if not self._has_new_text(id):
            return _Block(id, cell)
        if is_answer(id):
            # As code, the new starting text would replace the student's definitions when run.
            quoted = f"\n\n````\n{source_of(new)}\n````"
            return _Block(id, cell, notes=self._note(_NEW_STUB, quoted))
        # The student's goes first: the later code wins, and the earlier line of partners.
        self.changes["added"] += 1
        return _Block(id, new, before=[cell, *self._note(_EDITED)])

    def _arrange(self) -> None:
        """Put each cell that is new, or that the instructor moved, after its new neighbour."""
        blocks = {block.id: block for block in self._blocks}
        moved = self._moved()
        previous = self._blocks[0]
        for id, new in self._new.items():
            if id not in blocks and not self._has_new_text(id):
                continue  # the student deleted it
            block = blocks.get(id) or _Block(id, new)
            if id not in blocks:
                self.changes["added"] += 1
                if is_answer(id) and not is_answer(previous.id) and self._was_given(id):
                    # The student may have answered in a cell of their own, which must run later.
                    block.after = previous.after
                    previous.after = []
            if id not in blocks or id in moved:
                order = [each for each in self._blocks if each is not block]
                order.insert(order.index(previous) + 1, block)
                self.changes["moved"] += id in blocks and order != self._blocks
                self._blocks = order
            previous = block

    def _moved(self) -> set[str]:
        orders = [[entry.id for entry in base] for base in self._bases]
        new = list(self._new)
        moved = set()
        for order in orders or [[block.id for block in self._blocks]]:
            runs = SequenceMatcher(None, new, order, autojunk=False).get_matching_blocks()
            moved |= set(new) - {id for start, _, size in runs for id in new[start : start + size]}
        return moved

    def _has_new_text(self, id: str) -> bool:
        in_all = all(any(entry.id == id for entry in base) for base in self._bases)
        return not self._bases or not in_all or len(self._texts[id]) > 1

    def _was_given(self, id: str) -> bool:
        return not self._bases or id in texts_by_id(self._bases)

    def _note(self, message: str, quoted: str = "") -> list[Json]:
        text = f"{NOTE_LABEL} {message}{quoted}"
        if quoted and text in self._present:
            return []
        self.notes.append(text)
        return [{"cell_type": "markdown", "metadata": {}, "source": text}]

    def _flattened(self) -> list[Json]:
        """The master's ids go on the blocks' own cells, and on no other."""
        placed: list[tuple[str, Json]] = []
        for block in self._blocks:
            placed += [("", cell) for cell in block.before]
            placed += [(block.id, block.cell)] if block.cell else []
            placed += [("", cell) for cell in [*block.after, *block.notes]]
        theirs = iter(with_ids([cell for id, cell in placed if not id], reserved=self._new))
        return [renamed(cell, id) if id else next(theirs) for id, cell in placed]
