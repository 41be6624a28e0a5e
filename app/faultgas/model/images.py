"""Gas images for the CNN: five bars, with one view of the gases in each colour channel."""

from functools import cache
from typing import Literal

import numpy as np

from faultgas.domain.arrays import Floats32

ImageStyle = Literal["height", "colour"]

#: The part of its slot that a bar fills.
BAR_WIDTH = 0.8


@cache
def _geometry(size: int) -> tuple[Floats32, Floats32]:
    """Each row's distance from the bottom, and how much of each column each bar covers."""
    slot = size / 5
    left = slot * (np.arange(5)[:, None] + (1 - BAR_WIDTH) / 2)
    columns = np.arange(size)
    cover = np.minimum(columns + 1, left + slot * BAR_WIDTH) - np.maximum(columns, left)
    return columns[::-1, None].astype(np.float32), cover.clip(0, 1).astype(np.float32)


def render(sequence: Floats32, size: int, style: ImageStyle) -> Floats32:
    """(n, 5, 3) views to (n, 3, size, size) anti-aliased images with values in 0..1."""
    rows, cover = _geometry(size)
    views = np.ascontiguousarray(sequence.transpose(0, 2, 1))[:, :, None, :]
    bars = views * size - rows if style == "height" else views.repeat(size, axis=2)
    bars = np.minimum(np.maximum(bars, 0, out=bars), 1, out=bars)
    images: Floats32 = bars.reshape(-1, 5).dot(cover).reshape(-1, 3, size, size)
    return images
