"""The kinds of exercise whose answer is a number, or a short list of them."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from knnlab.arrays import Floats
from knnlab.exercises.engine.kinds import Exercise
from knnlab.exercises.engine.values import agree, as_numbers
from knnlab.exercises.engine.verdicts import Verdict, right, wrong

FOUR_DIGITS = 1e-3  # four significant digits, rounded or cut short, are within this share


class Case(NamedTuple):
    """An answer gets the `verdict` if these of its `entries` are within `margins` of `values`."""

    entries: list[int]
    values: Floats
    margins: Floats
    verdict: Verdict


@dataclass
class Number(Exercise):
    """Give a number, or a list of them: an int exactly, and a float to four significant digits.

    `mistakes` maps a diagnosis to the number that earns it. A `value` or a mistake that is slow to
    find can be given as a function of no arguments.
    """

    value: Any
    praise: str = ""
    mistakes: Mapping[str, Any] = field(default_factory=dict)

    _if_close = "Give four significant digits, and round only at the end."

    @cached_property
    def truth(self) -> Any:
        return _found(self.value)

    @property
    def form(self) -> str:
        size = np.size(self.truth)
        return f"a list of {size} numbers" if np.ndim(self.truth) else "a single number"

    def judge(self, answer: Any) -> Verdict:
        numbers = as_numbers(answer)
        if numbers is None or numbers.size != np.size(self.truth):
            return wrong(f"The answer is {self.form}, with no quotes.")
        return next(
            case.verdict
            for case in self.cases()
            if agree(numbers.ravel()[case.entries], case.values, 0, case.margins)
        )

    def cases(self) -> Iterator[Case]:
        """The first that fits an answer judges it. They are data, so a web page can use them."""
        truth = np.ravel(self.truth)
        every = list(range(truth.size))

        def near(
            value: Any, verdict: Verdict, at: list[int] = every, roughly: bool = False
        ) -> Case:
            values = np.ravel(value).astype(float)[at]
            return Case(at, values, self._margins(np.nan_to_num(values), roughly), verdict)

        yield near(truth, right(self.praise))
        for diagnosis, mistake in self.mistakes.items():
            if np.size(value := _found(mistake)) == truth.size:
                yield near(value, wrong(diagnosis))
        yield near(truth[::-1], wrong("The numbers are right, but their order is not."))
        yield near(truth, wrong(f"That is close. {self._if_close}"), roughly=True)
        first_wrong = "Entry {} of your list is the first that is wrong.".format
        for n in reversed(every[1:]):
            yield near(truth, wrong(first_wrong(n + 1)), every[:n])
        for n in every[1:]:
            yield near(truth, wrong(first_wrong(1)), [n])
        yield near(truth, wrong("That is not the value."), [])

    def _margins(self, values: Floats, roughly: bool) -> Floats:
        if np.asarray(self.truth).dtype.kind in "biu":
            return np.full(len(values), 1e-9)
        noise = 1e-9 * (values == 0)  # rounding can miss a 0 by any share
        return FOUR_DIGITS * (10 if roughly else 1) * abs(values) + noise


@dataclass
class Measure(Number):
    """Give the result of a simulation, to `within` a margin that the question states."""

    within: float = field(kw_only=True)

    _if_close = "Is your standard error small enough? Make more runs."

    def _margins(self, values: Floats, roughly: bool) -> Floats:
        return self.within * (2 if roughly else 1) + 1e-12 * abs(values)


def _found(value: Any) -> Any:
    return value() if callable(value) else value
