"""The `cards` command. Each command imports what it needs, so that all of them start quickly."""

import gc
import os
import signal
import sys

try:
    import codecs
    import io

    import click

    from course_engine.cli import accept, authors, demo, export, grade, markers, students
    from course_engine.cli.options import course_option
    from course_engine.course import CourseError, from_plugin
except KeyboardInterrupt:
    sys.exit(130)

_COMMANDS = [*students.COMMANDS, *authors.COMMANDS, *grade.COMMANDS, *markers.COMMANDS]
_COMMANDS += [*accept.COMMANDS, *export.COMMANDS, *demo.COMMANDS]
_COMMANDS += [*from_plugin("commands", "COMMANDS", [])]
_PLAIN = dict(zip("♣♦♥♠→×−…", [*"CDHS", "->", "x", "-", "..."], strict=True))


@click.group(commands=_COMMANDS, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="cards-course")
@course_option
def group() -> None:
    """A course that teaches data structures and proof with a deck of cards."""


def _in_plain_letters(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeEncodeError)
    return "".join(_PLAIN.get(c, "?") for c in error.object[error.start : error.end]), error.end


def main() -> None:
    """Run the command in `sys.argv`. Bad input gets one line, and exit status 2."""
    interrupted = []

    def interrupt(*_: object) -> None:
        interrupted.append(True)
        raise KeyboardInterrupt

    def unraisable(event: "sys.UnraisableHookArgs") -> None:
        if event.exc_type is KeyboardInterrupt:  # in a callback, where it would be only printed
            os._exit(130)
        sys.__unraisablehook__(event)

    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, interrupt)
    sys.unraisablehook = unraisable
    try:
        _run()
    except (Exception, KeyboardInterrupt):
        if interrupted:  # a library that is being imported may have made it another error
            sys.exit(130)
        raise


def _run() -> None:
    gc.set_threshold(100_000)  # a large class is many small objects, which all stay in use
    codecs.register_error("cards", _in_plain_letters)  # for a console that has no suits
    for stream in sys.stdout, sys.stderr:
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="cards")
    try:
        sys.exit(group.main(prog_name="cards", standalone_mode=False))
    except click.exceptions.NoArgsIsHelpError as error:
        click.echo(error.format_message())
        sys.exit(0)
    except click.Abort:
        sys.exit(130)
    except click.ClickException as error:
        message = f"cards: {error.format_message()} See cards --help."
    except CourseError as error:
        message = str(error)
    except OSError as error:
        message = f"{error.filename or 'cards'}: {(error.strerror or str(error)).lower()}"
    click.echo(" ".join(message.splitlines()), err=True)
    sys.exit(2)
