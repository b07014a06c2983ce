"""Students keep their copies of the lessons, so those of the first release must still run."""

import subprocess

import nbformat
import pytest
from lessons import ROOT
from nbclient import NotebookClient

FIRST_RELEASE = "1bfd792"


def git(*arguments):
    return subprocess.run(["git", *arguments], cwd=ROOT, capture_output=True, encoding="utf-8")


@pytest.mark.parametrize("number", range(11))
def test_a_lesson_of_the_first_release_runs_with_no_error_or_warning(number, tmp_path):
    paths = git("ls-tree", "--name-only", FIRST_RELEASE, "notebooks/").stdout.split()
    if not paths:
        pytest.skip(f"Commit {FIRST_RELEASE} is not in this copy's history.")
    (path,) = (path for path in paths if path.startswith(f"notebooks/{number:02}-"))
    lesson = nbformat.reads(git("show", f"{FIRST_RELEASE}:{path}").stdout, as_version=4)
    NotebookClient(lesson, resources={"metadata": {"path": tmp_path}}).execute()
    outputs = [output for cell in lesson.cells for output in cell.get("outputs", [])]
    assert outputs
    assert [output.text for output in outputs if output.get("name") == "stderr"] == []
