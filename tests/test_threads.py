import time

import pytest

from knnlab.estimators.arrays import blocks, in_threads


def test_results_keep_the_order_of_the_parts():
    def work(part):
        time.sleep(0.002 * (part.start % 3))
        return part.start

    assert in_threads(work, blocks(30, 1, 1)) == list(range(30))


@pytest.mark.parametrize("failing", [0, 1])
@pytest.mark.parametrize("error", [ValueError, KeyboardInterrupt])
def test_an_error_reaches_the_caller_and_stops_the_other_threads(failing, error):
    started = []

    def work(part):
        started.append(part)
        time.sleep(0.01)
        if part.start == failing:
            raise error

    with pytest.raises(error):
        in_threads(work, blocks(1000, 1, 1))
    assert len(started) < 1000
