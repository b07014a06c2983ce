"""The explorers' engine, short of the browser."""

from io import BytesIO
from threading import Event, Timer
from types import SimpleNamespace
from unittest.mock import Mock

import matplotlib as mpl
import numpy as np
import pytest
from PIL import Image
from players import Fragile, Listener, unpack

from knnlab.explorers import four_methods, knn_rule, picture
from knnlab.explorers.engine import live, painter
from knnlab.explorers.engine.frames import Frames
from knnlab.explorers.engine.layout import LAYOUTS
from knnlab.explorers.engine.still import scene_bundle
from knnlab.explorers.engine.style import power_of_ten, readable
from knnlab.explorers.engine.svg import MOST_SHAPES


def keys(*stops):
    return [f"wide/0/{stop}" for stop in stops]


class Gated(Fragile):
    """It stops in the middle of drawing n = 2, until it is let go."""

    def setup(self):
        super().setup()
        self.is_held, self.let_go = Event(), Event()

    def draw(self, n):
        if n == 2:
            self.is_held.set()
            assert self.let_go.wait(30)
        return super().draw(n)


@pytest.fixture
def held():
    """A listener whose explorer is in the middle of the first of four frames ahead."""
    listener = Listener(explorer := Gated())
    listener.ask(None, keys(2, 3, 4, 5))
    assert explorer.is_held.wait(30)
    yield listener
    explorer.let_go.set()
    live.painter.wait()


def finish(listener):
    listener.live.scene.let_go.set()
    live.painter.wait()
    return listener.keys


def test_a_wanted_frame_goes_before_the_work_ahead_which_it_replaces(held):
    held.ask("wide/0/15", keys(16))
    assert finish(held) == keys(2, 15, 16)


def test_only_the_latest_wish_is_drawn_and_a_frame_under_way_is_not_sent_twice(held):
    held.ask("wide/0/9")
    held.ask("wide/0/2", keys(3), seen=0)
    assert finish(held) == keys(2, 3)
    held.ask("wide/0/2", seen=2)  # the browser has had it, and has dropped it since
    assert finish(held) == keys(2, 3, 2)


def test_work_ahead_stops_when_the_reader_does(held, monkeypatch):
    later = painter.monotonic() + painter.AHEAD_SECONDS
    monkeypatch.setattr(painter, "monotonic", lambda: later)
    assert finish(held) == keys(2)


def test_while_a_cell_runs_only_wanted_frames_are_drawn():
    listener = Listener(Fragile())
    live.painter.cell_starts()
    try:
        listener.ask("wide/0/3", keys(4, 5))
        live.painter.wait()
    finally:
        live.painter.cell_ends()
    assert listener.keys == keys(3)


def test_a_long_task_pauses_for_a_cell_which_keeps_its_own_settings():
    class Busy(Gated):
        button = "Go"

        def work(self, n):
            self.is_held.set()
            assert self.let_go.wait(30)
            yield
            yield

    listener = Listener(explorer := Busy())
    listener.live.receive({"work": "wide/0/1"})
    assert explorer.is_held.wait(30)
    Timer(0.1, explorer.let_go.set).start()
    live.painter.cell_starts()
    try:
        assert mpl.rcParams["text.parse_math"]  # which the course's style turns off
        sent = len(listener.keys)
    finally:
        live.painter.cell_ends()
    live.painter.wait()
    assert 0 < sent <= len(listener.keys) == 3


@pytest.mark.parametrize("name, value", [("title", "n = {}"), ("ylabel", "{}"), ("ylim", None)])
def test_a_change_to_the_background_is_refused_and_undone(name, value):
    class Restless(Fragile):
        def draw(self, n):
            self.ax.set(**{name: value.format(n) if value else (0, n)})
            return super().draw(n)

    listener = Listener(Restless())
    first = listener.frame("narrow/0/1")
    assert f"draw changed a panel's {name}" in listener.frame("wide/0/2").error
    assert listener.frame("narrow/0/1") == first and not first.error


def test_slow_frames_are_not_drawn_ahead(monkeypatch):
    monkeypatch.setattr(live, "SLOW_SECONDS", 0)
    listener = Listener(Fragile())
    listener.ask("wide/0/3", keys(4, 5))
    live.painter.wait()
    assert listener.keys == keys(3)


def test_an_error_takes_the_frames_place_and_spoils_no_other():
    listener = Listener(Fragile())
    first = listener.frame("wide/0/1")
    assert "ZeroDivisionError" in listener.frame("wide/0/0").error
    assert listener.frame("wide/0/1") == first == unpack(listener.live.view.opening)["wide/0/1"]


def test_a_button_sends_its_progress_and_works_on_the_sample_that_was_shown():
    listener = Listener(explorer := four_methods.Contest())
    listener.live.receive({"work": "wide/1/0,0,0"})
    live.painter.wait()
    assert len(listener.keys) > explorer.ROUNDS
    assert listener.frames["wide/1/0,0,0"].caption.startswith("First")
    assert listener.frame("wide/0/0,0,0").caption.startswith("Name")


def test_nothing_piles_up():
    listener = Listener(explorer := Fragile())
    artists = len(explorer.ax.get_children())
    for sample in range(5):
        for n in range(1, 20):
            listener.frame(f"wide/{sample}/{n}")
    assert len(explorer.ax.get_children()) == artists
    assert sum(len(kept["height"]) for kept in explorer.results.values()) <= 16


def test_k_cannot_pass_m():
    explorer = knn_rule.DecisionRegions(k=101, m=200)
    explorer.update(m=75)
    assert explorer.values["k"] == 75
    k, m = Frames(explorer).description()["controls"]
    assert [k["texts"][stop] for stop in k["atMost"]["highest"]] == m["texts"]


def test_a_click_moves_the_sliders_of_the_panel_under_it():
    explorer = knn_rule.Vote()
    explorer.click(
        *(explorer.plane.transData - explorer.canvas.figure.transFigure).transform((0.2, 0.9))
    )
    explorer.click(0, 0)  # outside every panel
    assert explorer.values == {"k": 5, "x1": 0.2, "x2": 0.9}


def test_rerunning_a_cell_closes_what_it_showed_unless_a_copy_is_in_view(monkeypatch):
    shell = Mock()
    monkeypatch.setattr(live, "get_ipython", lambda: shell)
    monkeypatch.setattr(live, "painter", Mock())

    def run(cell, number):
        shell.parent_header = {
            "metadata": {"cellId": cell},
            "header": {"msg_id": number},
            "content": {"code": "the same in every cell"},
        }
        (shown := live.LiveExplorer(Fragile())).display()
        return shown

    shown = [run("a", 1), run("a", 1), run("b", 2)]
    shown[1].view.views = 1
    shown.append(run("a", 3))
    assert [one.view.comm is None for one in shown] == [True, False, False, False]
    shown[1].view.views = 0
    assert shown[1].view.comm is None


def pixels(file):
    return np.asarray(Image.open(file).convert("RGB"))


@pytest.mark.parametrize(
    "name, start", [("f.pdf", b"%PDF"), ("f.SVG", b"<?xml"), ("f.png", b"\x89P")]
)
def test_save_writes_the_format_that_the_name_asks_for(tmp_path, name, start):
    knn_rule.DecisionRegions(k=15).save(str(tmp_path / name))
    assert (tmp_path / name).read_bytes().startswith(start)


def test_saving_the_contest_runs_it(tmp_path):
    (contest := four_methods.Contest(d=2, m=30)).save(tmp_path / "f.svg")
    assert contest.caption.startswith("First")


def test_save_refuses_another_name_and_leaves_that_file_alone(tmp_path):
    (tmp_path / "lesson.ipynb").write_text("mine")
    with pytest.raises(ValueError, match=r"\.pdf, \.svg or \.png"):
        Fragile().save(tmp_path / "lesson.ipynb")
    assert (tmp_path / "lesson.ipynb").read_text() == "mine"


def test_a_saved_figure_is_what_the_reader_sees_whatever_was_drawn_since(tmp_path):
    Fragile(seed=1, n=7).save(tmp_path / "expected.png")
    assert (pixels(tmp_path / "expected.png") == (0x00, 0x72, 0xB2)).all(axis=2).any()  # the mark

    listener = Listener(explorer := Fragile())
    listener.live.inputs["n"].value, listener.live.view.sample = 7, 1
    listener.frame("narrow/2/12")
    explorer.ax.figure.savefig(saved := BytesIO(), format="png")
    assert np.array_equal(pixels(saved), pixels(tmp_path / "expected.png"))


def test_the_readers_matplotlib_settings_change_nothing_and_are_kept(monkeypatch, tmp_path):
    def everything():
        shown = SimpleNamespace()
        monkeypatch.setattr(
            "knnlab.explorers.engine.still.display", lambda b, raw: vars(shown).update(b)
        )
        with picture("A line.", xlabel="x_1") as ax:
            ax.plot([0, 1e7], label="a")
        (explorer := knn_rule.Vote()).save(tmp_path / "f.png")
        return (
            shown,
            Frames(explorer).opening(),
            scene_bundle(explorer),
            (tmp_path / "f.png").read_bytes(),
        )

    plain = everything()
    theirs = {
        "text.usetex": True,
        "axes.formatter.use_mathtext": True,
        "axes.grid": True,
        "font.size": 30,
        "xtick.labelsize": 4,
        "lines.marker": "x",
        "figure.autolayout": True,
        "savefig.bbox": "tight",
        "svg.fonttype": "none",
    }
    with mpl.rc_context(theirs):
        assert everything() == plain
        assert {name: mpl.rcParams[name] for name in theirs} == theirs


def test_the_layouts_do_not_depend_on_what_was_drawn_before():
    fresh, used = knn_rule.Vote(), knn_rule.Vote()
    scene_bundle(used)
    assert unpack(Frames(used).opening()) == unpack(Frames(fresh).opening())


def test_the_still_shows_its_preset_unless_the_caller_chose_a_setting():
    assert "Shown at k = 15, m = 200" in scene_bundle(knn_rule.DecisionRegions())["text/html"]
    assert "Shown at k = 3, m = 200" in scene_bundle(knn_rule.DecisionRegions(k=3))["text/html"]


def test_a_large_collection_is_sent_as_a_bitmap():
    class Cloud(Fragile):
        def draw(self, n):
            self.ax.scatter(*self.rng().random((2, n * MOST_SHAPES)))
            return ""

    frames = Frames(Cloud())
    few, many = (frames.draw(0, [n], LAYOUTS)[f"narrow/0/{n}"].svg for n in (1, 2))
    assert "<image" not in few and "<image" in many and "<use" not in many


def test_the_legend_keeps_the_bars_of_setup_and_a_frames_bars_do_not_pile_up():
    class Bars(Fragile):
        def setup(self):
            super().setup()
            self.ax.bar([0], [1], yerr=[1], label="fixed")

        def draw(self, n):
            self.ax.bar([1], [n], yerr=[1], label="moving")
            return ""

    explorer = Bars()
    explorer.update(n=2)
    assert [text.get_text() for text in explorer.canvas.figure.legends[0].texts] == [
        "fixed",
        "moving",
    ]
    assert len(explorer.ax.containers) == 4  # a bar and its error bar, twice


def test_text_stays_text():
    html = scene_bundle(Fragile())["text/html"]
    assert "<b>" not in html and "<i>" not in html and "&quot;line&quot;" in html


def test_bad_starting_values_are_named():
    with pytest.raises(ValueError, match="n cannot be 99"):
        Fragile(n=99)
    with pytest.raises(ValueError, match="no control 'k'"):
        Fragile(k=1)


def test_readable_numbers():
    shown = [readable(v) for v in (0, 0.25, -3, 999.7, 1200, 2.461e-8, 1e6)]
    assert shown == ["0", "0.25", "−3", "1,000", "1,200", "2.46 × 10⁻⁸", "10⁶"]
    assert [readable(v, digits=4) for v in (12.25, 1200)] == ["12.25", "1,200"]
    assert power_of_ten(-16850.17679) == "6.66 × 10⁻¹⁶⁸⁵¹"
