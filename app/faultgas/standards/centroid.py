"""Where a sample lies in Duval's pentagon (Duval and Lamarre, 2014)."""

import numpy as np

from faultgas.domain.arrays import Floats
from faultgas.domain.gases import C2H2, C2H4, C2H6, CH4, H2

#: The axes, anticlockwise from the top.
PENTAGON_AXES = (H2, C2H6, CH4, C2H4, C2H2)

#: Near zero the centroid jumps about, so gases are first raised to a detection limit in ppm.
#: The first floor gives the answer; the second shows whether the answer depends on that choice.
DETECTION_FLOORS = (1.0, 0.1)

_PLACE = np.argsort(PENTAGON_AXES)
_ANGLES = np.radians(90 + 72 * _PLACE)
_DIRECTIONS = np.stack([np.cos(_ANGLES), np.sin(_ANGLES)], axis=1)
_NEIGHBOURS = np.isin((_PLACE[:, None] - _PLACE) % 5, (1, 4)).astype(np.float64)
_TOTAL = np.ones((5, 1))


def pentagon_centroid(ppm: Floats) -> Floats:
    """(..., 5) positive gases to the (..., 2) area centroid of their percentages on five axes.

    The polygon is five triangles that meet at the origin. Each has an area proportional to the
    product of two neighbouring gases, and its centroid at a third of their two vertices' sum.
    """
    areas = ppm * ppm.dot(_NEIGHBOURS)  # of the two triangles that touch each axis
    scale = areas.dot(_TOTAL) * ppm.dot(_TOTAL) * (1.5 / 100)
    centroid: Floats = (ppm * areas).dot(_DIRECTIONS) / scale
    return centroid
