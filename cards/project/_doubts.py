"""What a student should know about the code that was gathered from their notebooks."""

import ast
import builtins
from collections import defaultdict
from collections.abc import Collection, Iterator

from cards.yukon._source import Statement

Chosen = dict[str, list[Statement]]  # by notebook
_ONLY_IN_A_NOTEBOOK = {"display", "get_ipython"}


def is_blank(tree: ast.stmt) -> bool:
    """Whether this is an answer as it was handed out."""
    body = tree.body if isinstance(tree, ast.FunctionDef) else []
    return [ast.unparse(each) for each in body] == ["raise NotImplementedError"]


def doubts_about(file: str, statements: list[Statement], chosen: list[Statement]) -> Iterator[str]:
    """Where the file may not be what the student had in mind."""
    own = [each for each in chosen if not each.is_import]
    taken = {each.meaning for each in own}
    passed_over = [each for each in statements if not each.is_import and not is_blank(each.tree)]
    rivals = {name for each in passed_over if each.meaning not in taken for name in each.binds}
    for name in sorted(rivals.intersection(name for each in own for name in each.binds)):
        yield (
            f"{file} defines `{name}` more than once, and the last was taken. "
            "Delete any that you do not want."
        )
    for loop in (each for each in own if isinstance(each.tree, ast.For | ast.While)):
        first = ast.unparse(loop.tree).partition("\n")[0][:80]
        yield f"The loop `{first}` in {file} sets something that an answer uses, so it was taken."


def clashes_in(chosen: Chosen) -> Iterator[str]:
    """One file has one meaning for each name."""
    meanings: dict[str, dict[str, frozenset[str]]] = defaultdict(dict)
    defined = set()
    for file, statements in chosen.items():
        for name in {name for each in statements for name in each.binds}:
            makers = [each for each in statements if name in _touched_by(each)]
            meanings[name][file] = frozenset(each.meaning for each in makers)
            defined |= {name for each in makers if not each.is_import}
    for name in sorted(name for name in defined if len(set(meanings[name].values())) > 1):
        yield (
            f"`{name}` is not the same in {' and '.join(meanings[name])}. In one file it can have "
            "only one meaning. Copy one over the others, or give them different names. "
            "Then save, and run this cell again."
        )


def undefined_in(chosen: Chosen, answers: Collection[str]) -> Iterator[str]:
    """An answer that is not written has been named already."""
    statements = [each for group in chosen.values() for each in group]
    known = {name for each in statements for name in each.defines}
    known |= {*answers, *vars(builtins).keys() - _ONLY_IN_A_NOTEBOOK}
    for file, group in chosen.items() if "*" not in known else ():
        for name in sorted({name for each in group for name in each.reads} - known):
            if not name.startswith("__"):
                yield f"An answer in {file} uses `{name}`, which the program does not define."


def _touched_by(statement: Statement) -> set[str]:
    return statement.binds if statement.is_definition else statement.binds | statement.changes
