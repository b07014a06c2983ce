import os
import re
import shutil
import subprocess
import sys
import tomllib
import zipfile
from unittest.mock import patch

import pytest
from lessons import LESSONS, ROOT

from knnlab import cli
from knnlab.saving import EXPLORER_MARK, WIDGET_VIEW, keep_pictures_only
from tools.binder_link import binder_link, public_address


def test_a_students_files_are_kept_and_named(tmp_path, capsys):
    first, second, *_ = LESSONS
    (tmp_path / first).write_text("my answers")
    cli.main([str(tmp_path), "--no-launch"])
    assert (tmp_path / first).read_text() == "my answers"
    assert (tmp_path / second).read_bytes() == (ROOT / "notebooks" / second).read_bytes()
    assert re.findall(r"kept +(\S+)", capsys.readouterr().out) == [str(tmp_path / first)]


def test_a_file_in_place_of_the_folder_is_refused(tmp_path):
    (tmp_path / "notes").write_text("mine")
    with pytest.raises(SystemExit, match="it is a file"):
        cli.main([str(tmp_path / "notes"), "--no-launch"])


def test_a_closed_pipe_neither_stops_the_copying_nor_is_blamed_on_the_folder(tmp_path):
    with patch("builtins.print", side_effect=BrokenPipeError), pytest.raises(BrokenPipeError):
        cli.main([str(tmp_path), "--no-launch"])
    assert sorted(os.listdir(tmp_path)) == list(LESSONS)


def test_the_wheel_works_outside_the_checkout(tmp_path):
    build = [sys.executable, "-m", "build", "--no-isolation", "--outdir", tmp_path, ROOT]
    subprocess.run(build, check=True, capture_output=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path / "site")
        assert any(name.endswith("config.d/knnlab.json") for name in wheel.namelist())
    code = (
        "import knnlab.cli, knnlab.explorers; knnlab.datasets.load_nile(); print(knnlab.__file__);"
        "knnlab.cli.main(['new/course', '--no-launch'])"
    )
    environment = os.environ | {"PYTHONPATH": str(tmp_path / "site")}
    said = subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path, env=environment)
    assert said.decode().startswith(str(tmp_path / "site"))
    assert sorted(os.listdir(tmp_path / "new/course")) == list(LESSONS)


def test_conda_and_pip_ask_for_the_same_versions():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    extras = project["optional-dependencies"]["test"]
    testers = [extra for extra in extras if extra.startswith(("nbval>", "pytest>"))]
    conda = re.findall(r"- (\S+>=\S+)", (ROOT / "binder/environment.yml").read_text())
    assert [line.replace("-base", "") for line in conda] == project["dependencies"] + testers


@pytest.mark.parametrize(
    "code",
    [
        "from knnlab.cli import main; main(['Łódź', '--no-launch']); main(['Łódź', '--progress'])",
        "from knnlab.datasets import load_csv; load_csv('table.csv', target='y')",
    ],
)
def test_a_name_that_a_pipe_cannot_carry_is_escaped(code, tmp_path):
    (tmp_path / "table.csv").write_text("city,y\nŁódź,1\nParis,2\nŁódź,3\n", encoding="utf-8")
    environment = os.environ | {"PYTHONIOENCODING": "cp1252"}
    said = subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path, env=environment)
    assert r"\u0141ód\u017a" in said.decode("cp1252")


@pytest.mark.parametrize(
    "remote, spec",
    [
        ("git@github.com:OWNER/REPO.git", "gh/OWNER/REPO"),
        ("https://name:secret@github.com/OWNER/REPO/", "gh/OWNER/REPO"),
        ("ssh://git@ssh.github.com:443/OWNER/REPO.git", "gh/OWNER/REPO"),
        ("ssh://git@example.org:22/a/b.git", "git/https%3A%2F%2Fexample.org%2Fa%2Fb.git"),
        ("https://example.org:8443/a/b", "git/https%3A%2F%2Fexample.org%3A8443%2Fa%2Fb.git"),
    ],
)
def test_binder_link(remote, spec):
    link = binder_link(public_address(remote))
    assert link.startswith(f"https://mybinder.org/v2/{spec}/HEAD?urlpath=lab/tree")


@pytest.mark.parametrize("alias", ["work", "github.com-work", "work.example.org"])
def test_an_ssh_alias_stands_for_its_host(alias, tmp_path, monkeypatch):
    if not (ssh := shutil.which("ssh")):
        pytest.skip("No ssh.")
    (tmp_path / "config").write_text(f"Host {alias}\n  HostName github.com\n")
    (tmp_path / "ssh").write_text(f'#!/bin/sh\nexec {ssh} -F "{tmp_path}/config" "$@"\n')
    (tmp_path / "ssh").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path), prepend=os.pathsep)
    assert public_address(f"git@{alias}:OWNER/REPO.git") == "https://github.com/OWNER/REPO.git"


@pytest.mark.parametrize(
    "remote",
    ["", "/some/folder.git", "../course", "my.folder/course", "git@github.com-unknown:a/b.git"],
)
def test_a_remote_that_is_not_public_has_no_address(remote):
    assert public_address(remote) is None


def test_saving_leaves_a_students_own_widgets_alone():
    ours = {"data": {WIDGET_VIEW: {}, "image/png": ""}, "metadata": {EXPLORER_MARK: "Vote"}}
    theirs = {"data": {WIDGET_VIEW: {}}, "metadata": {}}
    notebook = {"cells": [{"outputs": [ours, theirs]}, {}], "metadata": {"widgets": {}}}
    keep_pictures_only(notebook)
    assert list(ours["data"]) == ["image/png"]
    assert WIDGET_VIEW in theirs["data"] and "widgets" in notebook["metadata"]
