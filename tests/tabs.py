"""Tabs of one browser, with the site open in each and no kernel, for the tests of its storage."""

import json

from lite import CELL, FILES

EXERCISE = "exercises/01_linked_lists.ipynb"
NO_KERNELS = """Object.defineProperty(window, "jupyterapp", {
    configurable: true,
    set(value) {
        value.serviceManager.sessions.startNew = () => new Promise(() => {});
        Object.defineProperty(window, "jupyterapp", { value });
    },
});"""
# Refuses every write until `isFull` is replaced.
FILL_STORAGE = """(() => {
    const put = IDBObjectStore.prototype.put;
    window.isFull = () => true;
    IDBObjectStore.prototype.put = function (...given) {
        if (isFull()) throw new DOMException("", "QuotaExceededError");
        return put.apply(this, given);
    };
})()"""
_SHOWN = """path => [...(window.jupyterapp?.shell.widgets("main") ?? [])].some(
    each => each.context?.path == path && each.context.isReady && each.isVisible && each.isRevealed
)"""
_CURSOR_TO_END = f"""async id => {{
    const {{ content }} = jupyterapp.shell.currentWidget;
    const cell = id === null ? content : ({CELL})(id);
    if (id !== null) {{
        await content.scrollToCell(cell);
        await cell.ready;
        content.mode = "edit";
    }}
    const {{ editor }} = cell;
    editor.focus();
    editor.setCursorPosition(editor.getPositionAt(editor.model.sharedModel.getSource().length));
    return editor.hasFocus();
}}"""
_EVERYTHING = f"""async () => {{
    const paths = await (await {FILES}.defaultDrive.storage).keys();
    const read = path => {FILES}.get(path, {{ content: true, format: "text" }});
    const isFile = async path => (await {FILES}.get(path)).type != "directory";
    const files = {{}};
    for (const path of paths) if (await isFile(path)) files[path] = (await read(path)).content;
    return files;
}}"""


class Tab:
    """`prompts` counts the times that the browser has asked whether to leave the page."""

    def __init__(self, computer, site, path=EXERCISE):
        self.url, self.prompts = f"{computer.host.url}/{site}/lab/index.html", 0
        self.page = computer.context.new_page()
        self.page.set_default_timeout(60_000)
        self.page.add_init_script(NO_KERNELS)
        self.page.on("pageerror", lambda error: computer.faults.append(str(error)))
        self.page.on("dialog", self._leave)
        self.visit(path)

    def _leave(self, dialog):
        self.prompts += 1
        dialog.accept()

    def visit(self, path=EXERCISE):
        self.page.bring_to_front()
        self.page.goto(f"{self.url}?path={path}")
        self.page.wait_for_function(_SHOWN, arg=path)

    def close(self):
        with self.page.expect_event("close"):
            self.page.close(run_before_unload=True)

    def open(self, path):
        self.page.bring_to_front()
        self.page.evaluate(
            "path => void jupyterapp.commands.execute('docmanager:open', {path})", path
        )
        self.page.wait_for_function(
            "path => jupyterapp.shell.currentWidget?.context?.path == path", arg=path
        )
        self.page.wait_for_function(_SHOWN, arg=path)

    def type(self, text, cell=None, path=EXERCISE):
        """Types at the end of a cell, or of a text file."""
        self.open(path)
        assert self.page.evaluate(_CURSOR_TO_END, cell)
        self.page.keyboard.insert_text(text)
        self.shows(text.strip())

    def shows(self, text):
        model = "jupyterapp.shell.currentWidget?.context.model"
        self.page.wait_for_function(
            f"text => {model}.toString().includes(text)", arg=text, polling=20
        )

    def sources(self):
        cells = self.page.evaluate("jupyterapp.shell.currentWidget.model.toJSON().cells")
        return {cell["id"]: cell["source"] for cell in cells}

    def save(self):
        self.page.evaluate("jupyterapp.shell.currentWidget.context.save()")

    def files(self, call, *given):
        """Calls one of the methods by which JupyterLab reaches the files."""
        return self.page.evaluate(f"given => {FILES}.{call}(...given)", list(given))

    def write(self, path, text):
        self.files("save", path, {"type": "file", "format": "text", "content": text})

    def everything(self):
        """The text of each stored file, by its path."""
        return self.page.evaluate(_EVERYTHING)

    def kept(self):
        return {path: text for path, text in self.everything().items() if "kept/" in path}

    def stored_sources(self, path=EXERCISE):
        cells = json.loads(self.everything()[path])["cells"]
        return {cell["id"]: "".join(cell["source"]) for cell in cells}

    def button(self, name):
        return self.page.locator("#cards-bar").get_by_role("button", name=name, exact=True)

    def press_for_file(self, name, folder):
        with self.page.expect_download() as download:
            self.button(name).click()
        download.value.save_as(path := folder / download.value.suggested_filename)
        return path

    def load(self, *paths):
        self.page.locator("#cards-bar input").set_input_files(paths)
        return self.news()

    def news(self):
        """Reads the dialog, and closes it."""
        words = self.page.locator(".cards-news").inner_text()
        self.page.locator(".jp-Dialog").get_by_role("button", name="Ok").click()
        return words
