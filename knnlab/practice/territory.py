"""Tell whether new rows lie among the training rows."""

import numpy as np

from knnlab.arrays import Floats
from knnlab.datasets.account import short
from knnlab.datasets.new_rows import LAST_DAY
from knnlab.datasets.spellings import as_date
from knnlab.numerics.neighbours import Neighbours
from knnlab.numerics.search import Search
from knnlab.practice.features import label
from knnlab.practice.preparation import Preparation
from knnlab.practice.splitting import thinned

ROWS_LOOKED_AT = 2000
MARGIN = 0.1  # of a feature's range. The next row is often a little beyond the last extreme


def _least_distance(near: Neighbours) -> Floats:
    return near.distance[:, 0]


class Territory:
    """Where the training rows are: within each feature's range, and near one another."""

    def __init__(self, scaler: Preparation) -> None:
        self.scaler = scaler
        self.low, self.high = np.fmin.reduce(scaler.training), np.fmax.reduce(scaler.training)
        sites = np.unique(scaler.scaled(scaler.training), axis=0)
        sites = sites[thinned(np.arange(len(sites)), ROWS_LOOKED_AT)]
        self.search = Search(sites, np.zeros(len(sites)), "euclidean")
        self.widest_gap = self.search.nearest_others(1, _least_distance).max()

    def complaint(self, table: Floats) -> str:
        """Why some of these rows lie outside it, or nothing."""
        margin = MARGIN * (self.high - self.low)
        is_beyond = (table < self.low - margin) | (table > self.high + margin)
        is_outside = is_beyond.any(axis=1)
        if (within := np.flatnonzero(~is_outside)).size:
            scaled = self.scaler.scaled(table[within]).to_numpy()
            is_outside[within] = (
                self.search.nearest(scaled, 1, _least_distance) > 2 * self.widest_gap
            )
        if not is_outside.any():
            return ""
        row = is_outside.argmax()
        column = is_beyond[row].argmax()
        reason = (
            self._beyond(column, table[row, column])
            if is_beyond[row].any()
            else "a combination of features that no training row comes near"
        )
        who = (
            f"{is_outside.sum():,} of {len(table):,} new rows lie"
            if len(table) > 1
            else "The new row lies"
        )
        return (
            f"{who} outside the training data, where the measured error does not apply. "
            f"{f'Row {row}' if len(table) > 1 else 'It'} has {reason}."
        )

    def _beyond(self, column: int, value: float) -> str:
        name = self.scaler.columns[column]
        is_date = name in self.scaler.readings and self.scaler.readings[name].kind == "date"
        shown = as_date if is_date and abs(value) < LAST_DAY else "{:,.6g}".format
        low, high = shown(self.low[column]), shown(self.high[column])
        return f"{short(label(name))!r} at {shown(value)}, and they run from {low} to {high}"
