"""The faults that a single statement can have, and what to say of each.

The patterns are matched against masked code, which has no comments and only empty strings. In the
words, {0} is the text that matched, and {1} its first group.
"""

import keyword
import re
from collections.abc import Callable
from typing import NamedTuple

from course_engine.errors.tokens import UNCLOSED


class Habit(NamedTuple):
    """A pattern that shows what is wrong with a statement which Python cannot read."""

    pattern: str
    words: str


class Slip(NamedTuple):
    """A pattern that is the fault only if the statement parses with `fix` in its place."""

    pattern: str
    fix: str | Callable[[re.Match[str]], str]
    words: str


_KEYWORD = rf"(?:{'|'.join(keyword.kwlist)})\b"
_NAME = rf"(?!{_KEYWORD})[A-Za-z_]\w*"
_TYPE = (
    r"(?:int|long|float|double|bool|boolean|char|str|string|void|list|dict|auto"
    r"|(?!(?:If|Elif|Else|While|For|Return|Def|Class|Not|Assert|Print)\b)[A-Z]\w*)"
    r"(?:<[\w<>, ]*>)?(?:\[\])*"
)
_HEADING = r"(?:if|elif|else|for|while|def|class|try|except|finally|with)\b"
_VALUE_END = rf"(?:\b{_NAME}|\b(?:None|True|False)|\b\d[\d.]*|[\])}}]|\"\")"
_VALUE_START = rf"(?:{_NAME}|None\b|True\b|False\b|\d|\"\")"
_LABEL = r"(?:\d+[A-Za-z]|[A-Z]{2})\b"  # such as 5C or KH
_ONE_EQUALS = r"(?<![<>=!:])=(?!=)"
_NESTED = r"(?:[^(),]|\((?:[^()]|\((?:[^()]|\([^()]*\))*\))*\))*"  # with no comma of its own
_COMPARE = "One `=` gives a name a value. To test whether two things are equal, write `==`."
_DEF = "A function begins with `def`, then its name and its parameters in brackets, then a colon"
_COMMENT = "A comment in Python begins with `#`, and not with `{1}`."
_SCHEME_CALL = (
    "In Python a function's name goes before the bracket, with commas between its arguments: "
    "`f(a, b)`, and not `(f a b)`."
)
BRACES = (
    "Python does not put braces round a block. End its heading with a colon, and indent the "
    "lines that belong to it."
)

# If one of these is found, the rest of its line is not code.
NOT_CODE = [
    Habit(r"^\s*(//|/\*|;+|--(?= ))", _COMMENT),
    Habit(r"(?:[:;{]\s*|(?=/\*))(//|/\*)", _COMMENT),
    Habit(
        "[\u201c\u201d\u2018\u2019]",
        "`{0}` is a curly quote, as a word processor makes. Type the quotes again, as plain "
        "`\"` or `'`.",
    ),
    Habit(r"^\s*(>>>|In \[\d*\]:)", "`{1}` is a prompt, and no part of the code. Delete it."),
    Habit(r"^\s*```", "The backticks round pasted code are not Python. Delete this line."),
    Habit(
        r"^\s*\(\s*(define|cond|let|if)\s",
        "`({1} ...)` is Scheme. " + _DEF + ". Its body uses `if` and `return`.",
    ),
    Habit(
        UNCLOSED,
        "A string begins on this line and never ends. Close it with the same quote that opened "
        "it. If it has an apostrophe inside, put it between double quotes.",
    ),
]

HABITS = [
    Habit(
        r"^\s*(function|func|fun|fn|public|private|protected|static)\s+\w.*\(",
        f"Python has no `{{1}}`. {_DEF}. It needs no types.",
    ),
    Habit(rf"^\s*(?:def\s+)?({_TYPE})\s+{_NAME}\s*\(", f"{_DEF}. Leave out the type, `{{1}}`."),
    Habit(
        r"^\s*for\s*\(.*;",
        "Python's `for` has no three parts. To count, write `for i in range(n):`. To go on "
        "until something happens, use `while`.",
    ),
    Habit(
        r"^\s*(?:for\s*\([\w ]+(?::| of | in )[^:]*\)\s*[:{]?\s*$"
        r"|for\s+\w+\s*(?:=|of\b)|for ?each\s+\(?\w+ +\w)",
        "A `for` loop is written `for item in items:`, with no brackets round it and no type.",
    ),
    Habit(
        rf"^\s*((?:(?:var|let|const|final|public|private|static) +)*(?:var|let|const|{_TYPE}))"
        rf"\s+{_NAME}\s*(?:=(?!=)|;|$)",
        "Python does not declare variables. Leave out `{1}`: giving a name a value with `=` is "
        "enough to make it.",
    ),
    Habit(
        rf"^\s*def\b.*[(,]\s*({_TYPE})\s+{_NAME}\s*[,)]",
        "A parameter is just a name, with no type before it. Leave out `{1}`.",
    ),
    Habit(r"^[\s}]*(else\s+if|elseif|elsif)\b", "Python writes `{1}` as one word, `elif`."),
    Habit(
        r"^[\s}]*catch\b\s*[\w(:{]", "Python's word for `catch` is `except`: `except ValueError:`."
    ),
    Habit(r"^\s*throw\s+\w", 'Python\'s word for `throw` is `raise`: `raise ValueError("why")`.'),
    Habit(r"^\s*switch\b.*[:{]\s*$", "Python has no `switch`. Use `if`, `elif` and `else`."),
    Habit(
        r"^\s*(do|repeat)\s*[:{]\s*$", "Python has no `{1}` loop. Use `while`, with its test first."
    ),
    Habit(r"^\s*class\s+\w+\s+extends\b", "Python has no `extends`. Write `class Child(Parent):`."),
    Habit("&&", "Python has no `&&`. Write `and`."),
    Habit(r"\|\|", "Python has no `||`. Write `or`."),
    Habit(r"===", "Python has no `===`. Compare with `==`."),
    Habit(r"!==|<>(?!\()|=/=|=!", 'Python has no `{0}`. "Not equal" is `!=`.'),
    Habit(r"=<", 'Python has no `=<`. "Less than or equal" is `<=`, with the `=` last.'),
    Habit(
        r"=>",
        'Python has no `=>`. "Greater than or equal" is `>=`, and a short function is written '
        "with `lambda`.",
    ),
    Habit(r"(?<![\w=])!(?!=)", 'Python does not use `!` for "not". Write `not`.'),
    Habit(
        r"(?<=[\w\])])\s?(\+|-)\1(?=\s*(?:$|[;)\],:]))",
        "Python has no `{1}{1}`. Use `{1}= 1`, in a statement of its own.",
    ),
    Habit(rf"\bnew\s+{_NAME}", "Python has no `new`. Calling a class by its name makes an object."),
    Habit(
        r"\b([A-Za-z_][\w-]*[?!])(?=\(|\s+\w+\s*\))",
        "A name in Python has only letters, digits and underscores, so `{1}` cannot be one. "
        "A test is usually called `is_` something.",
    ),
    Habit(
        r"(?<=[\w)\]]) (mod|div) (?=[\w(])",
        "Python has no `{1}`. `//` divides, and `%` gives what is left.",
    ),
    Habit(r"(?<=[\w)\]]) (equals|eq) (?=[\w(\"])", "Python has no `{1}`. Compare with `==`."),
    Habit(
        r"^\s*end ?(?:if|for|while)\s*$",
        "A block ends where its indentation does. Delete this line.",
    ),
    Habit(r"\?\.", "Python has no `?.`. Test for `None` first, with `if`."),
    Habit(r"\?[^:]+:\s*\S", "Python has no `? :`. Write `a if condition else b`."),
    Habit(r"\binstanceof\b", "Python has no `instanceof`. Use `isinstance(value, Class)`."),
    Habit(
        rf"\)\s*\{{|^\s*\}}\s*(?:else|catch)\b|^\s*(?:{_HEADING}.*\w(?<!\bin)|else|try)\s*:?\s*\{{\s*$",
        BRACES,
    ),
    Habit(
        "[\u00a0\u2000-\u200f\u202f\u2060\u3000\ufeff]",
        "This line has an invisible character that is not an ordinary space, perhaps from "
        "pasting. Type the line again.",
    ),
    Habit(
        r"[^\w\s\x00-\x7f]|[$`]",
        "Python does not know the character {0} outside a string. If it is text, put it between "
        "quotes. If it is an operator, type it with the keyboard's own, such as `-`, `*` or `<=`.",
    ),
]

COLON = Slip(
    rf"(?s)\A(\s*({_HEADING}).*?)[\s;]*\Z",
    r"\1:",
    "A line that begins with `{2}` must end with a colon, `:`.",
)

# The likeliest come first.
SLIPS = [
    COLON,
    Slip(
        r"\A(\s*)print\s+([^\s(=].*)",
        r"\1print(\2)",
        '`print` is a function, so what it prints goes in brackets: `print("hello")`.',
    ),
    Slip(
        rf"(?<![\w.]){_LABEL}(?:[ |-]+{_LABEL})+",
        '""',
        'Python cannot read `{0}` as code. If it is text, put it in quotes: `"{0}"`.',
    ),
    Slip(r"\s(//)\s*[A-Za-z].*", "", _COMMENT + " In Python, `//` divides."),
    Slip(
        r"\A(\s*)else\b(?=\s*[^\s:].*:)",
        r"\1elif",
        "`else` takes no condition. Use `elif` to test another one, or `else:` alone.",
    ),
    Slip(
        r"\A(\s*)elif\s*:",
        r"\1else:",
        "`elif` needs a condition. For all other cases, use `else:`.",
    ),
    Slip(r"\s(then|do)\s*:?\s*\Z", ":", "Python has no `{1}`. The heading ends with just a colon."),
    Slip(r"([<>=!])\s+=", r"\1=", "`{1}=` is one symbol, with no space inside it."),
    Slip(
        r"\A(\s*def\s+\w+)\s*:",
        r"\1():",
        "After a function's name come brackets, with its parameters inside, even if it has none.",
    ),
    Slip(
        rf"\A(\s*)(?={_NAME}\s*\(.*\)\s*:\s*\Z)", r"\1def ", f"{_DEF}. This line lacks the `def`."
    ),
    Slip(
        r"\A(\s*)return\s*[=:]",
        r"\1return ",
        "`return` is followed by just the value, with no `=` or `:`.",
    ),
    Slip(
        rf"(?:(?<=[.(,])|(?<=, )|(?<=def )|(?<=for )|^)(\s*)((?!True|False|None){_KEYWORD})"
        r"(?=\s*(?:[,)=.:]|[-+]=|$|in\b))|(?<=def )()((?:pass|from|in|is|not|and|or|class)\b)",
        r"\1name",
        "`{2}{4}` is one of Python's own words, so it cannot be a name. Choose another name.",
    ),
    Slip(
        r"(?s)\A(?=\s*(?:if|elif|while|return|assert)\b).*",
        lambda match: re.sub(_ONE_EQUALS, "==", match[0]),
        _COMPARE,
    ),
    Slip(
        r"\b([A-Za-z_]\w*(?:-[A-Za-z_]\w*)+)",
        "name",
        "A name cannot have a hyphen, because Python reads `{1}` as a subtraction. Use an "
        "underscore.",
    ),
    Slip(
        rf"(?:(?<![\w\])])|(?<=return)|(?<=if))\((?:{_NAME}|[-+*/=<>])\s+(?=[\w(\"]){_NESTED}\)",
        "(name)",
        _SCHEME_CALL,
    ),
    Slip(
        r"(?<=[\w)\]])->(?=\w)", ".", "Python has no `->` for reaching into an object. Use a dot."
    ),
    Slip(
        r"\b(and|or)\s+(?=[<>]|[=!]=)",
        r"\1 name ",
        "Each side of `{1}` must be a whole comparison. Say again what is being compared.",
    ),
    Slip(r"\b(is\s+not\s+in|is\s+in)\b", "in", "Python has no `{1}`. Write `in`, or `not in`."),
    Slip(
        r"(?<=[\w)\]])\s+not\s*(?:==?)?(?!\s*in\b)",
        " != ",
        "`not` cannot stand between two values. Compare them with `!=`, or with `is not`.",
    ),
    Slip(r"(?<![\w.])0+(?=[1-9])", "", "A whole number cannot begin with 0. Leave that out."),
    Slip(
        r"(?<![\w.])(\d+[A-Za-z_]\w*)",
        "name",
        "`{1}` is neither a number nor a name, since a name cannot begin with a digit. Text goes "
        "between quotes, and multiplying needs a `*`.",
    ),
    Slip(
        rf"\A(\s*(?:def\s+|class\s+)?)({_NAME}(?: +{_NAME})+)(?=\s*(?:=(?!=)|\(.*:\s*\Z))",
        r"\1name",
        "`{2}` is more than one word, and a name cannot have a space. Join the words with an "
        "underscore, or leave one out.",
    ),
    Slip(
        rf"\A(\s*)(?!\s|{_KEYWORD})[^=\n]*\)\s*[-+*]?=(?!=)",
        r"\1name =",
        "What is left of `=` must be a name, or a part of something, and here it is the result of "
        "a call. Give the new value a name. To compare, write `==`.",
    ),
    Slip(
        rf"\A(\s*)(?!\s|return\b|{_HEADING})[^=\n]+?(?<![<>!:])=(?!=)(?=\s*\S)",
        r"\1name =",
        "The name that gets the value goes on the left of `=`, by itself. To compare, write `==`.",
    ),
    Slip(
        r"(?<![<>=!])=(?!=)(?=[^,]*,)",
        "==",
        "In brackets, whatever is written with `=` must come after all that is not. To compare "
        "two things, write `==`.",
    ),
    Slip(
        r"(?<=\"\" )(\s*)=(?!=)", ":", "In a dictionary, a colon goes between a key and its value."
    ),
    Slip(_ONE_EQUALS, "==", _COMPARE),
    Slip(r":=", "=", "To give a name a value, write just `=`."),
    Slip(r"\bin\s+not\b", "not in", "The two words go the other way round: `not in`."),
    Slip(
        r"(?<=\S)(\s+if\b(?:(?!\belse\b).)*?)(?=\)*\s*\Z)",
        r"\1 else name",
        "An `if` in the middle of a line needs an `else` too: `a if condition else b`. Otherwise, "
        "begin a new line with the `if`.",
    ),
    Slip(
        r"\s*:\s*\Z",
        "",
        "Only a heading, such as `if` or `def`, ends with a colon. Leave it out here.",
    ),
    Slip(
        r"([-+*/%<>=.]+|\band|\bor|\bnot|\bin)\s*(?=[:)\]]|\Z)",
        r"\1 name",
        "Something is missing after `{1}`. To go on to another line, put it all in brackets.",
    ),
    Slip(r",\s*,", ",", "There are two commas with nothing between them."),
]

# For a statement that no slip explains: how the thing that it seems to attempt is written.
FORMS = [
    Habit(
        r"\blambda\b(?:[^:]*$|[^:]*:\s*(?:return|if|for)\b)|[=(,]\s*\w+\s*->",
        "A short function is written `lambda x: expression`, with no `return` and no statement "
        "in it. For a choice, use `a if condition else b`, or write a `def`.",
    ),
    Habit(
        r"[\[(]\s*for\b|[\[(](?:(?!\belse\b).)*\bif\b(?:(?!\belse\b).)*\bfor\b",
        "In a comprehension the value comes first, then the `for`, and last any `if` that chooses "
        "items: `[f(x) for x in items if test(x)]`.",
    ),
    Habit(
        r"[\[(].*\bfor\b.*\bif\b.*\belse\b",
        "An `if` after the `for` only chooses items, and takes no `else`. To choose between two "
        "values, write `[a if test(x) else b for x in items]`.",
    ),
    Habit(
        r"^\s*for\b",
        "A `for` line is just `for item in items:`. To count, use `range(n)` as the items. A "
        "test goes in an `if` under it, and a loop that runs until something happens is a `while`.",
    ),
    Habit(r"^\s*def\b.*=.*,\s*\w+\s*[,)]", "Parameters with a default value must come last."),
    Habit(
        r"^\s*def\b",
        f"{_DEF}. Each parameter is a plain name, with no dot, quotes or brackets of its own.",
    ),
    Habit(
        r"^\s*(?:import|from)\s+[\w.]+(?:\s*$|\s+(?:from|import|as)\b)",
        "An import is written `import module`, or `from module import name`.",
    ),
    Habit(
        r"\breturn\s+if\b|^\s*if\b.*:.*\b(?:else|elif)\b",
        "An `if` and its `else` each begin a line of their own. To choose a value within one "
        "line, write `a if condition else b`.",
    ),
    Habit(
        r"(?:^\s*(?:return|if|elif|while)\b|[=(]).*?([-+*/]=)",
        "`{1}` is a statement, and gives no value. Put it on a line of its own.",
    ),
    Habit(r"[\w)\]]\.[\d.(\[]", "After a dot comes a name. To get an item, write `items[0]`."),
    Habit(r"[\w)\]]\[\s*\]", "These square brackets are empty. Put the item's index in them."),
    Habit(
        r"^\s*(?!(?:if|elif|while|return|except)\b)[A-Za-z]+(?:[ ,.]+[A-Za-z]+){2,}[.?!:]?\s*$",
        "Python cannot read this line. If it is a note and not code, begin it with `#`.",
    ),
]

# Two values side by side. It ends where the first one does.
GAP = rf"{_VALUE_END}(?=\s+{_VALUE_START})|[\])](?={_VALUE_START})"
