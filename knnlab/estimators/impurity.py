"""How mixed a node's labels are, and how much each possible cut would unmix them."""

from collections.abc import Callable

import numpy as np
from scipy.special import entr

from knnlab.estimators.arrays import Floats, Indices, Labels

# Each takes the classes' shares along the first axis.
IMPURITIES: dict[str, Callable[[Floats], Floats]] = {
    "gini": lambda p: 1 - (p**2).sum(axis=0),
    "entropy": lambda p: entr(p).sum(axis=0) / np.log(2),
    "misclassification": lambda p: 1 - p.max(axis=0),
}


class Level:
    """The nodes of one depth. Along an array's last axis, each node's rows make one run."""

    def __init__(self, sizes: Indices) -> None:
        self.sizes, self.ends = sizes, sizes.cumsum()
        self.starts, self.place = self.ends - sizes, np.arange(self.ends[-1])
        self.node = np.arange(len(sizes)).repeat(sizes)

    def total(self, values: Labels) -> Labels:
        return np.add.reduceat(values, self.starts, axis=-1)

    def spread(self, per_node: Labels) -> Labels:
        """Give each row its node's value."""
        return per_node.take(self.node, axis=-1)

    def choose(self, table: Labels, per_node: Indices) -> Labels:
        """In each node's run, the row of `table` that the node names."""
        return table.take(self.spread(per_node * table.shape[1]) + self.place)

    def running_total(self, values: Labels, totals: Labels) -> Labels:
        """Cumulative sums that start afresh in each node. This overwrites `values`."""
        values[..., self.starts[1:]] -= totals[..., :-1]
        values[1:, 0] -= np.broadcast_to(totals[..., -1], len(values))[:-1]
        # One sum through all the rows lets other threads run, which a sum along an axis does not.
        return values.cumsum().reshape(values.shape)


class SquaredError:
    """The criterion for numbers. Row i counts `weight[i]` times."""

    def __init__(self, y: Floats, weight: Indices) -> None:
        self.y, self.weight = y, weight
        self.residual = np.empty(len(y), dtype=np.int64)

    def enter(self, level: Level, rows: Indices) -> Floats:
        """Prepare for a level, and return each node's prediction."""
        y, weight = self.y.take(rows), self.weight.take(rows)
        low, high = np.minimum.reduceat(y, level.starts), np.maximum.reduceat(y, level.starts)
        self.level, self.n, self.is_pure = level, level.total(weight), low == high
        # Put each node's targets on a scale from 0 to 1, so that no offset or unit matters.
        scaled = (y - level.spread(low)) / level.spread(np.where(self.is_pure, 1, high - low))
        mean = level.total(weight * scaled) / self.n
        # Count the residuals in tiny whole steps. Running sums of those are exact, so that
        # rounding in one node cannot decide a tied cut in the next.
        self.step = level.spread(self.n / 2.0**62)
        steps = (weight * (scaled - level.spread(mean)) / self.step).astype(np.int64)
        self.residual[rows], self.totals = steps, level.total(steps)
        return (low + (high - low) * mean)[:, None]

    def gains(self, ordered: Indices) -> Floats:
        """The fall in the mean squared error if the node is cut after each row: s²/(n_L·n_R).

        Here s is the sum of the residuals on the left.
        """
        n_left = self.level.running_total(self.weight.take(ordered), self.n)
        s = self.level.running_total(self.residual.take(ordered), self.totals) * self.step
        n_left *= self.level.spread(self.n) - n_left
        s *= s
        s /= np.maximum(n_left, 1, out=n_left)
        return s


class ClassImpurity:
    """The criterion for classes, which are numbered from 0."""

    def __init__(self, codes: Indices, weight: Indices, classes: int, impurity: str) -> None:
        self.votes = weight * (codes == np.arange(classes)[:, None])
        self.impurity = IMPURITIES[impurity]

    def enter(self, level: Level, rows: Indices) -> Floats:
        self.level, self.counts = level, level.total(self.votes[:, rows])
        self.is_pure = (self.counts > 0).sum(axis=0) == 1
        return (self.counts / self.counts.sum(axis=0)).T

    def gains(self, ordered: Indices) -> Floats:
        """The node's impurity, less the size-weighted mean of its two children's."""
        counts = self.level.spread(self.counts)
        before, n = self.level.spread(self._weighted(self.counts)), counts.sum(axis=0)
        gains = np.empty(ordered.shape)
        for i, rows in enumerate(ordered):  # one feature at a time bounds the memory
            left = self.level.running_total(self.votes.take(rows, axis=1), self.counts)
            gains[i] = (before - self._weighted(left) - self._weighted(counts - left)) / n
        return gains

    def _weighted(self, counts: Floats) -> Floats:
        n = counts.sum(axis=0)
        if self.impurity is IMPURITIES["gini"]:  # the same, without a table of shares
            return n - np.einsum("cn,cn->n", counts, counts) / np.maximum(n, 1)
        return n * self.impurity(counts / np.maximum(n, 1))
