"""Names for numpy's array types. Nothing else in `core` imports this, so `core` stays light."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Floats = NDArray[np.float64]
