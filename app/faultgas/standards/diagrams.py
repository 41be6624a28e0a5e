"""Duval's diagrams as outlines and points to draw, from the very zones that classify."""

import math
from collections.abc import Sequence
from functools import cache

import numpy as np
from typing_extensions import TypedDict

from faultgas.domain.arrays import Floats
from faultgas.domain.gases import KEY_GASES
from faultgas.domain.methods import METHOD_TITLES, meaning
from faultgas.standards.centroid import DETECTION_FLOORS, PENTAGON_AXES, pentagon_centroid
from faultgas.standards.limits import MethodSet
from faultgas.standards.methods import METHOD_SETS
from faultgas.standards.pentagons import PENTAGON_1_ZONES
from faultgas.standards.rules import Region, Rule
from faultgas.standards.triangles import (
    TRIANGLE_1_GASES,
    TRIANGLE_1_ZONES,
    TRIANGLE_2_ZONES,
    TRIANGLE_3_ZONES,
)

#: Where pure CH4, C2H4 and C2H2 lie. y points up.
_TRIANGLE_CORNERS = np.array([[50, 50 * math.sqrt(3)], [100, 0], [0, 0]])

Outline = Sequence[Sequence[float]]


class Diagram(TypedDict):
    #: Its key in a diagnosis's `methods`.
    method: str
    title: str
    #: Each gas's corner.
    corners: dict[str, Sequence[float]]
    #: Each zone, as one or more polygons.
    zones: dict[str, list[Outline]]
    #: What each zone means.
    legend: dict[str, str]


class Positions(TypedDict):
    """Where a sample lies; null if it lacks a gas. Triangles 1, 2 and 3 have the same corners."""

    triangle: list[float] | None
    pentagon: list[float] | None


def _clip(region: Region) -> Floats:
    """The corners, as shares of the three gases, of the part of the triangle in a region."""
    polygon = list(np.eye(3))
    for plane in region.planes:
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


def _diagram(
    method: str, corners: dict[str, Sequence[float]], zones: dict[str, list[Outline]]
) -> Diagram:
    legend = {zone: meaning(method, zone) for zone in zones}
    return Diagram(
        method=method, title=METHOD_TITLES[method], corners=corners, zones=zones, legend=legend
    )


def _triangle(method: str, rules: Sequence[Rule]) -> Diagram:
    corners = zip(TRIANGLE_1_GASES, _TRIANGLE_CORNERS.tolist(), strict=True)
    zones: dict[str, list[Outline]] = {}
    for zone, region in rules:
        outline = (_clip(region) @ _TRIANGLE_CORNERS).round(6).tolist()
        zones.setdefault(str(zone), []).append(outline)
    return _diagram(method, {KEY_GASES[gas]: corner for gas, corner in corners}, zones)


@cache
def triangle() -> Diagram:
    """Triangle 1."""
    return _triangle("duval_triangle_1", TRIANGLE_1_ZONES)


@cache
def pentagon() -> Diagram:
    """Pentagon 1."""
    angles = {KEY_GASES[gas]: math.radians(90 + 72 * n) for n, gas in enumerate(PENTAGON_AXES)}
    return _diagram(
        "duval_pentagon_1",
        {gas: (40 * math.cos(angle), 40 * math.sin(angle)) for gas, angle in angles.items()},
        {zone: [outline] for zone, outline in PENTAGON_1_ZONES.items()},
    )


@cache
def diagrams_for(method_set: MethodSet) -> tuple[Diagram, ...]:
    """The diagrams of a profile's `methods`, its triangle first. Do not change them."""
    methods = METHOD_SETS[method_set]
    if "duval_pentagon_1" in methods:
        return triangle(), pentagon()
    if "duval_triangle_2" in methods:
        return (_triangle("duval_triangle_2", TRIANGLE_2_ZONES),)
    if "duval_triangle_3" in methods:
        return (_triangle("duval_triangle_3", TRIANGLE_3_ZONES[method_set]),)
    return (triangle(),) if "duval_triangle_1" in methods else ()


def point_in(diagram: Diagram, place: Positions) -> list[float] | None:
    return place["pentagon"] if "pentagon" in diagram["method"] else place["triangle"]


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
