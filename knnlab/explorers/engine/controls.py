"""What an explorer's reader can set. Each control is a finite list of values."""

from collections.abc import Iterable
from typing import Any

import ipywidgets as widgets

from knnlab.explorers.engine.style import readable


class Control:
    synced = "index"  # the trait in which the browser holds the widget's place

    def __init__(self, name: str, values: Iterable[Any], start: Any, label: str | None) -> None:
        self.name, self.values, self.label = name, tuple(values), label or name.replace("_", " ")
        self.start = self.checked(start)

    def checked(self, value: Any) -> Any:
        if value not in self.values:
            options = ", ".join(map(repr, self.values))
            raise ValueError(f"{self.name} cannot be {value!r}. Choose one of {options}.")
        return self.values[self.values.index(value)]

    def text(self, value: Any) -> str:
        return str(value)

    def widget(self, value: Any) -> Any:
        raise NotImplementedError


class Slider(Control):
    """Increasing numbers. `at_most` names another slider that this one may not pass."""

    def __init__(
        self,
        name: str,
        values: Iterable[float],
        start: float,
        label: str | None = None,
        at_most: str | None = None,
    ) -> None:
        super().__init__(name, values, start, label)
        self.at_most = at_most

    def text(self, value: float) -> str:
        return readable(value, digits=4)

    def widget(self, value: float) -> Any:
        return widgets.SelectionSlider(
            options=[(self.text(option), option) for option in self.values],
            value=value,
            description=self.label,
        )


class Choice(Control):
    """A few named alternatives. The first is the start."""

    def __init__(self, name: str, values: Iterable[str], label: str | None = None) -> None:
        options = tuple(values)
        super().__init__(name, options, options[0], label)

    def widget(self, value: str) -> Any:
        return widgets.ToggleButtons(options=self.values, value=value, description=self.label)


class Switch(Control):
    """Off at the start."""

    synced = "value"

    def __init__(self, name: str, label: str | None = None) -> None:
        super().__init__(name, (False, True), False, label)

    def text(self, value: bool) -> str:
        return "yes" if value else "no"

    def widget(self, value: bool) -> Any:
        return widgets.Checkbox(value=value, description=self.label, indent=False)


def steps(first: float, last: float, step: float) -> list[float]:
    """first, first + step, …, last, free of rounding noise."""
    return [round(first + i * step, 10) for i in range(round((last - first) / step) + 1)]


def log_steps(first: float, last: float, per_decade: int = 10) -> list[float]:
    """Round numbers from first to last, about evenly spaced in the logarithm."""
    mantissas = {
        3: (1, 2, 5),
        6: (1, 1.5, 2, 3, 5, 7),
        10: (1, 1.2, 1.5, 2, 2.5, 3, 4, 5, 6, 8),
    }[per_decade]
    values = (float(f"{mantissa}e{power}") for power in range(-12, 13) for mantissa in mantissas)
    return [value for value in values if first <= value <= last]


def counts(first: int, last: int, per_decade: int = 6) -> list[int]:
    """The whole numbers among `log_steps`."""
    return [int(value) for value in log_steps(first, last, per_decade) if value.is_integer()]
