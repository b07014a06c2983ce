"""Run a private JupyterHub on loopback, with the settings of hub/jupyterhub_config.py."""

import os
import re
import secrets
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import psutil
from playwright.sync_api import Page

from tools.lab_browser import configure, free_port, wait_for_lab

ROOT = Path(__file__).parent.parent
# One password for all, and every server under the one account: for a trial, and never for a class.
FOR_A_TRIAL = """
c.JupyterHub.bind_url = "{address}"
c.JupyterHub.hub_bind_url = "http://127.0.0.1:{hub_port}"
c.ConfigurableHTTPProxy.api_url = "http://127.0.0.1:{proxy_port}"
c.JupyterHub.authenticator_class = "dummy"
c.DummyAuthenticator.password = "{password}"
c.Authenticator.allow_all = True
c.JupyterHub.spawner_class = "simple"
c.SimpleLocalProcessSpawner.home_dir_template = "{folder}/{{username}}"
c.Spawner.args += ["--allow-root"]
c.Spawner.environment |= dict(JUPYTER_CONFIG_DIR="{folder}/config")
"""


@dataclass
class Hub:
    link: str
    password: str
    process: psutil.Process

    def join(self, page: Page, student: str) -> None:
        """Follow the class's link, and log in."""
        page.goto(self.link)
        page.fill("#username_input", student)
        page.fill("#password_input", self.password)
        page.click("#login_submit")
        page.wait_for_url("**/lab/tree/**")
        wait_for_lab(page)

    def running(self, program: str) -> list[psutil.Process]:
        children = self.process.children(recursive=True)
        return [child for child in children if program in _command_line(child)]


def _command_line(process: psutil.Process) -> str:
    try:
        return " ".join(process.cmdline())
    except psutil.NoSuchProcess:
        return ""


def _documented_link(address: str, repository: Path) -> str:
    manual = (ROOT / "docs/serving.md").read_text(encoding="utf-8")
    (link,) = re.findall(r"(?m)^HUB/.*", manual)
    return link.replace("HUB", address).replace("REPOSITORY", repository.as_uri())


@contextmanager
def local_hub(environment: Path, idle_seconds: int | None = None) -> Iterator[Hub]:
    """`environment` holds JupyterHub and knnlab. `idle_seconds` shortens both idle times."""
    address, password = f"http://127.0.0.1:{free_port()}", secrets.token_hex(16)
    settings = (ROOT / "hub/jupyterhub_config.py").read_text(encoding="utf-8")
    if idle_seconds:
        for name, seconds in {"KERNEL": idle_seconds, "SERVER": 2 * idle_seconds}.items():
            settings = re.sub(rf"(?<={name}_IDLE_SECONDS = )\d+", str(seconds), settings)
    with tempfile.TemporaryDirectory() as folder, Path(folder, "log").open("w") as log:
        repository = Path(folder, "knnlab.git")
        subprocess.run(["git", "init", "--quiet", "--bare", repository], check=True)
        subprocess.run(
            ["git", "-C", ROOT, "push", "-q", repository, "HEAD:refs/heads/term"], check=True
        )
        configure(Path(folder, "config"))
        ports = {"hub_port": free_port(), "proxy_port": free_port()}
        settings += FOR_A_TRIAL.format(address=address, password=password, folder=folder, **ports)
        Path(folder, "jupyterhub_config.py").write_text(settings, encoding="utf-8")
        path = {"PATH": f"{environment / 'bin'}{os.pathsep}{os.environ['PATH']}"}
        hub = subprocess.Popen(
            "jupyterhub", cwd=folder, env=os.environ | path, stderr=log, stdout=log
        )
        try:
            while "is now running" not in (said := Path(log.name).read_text()):
                if hub.poll() is not None:
                    raise RuntimeError(f"JupyterHub did not start:\n{said}")
                time.sleep(0.1)
            yield Hub(_documented_link(address, repository), password, psutil.Process(hub.pid))
        finally:
            hub.terminate()
            hub.wait(120)
