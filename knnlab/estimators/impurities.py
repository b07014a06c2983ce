"""How mixed a node's labels are. Each function takes the classes' shares along the first axis."""

import numpy as np
from scipy.special import entr

from knnlab.arrays import Floats


def gini(p: Floats) -> Floats:
    return 1 - np.square(p).sum(axis=0)


def entropy(p: Floats) -> Floats:
    return entr(p).sum(axis=0) / np.log(2)  # entr(p) is −p·ln(p), and 0 at 0


def misclassification(p: Floats) -> Floats:
    return 1 - np.max(p, axis=0)


IMPURITIES = {impurity.__name__: impurity for impurity in (gini, entropy, misclassification)}
