"""Drive a private JupyterLab in Chromium, for the browser tests and the benchmarks."""

import json
import os
import secrets
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import nbformat
from playwright.sync_api import Page, sync_playwright

CHROMIUM = os.environ.get("CHROMIUM") or next(
    filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None
)
OFFLINE = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
LAB_SETTINGS = {
    "apputils-extension/notification": {"fetchNews": "false", "checkForUpdates": False},
    "docmanager-extension/plugin": {"autosave": False},
    "notebook-extension/tracker": {"windowingMode": "none"},  # so that every cell can be found
}
# Holds back each message to the kernel, which adds that much to every round trip.
DELAY = """ms => {
  const send = WebSocket.prototype.send;
  WebSocket.prototype.send = function (data) {
    setTimeout(() => this.readyState === WebSocket.OPEN && send.call(this, data), ms);
  };
}"""
KERNEL_IS_IDLE = (
    "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel?.status === 'idle'"
)


@dataclass
class Lab:
    address: str
    token: str

    def open(self, page: Page, notebook: str | None = None) -> None:
        """Open a notebook, or the page that the server offers first, and wait for its kernel."""
        path = f"/lab/tree/{notebook}?reset&" if notebook else "/?"
        page.goto(f"{self.address}{path}token={self.token}")
        wait_for_lab(page)


def wait_for_lab(page: Page) -> None:
    page.wait_for_function(KERNEL_IS_IDLE)
    page.wait_for_selector("#jupyterlab-splash", state="detached")


def command(page: Page, name: str) -> None:
    page.evaluate("async name => { await jupyterapp.commands.execute(name) }", name)


def delay_the_kernel(page: Page, milliseconds: int) -> None:
    page.evaluate(DELAY, milliseconds)


def write_notebook(path: Path, *cells: str) -> None:
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(cell) for cell in cells])
    notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
    nbformat.write(notebook, path)


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def configure(config: Path, port: int | None = None) -> None:
    """Write settings under which a script can drive Jupyter. A hub picks the port itself."""
    listening = {"port": port, "port_retries": 0} if port else {}
    server = {
        "ServerApp": listening | {"open_browser": False},
        "NotebookApp": listening,
        "JupyterNotebookApp": {"expose_app_in_browser": True},
        "LabApp": {
            "open_browser": False,
            "expose_app_in_browser": True,
            "extension_manager": "readonly",
            "news_url": None,
            "check_for_updates_class": "jupyterlab.NeverCheckForUpdate",
        },
    }
    files = {f"jupyter_{app}_config.json": server for app in ("server", "lab", "notebook")} | {
        f"lab/user-settings/@jupyterlab/{name}.jupyterlab-settings": settings
        for name, settings in LAB_SETTINGS.items()
    }
    for name, content in files.items():
        (config / name).parent.mkdir(parents=True, exist_ok=True)
        (config / name).write_text(json.dumps(content))


def notebook_command(folder: Path, python: str | Path = sys.executable) -> list[str]:
    """For `knnlab_server`: start Jupyter Notebook, of whichever version is installed."""
    return [str(python), "-m", "notebook", "--no-browser", "--allow-root", str(folder)]


@contextmanager
def knnlab_server(folder: Path, command: list[str] | None = None) -> Iterator[Lab]:
    """Run `knnlab FOLDER` as a student would, with throw-away settings."""
    port = free_port()
    lab, scripts = (
        Lab(f"http://127.0.0.1:{port}", secrets.token_hex(16)),
        Path(sys.executable).parent,
    )
    with tempfile.TemporaryDirectory() as home, Path(home, "log").open("w") as log:
        configure(Path(home, "config"), port)
        environment = os.environ | {
            "JUPYTER_TOKEN": lab.token,
            "JUPYTER_CONFIG_DIR": f"{home}/config",
            "JUPYTER_DATA_DIR": f"{home}/data",
            "IPYTHONDIR": f"{home}/ipython",
        }
        command = command or [shutil.which("knnlab", path=scripts), str(folder)]
        server = subprocess.Popen(command, env=environment, stdout=log, stderr=log)
        try:
            while "is running at" not in (said := Path(log.name).read_text()):
                if server.poll() is not None:
                    raise RuntimeError(f"JupyterLab did not start:\n{said}")
                time.sleep(0.1)
            yield lab
        finally:
            server.terminate()
            server.wait(30)


@contextmanager
def browser_page(width: int = 1400, height: int = 900, **options: Any) -> Iterator[Page]:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=OFFLINE)
        try:
            page = browser.new_page(viewport={"width": width, "height": height}, **options)
            page.set_default_timeout(90_000)
            yield page
        finally:
            browser.close()
