"""Finds the line at which a cell is not valid Python, and says why in plain words.

It goes by the code and by the error's line. Python's own wording changes with each version.
"""

import difflib
import keyword
import linecache
import re
import textwrap
import traceback
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from course_engine.errors.syntax_rules import (
    BRACES,
    COLON,
    FORMS,
    GAP,
    HABITS,
    NOT_CODE,
    SLIPS,
    Habit,
)
from course_engine.errors.tokens import CLOSERS, LogicalLine, logical_lines, parses_alone
from course_engine.support.text import quoted_code

_GENERAL = (
    "Python cannot read this line. Check its brackets, commas, quotes and colon, and the end of "
    "the line before it."
)
_LONGEST = 2000  # characters in a statement; no fix is tried on a longer one
_MAGIC = re.compile(r"^([ \t]*)(?:%{1,2}[a-z]|!\w+ ).*", re.MULTILINE)
_BELONGS_TO = {"elif": "if", "else": "if", "except": "try", "finally": "try"}


class Fault(NamedTuple):
    line: int
    words: str


def explain_syntax(error: SyntaxError) -> str:
    """Return what is wrong with the code that raised `error`."""
    source = "".join(linecache.getlines(error.filename or ""))
    if source:
        return explain_cell(source, error.lineno or 1)
    alone = error.text and not isinstance(error, IndentationError)
    return find_fault(error.text or "", 1).words if alone else _GENERAL


def is_in_cell_itself(error: BaseException, source: str) -> bool:
    """Whether the error is about a cell's own text, and not about code that the cell loads."""
    frames = (frame for frame, _ in traceback.walk_tb(error.__traceback__))
    own = sum(frame.f_globals.get("__name__") == "__main__" for frame in frames)
    wrappers = int(source.lstrip().startswith("%%"))  # a cell magic is a call, which reads the body
    return isinstance(error, SyntaxError) and own <= wrappers


def explain_cell(source: str, reported: int) -> str:
    """Return the words for the first fault, with its line if Python `reported` another."""
    line, words = find_fault(source, reported)
    quote = quoted_code(source.split("\n")[line - 1])
    return words if line == reported else f"Look at line {line}, {quote}. {words}"


def find_fault(source: str, reported: int) -> Fault:
    """Return the first fault in `source`, which Python refused at the line `reported`."""
    code = _MAGIC.sub(r"\1pass", textwrap.dedent(source.replace("\r\n", "\n")))
    rows = code.split("\n")
    reported = max(1, min(reported, len(code.rstrip().split("\n"))))
    lines = list(logical_lines(code))
    reached = [line for line in lines if line.first <= reported]
    for line in reached:
        if not parses_alone(line.text):
            return _in_statement(line, reported)
    fault = _in_layout(lines, len(reached) - 1) if reached else None
    return fault or Fault(reported, _in_string(rows[reported - 1]) or _GENERAL)


def _in_statement(line: LogicalLine, reported: int) -> Fault:
    """Return the fault of a statement that is wrong wherever it stands."""
    rows = line.text.split("\n")
    # After a bracket that is never closed come other statements, with faults of their own.
    own = rows[: line.unclosed.line - line.first + 1] if line.unclosed else rows
    for number, row in enumerate(own, line.first):
        if words := _habits_in(row, is_first=number == line.first):
            return Fault(number, words)
    if rows[0].strip().startswith("}") or (rows[0].strip() == "{" and ":" not in line.text):
        return Fault(line.first, BRACES)
    if line.unclosed or line.stray:
        return _in_brackets(line)
    if len(line.text) <= _LONGEST:
        for offset, words in _slips_in(line.text):
            return Fault(line.first + line.text.count("\n", 0, offset), words)
        with_colon = re.sub(COLON.pattern, COLON.fix, line.text)
        for offset, words in _slips_in(with_colon) if not line.opens_block else ():
            also = f"{words} The line must also end with a colon."
            return Fault(line.first + line.text.count("\n", 0, offset), also)
    forms = (words for _, words in _matches(FORMS, line.text.replace("\n", " ")))
    return Fault(min(reported, line.first + len(rows) - 1), next(forms, _GENERAL))


def _habits_in(row: str, is_first: bool) -> str:
    """Return the words for the first two habits in a row. A row may continue a statement."""
    found = []
    if not_code := sorted(_matches(NOT_CODE, row if is_first else f"_ {row}")):
        start, words = not_code[0]
        row = row[:start]
        found.append(words)
    found[:0] = [words for _, words in _matches(HABITS, row if is_first else f"_ {row}")]
    return " ".join(found[:2])


def _matches(habits: Sequence[Habit], row: str) -> Iterator[tuple[int, str]]:
    for habit in habits:
        if match := re.search(habit.pattern, row[:_LONGEST]):
            yield match.start(), habit.words.format(match[0], *match.groups(""))


def _in_brackets(line: LogicalLine) -> Fault:
    opener = line.unclosed
    stray = line.stray
    if opener is None:
        assert stray
        words = f"There is a `{stray.symbol}` here that closes nothing. Take it out, or add the "
        return Fault(stray.line, f"{words}bracket that should open it.")
    closer = CLOSERS[opener.symbol]
    if stray and stray.line == opener.line:
        words = f"The `{opener.symbol}` on this line needs a `{closer}`, but `{stray.symbol}` "
        return Fault(opener.line, f"{words}comes first. Match each bracket with one of its kind.")
    words = f"A `{opener.symbol}` on this line is never closed. Count the brackets, and add the "
    return Fault(opener.line, f"{words}`{closer}` that is missing.")


def _slips_in(text: str) -> Iterator[tuple[int, str]]:
    """Yield the place and the words of each small fix with which the statement parses."""
    yield from _misspelt_keyword(text)
    for slip in SLIPS:
        matches = list(re.finditer(slip.pattern, text))[:20]
        for match in matches:
            fix = slip.fix(match) if callable(slip.fix) else match.expand(slip.fix)
            one = text[: match.start()] + fix + text[match.end() :]
            if parses_alone(one):
                yield (
                    _place_of(match, slip is COLON),
                    slip.words.format(match[0], *match.groups("")),
                )
        if matches[1:] and parses_alone(re.sub(slip.pattern, slip.fix, text)):
            yield matches[0].start(), slip.words.format(matches[0][0], *matches[0].groups(""))
    if (gap := re.search(GAP, text)) and parses_alone(re.sub(GAP, r"\g<0>,", text)):
        before = text[: gap.end()]
        is_inside = sum(map(before.count, CLOSERS)) > sum(map(before.count, CLOSERS.values()))
        if is_inside:
            yield (
                gap.end(),
                f"Two values have nothing between them. Is a comma missing{_after(gap)}?",
            )
        elif len(re.findall(GAP, text)) == 1:
            words = f"Two values have nothing between them{_after(gap)}. Is an operator missing, "
            yield gap.end(), f"{words}or a comma, or the brackets of a call?"


def _place_of(match: re.Match[str], is_at_end: bool) -> int:
    return match.end(1) if is_at_end else match.end() - len(match[0].lstrip())


def _after(gap: re.Match[str]) -> str:
    return " after the string" if gap[0] == '""' else f" after `{gap[0]}`"


def _misspelt_keyword(text: str) -> Iterator[tuple[int, str]]:
    for word in list(re.finditer(r"(?<![\w.])[A-Za-z]{2,}\b", text))[:40]:
        typed = word[0].lower()
        near = difflib.get_close_matches(typed, keyword.kwlist, 2, 0.74)
        near += [each for each in keyword.kwlist if sorted(each) == sorted(typed)]
        near += ["def"] * (typed == "define")
        for meant in near if not keyword.iskeyword(word[0]) else ():
            is_first = not text[: word.start()].strip()
            fixed = text[: word.start()] + meant + text[word.end() :]
            if (is_first or meant == typed) and parses_alone(fixed):
                case = " Python's own words are in small letters." if meant == typed else ""
                yield word.start(), f"Did you mean `{meant}`, where it says `{word[0]}`?{case}"


def _in_layout(lines: Sequence[LogicalLine], index: int) -> Fault | None:
    """Return the fault of a statement that would be right somewhere else, or of its neighbor."""
    line = lines[index]
    above = lines[:index]
    if fault := _in_indentation(above, line):
        return fault
    if line.opens_block and index == len(lines) - 1:
        return _empty_block(line)
    # The headings that it comes under, and the statements that it ends, from the nearest.
    outer = list(_outward(above))
    around = [each.word for each in outer if each.depth < line.depth]
    for ended in (each for each in outer if each.depth >= line.depth and each.word == "try"):
        if ended.depth > line.depth or line.word not in ("except", "finally"):
            return Fault(ended.first, "A `try` needs an `except` after it, lined up with it.")
    if line.word in _BELONGS_TO:
        partner = _BELONGS_TO[line.word]
        words = f"This `{line.word}` belongs to no `{partner}`. It must line up with its "
        words += f"`{partner}`, with only indented lines between them"
        return Fault(line.first, words + (", and no `else`." if partner == "if" else "."))
    if (word := re.search(r"\b(return|yield)\b", line.text)) and "def" not in around:
        words = f"This `{word[0]}` is outside any function. Indent it, so that it comes under the "
        return Fault(line.first, f"{words}`def` that it belongs to.")
    if word := re.search(r"\b(break|continue)\b", line.text):
        words = f"This `{word[0]}` is outside any loop. Indent it under its `for` or `while`, or "
        return Fault(line.first, f"{words}use `return` to leave a function.")
    if line.word in ("global", "nonlocal"):
        words = f"`{line.word}` must come before the function uses that name, which cannot be a "
        words += "parameter. `nonlocal` is only for a variable of a function around this one."
        return Fault(line.first, words)
    names = re.findall(r"[(,]\s*(\w+)\s*(?=[,)=:])" if line.word == "def" else r"(\w+)=", line.text)
    if twice := [name for name in names if names.count(name) > 1]:
        return Fault(
            line.first, f"`{twice[0]}` is in these brackets twice. Each name goes in once."
        )
    if any(each.word == "try" for each in _outward([*above, line])) and index == len(lines) - 1:
        unfinished = next(each for each in _outward([*above, line]) if each.word == "try")
        return Fault(unfinished.first, "A `try` needs an `except` after it, lined up with it.")
    return None


def _outward(lines: Sequence[LogicalLine]) -> Iterator[LogicalLine]:
    """Yield the last line, and then each heading that it comes under."""
    depth = None
    for line in reversed(lines):
        if depth is None or line.depth < depth:
            depth = line.depth
            yield line


def _in_indentation(above: Sequence[LogicalLine], line: LogicalLine) -> Fault | None:
    margins = [each for each in (*above, line) if each.margin]
    tabbed = [each for each in margins if "\t" in each.margin]
    spaced = [each for each in margins if " " in each.margin]
    if tabbed and spaced and line.margin:
        odd = line if line in tabbed or len(tabbed) > len(spaced) else tabbed[-1]
        words = "This cell indents with both tabs and spaces, which look alike. Delete the blank "
        return Fault(
            odd.first, f"{words}at the start of this line, and indent it as the others are."
        )
    if not above:
        words = "The first line is indented, but comes under nothing. Move it to the left edge."
        return Fault(line.first, words) if line.margin else None
    last = above[-1]
    if last.opens_block:
        if line.depth > last.depth:
            return None
        if line.word in (*_BELONGS_TO, "def", "class") and last.word != "class":
            return _empty_block(last)
        words = f"This line comes under the `{last.word}` on line {last.first}, so it must be "
        return Fault(line.first, f"{words}indented four spaces more than that line.")
    depths = [each.depth for each in _outward(above)]
    if line.depth in depths:
        return None
    is_alone = len(above) > 1 and above[-2].opens_block
    if is_alone and last.depth % 4 and not line.depth % 4 and abs(last.depth - line.depth) < 4:
        words = f"This line is indented by {last.depth} spaces, and the next by {line.depth}. "
        return Fault(last.first, f"{words}The lines of one block must line up exactly.")
    if line.depth > last.depth:
        words = f"This line is indented more than line {last.first}, which does not end with a "
        return Fault(line.first, f"{words}colon. The lines of one block must line up exactly.")
    nearest = sorted(sorted(depths, key=lambda depth: abs(depth - line.depth))[:2])
    words = f"This line is indented by {line.depth}, which lines up with no block above it. "
    return Fault(line.first, f"{words}Indent it by {' or '.join(map(str, nearest))} spaces.")


def _empty_block(heading: LogicalLine) -> Fault:
    words = f"Nothing is indented under this `{heading.word}`. It needs at least one statement, "
    return Fault(heading.first, f"{words}and a comment does not count.")


def _in_string(row: str) -> str:
    if re.search(r"""\b[fF]["'].*[{}]""", row):
        words = "In an f-string, each `{` needs its `}`, with an expression between them. "
        return f"{words}Inside the braces, use the other kind of quote."
    if "\\" in row:
        return "In a string, a backslash begins a special character. For a plain one, write two."
    return ""
