import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import nbformat
import pytest
from nbclient import NotebookClient

import knnlab
from knnlab import progress
from knnlab.theory import problems
from knnlab.theory.simulation import simulate

X, Y = problems.wave(2).sample(60, 0)
LONG_WORK = {
    "simulating 20%": lambda: simulate(lambda rng: 0, 5),
    "searching": lambda: knnlab.KNNRegressor().loo_curve(X, Y, [1]),
    "trying bandwidths 50%": lambda: knnlab.LocalLinear().loo_curve(X, Y, [1, 2]),
    "choosing the bandwidth": lambda: knnlab.KernelRidge().fit(X, Y),
    "growing trees": lambda: knnlab.RandomForest().fit(X, Y),
    "comparing 67% · growing trees": lambda: knnlab.compare(X, Y),
}


@pytest.fixture
def impatient(monkeypatch):
    monkeypatch.setattr(progress, "QUIET_SECONDS", 0)
    monkeypatch.setattr(progress, "REFRESH_SECONDS", 0)


@pytest.mark.parametrize("words", LONG_WORK)
def test_long_work_reports_and_then_clears_its_line(words, impatient, capsys):
    LONG_WORK[words]()
    out, err = capsys.readouterr()
    assert out == "" and words in err
    assert err.split("\r")[-2].isspace()


def test_short_work_is_silent_also_after_an_error(monkeypatch, capsys):
    monkeypatch.setattr(progress, "QUIET_SECONDS", 0)
    with pytest.raises(ZeroDivisionError):
        simulate(lambda rng: 1 / 0)
    monkeypatch.setattr(progress, "QUIET_SECONDS", 1e6)
    simulate(lambda rng: 0)
    assert capsys.readouterr() == ("", "")


def test_work_in_another_thread_is_silent(impatient, capsys):
    with ThreadPoolExecutor() as pool:
        assert pool.submit(simulate, lambda rng: 1).result().mean == 1
    assert capsys.readouterr() == ("", "")


def test_in_a_notebook_progress_leaves_nothing_to_save_or_compare(tmp_path):
    code = "import knnlab.progress as p\np.QUIET_SECONDS = 0\nwith p.progress('a', 2) as at: at(1)"
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(code)])
    notebook.cells[0].execution_count = 1
    nbformat.write(notebook, tmp_path / "quick.ipynb")  # as saved on a machine that showed none
    command = [sys.executable, "-m", "pytest", "--nbval", "--nbval-current-env", "quick.ipynb"]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert "1 passed" in run.stdout, run.stdout
    assert [output.data for output in NotebookClient(notebook).execute().cells[0].outputs] == [{}]
