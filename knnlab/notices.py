"""What the package tells its user.

Filter its warnings by class, as in `simplefilter("ignore", EdgeWarning)`.
"""

import sys
import warnings
from traceback import walk_stack


class EmptyWindowWarning(UserWarning):
    """Some window holds no training row, so its prediction is NaN."""


class EdgeWarning(UserWarning):
    """The best bandwidth is at one end of the range that was searched."""


class OutsideWarning(Warning):
    """A new row lies outside the training data, where the measured error does not apply."""


def warn(message: str, kind: type[Warning]) -> None:
    """Warn at the user's own line, however many calls lie between."""
    modules = (frame.f_globals.get("__name__", "") for frame, _ in walk_stack(sys._getframe()))
    outside = (i for i, name in enumerate(modules, 1) if not name.startswith(("knnlab.", "numpy.")))
    warnings.warn(message, kind, stacklevel=next(outside, 1))


def say(text: str) -> None:
    """Print text that may hold users' names, escaping what a pipe's encoding cannot carry."""
    encoding = getattr(sys.stdout, "encoding", None) or "utf-8"
    print(text.encode(encoding, "backslashreplace").decode(encoding))
