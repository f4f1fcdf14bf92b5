"""What a student should know about the code that was gathered from their notebooks."""

import ast
import builtins
from collections.abc import Collection, Iterator
from itertools import chain

from cards.project._imports import identity_of
from course_engine.program.statements import Statement

Chosen = dict[str, list[Statement]]  # by notebook
_ONLY_IN_A_NOTEBOOK = {"display", "get_ipython"}
_ONE_MEANING = "In one file it can have only one meaning."
_AGAIN = "Then save, and run this cell again."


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
    for name in sorted(rivals.intersection(name for each in chosen for name in each.binds)):
        yield (
            f"{file} defines `{name}` more than once, and the last was taken. "
            "Delete any that you do not want."
        )
    for star in (each for each in statements if "*" in each.binds):
        yield f"`{star.text}` in {file} fails here, so what it brings in could not be checked."
    for loop in (each for each in own if isinstance(each.tree, ast.For | ast.While)):
        first = ast.unparse(loop.tree).partition("\n")[0][:80]
        yield f"The loop `{first}` in {file} sets something that an answer uses, so it was taken."


def clashes_in(chosen: Chosen) -> Iterator[str]:
    """Name each clash: a notebook relies on a name to which another gives a different meaning."""
    relied_on = {file: _relied_on(statements) for file, statements in chosen.items()}
    for name in sorted(set[str]().union(*relied_on.values()) - {"*"}):
        meanings = {file: _meaning_of(name, statements) for file, statements in chosen.items()}
        meanings = {file: meaning for file, meaning in meanings.items() if meaning}
        users = [file for file in chosen if name in relied_on[file] and file not in meanings]
        if meanings and users and hasattr(builtins, name):
            if set(meanings.values()) != {frozenset([id(getattr(builtins, name))])}:
                yield (
                    f"`{name}` is Python's own in {' and '.join(users)}, but something else in "
                    f"{' and '.join(meanings)}. {_ONE_MEANING} Give the other a different name. "
                    f"{_AGAIN}"
                )
        elif len(set(meanings.values())) > 1:
            yield (
                f"`{name}` is not the same in {' and '.join(meanings)}. {_ONE_MEANING} "
                f"Copy one over the others, or give them different names. {_AGAIN}"
            )


def _relied_on(statements: list[Statement]) -> set[str]:
    """Return the names that must keep their meaning. A loop's own variables need not."""
    return {name for each in statements for name in each.binds | (each.reads - each.defines)}


def _meaning_of(name: str, statements: list[Statement]) -> frozenset[object]:
    """Return what makes the name's value. Two imports of one thing are alike."""
    makers = [each for each in statements if name in _touched_by(each)]
    return frozenset(identity_of(each) if each.is_import else each.meaning for each in makers)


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
    if not statement.is_definition:
        return statement.binds | statement.changes
    declared = (node.names for node in ast.walk(statement.tree) if isinstance(node, ast.Global))
    return statement.binds | statement.defines.intersection(chain(*declared))
