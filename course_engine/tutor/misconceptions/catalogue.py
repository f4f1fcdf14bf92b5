"""Every misconception that the tutor looks for, and where each was seen in one answer."""

import ast
from collections.abc import Callable
from typing import NamedTuple

from course_engine.tutor.answer import Line
from course_engine.tutor.failing_run import FailingRun
from course_engine.tutor.misconceptions import (
    comparisons,
    conditions,
    definitions,
    loops,
    memos,
    results,
    sharing,
    structures,
    variables,
)

Rule = Callable[[ast.AST, FailingRun], str]

# Each rule, with the label by which a class is grouped and a lesson is found. To stop one, delete
# its line. Where two see something on one line, the earlier is told.
RULES: dict[Rule, str] = {
    comparisons.marker_in_quotes: "puts a constant in quotes",
    comparisons.impossible_value: "compares a field with what it never holds",
    conditions.or_of_values: "joins values with `or`",
    conditions.bitwise_binds_first: "lacks brackets round a comparison",
    comparisons.pairs_and_other_thing: "compares a list of pairs with another sort",
    comparisons.unlike_things: "compares unlike things",
    comparisons.unlike_items: "compares unlike things",
    comparisons.empty_test_of_other_thing: "compares a list of pairs with another sort",
    comparisons.identity_for_equality: "has `is` for `==`",
    conditions.contradiction: "has a condition that never varies",
    conditions.function_not_called: "does not call a function",
    conditions.guard_comes_too_late: "tests for the end too late",
    conditions.caret_for_power: "has `^` for `**`",
    conditions.division_gives_float: "has `/` for `//`",
    conditions.type_of_quotient: "has a condition that never varies",
    conditions.shell_command_for_not: "has `!` for `not`",
    conditions.truth_in_quotes: "puts a constant in quotes",
    conditions.assert_of_tuple: "has a test that cannot fail",
    definitions.misnamed_constructor: "has no `__init__`",
    definitions.method_without_self: "leaves out `self`",
    definitions.wrong_container: "makes the wrong container",
    definitions.tuple_without_comma: "makes the wrong container",
    variables.field_without_self: "leaves out `self`",
    variables.field_without_owner: "changes a name, and not the data",
    variables.field_hides_method: "hides a method with a field",
    variables.hidden_variable: "overwrites a variable",
    variables.parameter_overwritten: "overwrites a variable",
    variables.branches_share_variable: "overwrites a variable",
    variables.late_binding: "keeps a loop's variable in a function",
    results.recursive_result_thrown_away: "does not return a recursive result",
    results.result_thrown_away: "throws a result away",
    results.builds_on_old_value: "throws a result away",
    results.error_not_raised: "does not raise its error",
    results.statement_does_nothing: "has a statement that does nothing",
    results.plus_on_wrong_side: "has `=+` for `+=`",
    results.none_from_method: "uses the None from a method",
    results.none_from_library: "uses the None from a method",
    results.nothing_returned: "has no `return`",
    variables.only_name_changes: "changes a name, and not the data",
    results.verdict_not_asserted: "has a test that cannot fail",
    results.function_never_used: "has a test that cannot fail",
    loops.returns_in_first_turn: "returns too early",
    loops.loop_never_moves_on: "loops for ever",
    loops.started_afresh_each_turn: "starts afresh in each turn",
    loops.overwritten_each_turn: "starts afresh in each turn",
    loops.changes_list_it_loops_over: "changes a list while looping over it",
    loops.worked_out_only_once: "uses a value that is out of date",
    loops.left_from_earlier_loop: "uses a value that is out of date",
    loops.second_if_sees_change: "has `if` for `elif`",
    loops.unreachable: "has a line that never runs",
    sharing.list_shared_by_class: "shares a list between objects",
    sharing.repeated_object: "takes one object for several",
    sharing.two_names_for_one_object: "takes one object for several",
    memos.new_memo_each_call: "starts a new memo in each call",
    memos.memo_not_passed_on: "starts a new memo in each call",
    memos.memo_never_filled: "never fills its memo",
    structures.pointer_overwritten: "overwrites a pointer",
    structures.last_node_never_moves: "overwrites a pointer",
    structures.dummy_node_kept: "returns its dummy node",
    structures.item_for_node: "takes an item for a node",
    structures.list_ends_badly: "builds a pair that is no list",
    structures.argument_of_wrong_sort: "passes the wrong sort of thing",
}
# What these see can spoil a call that never gets to their line.
_OF_WHOLE_FUNCTION = (
    results.nothing_returned,
    results.verdict_not_asserted,
    loops.loop_never_moves_on,
    loops.unreachable,
    memos.memo_never_filled,
)


class Sighting(NamedTuple):
    """One rule's `words` about a line. `reached` is whether the failing case ran that."""

    rule: Rule
    line: Line
    words: str
    reached: bool

    @property
    def label(self) -> str:
        return RULES[self.rule]


def sightings(run: FailingRun) -> list[Sighting]:
    """Return at most one for each line: those that the failing case reached, and then the rest."""
    found: dict[Line, Sighting] = {}
    for rule in RULES:
        for node in run.nodes:
            line = run.lines[node]
            if line not in found and (words := rule(node, run)):
                function = run.function_of(node)
                about = function.body[0] if function and rule in _OF_WHOLE_FUNCTION else node
                found[line] = Sighting(rule, line, words, run.reached(about))
    return sorted(found.values(), key=lambda each: (not each.reached, each.line.number))
