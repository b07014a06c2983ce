"""Every explorer of the course, and the mathematics in particular ones."""

import re
from itertools import combinations, pairwise

import numpy as np
import pytest
from matplotlib.text import Text

import knnlab
from knnlab.explorers import (
    Slider,
    distances,
    forests,
    four_methods,
    free_lunch,
    knn_regression,
    knn_rule,
    one_nn,
    ridge,
    smoothing,
    your_data,
)
from knnlab.explorers.engine.frames import Frames
from knnlab.explorers.engine.layout import LAYOUTS, WIDE
from knnlab.explorers.engine.still import scene_bundle
from knnlab.explorers.engine.style import TYPE_SIZE, drawing
from knnlab.theory import hypercube
from tools.every_explorer import EXPLORERS

every_explorer = pytest.mark.parametrize("kind", EXPLORERS, ids=lambda kind: kind.__name__)


def frame(explorer, sample=0, **setting):
    """What the reader sees. A warning counts as an error in this suite."""
    frames = Frames(explorer)
    (drawn,) = frames.draw(sample, frames.at(setting), [WIDE]).values()
    assert not re.search(r"\b(nan|inf|\d+e[+-]\d+)\b", drawn.caption)
    return drawn


def line(ax, label):
    return next(line for line in ax.lines if line.get_label() == label)


def is_inside(ax, heights):
    low, high = ax.get_ylim()
    return low <= np.nanmin(heights) and np.nanmax(heights) <= high


@every_explorer
def test_a_frame_depends_on_every_control_and_on_nothing_else(kind):
    explorer = kind()
    first = frame(explorer)
    for control in explorer.controls:
        ends = control.values
        if isinstance(control, Slider):
            ends = ends[0], ends[-1]
        pictures = {frame(explorer, **{control.name: v}).svg for v in (*ends, control.start)}
        assert len(pictures) >= len(ends), control.name
    assert (frame(explorer, sample=1) != first) == kind.random

    rng = np.random.default_rng(0)
    for corner in [[0] * 9, [-1] * 9, *rng.integers(-1, 1, size=(4, 9))]:
        frame(explorer, **{c.name: c.values[end] for c, end in zip(explorer.controls, corner)})
    assert frame(explorer) == first

    assert 2 <= len(explorer.presets) <= 3 and explorer.still in explorer.presets
    assert len({frame(explorer, **s) for s in explorer.presets.values()}) == len(explorer.presets)


def assert_readable(explorer):
    figure = explorer.canvas.figure
    for layout in LAYOUTS:
        with drawing():
            explorer.canvas.arrange(layout)
            figure.draw_without_rendering()
            texts = [text for text in figure.findobj(Text) if text.get_text()]
            assert min(text.get_size() for text in texts) >= TYPE_SIZE
            for ax in figure.axes:
                for axis in (ax.xaxis, ax.yaxis):
                    low, high = sorted(axis.get_view_interval())
                    ticks = zip(axis.get_majorticklocs(), axis.get_majorticklabels())
                    boxes = [t.get_window_extent() for at, t in ticks if low <= at <= high]
                    assert not any(a.overlaps(b) for a, b in combinations(boxes, 2)), layout
            sheet = figure.bbox.padded(1)
            for part in [*figure.axes, *figure.legends]:
                assert sheet.count_contains(part.get_tightbbox().corners()) == 4, layout


@every_explorer
def test_text_is_large_whole_and_apart_in_both_layouts(kind):
    assert_readable(kind())


@pytest.mark.parametrize("classes", [2, 10, 30])
def test_a_students_many_long_labels_stay_readable(classes):
    rng = np.random.default_rng(0)
    y = np.arange(600) % classes
    result = knnlab.compare(y[:, None] + rng.normal(size=(600, 2)), [f"{i} $ a kind" for i in y])
    assert_readable(your_data.Results(result))


@pytest.mark.parametrize("k, m", [(9, 75), (50, 50), (100, 300), (400, 400)])
def test_decision_regions_show_the_real_rule_up_to_k_equal_to_m(k, m):
    explorer = knn_rule.DecisionRegions(k=k, m=m)
    assert explorer.values["k"] == k
    X, y, _ = explorer.sample()
    ks, lead, training, _ = explorer.elections(m)
    model, i = knnlab.KNNClassifier(k).fit(X[:m], y[:m]), ks.tolist().index(k)
    assert np.array_equal(lead[:, i] > 0, model.predict(explorer.grid))
    assert training[i] == np.mean(model.predict(X[:m]) != y[:m])


def test_one_more_voter_overturns_the_vote():
    explorer = knn_rule.Vote()
    before, after = (explorer.presets[name] for name in ("near the border", "one more voter"))
    assert explorer.stage(before).endswith("predicts label 1.")
    assert explorer.stage(after).endswith("decides: label 0.")


@pytest.mark.parametrize("kernel", ["gaussian", "box", "epanechnikov", "triangular"])
@pytest.mark.parametrize("h, x", [(0.05, 0.91), (0.012, 0.4), (0.5, 0)])
def test_a_points_kernel_height_is_proportional_to_its_weight(kernel, h, x):
    explorer = smoothing.KernelWeights(h=h, x=x, kernel=kernel)
    inputs, heights = explorer.weights.lines[-1].get_data()
    if "empty" in explorer.caption:
        assert not heights.any()
    else:
        weights = knnlab.NadarayaWatson(h, kernel).fit(inputs, inputs).weights([x])[0]
        assert heights / heights.sum() == pytest.approx(weights, abs=1e-12)


def test_a_broken_hypothesis_gets_no_promise_from_the_theorem():
    explorer = one_nn.Ladder()
    captions = {explorer.stage({"m": m, "d": 3, "broken": True}) for m in one_nn.SIMULATED_SIZES}
    assert any("promises nothing" in caption for caption in captions)
    assert not any("bound" in caption for caption in captions)


@pytest.mark.parametrize("d", [2, 10, 30])
@pytest.mark.parametrize("query", distances.NearestDistance.QUERIES)
def test_the_radius_takes_several_steps_to_cross_the_s_curve(d, query):
    explorer = distances.NearestDistance()
    radii, log_V = explorer.volumes(d, query)
    chances = np.interp(explorer.RADII, radii, hypercube.prob_holds(log_V, 100, 1))
    assert max(b - a for a, b in pairwise(chances)) < 1 / 3


def test_curves_stay_in_their_panels_at_the_far_settings():
    sizes = free_lunch.NecessaryAndSufficient(d=30, c=20, epsilon=0.01).sizes
    assert is_inside(sizes, line(sizes, "enough for 1-NN").get_ydata())
    gaps = smoothing.BoundaryBias(h=0.3).gaps
    assert is_inside(gaps, line(gaps, "Nadaraya-Watson").get_ydata())
    bumps = ridge.SumOfBumps(lam=1e-6, h=1, m=100).bumps
    assert is_inside(bumps, line(bumps, "α > 0").get_ydata())
    assert "÷" in bumps.texts[0].get_text()


def share_of_the_height(ax, label):
    drawn = (ax.transData - ax.transAxes).transform(line(ax, label).get_xydata())
    return np.ptp(drawn[:, 1])


def test_a_small_variance_can_be_seen_to_fall():
    errors = knn_regression.BiasVariance(noise=0.1).errors
    assert share_of_the_height(errors, "variance") > 0.05


@pytest.mark.parametrize("noise", [0.1, 1])
def test_the_interior_rate_is_drawn_level_and_the_overall_one_rising(noise):
    best = smoothing.InteriorAndOverall(noise=noise).best
    interior, overall = (curve.get_ydata() for curve in best.lines[-2:])
    assert is_inside(best, interior) and is_inside(best, overall)
    # The rates are limits, so take the last decade. The grid of h is good to 2% of the error.
    assert interior[-1] / interior[-2] == pytest.approx(1, rel=0.02)
    assert overall[-1] / overall[-2] == pytest.approx(10 ** (4 / 5 - 3 / 4), rel=0.02)


def test_a_thousand_points_are_written_as_people_write_them():
    assert "holds 1,000 points" in forests.CentredRisk(depth=0, a=1000).caption


def test_the_contest_keeps_its_result_and_shows_one_in_its_still():
    explorer = four_methods.Contest(d=2, m=30)
    for _ in explorer.work(**explorer.values):
        pass
    result = explorer.caption
    for d in explorer.by_name["d"].values:
        explorer.update(d=d, m=50)
    explorer.update(d=2, m=30)
    assert result.startswith("First") and explorer.caption == result
    assert "First: forest" in scene_bundle(four_methods.Contest())["text/html"]
