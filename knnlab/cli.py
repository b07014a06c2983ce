"""The `knnlab` command: copy the lessons into a folder and open JupyterLab there."""

import argparse
import os
import sys
from collections.abc import Sequence
from pathlib import Path

from knnlab.copies.editions import History, read_histories
from knnlab.copies.solved import progress_report
from knnlab.copies.updating import update
from knnlab.files import read_notebook, write_unless_present
from knnlab.notices import say

FIRST_LESSON = "00-start-here.ipynb"


def lessons() -> list[Path]:
    """The lessons in order: inside the package in a wheel, beside it in a checkout."""
    package = Path(__file__).parent
    folder = package / "lessons" if (package / "lessons").is_dir() else package.parent / "notebooks"
    return sorted(folder.glob("[0-9][0-9]-*.ipynb"))


def hand_out(lesson: Path, folder: Path, history: History, updating: bool) -> str:
    """Copy, keep or update one lesson, and say which."""
    path = folder / lesson.name
    if write_unless_present(path, lesson.read_bytes()):
        return f"copied  {path}"
    try:
        if not history.is_behind(read_notebook(path)):
            return f"kept    {path} (already there)"
    except (ValueError, OSError) as error:
        return f"kept    {path} (but {error}: rename it to get a fresh copy)"
    if not updating:
        return f"kept    {path} (older than the package's: --update carries your work across)"
    carried, old = update(path, lesson, history)
    return f"updated {path} (cells of yours carried across: {carried}; the old file is {old})"


def lab_options(folder: Path) -> list[str]:
    options = [
        f"--ServerApp.root_dir={folder.resolve()}",
        f"--LabApp.default_url=/lab/tree/{FIRST_LESSON}",
    ]
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        options.append("--allow-root")  # many containers have no other user
    return options


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(
        prog="knnlab",
        description="Copy the lessons into FOLDER and open JupyterLab there. "
        "A file that is already there stays as it is, unless you ask for --update.",
    )
    parser.add_argument(
        "folder", metavar="FOLDER", nargs="?", default="knnlab-lessons", help="default: %(default)s"
    )
    parser.add_argument("--no-launch", action="store_true", help="copy the lessons and stop")
    instead = parser.add_mutually_exclusive_group()
    instead.add_argument("--progress", action="store_true", help="list what is solved, and stop")
    instead.add_argument(
        "--update",
        action="store_true",
        help="carry your work into the latest lessons, keep the old files, and stop",
    )
    options = parser.parse_args(arguments)
    folder = Path(options.folder).expanduser()

    if (options.progress or options.update) and not folder.is_dir():
        sys.exit(f"knnlab: there is no folder {folder}. Name the one that holds your lessons.")
    if options.progress:
        say("\n".join(progress_report(folder, lessons())))
        return

    histories, reports = read_histories(), []
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for lesson in lessons():
            history = histories.get(lesson.name, History())
            reports.append(hand_out(lesson, folder, history, options.update))
    except OSError as error:
        reason = "it is a file" if folder.is_file() else error.strerror
        sys.exit(f"knnlab: cannot put the lessons in {folder}: {reason}. Name another folder.")
    finally:  # last, so that a closed pipe neither stops the work nor is blamed on the folder
        for report in reports:
            say(report)

    if not (options.no_launch or options.update):
        from jupyterlab.labapp import main as run_lab  # slow to import

        sys.stdout.flush()
        run_lab(lab_options(folder))
