"""Exact nearest-neighbour search that finds every row tied at the k-th distance."""

from collections.abc import Callable
from functools import partial

import numpy as np

from knnlab.arrays import Floats, Indices, Labels
from knnlab.checks import at_most, one_of
from knnlab.numerics import kd_tree
from knnlab.numerics.blocks import BLOCK_ENTRIES, blocks
from knnlab.numerics.neighbours import Neighbours
from knnlab.numerics.rows import grouped
from knnlab.numerics.scan import Scan
from knnlab.numerics.selection import pick
from knnlab.numerics.space import RELATIVE_ROUNDING, Space
from knnlab.progress import progress

NORM_ORDERS = {"euclidean": 2, "manhattan": 1, "chebyshev": np.inf}

Answer = Callable[[Neighbours], Labels]  # a row for each query of a block
Visit = Callable[[Neighbours], object]


class Search(Space):
    """The pairs (X, y), searched by a k-d tree in low dimension or a scan in high.

    Whole numbers in y are classes, and floats are targets. Unless `exact`, a distance may be a
    lower bound that is only good enough to give the order and the ties. So may any past the k-th.
    Blocks leave room for `outputs` numbers for each neighbour.
    """

    def __init__(
        self, X: Floats, y: Labels, metric: str, exact: bool = True, outputs: int = 1
    ) -> None:
        super().__init__(X)
        self.order = NORM_ORDERS[one_of("metric", metric, NORM_ORDERS)]
        self.y, self.exact, self.entries = y, exact, BLOCK_ENTRIES // outputs
        # Equal rows are searched as one. Otherwise each of n copies would find all n.
        self.averages = y.dtype.kind == "f"
        first, self.group = grouped(self.X, None if self.averages else y)
        self.copies = np.bincount(self.group)
        self.group_y = np.bincount(self.group, y) / self.copies if self.averages else y[first]
        self.sites = self.X if np.array_equal(first, np.arange(len(X))) else self.X[first]
        is_tree = kd_tree.pays(self.sites)
        self.engine = kd_tree.build(self.sites) if is_tree else Scan(self.sites, self.order)

    def nearest(self, Q: Floats, k: int, answer: Answer) -> Labels:
        """The answer at each query, given its neighbours."""
        first, twin = grouped(Q)
        search = partial(self._visit, self.points(Q[first]), k)
        return _in_order(search, answer, len(first))[twin]

    def nearest_others(self, k: int, answer: Answer) -> Labels:
        """The answer at each training row, given its neighbours among the other rows."""
        return _in_order(partial(self.visit_left_out, k), answer, len(self.X))

    def by_row(self, near: Neighbours, values: Floats) -> Floats:
        """(queries, m): each group's value, shared equally among its rows, and 0 elsewhere."""
        table = np.zeros((len(values), len(self.sites)))
        np.put_along_axis(table, near.group, values / near.copies, axis=1)
        return table[:, self.group]

    def visit_left_out(self, k: int, visit: Visit) -> None:
        """Visit every training row's neighbours, a block at a time. Its duplicates stay in."""
        k = at_most("k", k, len(self.X) - 1, "rows once one is left out")

        def visit_members(near: Neighbours) -> None:
            members = np.flatnonzero(np.isin(self.group, near.queries))
            for block in blocks(len(members), max(k, near.group.shape[1]), self.entries):
                rows = members[block]
                visit(self._without(rows, near.of(near.queries.searchsorted(self.group[rows]))))

        self._visit(self.sites, k + 1, visit_members)

    def _without(self, rows: Indices, near: Neighbours) -> Neighbours:
        """Take each of these rows out of its own group. A group that is left empty goes last."""
        own = near.group == near.queries[:, None]
        copies = near.copies - own
        if self.averages:
            near.y[own] += (near.y[own] - self.y[rows]) / np.maximum(copies[own], 1)
        order = np.argsort(copies == 0, axis=1, kind="stable")
        group, copies, y, distance = (
            pick(table, order) for table in (near.group, copies, near.y, near.distance)
        )
        np.maximum(distance[:, -1], near.distance[:, -1], out=distance[:, -1])
        return Neighbours(near.k - 1, rows, group, copies, y, distance)

    def _visit(self, Q: Floats, k: int, visit: Visit) -> None:
        """Look a little past the k-th row, and further wherever a tie has not ended there."""
        m, d = self.sites.shape
        # The scan's screen may swap rows that are nearly tied, and high dimension makes more such.
        spare = 2 + int(np.sqrt(k * d) / 32) if isinstance(self.engine, Scan) else 1
        pending, width, finished = np.arange(len(Q)), min(k + spare, m), 0
        with progress("searching", len(Q)) as reached:
            while len(pending):
                unfinished = []
                for block in blocks(len(pending), width, self.entries):
                    queries = pending[block]
                    points = Q[block] if len(pending) == len(Q) else Q[queries]
                    distance, group = self._closest(points, min(k, m), width)
                    found = group, self.copies.take(group), self.group_y.take(group), distance
                    near = Neighbours(k, queries, *found)
                    done = (distance[:, -1] > near.kth_distance()[:, 0]) | (width == m)
                    if done.any():
                        visit(near if done.all() else near.of(done))
                    unfinished.append(queries[~done])
                    reached(finished := finished + int(done.sum()))
                pending, width = np.concatenate(unfinished), min(4 * width, m)

    def _closest(self, Q: Floats, k: int, width: int) -> tuple[Floats, Indices]:
        # `slack` bounds what the rounding of stored points can do to a distance. Only distances
        # that close to each other need a careful look, so an infinite slack gives one to all.
        slack = np.inf if self.exact else 2 * Q.shape[1] * np.spacing(max(-Q.min(), Q.max()))
        if isinstance(self.engine, Scan):
            distance, index = self.engine.query(Q, k, width, slack)
        else:
            distance, index = kd_tree.query(self.engine, Q, width, self.order)
        nearest = distance[:, : k + 1]
        is_close = np.diff(nearest) <= slack + RELATIVE_ROUNDING * nearest[:, 1:]
        if is_close.any():
            close = is_close.any(axis=1)
            distance[close] = self._level_ties(distance[close], Q[close])
        return distance, index

    def _level_ties(self, distance: Floats, Q: Floats) -> Floats:
        """Make sorted distances equal where only rounding tells them apart."""
        # Two distances involve four stored points, each rounded by up to half a spacing.
        stored = 2 * np.linalg.norm(np.spacing(Q) * self.varies, self.order, axis=1, keepdims=True)
        rounding = stored + RELATIVE_ROUNDING * distance
        is_step = np.diff(distance, prepend=0.0) > rounding
        level = np.maximum.accumulate(distance * is_step, axis=1)
        # Many tiny steps can add up to a real one. Such a run is cut wherever that happens.
        while (drifted := distance - level > rounding).any():
            rows = drifted.any(axis=1)
            first = drifted & (drifted.cumsum(axis=1) == 1)
            level[rows] = np.maximum.accumulate(np.where(first, distance, level)[rows], axis=1)
        return level


def _in_order(search: Callable[[Visit], None], answer: Answer, n: int) -> Labels:
    """The answers for n queries, whose blocks are visited in any order."""
    found: list[tuple[Indices, Labels]] = []
    search(lambda near: found.append((near.queries, answer(near))))
    answers = np.empty((n, *found[0][1].shape[1:]), found[0][1].dtype)
    for queries, some in found:
        answers[queries] = some
    return answers
