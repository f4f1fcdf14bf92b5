"""The command that shows the projector pages."""

import click

from course_engine.cli.options import server_options

_DEMOS = ["trick", "proof", "pointers", "yukon", "black-hole", "members"]


@click.command()
@click.argument("name", required=False, type=click.Choice(_DEMOS, case_sensitive=False))
@server_options
def demo(name: str | None, port: int | None, no_browser: bool) -> None:
    """Show the projector pages: the menu, or one demo."""
    from course_engine.cli.voila import serve

    code = f"from cards.views._demos.projector import Projector\nProjector({name or ''!r}).page"
    serve("cards", code, port, not no_browser)


COMMANDS = [demo]
