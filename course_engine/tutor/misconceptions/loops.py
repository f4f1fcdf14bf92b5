"""Loops whose turns do not build on one another."""

import ast

from course_engine.support.syntax_trees import inside, names_in, same
from course_engine.tutor.failing_run import FailingRun
from course_engine.tutor.misconceptions.reading import (
    always_leaves,
    changed_in_place,
    is_after,
    is_empty_start,
    last_statement,
    looked_up,
    parameters,
    quote,
    reads,
)
from course_engine.tutor.step_counter import OutOfSteps
from course_engine.tutor.trees import LOOPS, own_nodes, stored_in

_MANY_TURNS = 200


def returns_in_first_turn(node: ast.AST, run: FailingRun) -> str:
    """The `return` by which every way through a loop's body has come to leave the function."""
    loop = next(iter(run.loops_of(node)), None)
    if not (loop and isinstance(node, ast.Return)):
        return ""
    takes_first_item = loop.body == [node] and isinstance(node.value, ast.Name)
    if takes_first_item or any(isinstance(each, ast.Continue) for each in inside(loop)):
        return ""
    leaving = next((each for each in loop.body if always_leaves([each], (ast.Return,))), None)
    returns = [each for each in ast.walk(leaving or ast.Pass()) if isinstance(each, ast.Return)]
    if not returns or node is not _premature(returns, loop, run):
        return ""
    return (
        "`return` ends the whole function, and every way through this loop reaches one. So the "
        "loop never has a second turn. Which result can be known only after the last turn?"
    )


def _premature(returns: list[ast.Return], loop: ast.stmt, run: FailingRun) -> ast.Return:
    """Return the one that gives the same as a `return` after the loop, or else the last."""
    _, later = run.neighbours(loop)
    repeated = [each for each in returns if later and same(each, later[0])]
    return max(repeated or returns, key=lambda each: each.lineno)


def loop_never_moves_on(node: ast.AST, run: FailingRun) -> str:
    """Where the step belongs that an endless `while` lacks, or where it has been left outside."""
    function = run.function_of(node)
    if not (function and run.result.error is OutOfSteps):
        return ""
    earlier, _ = run.neighbours(node)
    for loop in [*run.loops_of(node)[:1], *earlier[-1:]]:
        if isinstance(loop, ast.While) and (stuck := _never_changed(loop, function, run)):
            following = run.neighbours(loop)[1][:1]
            outside = [each for each in following if stuck & stored_in(own_nodes(each))]
            names = " or ".join(f"`{name}`" for name in sorted(stuck))
            for_ever = f"So {quote(loop.test)} stays true for ever."
            if node in outside:
                outside_it = "this is not indented, so it comes after the loop"
                return f"{outside_it}, and nothing in the loop changes {names}. {for_ever}"
            if not outside and node is last_statement(loop):
                return (
                    f"a turn of the loop ends here, and nothing in it has changed {names}. "
                    f"{for_ever} Each turn needs a step that moves it on."
                )
    return ""


def _never_changed(loop: ast.While, function: ast.FunctionDef, run: FailingRun) -> set[str]:
    """Return the variables of a loop's condition, if it went on and on and none of them changed."""
    tested = names_in(loop.test) & {*stored_in(ast.walk(function)), *parameters(function)}
    changed = stored_in(ast.walk(loop)).union(*map(names_in, changed_in_place(loop)))
    was_stopped = any(line in run.result.crashed_at for line in map(run.lines.get, ast.walk(loop)))
    is_endless = was_stopped and run.visits[loop] == 1 and run.visits[loop.body[0]] > _MANY_TURNS
    return tested if is_endless and not tested & changed else set()


def started_afresh_each_turn(node: ast.AST, run: FailingRun) -> str:
    """`total = 0` inside the loop that adds to it, where only the code after the loop uses it."""
    loop = run.parents.get(node)
    function = run.function_of(node)
    match node:
        case ast.Assign(targets=[ast.Name(id=name)], value=value) if (
            function and isinstance(loop, ast.For | ast.While) and is_empty_start(value)
        ):
            uses = reads(loop, name)
        case _:
            return ""
    if not uses or not all(_only_adds(each, run) for each in uses):
        return ""
    if not any(is_after(each, loop) for each in reads(function, name)):
        return ""
    return (
        f"this is inside the loop, so every turn starts `{name}` afresh, and only what the last "
        "turn adds is left. Something that the turns build up together is made once, before them."
    )


def _only_adds(use: ast.Name, run: FailingRun) -> bool:
    """Whether a variable is used only to give itself a new value."""
    match next(run.around(use, ast.stmt)):
        case ast.Assign(targets=[target]) | ast.AugAssign(target=target):
            return same(target, use)
        case ast.Expr(value=call):
            return use in changed_in_place(call)
    return False


def overwritten_each_turn(node: ast.AST, run: FailingRun) -> str:
    """A variable that every turn sets without looking at it, and that is used after the loop."""
    loop = next(iter(run.loops_of(node)), None)
    function = run.function_of(node)
    match node:
        case ast.Assign(targets=[ast.Name(id=name)], value=value) if function and loop:
            pass
        case _:
            return ""
    is_keeping_last = isinstance(value, ast.Name | ast.Attribute | ast.Subscript)
    leaves = any(isinstance(each, ast.Break | ast.Return) for each in inside(loop))
    if is_keeping_last or leaves or reads(loop, name) or not _always_sets(loop.body, name):
        return ""
    if any(reads(outer, name) for outer in run.loops_of(loop)):
        return ""
    if not any(is_after(each, loop) for each in reads(function, name)):
        return ""
    if isinstance(value, ast.Constant) and not _is_starting_value(node, name, run):
        return ""
    return (
        f"every turn of the loop gives `{name}` a new value, without looking at the old one. So "
        "only the last turn counts, and what the earlier ones found is lost."
    )


def _is_starting_value(node: ast.Assign, name: str, run: FailingRun) -> bool:
    """Whether a flag is set back to what it began as. With no beginning, either value may be."""
    function = run.function_of(node) or node
    loop = run.loops_of(node)[0]
    starts = [n for n in inside(function) if isinstance(n, ast.Assign) and n.lineno < loop.lineno]
    starts = [each for each in starts if same(each.targets[0], node.targets[0])]
    return not starts or same(starts[-1].value, node.value)


def _always_sets(block: list[ast.stmt], name: str) -> bool:
    for each in block:
        if isinstance(each, ast.Assign) and name in stored_in(each.targets):
            return True
        if (
            isinstance(each, ast.If)
            and _always_sets(each.body, name)
            and _always_sets(each.orelse, name)
        ):
            return True
    return False


def changes_list_it_loops_over(node: ast.AST, run: FailingRun) -> str:
    match node:
        case ast.Expr(value=ast.Call(func=ast.Attribute(value=items, attr="remove" | "pop"))):
            stops = always_leaves(run.neighbours(node)[1], (ast.Break, ast.Return))
            loops = [each for each in run.loops_of(node) if isinstance(each, ast.For)]
            if not stops and any(same(each.iter, items) for each in loops):
                return (
                    f"this takes an item out of {quote(items)} while the loop is going through it. "
                    "The rest move up, so the loop skips the next one. Build a new list of those "
                    "to keep."
                )
    return ""


def worked_out_only_once(node: ast.AST, run: FailingRun) -> str:
    """`legal = moves(game)`, before a loop that looks in `legal` and changes `game`."""
    match node:
        case ast.Assign(
            targets=[ast.Name(id=name)],
            value=ast.Call(func=ast.Name(id=called), args=[ast.Name(id=source)]) as call,
        ) if called in run.functions or called in run.answer.lent:
            loops = [each for each in run.neighbours(node)[1] if isinstance(each, LOOPS)]
        case _:
            return ""
    for loop in loops[:1]:
        changed = stored_in(ast.walk(loop)).union(*map(names_in, changed_in_place(loop)))
        if source in changed and name not in changed and name in looked_up(loop):
            return (
                f"{quote(call)} is worked out once, before the loop. The loop then changes "
                f"`{source}`, but `{name}` does not follow it, so from the second turn it is out "
                "of date."
            )
    return ""


def left_from_earlier_loop(node: ast.AST, run: FailingRun) -> str:
    """`node = head`, which starts a second walk, where `before = None` is not done again."""
    earlier, later = run.neighbours(node)
    loop = next(iter(later), None)
    if not (isinstance(node, ast.Assign) and isinstance(loop, ast.While)):
        return ""
    if not run.visits[loop] or run.visits[loop.body[0]]:
        return ""
    for name in sorted(stored_in(ast.walk(loop)) - stored_in(ast.walk(node))):
        setters = [each for each in earlier if name in stored_in(ast.walk(each))]
        first = setters[-1] if len(setters) > 1 else None
        if not (isinstance(first, ast.While) and run.visits[first.body[0]]):
            continue
        is_used_after = any(reads(each, name) for each in later[1:])
        if is_used_after and not reads(loop, name) and "None" in ast.unparse(setters[-2]):
            return (
                f"a new walk starts here, but `{name}` still holds what the loop on line "
                f"{run.lines[first].shown} left in it. In this case the next loop has no turn, so "
                "nothing changes that. Start all of a walk's variables afresh."
            )
    return ""


def second_if_sees_change(node: ast.AST, run: FailingRun) -> str:
    """`if left: left = False`, and then `if not left:`."""
    earlier, _ = run.neighbours(node)
    first = earlier[-1] if earlier else None
    if not (isinstance(node, ast.If) and isinstance(first, ast.If)) or first.orelse:
        return ""
    names = names_in(first.test)
    if len(names) != 1 or names != names_in(node.test) or always_leaves(first.body):
        return ""
    if not all(names <= stored_in(ast.walk(each)) for each in (first, node)):
        return ""
    if not all(
        type(each) in (bool, int, str) for n in ast.walk(first.test) for each in run.samples(n)
    ):
        return ""
    if not run.visits[first.body[0]] or not run.visits[node.body[0]]:
        return ""
    return (
        f"the `if` above may have just changed `{min(names)}`, and this one sees the new value. So "
        "both branches run in one turn. `else` or `elif` makes Python choose one."
    )


def unreachable(node: ast.AST, run: FailingRun) -> str:
    """A statement that changes something, straight after a `return`, `break` or `continue`."""
    earlier, _ = run.neighbours(node)
    if not (earlier and isinstance(earlier[-1], ast.Return | ast.Break | ast.Continue)):
        return ""
    if not isinstance(node, ast.Assign | ast.AugAssign | ast.If | ast.For | ast.While):
        return ""
    word = type(earlier[-1]).__name__.lower()
    return f"this line can never run, because the `{word}` just above it leaves at once."
