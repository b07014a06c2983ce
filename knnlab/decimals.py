"""Read narrow floats as the decimals that they were.

Widened as it is, a float32 0.1 becomes 0.100000001, and equal distances no longer tie.
"""

import numpy as np

from knnlab.arrays import Floats, Labels, Mask


def restore_decimals(table: Floats, types: Labels, like: Floats) -> Floats:
    """Round the narrow columns in place, wherever that column of `like` holds short decimals.

    Queries go by the training table, so that no answer depends on the other queries.
    """
    for name in {"float16", "float32"}.intersection(types.tolist()):
        eps, columns = float(np.finfo(name).eps), np.flatnonzero(types == name)
        for rows in (like[:64], like):  # a few rows rule out most columns, which saves time
            spacing = np.ldexp(eps / 2, np.frexp(abs(rows[:, columns]).max(axis=0))[1])
            scale = 10 ** np.maximum(0, np.floor(-np.log10(4 * spacing)))  # of the finest place
            are_decimals = _rounded(rows[:, columns], scale, name)[1].all(axis=0)
            columns, scale = columns[are_decimals], scale[are_decimals]
        decimals, is_near = _rounded(table[:, columns], scale, name)
        table[:, columns] = np.where(is_near, decimals, table[:, columns])
    return table


def _rounded(values: Floats, scale: Floats, name: str) -> tuple[Floats, Mask]:
    """The nearest multiples of 1/scale, and whether that type's rounding explains each gap."""
    info = np.finfo(name)
    is_exact = np.ldexp(np.frexp(values)[0], info.nmant // 2) % 1 == 0  # as 3/256 is
    decimals = np.where(is_exact, values, np.round(values * scale) / scale)
    return decimals, abs(decimals - values) <= info.eps * abs(values)
