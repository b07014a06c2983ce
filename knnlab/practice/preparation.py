"""From rows in the table's own terms to what the models see, as the training rows decide."""

from typing import Any

import numpy as np

from knnlab.arrays import Floats, Labels, Table
from knnlab.datasets.new_rows import like_loaded
from knnlab.datasets.readings import Reading
from knnlab.decimals import restore_decimals
from knnlab.estimators.scaling import Standardiser
from knnlab.practice.features import Feature, as_frame, label
from knnlab.practice.folds import fold_errors, neighbour_rules
from knnlab.practice.splitting import Folds
from knnlab.tables import as_queries, as_table

# The last is all but nothing in a distance, and a tree, which ignores scale, can still cut on it.
CATEGORY_WEIGHTS = 0.3, 0.01
MOST_WEIGHED, ROWS_TO_WEIGH_ON = 20, 2000


class Preparation:
    """Fill the gaps, standardise the numbers, and give each category a weight in the distance.

    A missing number is the training rows' median, and a missing category is none of the others.
    `given` are the columns of the table, and `columns` are those among them that are used.
    """

    def __init__(
        self,
        given: list[Any],
        columns: list[Any],
        features: list[Feature],
        readings: dict[str, Reading],
        training: Floats,
    ) -> None:
        from sklearn.impute import SimpleImputer

        self.given, self.columns, self.features, self.readings = given, columns, features, readings
        self.training, self._scaled_names = training, [f"{label(c)} (scaled)" for c in columns]
        self._is_dummy, self.weights = np.zeros(len(columns), bool), np.ones(len(columns))
        for feature in features:
            self._is_dummy[feature.columns] = feature.is_category
        self._imputer = SimpleImputer(strategy="median", keep_empty_features=True).fit(training)
        standard = Standardiser().fit(self.filled(training))
        self._filled_training = standard.X_
        # Standardised, a rare level would be many deviations from everything else.
        self.mean_ = np.where(self._is_dummy, 0, standard.mean_)
        self.scale_ = np.where(self._is_dummy, 1, standard.scale_)

    def weigh_categories(self, y: Labels, are_classes: bool, folds: Folds) -> None:
        """Turn each category down, the widest first, if that lowers the error of k-NN."""
        if not (categories := [f.columns for f in self.features if f.is_category]):
            return
        X, rules = self.standardised(self.training), neighbour_rules(are_classes, folds, 5)

        def error(weights: Floats) -> float:
            return float(fold_errors(rules, X * weights, y, folds, ROWS_TO_WEIGH_ON).min())

        least = error(self.weights)
        for columns in sorted(categories, key=len, reverse=True)[:MOST_WEIGHED]:
            for weight in CATEGORY_WEIGHTS:
                trial = self.weights.copy()
                trial[columns] = weight
                if (found := error(trial)) < least:
                    least, self.weights = found, trial

    def read(self, rows: Any) -> Floats:
        """A dict, a DataFrame or an array, as numbers in the table's units, with NaN for gaps."""
        import pandas as pd

        if isinstance(rows, pd.Series) and len(self.given) > 1:
            rows = rows.to_dict()
        if isinstance(rows, dict) and not any(map(np.ndim, rows.values())):
            rows = [rows]
        frame = as_frame(rows, "rows")
        if not any(isinstance(name, str) for name in frame) and list(frame) != self.given:
            if frame.shape[1] != len(self.given):
                raise ValueError(
                    f"The new rows have {frame.shape[1]} column(s), and the table had "
                    f"{len(self.given)}. Pass a dict, or write one row as [[x1, x2, ...]]."
                )
            frame = frame.set_axis(self.given, axis=1)
        table = like_loaded(frame, self.columns, self.readings)
        table = as_table(pd.DataFrame(table, columns=self.columns), "rows", np.isnan(table))
        types = np.array([str(frame.dtypes.get(column)).lower() for column in self.columns])
        return restore_decimals(table, types, like=self._filled_training)

    def filled(self, table: Floats) -> Floats:
        return self._imputer.transform(np.where(self._is_dummy & np.isnan(table), 0, table))

    def standardised(self, table: Floats) -> Floats:
        return (self.filled(table) - self.mean_) / self.scale_

    def scaled(self, table: Floats) -> Table:
        """Under names of their own, so that a model refuses a DataFrame that was not scaled."""
        import pandas as pd

        return pd.DataFrame(self.standardised(table) * self.weights, columns=self._scaled_names)

    def transform(self, rows: Any) -> Table:
        """What the comparison's `models` take."""
        return self.scaled(self.read(rows))

    def unweighted(self, scaled: Table) -> Table:
        """For models that measure no distance: the features standardised, under their own names."""
        import pandas as pd

        table = as_queries(scaled, self.training, self._scaled_names)
        return pd.DataFrame(table / self.weights, columns=[*map(label, self.columns)])
