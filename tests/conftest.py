import json
import os
import shutil
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings
from playwright.sync_api import expect

from publishing import assets
from tools.lab_browser import CHROMIUM, browser_page

settings.register_profile(
    "seeded",
    derandomize=True,
    max_examples=60,
    deadline=None,
    database=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")
expect.set_options(timeout=60_000)


@pytest.fixture(scope="session")
def reference():
    """reference(id) equals a number within that independently computed value's tolerance."""
    entries = json.loads((Path(__file__).parent / "data/reference_values.json").read_text())
    return {
        e["id"]: pytest.approx(e["value"], rel=e["rel_tol"], abs=0) for e in entries
    }.__getitem__


def needs(program, reason):
    """Skip a test whose program is missing, except in CI, where every test must run."""
    if not program:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


@pytest.fixture
def page():
    needs(CHROMIUM, "No Chromium: install it, or set CHROMIUM to its path.")
    with browser_page() as page:
        yield page


@pytest.fixture(scope="session")
def downloads(tmp_path_factory):
    needs(shutil.which("npm"), "No npm, which fetches the pages' scripts.")
    folder = tmp_path_factory.mktemp("scripts")
    assets.download(folder)
    return folder


def pytest_collection_modifyitems(items):
    """A worker takes a whole file, so start the longest files first."""
    longest = ["test_publishing.py", "test_browser.py", "test_colab.py", "test_first_release.py"]
    items.sort(key=lambda item: (*longest, item.path.name).index(item.path.name))
