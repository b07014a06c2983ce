"""The training rows, in a unit in which distances neither overflow nor underflow."""

import numpy as np

from knnlab.arrays import Floats, Mask

RELATIVE_ROUNDING = 1e-12  # lengths that differ by less than this share count as equal
WIDEST_RANGE = 1e80  # between the largest coordinate and a typical one
FARTHEST_QUERY = 1e12  # in units of about the largest training coordinate
ROUNDING_STEPS = 4  # a column that spans no more floats than this is constant


class Space:
    """`X` holds the rows divided by `unit`."""

    def __init__(self, X: Floats) -> None:
        self.unit, self.varies = unit_of(X), varying_columns(X)
        self.X = self.points(X)
        some = np.abs(X[:: len(X) // 32 + 1])
        if self.unit > 1 and np.sum(some > self.unit / WIDEST_RANGE) < 0.6 * np.sum(some > 0):
            row, column = np.unravel_index(np.abs(X).argmax(), X.shape)
            raise ValueError(
                f"X holds {X[row, column]:g} in row {row}, column {column}, "
                "beside which its other values are lost. "
                "If that marks a missing value, drop the row. Otherwise rescale the column."
            )

    def points(self, Q: Floats) -> Floats:
        return Q if self.unit == 1 else Q / self.unit

    def require_near(self, Q: Floats) -> None:
        if max(-Q.min(), Q.max()) / FARTHEST_QUERY > self.unit:
            raise ValueError(
                f"Row {np.abs(Q).max(axis=1).argmax()} of Q is so far from the data that all "
                "training rows are equally near, to within rounding. Check its units."
            )


def unit_of(values: Floats) -> float:
    """A power of two, dividing by which is exact and brings the values to an ordinary size."""
    exponent = np.frexp(max(-values.min(), values.max()))[1]
    return 1.0 if abs(exponent) <= 12 else float(np.ldexp(0.5, exponent))


def typical_row(X: Floats) -> Floats:
    """A point amid the data, which outliers cannot drag away: the median of a few rows."""
    some_rows = np.sort(X[:: len(X) // 32 + 1], axis=0)
    return some_rows[len(some_rows) // 2]


def varying_columns(X: Floats) -> Mask:
    """Those that vary by more than rounding. A few rows settle most, and the rest are read on."""
    rounding = ROUNDING_STEPS * np.spacing(abs(X[0]))
    varies = (abs(X[:32] - X[0]) > rounding).any(axis=0)
    varies[~varies] = (abs(X[:, ~varies] - X[0, ~varies]) > rounding[~varies]).any(axis=0)
    return varies
