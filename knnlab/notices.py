"""The package's warnings. Filter them by class, as in `simplefilter("ignore", EdgeWarning)`."""


class EmptyWindowWarning(UserWarning):
    """Some window holds no training row, so its prediction is NaN."""


class EdgeWarning(UserWarning):
    """The best bandwidth is at one end of the range that was searched."""
