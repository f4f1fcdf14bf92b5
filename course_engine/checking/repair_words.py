"""Says which part of a line a repair changed, and asks about it. It never says what to write."""

import ast
from dataclasses import replace

from course_engine.checking.clue import Claim, Clue
from course_engine.support.syntax_trees import same
from course_engine.tutor.answer import Line
from course_engine.tutor.edits.edit import ADDITIONS, Edit, EditKind
from course_engine.tutor.misconceptions.reading import changed_in_place, quote
from course_engine.tutor.search import Repair

_CAUSES = {
    EditKind.EXPRESSION: "has a slip in an expression",
    EditKind.STATEMENT: "has the wrong sort of statement",
    EditKind.UNUSED: "throws a result away",
    EditKind.EXTRA: "has a statement that does harm",
    EditKind.ORDER: "has statements out of order",
    EditKind.PLACE: "has a statement in the wrong block",
    EditKind.STEP_BEFORE: "lacks a statement",
    EditKind.STEP_AFTER: "lacks a statement",
    EditKind.MISSING_CASE: "lacks a case",
}
_STEPS = {EditKind.STEP_BEFORE: "just before", EditKind.STEP_AFTER: "after"}
_RELATIONS = {
    ast.Eq: "equals",
    ast.NotEq: "differs from",
    ast.Lt: "is less than",
    ast.Gt: "is greater than",
    ast.Is: "is",
    ast.In: "is in",
    ast.NotIn: "is not in",
}
_BOUNDARIES = {ast.Lt, ast.LtE}, {ast.Gt, ast.GtE}


def clues_from(repair: Repair, crash: Line | None) -> list[Clue]:
    """Return a clue for each line of a repair. The last says how far it gets."""
    by_line: dict[Line, Edit] = {}
    for edit, line in sorted(repair.edits, key=lambda each: each[1].number):
        by_line.setdefault(line, edit)
    clues = []
    for line, edit in by_line.items():
        claim = Claim.ADDITION if edit.kind in ADDITIONS else Claim.REPAIR
        cause = _CAUSES[edit.kind] if len(repair.edits) == 1 else "has more than one slip"
        if not repair.is_whole:
            words = "does this line do what the question asks? Work it out by hand, for this case."
            clues.append(Clue(Claim.PROGRESS, line, words))
        elif edit.kind is EditKind.MISSING_CASE and line != crash:  # it could go in many places
            words = f"A case is missing: what should happen when {_in_words(edit.added)}?"
            clues.append(Clue(claim, None, words, cause))
        elif edit.kind in _STEPS and not _is_at_an_exit(edit):  # and so could this
            place = f"{_STEPS[edit.kind]} line {line.shown}"
            words = f"A step is missing, which could go {place}. {_about_step(edit.added)}"
            clues.append(Clue(claim, None, words.strip(), cause))
        else:
            clues.append(Clue(claim, line, _about(edit, line), cause))
    *others, last = sorted(clues, key=lambda each: each.line is None)
    return [*others, replace(last, words=f"{last.words} {_outcome(repair)}")]


def _is_at_an_exit(step: Edit) -> bool:
    """Whether a new step leaves the function or the loop, or comes just before a `return`."""
    statements = [*step.changes, *ast.parse(step.added).body]
    return any(isinstance(each, ast.Return | ast.Break) for each in statements)


def _outcome(repair: Repair) -> str:
    if not repair.is_whole:
        return "A change there mends this case, but another still fails."
    return {
        1: "One change makes every case pass.",
        2: "With two changes in all, every case passes.",
        3: "With three changes in all, every case passes.",
    }[len(repair.edits)]


def _about(edit: Edit, line: Line) -> str:
    """Return words to follow "Look at line N:"."""
    match edit.kind:
        case EditKind.EXPRESSION:
            return _about_expression(*edit.difference())
        case EditKind.MISSING_CASE:
            return (
                f"what should happen here when {_in_words(edit.added)}? That case is not handled."
            )
        case EditKind.STEP_BEFORE | EditKind.STEP_AFTER:
            missing = f"a step is missing {_STEPS[edit.kind]} this line."
            return f"{missing} {_about_step(edit.added)}".strip()
        case EditKind.UNUSED:
            return "what becomes of the result that this line works out?"
        case EditKind.EXTRA if not isinstance(next(iter(edit.changes)), ast.Return):
            return "does the question ask for what this statement does?"
        case EditKind.ORDER:
            first = min(getattr(node, "lineno", edit.line) for node in edit.changes)
            other = Line(line.cell, first).shown
            return f"this and line {other} get in each other's way. Which must happen first?"
        case EditKind.PLACE:
            return "this is in the wrong block. Should it run in every turn, in some, or just once?"
    return _about_statement(next(iter(edit.changes)))


def _about_statement(old: ast.AST) -> str:
    match old:
        case ast.Return():
            return "`return` ends the whole function. Is this the time, and is this the result?"
        case ast.Break():
            return "`break` ends the whole loop. Is there anything left for its later turns to do?"
        case ast.If():
            return "an `if` chooses once, and then goes on. Is that the shape that you need here?"
        case ast.While() | ast.For():
            return "is this the sort of loop that you need, and does it run over the right things?"
        case ast.Assign(targets=[target]) | ast.AugAssign(target=target):
            return f"what should {quote(target)} be after this line, given what it was before?"
        case ast.Raise():
            return "is this the error that the question asks for?"
    return "this statement does not do what is needed here."


def _about_step(code: str) -> str:
    step = ast.parse(code).body[0]
    match step:
        case ast.Return():
            return "What should the function give back by then?"
        case ast.Break() | ast.Continue():
            return "Should the loop carry on from there?"
        case ast.Assign(targets=[target, *_]) | ast.AugAssign(target=target):
            return f"What should {quote(target)} be by then?"
        case ast.Expr() if changed := next(changed_in_place(step), None):
            return f"What should {quote(changed)} hold by then?"
    return ""


def _in_words(condition: str) -> str:
    match ast.parse(condition, mode="eval").body:
        case ast.UnaryOp(op=ast.Not(), operand=operand):
            return f"{quote(operand)} is empty"
        case ast.Compare(left=left, ops=[op], comparators=[right]) if type(op) in _RELATIONS:
            return f"{quote(left)} {_RELATIONS[type(op)]} {quote(right)}"
        case other:
            return f"{quote(other)} is true"


def _about_expression(old: ast.AST, new: ast.AST) -> str:
    """Return a question about the expression, which suits the way in which it was changed."""
    it = quote(old)
    match old, new:
        case ast.Compare(ops=[before]), ast.Compare(ops=[after]) if _has_same_sides(old, new):
            if {type(before), type(after)} in _BOUNDARIES:
                return f"what should {it} give when its two sides are equal?"
            return f"does {it} compare in the way that you mean?"
        case ast.BoolOp(op=ast.And()), ast.BoolOp(op=ast.Or()):
            return f"in {it}, must all the parts be true, or is one enough?"
        case ast.BoolOp(op=ast.Or()), ast.BoolOp(op=ast.And()):
            return f"in {it}, is one true part enough, or must they all be?"
        case ast.Constant(value=bool()), _:
            return f"is {it} always the right answer at this point?"
        case ast.Constant(value=int()), _:
            return f"is {it} the right number here?"
        case ast.Attribute(attr=name), ast.Attribute(attr=other) if name != other:
            return f"in {it}, is `.{name}` the one that you need?"
        case _ if _is_reordered(old, new):
            return f"are the parts of {it} in the right order?"
        case _, ast.BoolOp(values=values) if any(same(each, old) for each in values):
            return f"{it} is not the whole condition. What else decides it, in this case?"
        case _, ast.UnaryOp(op=ast.Not()):
            return f"should {it} be true in this case, or false?"
        case _, ast.Attribute(value=kept) if same(kept, old):
            return f"do you need the whole of {it} here, or one of its fields?"
        case _, ast.Subscript(slice=ast.Slice(step=ast.UnaryOp())):
            return f"in which order are the items of {it}, and in which order do you need them?"
        case _, ast.BinOp(left=kept, right=ast.Constant(value=1)) if same(kept, old):
            return "could a number on this line be out by one?"
        case _, ast.List(elts=[kept]) | ast.Call(args=[kept]) if same(kept, old):
            return f"what has still to be done with {it}, before it can be used here?"
        case ast.Name(), _:
            return f"is {it} the one that you need here?"
        case ast.Compare() | ast.BoolOp(), _:
            return f"does {it} test the right thing?"
    return f"what does {it} come to in this case, and what should be there?"


def _has_same_sides(old: ast.AST, new: ast.AST) -> bool:
    sides = [
        [n for n in ast.iter_child_nodes(each) if isinstance(n, ast.expr)] for each in (old, new)
    ]
    return all(map(same, *sides))


def _is_reordered(old: ast.AST, new: ast.AST) -> bool:
    before, after = ([*map(ast.dump, ast.iter_child_nodes(each))] for each in (old, new))
    return type(old) is type(new) and before != after and sorted(before) == sorted(after)
