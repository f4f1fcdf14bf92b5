"""Takes from each notebook the statements that its answers need, and joins them as one program."""

import ast
import builtins
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from course_engine.program.clashes import clashes_in
from course_engine.program.select_statements import needed
from course_engine.program.statements import Statement
from course_engine.support.text import printable

_ONLY_IN_A_NOTEBOOK = {"display", "get_ipython"}


@dataclass(frozen=True)
class Source:
    """The code of one notebook."""

    file: str  # '' for the notebook that is running
    statements: list[Statement]
    wanted: list[str]  # the answers to take from it


@dataclass
class Draft:
    """A program that has not been written yet, and what the student should know about it."""

    chosen: dict[str, list[Statement]] = field(default_factory=dict)  # by `Source.file`
    remarks: list[str] = field(default_factory=list)
    stand_ins: list[str] = field(default_factory=list)  # a remark for each that was taken
    clashes: list[str] = field(default_factory=list)  # with any of these, it must not be written

    def statements(self) -> list[Statement]:
        """Return each notebook's part, under its name. What two have alike is there once."""
        joined: list[Statement] = []
        for file, statements in self.chosen.items():
            earlier = {each.meaning for each in joined}
            new = [each for each in statements if each.meaning not in earlier]
            if new and file:
                joined.append(Statement(f"# ---------- From {printable(file)}", ast.Pass()))
            joined += new
        return joined

    def undefined_names(self, expected: Collection[str]) -> Iterator[str]:
        """Yield a remark for each name that is used but not defined, unless it is `expected`."""
        known = {*expected, *vars(builtins).keys() - _ONLY_IN_A_NOTEBOOK}
        for statements in self.chosen.values():
            known.update(name for each in statements for name in each.defines)
        if "*" in known:
            return
        for file, statements in self.chosen.items():
            for name in sorted({name for each in statements for name in each.reads} - known):
                if not name.startswith("__"):
                    yield f"An answer in {file} uses `{name}`, which the program does not define."


def assemble(sources: Sequence[Source], stand_ins: Collection[str]) -> Draft:
    """Choose the program's statements. `stand_ins` give way to an earlier source's answers."""
    draft = Draft()
    for source in sources:
        so_far = [each for statements in draft.chosen.values() for each in statements]
        answered = written_names(so_far).intersection(stand_ins)
        standing_in = sorted(written_names(source.statements).intersection(stand_ins) - answered)
        chosen = needed(source.statements, [*source.wanted, *standing_in], elsewhere=answered)
        draft.chosen[source.file] = chosen
        draft.remarks += _remarks_on(source, chosen)
        draft.stand_ins += [
            f"`{name}` is not written in its own exercise, so the one in {source.file} stands in "
            "for it."
            for name in standing_in
            if name not in source.wanted
        ]
    draft.clashes += clashes_in(draft.chosen)
    return draft


def written_names(statements: Iterable[Statement]) -> set[str]:
    """Return the names whose last definition is more than the stub that was handed out."""
    latest = {name: each for each in statements for name in each.binds}
    return {name for name, statement in latest.items() if not _is_stub(statement)}


def _is_stub(statement: Statement) -> bool:
    body = statement.tree.body if isinstance(statement.tree, ast.FunctionDef) else []
    return len(body) == 1 and ast.unparse(body[0]) == "raise NotImplementedError"


def _remarks_on(source: Source, chosen: list[Statement]) -> Iterator[str]:
    """Yield a remark wherever the choice may not be what the student had in mind."""
    file = source.file
    taken = {each.meaning for each in chosen}
    defined = {name for each in chosen for name in each.binds}
    defined_twice = set[str]()
    for each in source.statements:
        if not each.is_import and not _is_stub(each) and each.meaning not in taken:
            defined_twice |= each.binds & defined
    for name in sorted(defined_twice):
        yield (
            f"{file} defines `{name}` more than once, and the last was taken. "
            "Delete any that you do not want."
        )
    for each in source.statements:
        if "*" in each.binds:
            yield f"`{each.text}` in {file} fails here, so what it brings in could not be checked."
    for each in chosen:
        if isinstance(each.tree, ast.For | ast.While):
            loop = ast.unparse(each.tree).partition("\n")[0][:80]
            cause = "sets something that an answer uses"
            yield f"The loop `{loop}` in {file} {cause}, so it was taken."
