import numpy as np
import pytest

from faultgas.model.images import render


def test_bars_have_their_values_height_or_colour():
    views = np.array([[[0.25] * 3, [0.5] * 3, [0.0] * 3, [1.7] * 3, [0.33] * 3]], dtype=np.float32)
    centres = [5, 15, 25, 35, 45]
    by_height, by_colour = (render(views, 50, style)[0, 0] for style in ("height", "colour"))
    assert by_height[:, centres].sum(axis=0) == pytest.approx([12.5, 25, 0, 50, 16.5], abs=1e-4)
    assert (by_height[0, 5], by_height[-1, 5], by_height[-1, 0]) == pytest.approx((0, 1, 0))
    assert by_colour[:, centres] == pytest.approx(np.tile([0.25, 0.5, 0, 1, 0.33], (50, 1)))
