"""Duval's diagrams as outlines and points to draw, from the very zones that classify."""

import math
from collections.abc import Sequence
from functools import cache

import numpy as np
from typing_extensions import TypedDict

from faultgas.domain.arrays import Floats
from faultgas.domain.gases import KEY_GASES
from faultgas.standards.centroid import DETECTION_FLOORS, PENTAGON_AXES, pentagon_centroid
from faultgas.standards.pentagons import PENTAGON_1_ZONES
from faultgas.standards.rules import Condition
from faultgas.standards.triangles import TRIANGLE_1_GASES, TRIANGLE_1_ZONES

#: Where pure CH4, C2H4 and C2H2 lie. y points up.
_TRIANGLE_CORNERS = np.array([[50, 50 * math.sqrt(3)], [100, 0], [0, 0]])


class Diagram(TypedDict):
    #: Each gas's corner.
    corners: dict[str, Sequence[float]]
    #: Each zone, as one or more polygons.
    zones: dict[str, list[Sequence[Sequence[float]]]]


class Positions(TypedDict):
    """Where a sample lies in each diagram; null if it lacks a gas for it."""

    triangle: list[float] | None
    pentagon: list[float] | None


def _clip(condition: Condition) -> Floats:
    """The corners, as shares of the three gases, of the part of the triangle where it holds."""
    polygon = list(np.eye(3))
    for plane in condition:
        margins = [float(corner @ np.take(plane, TRIANGLE_1_GASES)) for corner in polygon]
        clipped = []
        for index, (corner, margin) in enumerate(zip(polygon, margins, strict=True)):
            before, was = polygon[index - 1], margins[index - 1]
            if margin * was < 0:
                clipped.append(before + (corner - before) * was / (was - margin))
            if margin >= 0:
                clipped.append(corner)
        polygon = clipped
    return np.array(polygon)


@cache
def triangle() -> Diagram:
    corners = zip(TRIANGLE_1_GASES, _TRIANGLE_CORNERS.tolist(), strict=True)
    diagram = Diagram(corners={KEY_GASES[gas]: corner for gas, corner in corners}, zones={})
    for zone, condition in TRIANGLE_1_ZONES:
        outline = (_clip(condition) @ _TRIANGLE_CORNERS).round(6).tolist()
        diagram["zones"].setdefault(str(zone), []).append(outline)
    return diagram


@cache
def pentagon() -> Diagram:
    angles = {KEY_GASES[gas]: math.radians(90 + 72 * n) for n, gas in enumerate(PENTAGON_AXES)}
    return Diagram(
        corners={
            gas: (40 * math.cos(angle), 40 * math.sin(angle)) for gas, angle in angles.items()
        },
        zones={zone: [outline] for zone, outline in PENTAGON_1_ZONES.items()},
    )


def positions(ppm: Floats) -> list[Positions]:
    """For (n, 5) gases, NaN where missing."""
    three = ppm[:, TRIANGLE_1_GASES]
    total = three.sum(axis=1, keepdims=True)
    in_triangle = three @ _TRIANGLE_CORNERS / np.where(total > 0, total, np.nan)
    in_pentagon = pentagon_centroid(np.maximum(ppm, DETECTION_FLOORS[0]))
    in_pentagon[ppm.sum(axis=1) == 0] = np.nan

    def points(found: Floats) -> list[list[float] | None]:
        return [None if math.isnan(point[0]) else point for point in found.round(6).tolist()]

    pairs = zip(points(in_triangle), points(in_pentagon), strict=True)
    return [Positions(triangle=one, pentagon=other) for one, other in pairs]
