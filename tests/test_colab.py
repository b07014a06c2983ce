"""The course on Colab's versions. Colab's own page cannot be run outside Google."""

import subprocess

import pytest
from conftest import needs
from lessons import ROOT
from playwright.sync_api import expect

from knnlab.cli import lessons
from knnlab.explorers import knn_rule
from tools.lab_browser import knnlab_server, notebook_command, write_notebook


@pytest.fixture
def python():
    path = ROOT / ".venv-colab/bin/python"
    needs(
        path.exists(), "No environment with Colab's versions: `make test` builds it, given conda."
    )
    return path


def test_the_lessons_give_their_saved_outputs(python):
    options = ["--nbval", "--nbval-current-env", "--nbval-sanitize-with", "tests/nbval.cfg"]
    command = [python, "-m", "pytest", "-q", "-p", "no:cacheprovider", *options, *lessons()]
    run = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert run.returncode == 0, run.stdout[-5000:]


def test_an_explorer_moves_under_the_front_end_of_ipywidgets_7(python, page, tmp_path):
    write_notebook(tmp_path / "one.ipynb", "from knnlab.explorers.knn_rule import *\nVote().show()")
    with knnlab_server(tmp_path, notebook_command(tmp_path, python)) as lab:
        page.goto(f"{lab.address}/notebooks/one.ipynb?token={lab.token}")
        page.wait_for_function(
            "window.Jupyter?.notebook?.kernel?.info_reply.status && !!Jupyter.WidgetManager"
        )
        # Until this has loaded, the page cannot find anywidget's script.
        page.wait_for_function("requirejs.defined('nbextensions/anywidget/extension')")
        page.evaluate("Jupyter.notebook.execute_all_cells()")
        explorer = page.locator(".knnlab-explorer")
        explorer.get_by_role("button", name="one more voter").click()
        explorer.locator(".ui-slider-handle").first.press("ArrowRight")
        explorer.get_by_role("button", name="Resample").click()
        expect(explorer.locator(".widget-readout")).to_have_text(["7", "0.35", "0.4"])
        expect(explorer).to_contain_text(knn_rule.Vote(1, k=7, x1=0.35).caption)
        expect(explorer.locator(".knnlab-player")).to_have_attribute("data-key", "wide/1/6,35,40")
