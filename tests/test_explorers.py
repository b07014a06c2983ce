from types import SimpleNamespace

import numpy as np
import pytest

import knnlab
from knnlab.explorers import Explorer, Slider, knn_rule, remembered
from knnlab.explorers.live import LiveExplorer
from knnlab.explorers.still import still_bundle
from knnlab.explorers.engine.style import power_of_ten, readable
from tools.every_explorer import EXPLORERS


def frame(live):
    """What the reader sees. A warning counts as an error in this suite, and so lands here."""
    assert live.view.error == ""
    assert not {"nan", "inf"} & set(live.view.caption.replace(",", " ").replace(".", " ").split())
    return live.view.frame


@pytest.mark.parametrize("kind", EXPLORERS, ids=lambda kind: kind.__name__)
def test_every_control_changes_the_picture(kind):
    live = LiveExplorer(kind())
    first = frame(live)
    for control in live.explorer.controls:
        ends = control.values
        if isinstance(control, Slider):
            ends = ends[0], ends[-1]
        frames = set()
        for value in (*ends, control.start):
            live.inputs[control.name].value = value
            frames.add(frame(live))
        assert len(frames) >= len(ends), control.name
        live.buttons["Reset"].click()
        assert frame(live) == first

    if kind.button:
        live.buttons[kind.button].click()
        assert frame(live) != first

    if kind.random:
        live.buttons["Resample"].click()
        assert frame(live) != first

    rng = np.random.default_rng(0)
    for corner in [[0] * 9, [-1] * 9, *rng.integers(-1, 1, size=(4, 9))]:
        live.explorer.update(
            **{c.name: c.values[end] for c, end in zip(live.explorer.controls, corner)}
        )
    live.buttons["Reset"].click()
    assert frame(live) == first
    live.close()


def test_k_cannot_pass_m():
    live = LiveExplorer(knn_rule.DecisionRegions(k=101, m=200))
    live.inputs["m"].value = 50
    assert live.inputs["k"].value == 49
    live.inputs["k"].value = 199
    assert live.inputs["k"].value == live.explorer.values["k"] == 49


def test_decision_regions_show_the_real_rule():
    explorer = knn_rule.DecisionRegions()
    X, y, _ = explorer.sample()
    ks, votes, training, _ = explorer.elections(75)
    model = knnlab.KNNClassifier(int(ks[4])).fit(X[:75], y[:75])
    assert votes[:, 4] / ks[4] == pytest.approx(model.predict_proba(explorer.grid)[:, 1])
    assert training[4] == np.mean(model.predict(X[:75]) != y[:75])


def test_a_click_moves_the_sliders_of_its_own_explorer_only():
    live, other = LiveExplorer(knn_rule.Vote()), LiveExplorer(knn_rule.Vote())
    before = dict(other.explorer.values)
    to_fractions = live.explorer.plane.transData - live.explorer.canvas.figure.transFigure
    live.view.pointer = [*map(float, to_fractions.transform((0.2, 0.9))), 0.0]
    assert (live.inputs["x1"].value, live.inputs["x2"].value) == (0.2, 0.9)
    live.view.pointer = [0.0, 0.0, 1.0]  # outside every panel
    assert live.inputs["x1"].value == 0.2
    assert other.explorer.values == before


class Fragile(Explorer):
    alt = 'A <b>"line"</b>.'
    controls = (Slider("n", range(20), 1),)

    def setup(self):
        self.ax = self.panel(xlim=(0, 1), ylim=(0, 1), xlabel=r"$\nonsense$")

    @remembered
    def height(self, n):
        return 1 / n

    def draw(self, n):
        self.ax.plot([0, 1], [0, n])
        return f"<i>{self.height(n)}</i>"


def test_an_error_is_shown_in_place_and_the_next_move_recovers():
    live = LiveExplorer(Fragile())
    first = frame(live)
    live.inputs["n"].value = 0
    assert "ZeroDivisionError" in live.view.error
    live.inputs["n"].value = 1
    assert frame(live) == first


def test_nothing_piles_up():
    explorer = Fragile()
    artists = len(explorer.ax.get_children())
    for n in range(1, 20):
        explorer.update(n=n)
    assert len(explorer.ax.get_children()) == artists
    assert len(explorer.results["height"]) < 10


def test_rerunning_a_cell_closes_what_it_showed_before(monkeypatch):
    def run(cell, number):
        request = {"metadata": {"cellId": cell}, "header": {"msg_id": number}}
        monkeypatch.setattr(
            "knnlab.explorers.live.get_ipython", lambda: SimpleNamespace(parent_header=request)
        )
        live = LiveExplorer(Fragile())
        live.display()
        return live

    shown = [run("a", 1), run("a", 1), run("b", 2), run("a", 3)]
    assert [live.view.comm is None for live in shown] == [True, True, False, False]


def test_text_stays_text():
    explorer = Fragile()
    html = still_bundle(explorer.canvas, explorer.alt, explorer.caption)["text/html"]
    assert "<b>" not in html and "<i>" not in html and "&quot;line&quot;" in html


def test_bad_starting_values_are_named():
    with pytest.raises(ValueError, match="n cannot be 99"):
        Fragile(n=99)
    with pytest.raises(ValueError, match="no control 'k'"):
        Fragile(k=1)


def test_readable_numbers():
    shown = [readable(v) for v in (0, 0.25, -3, 999.7, 1200, 2.461e-8, 1e6)]
    assert shown == ["0", "0.25", "−3", "1,000", "1,200", "2.46 × 10⁻⁸", "10⁶"]
    assert power_of_ten(-16850.17679) == "6.66 × 10⁻¹⁶⁸⁵¹"
