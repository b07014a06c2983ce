"""Group the rows of a table, and shuffle them, in ways that do not depend on their order."""

import numpy as np

from knnlab.arrays import Floats, Indices, Labels

FEW_COPIES = 4  # grouping so few would cost more than it saves


def grouped(X: Floats, labels: Indices | None = None) -> tuple[Indices, Indices]:
    """The first row of each group, and each row's group.

    The rows of a group are equal, and so are their labels. A few equal rows may be left apart.
    """
    # Sorting one number for each row is far quicker than sorting the rows. The cosines are just
    # unrelated weights, under which different rows seldom get the same number.
    keys = np.einsum("ij,j->i", X, np.cos(np.arange(X.shape[1])) / X.shape[1])
    in_order = np.sort(keys)
    if not (in_order[FEW_COPIES:] == in_order[:-FEW_COPIES]).any():
        return np.arange(len(X)), np.arange(len(X))
    _, first, group = np.unique(keys, return_index=True, return_inverse=True)
    if not np.array_equal(X[first[group]], X):
        _, first, group = np.unique(X, axis=0, return_index=True, return_inverse=True)
    if labels is not None:
        _, first, group = np.unique(labels * len(X) + group, return_index=True, return_inverse=True)
    return first, group


def shuffled(X: Floats, y: Labels, rng: np.random.Generator) -> Indices:
    """The rows' numbers in a random order. They are sorted first, so their own order is lost."""
    return rng.permutation(np.lexsort([y, *X.T]))
