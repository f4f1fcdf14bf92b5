"""The checkoff page's requests, without a browser."""

import asyncio
import html
import re

from course_engine.checkoff.session import CheckoffSession
from course_engine.course import find_course
from course_engine.sandbox.confinement import Confinement


class Desk:
    """One marker. A student is named as the list names them."""

    def __init__(self, folder, by="Ann", notebook="01", runner=None):
        self.session = CheckoffSession(folder, notebook, find_course(), runner or Confinement(), by)

    def ask(self, do, name=None, **more):
        links = re.findall(r'href="#(\w+)"[^>]*>\s*<b>(.*?)</b>', self.list()) if name else []
        handles = {html.unescape(text): handle for handle, text in links}
        student = {"student": handles[name]} if name else {}
        return asyncio.run(self.session.ask({"do": do, **student, **more}))

    def list(self):
        return self.ask("list")["html"]

    def show(self, name):
        return self.ask("show", name)

    def questions(self, name, do="questions"):
        return self.ask(do, name)["html"]

    def save(self, name, **typed):
        return self.ask("save", name, **{"seen": self.show(name)["seen"], **typed})
