"""The array types that the package passes around."""

import struct
from collections.abc import Sequence
from itertools import starmap

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Floats32 = NDArray[np.float32]
Ints = NDArray[np.intp]
Bools = NDArray[np.bool_]


def as_array(rows: Sequence[Sequence[float]], width: int) -> Floats:
    """Read-only, and twice as fast as `np.array`, which looks at the type of every number."""
    packed = b"".join(starmap(struct.Struct(f"{width}d").pack, rows))
    return np.frombuffer(packed).reshape(len(rows), width)
