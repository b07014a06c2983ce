"""Where the pages get their scripts: from a copy beside them if there is one, or from a CDN."""

import shutil
import subprocess
from pathlib import Path
from typing import Any, Literal

ROOT = Path(__file__).parent.parent
FONT = "@mathjax/mathjax-tex-font"
VERSIONS = {"mathjax": "4.1.3", FONT: "4.1.3", "minisearch": "7.3.1", "reveal.js": "6.0.2"}
# MathJax's own \big asks for a hair more than this font's bracket, and so gets that of \Big.
BIG = r"{\left#1\Space{0em}{.85em}{0em}\right.\kern-.12em}"


def download(folder: Path) -> None:
    """Fetch the scripts with npm, so that pages built afterwards need no network to be read."""
    packages = [f"{name}@{version}" for name, version in VERSIONS.items()]
    options = ["--silent", "--no-package-lock", "--ignore-scripts", "--prefix", str(folder)]
    folder.mkdir(parents=True, exist_ok=True)
    subprocess.run([shutil.which("npm") or "npm", "install", *options, *packages], check=True)


def address(package: str, file: str, downloads: Path, pages: Path, *needs: str) -> str:
    """The address of a package's file, relative to `pages` if it could be copied there.

    `needs` are patterns for the files that it loads. The copies are laid out as the CDN's are.
    """
    source, place = downloads / "node_modules" / package, f"{package}@{VERSIONS[package]}"
    if not (source / file).exists():
        return f"https://cdn.jsdelivr.net/npm/{place}/{file}"
    for found in (path for pattern in (file, "LICENSE*", *needs) for path in source.glob(pattern)):
        copy = pages / place / found.relative_to(source)
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(found, copy)
    return f"{place}/{file}"


def mathjax(
    output: Literal["chtml", "svg"], downloads: Path, pages: Path, *extras: str
) -> tuple[str, dict[str, Any]]:
    """MathJax's address and its settings.

    It is loaded in parts, since the menu and the speech of its bundles make each formula a stop
    for the Tab key, and need a network.
    """
    parts = ["input/tex", f"output/{output}", *extras]
    files = [f"{part}.js" for part in ("core", *parts, "input/tex/extensions/*")]
    address(FONT, f"{output}.js", downloads, pages, f"{output}/woff2/*")
    font = f"[mathjax]/../{FONT}@{VERSIONS[FONT]}"
    return address("mathjax", "startup.js", downloads, pages, *files), {
        "loader": {"load": parts},
        "output": {"font": "mathjax-tex", "fontPath": font, "linebreaks": {"inline": False}},
        "tex": {"macros": {"big": [BIG, 1]}},
    }
