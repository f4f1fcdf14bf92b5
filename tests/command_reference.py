"""Writes docs/commands.md from the commands' own help. Run it after changing any of that."""

import inspect
import re

import click
from helpers import ROOT

from course_engine.cli.main import SECTIONS

PAGE = ROOT / "docs" / "commands.md"

INTRODUCTION = """\
# Commands

In a checkout or a students' copy, write `python3 start.py` in place of `cards`. \
`python -m cards` and `python -m course_engine` are the same command. \
`cards --version` prints the version, and `-h` after any command prints its part of this page.

Bad input gets one line that names the file and the cause, and exit status 2. Ctrl-C gives 130. \
A command that does not list `--course` takes it before its own name, \
as in `cards --course DIR solve --deals 1`.

For the steps in order, see [For students](students.md), [Releasing](releasing.md) and \
[Grading](grading.md). This page is generated, by `.venv/bin/python tests/command_reference.py`."""


def reference():
    blocks = [INTRODUCTION]
    for heading, commands in SECTIONS.items():
        blocks.append(f"## {heading}")
        for command in commands:
            blocks += _command_blocks(command)
    return "\n\n".join(blocks) + "\n"


def _command_blocks(command):
    context = click.Context(command)
    options = [each for each in command.params if isinstance(each, click.Option)]
    usage = ["cards", command.name]
    usage += [each.make_metavar(context) for each in command.params if each not in options]
    usage += [_spelling(each, context) for each in options if each.required]
    if not all(each.required for each in options):
        usage.append("[OPTIONS]")
    blocks = [f"### {command.name}", f"```text\n{' '.join(usage)}\n```"]
    blocks += map(_markdown, inspect.cleandoc(command.help).split("\n\n"))
    if options:
        rows = ["| Option | What it does |", "| --- | --- |"]
        rows += [_row(option, context) for option in options]
        blocks.append("\n".join(rows))
    return blocks


def _spelling(option, context):
    name = option.opts[0]
    if option.is_flag:
        return name
    if isinstance(option.type, click.Choice):
        return f"{name} {option.metavar or option.name.upper()}"
    return f"{name} {option.make_metavar(context)}"


def _row(option, context):
    sentences = [_markdown(option.help or "")]
    if isinstance(option.type, click.Choice):
        sentences.append("One of " + ", ".join(f"`{each}`" for each in option.type.choices) + ".")
    if isinstance(option.type, click.IntRange) and option.type.max:
        sentences.append(f"From {option.type.min} to {option.type.max}.")
    if option.show_default:
        sentences.append(f"The default is `{option.default}`.")
    return f"| `{_spelling(option, context)}` | {' '.join(filter(None, sentences))} |"


def _markdown(text):
    """Put a paragraph on one line, with its flags as code."""
    return re.sub(r"`[^`]*`|(--[a-z-]+)", _as_code, " ".join(text.split()))


def _as_code(match):
    return f"`{match[1]}`" if match[1] else match[0]


if __name__ == "__main__":
    PAGE.write_text(reference(), encoding="utf-8")
