"""Where the pages get their scripts: from a copy beside them if there is one, or from a CDN."""

import shutil
import subprocess
from collections.abc import Sequence
from pathlib import Path

ROOT = Path(__file__).parent.parent
VERSIONS = {"mathjax": "3.2.2", "minisearch": "7.2.0", "reveal.js": "5.2.1"}


def download(folder: Path) -> None:
    """Fetch the scripts with npm, so that pages built afterwards need no network to be read."""
    packages = [f"{name}@{version}" for name, version in VERSIONS.items()]
    options = ["--silent", "--no-package-lock", "--ignore-scripts", "--prefix", str(folder)]
    folder.mkdir(parents=True, exist_ok=True)
    subprocess.run([shutil.which("npm") or "npm", "install", *options, *packages], check=True)


def address(path: str, downloads: Path, pages: Path, needs: Sequence[str] = ()) -> str:
    """The address of "package/file", relative to `pages` if it could be copied there.

    `needs` names the folders beside the file from which it loads more.
    """
    package, name = path.split("/", 1)
    source = downloads / "node_modules" / path
    if not source.exists():
        return f"https://cdn.jsdelivr.net/npm/{package}@{VERSIONS[package]}/{name}"
    (pages / package).mkdir(exist_ok=True)
    for licence in (downloads / "node_modules" / package).glob("LICENSE*"):
        shutil.copy(licence, pages / package)
    for folder in needs:
        shutil.copytree(source.parent / folder, pages / package / folder, dirs_exist_ok=True)
    shutil.copy(source, pages / package)
    return f"{package}/{source.name}"
