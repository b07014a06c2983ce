"""The claims of lessons 09 and 10 about how the methods compare."""

import pytest
from sklearn.datasets import load_digits

from knnlab import KNNClassifier, Standardiser
from knnlab.explorers import four_methods
from knnlab.practice.matching import degrees_of_freedom, matched
from knnlab.theory import problems

X, Y = problems.hill().sample(120, 0)


@pytest.mark.parametrize("freedom", [4, 10, 20])
def test_matched_methods_have_about_the_freedom_asked_for(freedom):
    for model in matched(X, Y, freedom).values():
        # Leaves come in whole sizes, and the smallest here is 3: one step is a third.
        assert degrees_of_freedom(model) == pytest.approx(freedom, rel=1 / 6)


@pytest.mark.parametrize(
    "truth, winner", [("smooth", "kernel ridge"), ("jumping", "forest"), ("sparse", "forest")]
)
def test_the_contest_shows_progress_and_has_the_winners_that_the_lesson_claims(truth, winner):
    contest = four_methods.Contest(d=10, truth=truth)
    captions = [contest.caption for _ in contest.work(**contest.values)]
    assert captions[0].startswith("Running: 1 of 5")
    assert captions[-1].startswith(f"First: {winner}")


def test_standardising_the_digits_more_than_doubles_the_error():
    images, digits = load_digits(return_X_y=True)
    raw, scaled = (
        KNNClassifier().loo_curve(Z, digits, [1])[0]
        for Z in (images, Standardiser().fit_transform(images))
    )
    assert scaled > 2 * raw
