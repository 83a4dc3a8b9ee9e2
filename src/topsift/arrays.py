"""The array types that the learning layers share. A row is a record's position in a matrix."""

from __future__ import annotations

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Rows: TypeAlias = NDArray[np.intp]
Mask: TypeAlias = NDArray[np.bool_]
Scores: TypeAlias = NDArray[np.floating[Any]]
Labels: TypeAlias = NDArray[np.int8]
# One row a record: a SciPy CSR array or a dense NumPy array.
Matrix: TypeAlias = Any

UNSEEN, EXCLUDED, INCLUDED, MAYBE = -1, 0, 1, 2
