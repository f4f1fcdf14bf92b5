"""The `cards` command. Each command imports what it needs, so that all of them start quickly."""

import codecs
import gc
import io
import os
import signal
import sys

import click

from course_engine.cli import (
    accept,
    authors,
    checkoff,
    demo,
    export,
    grade,
    markers,
    quiz,
    students,
)
from course_engine.cli.options import course_option
from course_engine.course import SETTINGS, CourseError, from_plugin

VERSION = "0.1.0"  # as in pyproject.toml, which a copy of the engine may not have

# Every command, under its heading in `cards --help` and in docs/commands.md.
SECTIONS: dict[str, list[click.Command]] = {
    "Study": [*students.COMMANDS],
    "Release and teach": [*authors.COMMANDS, *demo.COMMANDS, *quiz.COMMANDS],
    "Grade a class": [*grade.COMMANDS],
    "Mark and return": [*markers.COMMANDS, *checkoff.COMMANDS, *accept.COMMANDS, *export.COMMANDS],
    "This course's own": from_plugin("commands", "COMMANDS", []),
}

_BAD_INPUT = 2  # exit statuses
_INTERRUPTED = 130
_PLAIN_LETTERS = {"→": "->", "×": "x", "−": "-", "…": "..."}


class _SectionedGroup(click.Group):
    """Lists its commands under the headings of SECTIONS, and not by the alphabet."""

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        width = max(map(len, self.commands))
        for heading, commands in SECTIONS.items():
            rows = [(f"{each.name:{width}}", each.get_short_help_str(200)) for each in commands]
            if rows:
                with formatter.section(heading):
                    formatter.write_dl(rows)


@click.group(
    cls=_SectionedGroup,
    commands=[command for commands in SECTIONS.values() for command in commands],
    help=f'Study, release and grade the course "{SETTINGS.title}".',
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(VERSION)
@course_option
def group() -> None:
    pass


def main() -> None:
    """Run the command in `sys.argv`. Bad input gets one line and status 2, and Ctrl-C gets 130."""
    was_interrupted = False

    def on_interrupt(*_: object) -> None:
        nonlocal was_interrupted
        was_interrupted = True
        raise KeyboardInterrupt

    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, on_interrupt)
    sys.unraisablehook = _exit_if_interrupted
    try:
        gc.set_threshold(100_000)  # a large class is many small objects, which all stay in use
        _tolerate_any_console()
        sys.exit(_run_command())
    except (Exception, KeyboardInterrupt):
        if was_interrupted:  # a library that is being imported may have made it another error
            sys.exit(_INTERRUPTED)
        raise


def _run_command() -> int | None:
    """Run the command, print any error as one line, and return the exit status."""
    try:
        status: int | None = group.main(prog_name="cards", standalone_mode=False)
        return status
    except click.exceptions.NoArgsIsHelpError as error:
        click.echo(error.format_message())
        return 0
    except click.Abort:
        return _INTERRUPTED
    except click.ClickException as error:
        message = f"cards: {error.format_message()} See cards --help."
    except CourseError as error:
        message = str(error)
    except OSError as error:
        cause = error.strerror or str(error)
        message = f"{error.filename or 'cards'}: {cause.lower()}"
    click.echo(" ".join(message.splitlines()), err=True)
    return _BAD_INPUT


def _exit_if_interrupted(event: "sys.UnraisableHookArgs") -> None:
    """Exit on a Ctrl-C that lands in a callback, where Python would only print it."""
    if event.exc_type is KeyboardInterrupt:
        os._exit(_INTERRUPTED)
    sys.__unraisablehook__(event)


def _tolerate_any_console() -> None:
    """Print plain letters for any symbol that the console's encoding lacks."""
    codecs.register_error("plain_letters", _in_plain_letters)
    for stream in sys.stdout, sys.stderr:
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="plain_letters")


def _in_plain_letters(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeEncodeError)
    letters = _PLAIN_LETTERS | from_plugin("symbols", "PLAIN_LETTERS", dict[str, str]())
    symbols = error.object[error.start : error.end]
    return "".join(letters.get(symbol, "?") for symbol in symbols), error.end
