"""A real JupyterLab in Chromium, for the browser tests and the widget's benchmark."""

from __future__ import annotations

import ast
import json
import os
import secrets
import shutil
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from urllib.parse import urljoin

import nbformat
from playwright.sync_api import Browser, Page, Playwright, expect, sync_playwright

REPOSITORY = Path(__file__).parents[2]
PATIENCE_SECONDS = 90
_BROWSER_FLAGS = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
_SETTINGS = {
    "apputils-extension/notification": {"fetchNews": "false", "checkForUpdates": False},
    "docmanager-extension/plugin": {"autosave": False},
}
_KERNEL = "jupyterapp.shell.currentWidget.sessionContext.session.kernel"


def wait_until(condition: Callable[[], object], what: str) -> None:
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not condition():
        if time.monotonic() > deadline:
            raise TimeoutError(f"Gave up waiting for {what}")
        time.sleep(0.05)


class Lab:
    """One notebook of two cells: the first for the widget, the second for anything else."""

    def __init__(self, page: Page, folder: Path) -> None:
        self.page = page
        self.folder = folder
        self.script_errors: list[str] = []
        page.on("pageerror", lambda error: self.script_errors.append(error.stack or error.message))

    def take_own_errors(self) -> list[str]:
        """Those thrown by the widget's scripts since the last call."""
        errors, self.script_errors[:] = self.script_errors[:], []
        return [error for error in errors if "annotator-widget/" in error or "blob:" in error]

    def wait_for_kernel(self) -> None:
        self.page.wait_for_function(
            f"{_KERNEL.replace('.', '?.').replace('jupyterapp', 'window.jupyterapp')}"
            "?.connectionStatus === 'connected'"
        )
        self.page.evaluate(f"Promise.all([jupyterapp.restored, {_KERNEL}.info])")
        self.page.locator("#jupyterlab-splash").wait_for(state="detached")

    def command(self, name: str, **arguments: object) -> None:
        script = "async ([name, args]) => { await jupyterapp.commands.execute(name, args); }"
        self.page.evaluate(script, [name, arguments])

    def run_cell(self, code: str, *, index: int = 0, wait: bool = True) -> None:
        script = """async ([code, index, wait]) => {
            const notebook = jupyterapp.shell.currentWidget.content;
            notebook.activeCellIndex = index;
            notebook.activeCell.model.sharedModel.setSource(code);
            const finished = jupyterapp.commands.execute("notebook:run-cell");
            if (wait) await finished;
            return notebook.widgets[index].model.toJSON().outputs;
        }"""
        outputs = self.page.evaluate(script, [code, index, wait])
        for output in outputs if wait else []:
            if output["output_type"] == "error":
                raise RuntimeError("\n".join(output["traceback"]))

    def python(self, code: str = "", *, value: str = "None") -> Any:
        """Run code in the kernel, outside the cells, and return a literal."""
        script = f"""async ([code, value]) => {{
            const request = {{ code, silent: true, user_expressions: {{ value }} }};
            return (await {_KERNEL}.requestExecute(request, false).done).content;
        }}"""
        reply = self.page.evaluate(script, [code, f"repr({value})"])
        result = reply["user_expressions"]["value"] if reply["status"] == "ok" else reply
        if result["status"] != "ok":
            raise RuntimeError("\n".join(result.get("traceback", [result["status"]])))
        return ast.literal_eval(ast.literal_eval(result["data"]["text/plain"]))

    def kernel(self, member: str) -> Any:
        """Evaluate `kernel.<member>` on JupyterLab's connection to the kernel."""
        return self.page.evaluate(f"{_KERNEL}.{member}")

    def restart_kernel(self) -> None:
        self.page.evaluate("jupyterapp.shell.currentWidget.sessionContext.restartKernel()")
        self.wait_for_kernel()

    def reload(self) -> None:
        self.command("docmanager:save")
        self.page.reload()
        self.wait_for_kernel()

    @contextmanager
    def in_notebook_7(self, name: str, outputs: Sequence[Any] = ()) -> Iterator[Lab]:
        """Open a new notebook in Jupyter Notebook 7. Any `outputs` in it are untrusted."""
        _write_notebook(self.folder / name, outputs)
        other = Lab(self.page.context.new_page(), self.folder)
        try:
            other.page.goto(urljoin(self.page.url, f"/notebooks/{name}"))
            other.wait_for_kernel()
            yield other
            other.kernel("shutdown()")
        finally:
            other.page.close()

    def cell_sources(self) -> list[list[str]]:
        return self.page.evaluate(
            "jupyterapp.shell.currentWidget.model.toJSON().cells.map(c => [c.cell_type, c.source])"
        )


def _write_notebook(path: Path, outputs: Sequence[Any] = ()) -> None:
    kernelspec = {"name": "python3", "display_name": "Python 3", "language": "python"}
    cells = [nbformat.v4.new_code_cell(outputs=list(outputs)), nbformat.v4.new_code_cell()]
    nbformat.write(nbformat.v4.new_notebook(cells=cells, metadata={"kernelspec": kernelspec}), path)


@contextmanager
def _server(home: Path, folder: Path) -> Iterator[str]:
    environment = {
        **os.environ,
        **{f"JUPYTER_{kind}_DIR": str(home / kind) for kind in ("CONFIG", "DATA", "RUNTIME")},
        "IPYTHONDIR": str(home / "ipython"),
        "JUPYTER_TOKEN": secrets.token_hex(),
        "PYTHONPATH": str(REPOSITORY),
    }
    for plugin, values in _SETTINGS.items():
        path = home / "CONFIG/lab/user-settings/@jupyterlab" / f"{plugin}.jupyterlab-settings"
        path.parent.mkdir(parents=True)
        path.write_text(json.dumps(values))
    options = [
        *("--no-browser", "--allow-root", "--ip=127.0.0.1", "--port=0", "--expose-app-in-browser"),
        f"--ServerApp.root_dir={folder}",
        "--LabApp.extension_manager=readonly",
        "--JupyterNotebookApp.expose_app_in_browser=True",
    ]
    with (home / "server.log").open("w") as log:
        command = [sys.executable, "-m", "jupyterlab", *options]
        server = subprocess.Popen(command, env=environment, stdout=log, stderr=log)
    try:
        record = home / "RUNTIME" / f"jpserver-{server.pid}.json"
        wait_until(
            lambda: record.exists() and record.read_text().strip().endswith("}"),
            f"JupyterLab to start; see {log.name}",
        )
        details = json.loads(record.read_text())
        yield f"http://127.0.0.1:{details['port']}/lab/tree/test.ipynb?token={details['token']}"
    finally:
        server.terminate()
        try:
            server.wait(30)
        except subprocess.TimeoutExpired:
            server.kill()


def launch_chromium(playwright: Playwright) -> Browser:
    executable = os.environ.get("CHROMIUM") or next(
        filter(None, map(shutil.which, ["chromium", "chromium-browser"])), None
    )
    return playwright.chromium.launch(executable_path=executable, args=_BROWSER_FLAGS)


@contextmanager
def open_lab(home: Path, *, scale: float = 1) -> Iterator[Lab]:
    """Start a server with all its files under `home`, and open a notebook in it."""
    folder = home / "work"
    folder.mkdir()
    _write_notebook(folder / "test.ipynb")
    with _server(home, folder) as url, sync_playwright() as playwright:
        browser = launch_chromium(playwright)
        viewport = {"width": 1440, "height": 1100}
        context = browser.new_context(viewport=viewport, device_scale_factor=scale)
        context.set_default_timeout(PATIENCE_SECONDS * 1000)
        page = context.new_page()
        expect.set_options(timeout=PATIENCE_SECONDS * 1000 / 3)
        lab = Lab(page, folder)
        page.goto(url)
        lab.wait_for_kernel()
        if page.locator("#filebrowser").is_visible():
            lab.command("application:toggle-left-area")
        yield lab
        browser.close()
