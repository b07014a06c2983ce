"""The k smallest entries in each row of a table, found without sorting it."""

import numpy as np

from knnlab.arrays import Floats, Indices, Labels
from knnlab.numerics.blocks import blocks

FEW = 24  # up to this k, repeated argmin beats a partition
WIDE = 3000  # with more columns than this, selecting by groups pays
TILE_ENTRIES = 2**21

Selection = tuple[Floats, Indices]  # the entries, smallest first, and their columns


def pick(table: Labels, columns: Indices) -> Labels:
    """Each row's entries at that row's own columns. It is `take_along_axis`, but quicker."""
    rows = np.arange(len(table))[:, None]
    if table.flags.f_contiguous:
        return table.T.take(columns * len(table) + rows)
    return table.take(rows * table.shape[1] + columns)


def joined(parts: list[Selection]) -> Selection:
    """The selections from several blocks of rows, one below the other."""
    if len(parts) == 1:
        return parts[0]
    values, columns = zip(*parts)
    return np.concatenate(values), np.concatenate(columns)


def smallest(table: Floats, k: int) -> Selection:
    """The k smallest entries of each row. This may overwrite `table`."""
    n, m = table.shape
    if k > FEW:
        columns = np.argpartition(table, k - 1, axis=1)[:, :k]
        columns = pick(columns, pick(table, columns).argsort(axis=1))
        return pick(table, columns), columns

    flat, row_starts = table.ravel(), m * np.arange(n)
    values, places = np.empty((k, n), table.dtype), np.empty((k, n), np.intp)
    for rank in range(k):
        place = places[rank] = flat.reshape(n, m).argmin(axis=1) + row_starts
        values[rank] = flat[place]
        flat[place] = np.inf
    return values.T, (places - row_starts).T


def smallest_products(left: Floats, right: Floats, k: int) -> Selection:
    """`smallest(left @ right.T, k)`, with only a tile of that table in memory at a time."""
    (n, d), m = left.shape, len(right)
    tile_width = max(TILE_ENTRIES // n, 8 * d, k)  # a costly product repays a wider tile
    if m <= min(WIDE, tile_width):
        return smallest(left @ right.T, k)

    first, *others = blocks(m, 1, tile_width)
    values, columns = _by_groups((right[first] @ left.T).T, k)
    for tile in others:
        more, places = _by_groups((right[tile] @ left.T).T, min(k, tile.stop - tile.start))
        values, kept = smallest(np.hstack([values, more]), k)
        columns = pick(np.hstack([columns, tile.start + places]), kept)
    return values, columns


def _by_groups(table: Floats, k: int) -> Selection:
    """`smallest`, for a wide table that is stored column by column.

    Deal the columns into groups. A row's k smallest entries lie in the k groups with the smallest
    minima, or in the columns left over. One pass finds the minima, and few entries are read twice.
    """
    n, m = table.shape
    depth = max(1, int(np.sqrt(m / (2 * k))))
    groups = m // depth
    layers = table.T[: depth * groups].reshape(depth, groups, n)
    _, best = smallest(layers.min(axis=0).T, k)

    members = (best[:, :, None] + groups * np.arange(depth)).reshape(n, -1)
    left_over = np.tile(np.arange(depth * groups, m), (n, 1))
    candidates = np.hstack([members, left_over])
    values, places = smallest(pick(table, candidates), k)
    return values, pick(candidates, places)
