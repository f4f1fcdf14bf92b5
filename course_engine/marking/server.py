"""Serves a page for marking, to this machine alone."""

import asyncio
import json
import secrets
import threading
import webbrowser
from collections.abc import Awaitable, Callable
from contextlib import suppress
from pathlib import Path

from tornado.httpserver import HTTPServer
from tornado.netutil import bind_sockets
from tornado.web import Application, RequestHandler

from course_engine.course import CourseError
from course_engine.marking.session import MarkingSession
from course_engine.notebook.reading import Json

_VIEW, _MENU, _ACTIONS, STYLE, _PAGE = (
    Path(__file__).with_name(name).read_text(encoding="utf-8")
    for name in ("view.js", "menu.js", "page.js", "page.css", "page.html")
)
SCRIPT = _VIEW + _MENU + _ACTIONS
_POLICY = "default-src 'none'; connect-src 'self'; img-src data:; style-src 'unsafe-inline'"


def serve(session: MarkingSession, port: int | None, browser: bool) -> None:
    """Serve the page of `cards mark`, until Ctrl-C."""

    async def ask(request: Json) -> Json:
        return session.ask(request)

    serve_page("mark", _PAGE.replace("STYLE", STYLE).replace("SCRIPT", SCRIPT), ask, port, browser)
    session.close()


def serve_page(
    command: str, page: str, ask: Callable[[Json], Awaitable[Json]], port: int | None, browser: bool
) -> None:
    """Serve until Ctrl-C. A token in the address keeps out other users and web pages.

    The page's script has NONCE for its nonce, and `ask` answers what it posts.
    """
    token = secrets.token_hex(24)

    class Page(RequestHandler):
        def prepare(self) -> None:
            if not secrets.compare_digest(
                self.get_query_argument("token", "").encode(), token.encode()
            ):
                self.set_status(403)
                self.finish(f"Open the whole address that cards {command} printed, with its token.")

        def get(self) -> None:
            nonce = secrets.token_hex(12)
            self.set_header("Content-Security-Policy", f"{_POLICY}; script-src 'nonce-{nonce}'")
            self.set_header("Cache-Control", "no-store")
            self.write(page.replace("NONCE", nonce))

        async def post(self) -> None:
            self.write(await ask(json.loads(self.request.body)))

    async def run() -> None:
        try:
            sockets = bind_sockets(port or 0, "127.0.0.1")
        except OSError as error:
            raise CourseError(f"--port {port}: {str(error.strerror).lower()}") from None
        HTTPServer(Application([("/", Page)], log_function=lambda _: None)).add_sockets(sockets)
        address = f"http://127.0.0.1:{sockets[0].getsockname()[1]}/?token={token}"
        print(f"Serving at {address}\nPress Ctrl-C to stop.", flush=True)
        if browser:
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
        await asyncio.Event().wait()

    with suppress(KeyboardInterrupt):
        asyncio.run(run())
