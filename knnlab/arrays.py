"""Names for the kinds of array."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Indices = NDArray[np.integer[Any]]
Mask = NDArray[np.bool_]
Labels = NDArray[Any]
Seed = int | np.random.Generator | None

# pandas' DataFrame and Series. pandas is loaded only when it is needed.
type Table = Any
type Column = Any
