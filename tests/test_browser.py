"""Explorers as a student meets them, in real JupyterLab and Notebook 7, in real Chromium."""

import re
from io import BytesIO

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from knnlab.explorers import knn_rule
from tools.lab_browser import (
    KERNEL_IS_IDLE,
    command,
    delay_the_kernel,
    knnlab_server,
    notebook_command,
    write_notebook,
)

LESSON = "01-the-knn-rule.ipynb"
REGIONS = "from knnlab.explorers import knn_rule\nknn_rule.DecisionRegions().show()"
RIGHT_EDGE = "el => el.getBoundingClientRect().left + el.scrollWidth"
KERNEL = "jupyterapp.shell.currentWidget.sessionContext"


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("lab")
    with knnlab_server(folder) as lab:
        yield lab, folder


@pytest.fixture
def run(server, page, request):
    """run(code) runs a new notebook of these cells, and returns its first explorer."""
    lab, folder = server

    def run(*cells):
        name = re.sub(r"\W", "", request.node.name) + ".ipynb"
        write_notebook(folder / name, *cells)
        lab.open(page, name)
        command(page, "notebook:run-all-cells")
        explorer = page.locator(".knnlab-explorer").first
        expect(explorer.locator(".knnlab-caption")).not_to_be_empty()
        return explorer

    return run


def button(explorer, name):
    return explorer.get_by_role("button", name=name, exact=True)


def assert_agree(explorer, readouts, caption):
    expect(explorer.locator(".widget-readout")).to_have_text(readouts)
    expect(explorer.locator(".knnlab-caption")).to_have_text(caption)
    expect(explorer.get_by_role("status")).to_be_empty()


def assert_regions(explorer, k, m=200, seed=0):
    assert_agree(explorer, [str(k), str(m)], knn_rule.DecisionRegions(seed, k=k, m=m).caption)


def test_run_move_click_save_and_reopen(page, tmp_path):
    with knnlab_server(tmp_path) as lab:
        assert page.request.get(f"{lab.address}/api/contents").status == 403
        lab.open(page)
        expect(page.locator(".jp-Notebook h1")).to_contain_text("Start here")

        lab.open(page, LESSON)
        expect(page.locator(".knnlab-still img:visible")).to_have_count(6)
        command(page, "notebook:run-all-cells")
        expect(page.locator(".knnlab-player")).to_have_count(5)

        penguins = page.locator(".knnlab-explorer").last
        expect(penguins).to_contain_text("71 of the 342")
        penguins.get_by_role("checkbox").check()
        expect(penguins).to_contain_text("24 of the 342")

        vote = page.locator(".knnlab-explorer").first
        readouts = vote.locator(".widget-readout")
        vote.get_by_role("slider").first.press("ArrowRight")
        assert_agree(vote, ["6", "0.45", "0.4"], knn_rule.Vote(k=6).caption)

        vote.get_by_alt_text("nearest neighbours").click(position={"x": 100, "y": 60})
        expect(readouts.nth(1)).not_to_have_text("0.45")
        x1, x2 = map(float, readouts.all_inner_texts()[1:])
        assert x1 < 0.3 and x2 > 0.7
        expect(vote).to_contain_text(knn_rule.Vote(k=6, x1=x1, x2=x2).caption)

        command(page, "docmanager:save")
        page.wait_for_function("!jupyterapp.shell.currentWidget.context.model.dirty")

    assert "widget-view" not in (tmp_path / LESSON).read_text(encoding="utf-8")
    with knnlab_server(tmp_path) as lab:
        lab.open(page, LESSON)
        pictures = page.locator(".knnlab-still img:visible")
        expect(pictures).to_have_count(6)
        assert pictures.evaluate_all("all => all.every(img => img.naturalWidth && img.alt)")
        expect(page.get_by_text("model not found")).to_have_count(0)


def test_with_a_far_kernel_every_control_ends_in_agreement(run, page):
    explorer = run(REGIONS)
    delay_the_kernel(page, 100)
    k, m = explorer.get_by_role("slider").all()
    k.focus()
    for _ in range(20):
        page.keyboard.press("ArrowRight", delay=33)
    assert_regions(explorer, k=41)

    button(explorer, "k = m = 200").click()
    assert_regions(explorer, k=200)
    k.press("ArrowRight")  # k cannot pass m
    m.press("ArrowLeft")  # and m pushes it down
    assert_regions(explorer, k=150, m=150)
    button(explorer, "Resample").click()
    assert_regions(explorer, k=150, m=150, seed=1)
    button(explorer, "Reset").click()
    assert_regions(explorer, k=1)


def test_foreseen_frames_need_no_round_trip_and_a_missing_one_is_owned_up_to(run, page):
    frames = []
    page.on(
        "websocket", lambda socket: socket.on("framereceived", lambda data: frames.append(data))
    )
    explorer = run(REGIONS)
    k = explorer.get_by_role("slider").first
    k.focus()
    while sum(b'"serial"' in data for data in frames if isinstance(data, bytes)) < 16:
        page.wait_for_timeout(100)
        k.dispatch_event("focusin")  # a busy machine may take longer than work ahead lasts

    delay_the_kernel(page, 3_600_000)
    for _ in range(3):
        k.press("ArrowRight")
    assert_regions(explorer, k=7)
    button(explorer, "Resample").click()
    expect(explorer.get_by_role("status")).to_contain_text("still shows another sample")
    expect(explorer.get_by_role("status")).to_contain_text("has not answered")
    button(explorer, "Reset").click()
    assert_regions(explorer, k=1)


@pytest.mark.parametrize("ending", ["restartKernel", "shutdown"])
def test_a_dead_kernel_is_named_and_the_advice_works(run, page, ending):
    explorer = run(REGIONS.replace("Regions()", "Regions(k=41)"))
    page.evaluate(f"async () => {{ await {KERNEL}.{ending}() }}")
    track = explorer.locator(".noUi-base").first
    track.click(position={"x": 0.7 * track.bounding_box()["width"], "y": 2})
    notice = explorer.get_by_role("status")
    expect(notice).to_contain_text("The kernel has stopped or restarted. Run this cell again.")
    expect(notice).to_contain_text("The picture still shows k = 41.")

    if ending == "shutdown":  # JupyterLab would ask which kernel to start
        page.evaluate(f"async () => {{ await {KERNEL}.changeKernel({{name: 'python3'}}) }}")
    page.wait_for_function(KERNEL_IS_IDLE)
    command(page, "notebook:run-all-cells")
    assert_regions(explorer, k=41)
    button(explorer, "k = m = 200").click()
    assert_regions(explorer, k=200)


def test_a_stray_drag_or_typing_over_a_readout_changes_nothing_else(run, page):
    explorer = run("from knnlab.explorers import knn_rule\nknn_rule.Vote().show()")
    sheet = explorer.locator(".knnlab-sheet").bounding_box()
    explorer.get_by_role("slider").first.hover()
    page.mouse.down()
    page.mouse.move(sheet["x"] + 100, sheet["y"] + 80, steps=5)
    page.mouse.up()
    readouts = explorer.locator(".widget-readout")
    k = int(readouts.first.inner_text())
    assert_agree(explorer, [str(k), "0.45", "0.4"], knn_rule.Vote(k=k).caption)
    assert not readouts.first.evaluate("el => el.isContentEditable")

    page.mouse.down()  # but a drag that begins on the picture moves the query all the way
    page.mouse.move(sheet["x"] + 300, sheet["y"] + 80, steps=5)
    assert float(readouts.nth(1).inner_text()) > 0.7


def test_a_pasted_copy_survives_a_rerun_of_the_original(run, page):
    run(REGIONS)
    for name in ("copy-cell", "paste-cell-below"):
        command(page, f"notebook:{name}")
    captions = page.locator(".knnlab-caption")
    expect(captions).to_have_count(2)
    for count in (2, 3):
        command(page, "notebook:move-cursor-up")
        command(page, "notebook:run-cell")
        expect(page.locator(".jp-InputPrompt").first).to_contain_text(f"[{count}]")
    original, copy = page.locator(".knnlab-explorer").all()
    button(copy, "Resample").click()
    assert_regions(copy, k=1, seed=1)
    assert_regions(original, k=1)


def test_the_contest_runs_keeps_its_result_and_says_when_it_cannot_run(run, page):
    explorer = run("from knnlab.explorers.four_methods import *\nContest(d=2, m=30).show()")
    caption, d = explorer.locator(".knnlab-caption"), explorer.get_by_role("slider").first
    button(explorer, "Run the contest").click()
    expect(caption).to_contain_text("First:")
    d.press("ArrowRight")
    expect(caption).to_contain_text("Name your winner")
    d.press("ArrowLeft")
    expect(caption).to_contain_text("First:")
    delay_the_kernel(page, 3_600_000)
    button(explorer, "Run the contest").click()
    expect(explorer.get_by_role("status")).to_contain_text("has not answered")


def brightness(locator):
    return np.asarray(Image.open(BytesIO(locator.screenshot())).convert("L")).mean()


def test_on_a_phone_panels_stack_and_nothing_is_cut_and_a_dark_theme_darkens(run, page):
    explorer = run(
        "from knnlab.explorers import picture, your_data\nyour_data.Duplicates().show()",
        "with picture('A line.') as ax:\n    ax.plot([0, 1])",
    )
    sheet, still = explorer.locator(".knnlab-sheet"), page.locator(".knnlab-still img:visible")
    assert min(brightness(sheet), brightness(still)) > 200
    command(page, "application:toggle-left-area")
    page.set_viewport_size({"width": 390, "height": 844})
    expect(explorer.locator(".knnlab-player")).to_have_attribute("data-key", re.compile("^narrow"))
    expect(still).to_have_class(re.compile("narrow"))
    assert sheet.bounding_box()["width"] >= 0.75 * 346  # so 11 points are at least 11 pixels
    parts = explorer.locator(".widget-label, .widget-readout, button")
    right = explorer.evaluate(RIGHT_EDGE)
    assert all(part.evaluate(RIGHT_EDGE) <= right for part in parts.all())
    assert all(track.bounding_box()["width"] > 80 for track in explorer.locator(".noUi-base").all())

    page.evaluate(
        "jupyterapp.commands.execute('apputils:change-theme', {theme: 'JupyterLab Dark'})"
    )
    expect(page.locator("body")).to_have_attribute("data-jp-theme-light", "false")
    page.wait_for_selector("#jupyterlab-splash", state="detached")
    assert max(brightness(sheet), brightness(still)) < 55
    page.evaluate(
        "jupyterapp.commands.execute('apputils:change-theme', {theme: 'JupyterLab Light'})"
    )
    expect(page.locator("body")).to_have_attribute("data-jp-theme-light", "true")


def test_notebook_7(page, tmp_path):
    write_notebook(tmp_path / "one.ipynb", REGIONS)
    with knnlab_server(tmp_path, notebook_command(tmp_path)) as lab:
        page.goto(f"{lab.address}/notebooks/one.ipynb?token={lab.token}")
        page.wait_for_function(KERNEL_IS_IDLE)
        command(page, "notebook:run-all-cells")
        explorer = page.locator(".knnlab-explorer")
        assert_regions(explorer, k=1)
        explorer.get_by_role("slider").last.press("ArrowLeft")
        button(explorer, "Resample").press("Enter")
        assert_regions(explorer, k=1, m=150, seed=1)
