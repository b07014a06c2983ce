"""How much every possible cut of every node in a level would lower the cost."""

from collections.abc import Callable

import numpy as np

from knnlab.arrays import Floats, Indices, Labels

Impurity = Callable[[Floats], Floats]  # of the classes' shares, which run along the first axis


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

    def running_count(self, counts: Labels, totals: Labels) -> Labels:
        """Cumulative sums of whole numbers, afresh in each node. This overwrites `counts`."""
        counts[:, self.starts[1:]] -= totals[..., :-1]
        counts[1:, 0] -= np.broadcast_to(totals[..., -1], len(counts))[:-1]
        # One sum through all the rows lets other threads run, which a sum along an axis does not.
        return counts.cumsum().reshape(counts.shape)


class SquaredError:
    """The criterion for numbers. Row i counts `weight[i]` times."""

    def __init__(self, y: Floats, weight: Indices) -> None:
        self.y, self.weight, self.residual = y, weight, np.empty(len(y))

    def enter(self, level: Level, rows: Indices) -> Floats:
        """Prepare for a level, and return each node's prediction."""
        y, weight = self.y.take(rows), self.weight.take(rows)
        low, high = np.minimum.reduceat(y, level.starts), np.maximum.reduceat(y, level.starts)
        self.level, self.n, self.is_pure = level, level.total(weight), low == high
        # Put each node's targets on a scale from 0 to 1, so that no offset or unit matters.
        scaled = (y - level.spread(low)) / level.spread(np.where(self.is_pure, 1, high - low))
        mean = level.total(weight * scaled) / self.n
        self.residual[rows] = weight * (scaled - level.spread(mean))
        return (low + (high - low) * mean)[:, None]

    def gains(self, ordered: Indices) -> Floats:
        """The fall in the mean squared error if the node is cut after each row: s²/(n_L·n_R).

        Here s is the sum of the residuals on the left.
        """
        n_left = self.level.running_count(self.weight.take(ordered), self.n)
        s = self.residual.take(ordered).cumsum().reshape(ordered.shape)
        # Each node's residuals sum to 0, so all that earlier nodes leave in s is their rounding.
        first = self.level.starts
        s -= self.level.spread(s[:, first] - self.residual.take(ordered[:, first]))
        n_left *= self.level.spread(self.n) - n_left
        s *= s
        s /= np.maximum(n_left, 1, out=n_left)
        return s


class Mixture:
    """The criterion for classes, which are numbered from 0."""

    def __init__(self, codes: Indices, weight: Indices, classes: int, impurity: Impurity) -> None:
        self.votes = 1.0 * weight * (codes == np.arange(classes)[:, None])
        self.impurity = impurity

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
            left = self.level.running_count(self.votes.take(rows, axis=1), self.counts)
            gains[i] = (before - self._weighted(left) - self._weighted(counts - left)) / n
        return gains

    def _weighted(self, counts: Floats) -> Floats:
        n = counts.sum(axis=0)
        return n * self.impurity(counts * (1 / np.maximum(n, 1)))
