"""Describes the public interface, a line for each fact. Run this file to print it.

cards.card.card(text)                   something to call, with its parameters
cards.card.Card.color                   a value or an attribute
course_engine.course.CourseError is Exception   a base class
cards.blackhole.STEPS has 'walk'        an item of a constant
cards fresh(notebook, /, *, ...)        a command: its arguments, and then its flags
cards solve --engine takes cp           a choice, or the end of a range
"""

import ast
import importlib
import inspect
import keyword
import re
import textwrap
from inspect import Parameter, Signature
from pathlib import Path

import click

import cards
from course_engine.cli import main as cli

_PROTOCOLS = {"__bool__", "__call__", "__enter__", "__exit__", "__iter__", "__len__"}


def public_modules():
    package = Path(cards.__file__).parent
    for path in sorted(package.rglob("*.py")):
        parts = path.relative_to(package.parent).with_suffix("").parts
        name = ".".join(parts).removesuffix(".__init__")
        if "._" not in name:
            yield importlib.import_module(name)


def describe():
    lines = []
    for module in public_modules():
        for name in getattr(module, "__all__", ()):
            lines += _facts(f"{module.__name__}.{name}", getattr(module, name))
    for name, command in commands().items():
        lines += _command(name, command)
    return lines


def commands():
    group = cli.group
    return {"cards": group} | {f"cards {name}": each for name, each in group.commands.items()}


def _facts(name, value):
    if not callable(value):
        listed = isinstance(value, tuple | dict)
        return [name, *(f"{name} has {item!r}" for item in (value if listed else ()))]
    if not inspect.isclass(value):
        return [name + _signature(value)]
    bases = [base for base in value.__mro__[1:-1] if _is_public(base)]
    lines = [name if issubclass(value, BaseException) else name + _signature(value)]
    lines += [f"{name} is {base.__name__}" for base in bases]
    for member in sorted(_members(value)):
        found = getattr(value, member, None)
        lines.append(f"{name}.{member}" + (_signature(found) if callable(found) else ""))
    return lines


def _is_public(base):
    exported = getattr(inspect.getmodule(base), "__all__", ())
    ours = base.__module__.startswith("cards.")
    return base.__module__ == "builtins" or (ours and base.__name__ in exported)


def _members(cls):
    """Methods, properties, fields, and whatever a method assigns to `self`."""
    names = set()
    for base in (base for base in cls.__mro__ if base.__module__.startswith("cards.")):
        names |= {*vars(base), *inspect.get_annotations(base)}
        for node in ast.walk(ast.parse(textwrap.dedent(inspect.getsource(base)))):
            if isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store):
                names |= {node.attr} if ast.unparse(node.value) == "self" else set()
    return {name for name in names if not name.startswith("_") or name in _PROTOCOLS}


def _signature(function):
    parameters = [
        each.replace(annotation=each.empty, default=_literal(each.default))
        for each in inspect.signature(function).parameters.values()
    ]
    return str(Signature(parameters)).replace("=Ellipsis", "=...")


def _literal(default):
    """A default that is not a plain value is written as three dots."""
    plain = isinstance(default, str | int | float | tuple | None)
    return default if plain or default is Parameter.empty else ...


def _command(name, command):
    arguments, flags, lines = [], [], []
    for each in command.params:
        default = Parameter.empty if each.required else _literal(each.to_info_dict()["default"])
        if isinstance(each, click.Argument):
            many = "_many" if each.nargs == -1 else ""
            arguments.append(
                Parameter(each.name + many, Parameter.POSITIONAL_ONLY, default=default)
            )
        else:
            words = [flag.lstrip("-").replace("-", "_") for flag in each.opts]
            words = [f"{word}_" if keyword.iskeyword(word) else word for word in words]
            flags += [Parameter(word, Parameter.KEYWORD_ONLY, default=default) for word in words]
        ends = [getattr(each.type, end, None) for end in ("min", "max")]
        for value in getattr(each.type, "choices", [end for end in ends if end is not None]):
            lines.append(f"{name} {each.opts[0]} takes {value}")
        lines += [f"{name} {each.opts[0]} repeats"] if each.multiple else []
    return [name + str(Signature([*arguments, *flags])).replace("=Ellipsis", "=..."), *lines]


def name_of(line):
    return line.partition("(")[0]


def parameters_in(line):
    function = eval(f"lambda {line.partition('(')[2][:-1]}: None")
    return list(inspect.signature(function).parameters.values())


def how_narrowed(old_line, new_line):
    """Why a call that suited the old signature might not suit the new one, or None."""
    old, new = parameters_in(old_line), parameters_in(new_line)
    unmatched = list(new)
    for index, was in enumerate(old):
        if was.kind in (was.VAR_POSITIONAL, was.VAR_KEYWORD):
            now = next((each for each in new if each.kind == was.kind), None)
        elif was.kind == was.KEYWORD_ONLY:
            named = (was.KEYWORD_ONLY, was.POSITIONAL_OR_KEYWORD)
            now = next((e for e in new if e.name == was.name and e.kind in named), None)
        else:
            kinds = (was.kind, was.POSITIONAL_OR_KEYWORD)
            now = next((e for e in new[index : index + 1] if e.kind in kinds), None)
            now = now if now and now.name == was.name else None
        if now is None:
            return f"{was.name} has gone or moved"
        if was.default is not was.empty and now.default != was.default:
            return f"{was.name} has lost its default"
        unmatched.remove(now)
    for each in unmatched:
        if each.default is each.empty and each.kind not in (each.VAR_POSITIONAL, each.VAR_KEYWORD):
            return f"{each.name} is new, and has no default"
    return None


def is_taken(line):
    """Whether a line such as "cards grade --jobs takes 256" holds."""
    if not (match := re.fullmatch(r"(cards.*) (\S+) takes (\S+)", line)):
        return False
    for each in getattr(commands().get(match[1]), "params", ()):
        if match[2] in each.opts:
            try:
                each.type.convert(match[3], None, None)
            except click.BadParameter:
                return False
            return True
    return False


def broken(promised, current):
    """A line for each promise that the current interface does not keep."""
    now = {name_of(line): line for line in current}
    for line in promised:
        found = now.get(name_of(line), "")
        if not found and not is_taken(line):
            yield f"{line}: gone"
        elif "(" in line and "(" not in found:
            yield f"{line}: can no longer be called"
        elif "(" in line and (why := how_narrowed(line, found)):
            yield f"{line}: {why}"


if __name__ == "__main__":
    print("\n".join(describe()))
