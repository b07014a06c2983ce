"""Refuse arguments for which a formula was not proved."""

import numpy as np
from numpy.typing import ArrayLike

from knnlab.arrays import Floats


def require(
    name: str,
    value: ArrayLike,
    *,
    at_least: ArrayLike = -np.inf,
    above: float = -np.inf,
    at_most: ArrayLike = np.inf,
    below: float = np.inf,
) -> Floats:
    """`value` as floats, provided that every entry is finite and within the limits."""
    try:
        values = np.asarray(value, dtype=float)
    except (TypeError, ValueError, OverflowError):
        raise ValueError(f"{name} must be a real number below 1e308, not {value!r}.") from None
    for words, holds, limit in [
        ("finite", np.isfinite(values), np.nan),
        ("at least {:g}", values >= at_least, at_least),
        ("above {:g}", values > above, above),
        ("at most {:g}", values <= at_most, at_most),
        ("below {:g}", values < below, below),
    ]:
        if not holds.all():
            got, wanted = (np.broadcast_to(v, holds.shape)[~holds][0] for v in (values, limit))
            raise ValueError(f"{name} must be {words.format(wanted)}, not {got:.15g}.")
    return values


def count(name: str, value: ArrayLike, at_least: int = 1, at_most: ArrayLike = np.inf) -> Floats:
    """Whole numbers, held as floats so that 1e80 is one."""
    values = require(name, value, at_least=at_least, at_most=at_most)
    if (fractional := values % 1 != 0).any():
        raise ValueError(f"{name} must be a whole number, not {values[fractional][0]:.15g}.")
    return values


def probability(name: str, value: ArrayLike) -> Floats:
    return require(name, value, at_least=0, at_most=1)
