"""Duval's triangles and pentagon as inline SVG, with the way that a unit has come."""

import numpy as np
from markupsafe import Markup

from faultgas.reports.charts import svg, text
from faultgas.reports.wording import formula
from faultgas.standards.diagrams import Diagram, Outline

_WIDTH, _HEIGHT = 240, 200
#: Room for the gases' names, beside and above.
_MARGINS = np.array([28, 18])
#: A line joins this many of the latest points. More would be a tangle.
_JOINED = 4
#: The zones that are coloured by their kind of fault. The rest are grey.
_SHADES = {"PD", "D1", "D2", "T1", "T2", "T3", "DT", "N", "X1", "X3"}
#: A zone of less than this area has its name beside it.
_ROOM_FOR_A_NAME = 150


def diagram_chart(
    diagram: Diagram, path: Outline, present: list[float] | None, increase: list[float] | None
) -> Markup:
    """`path` is oldest first, and `increase` is the new gas. All are in the diagram's units."""
    corners = np.array(list(diagram["corners"].values()))
    middle = (corners.min(axis=0) + corners.max(axis=0)) / 2
    scale = min((np.array([_WIDTH, _HEIGHT]) - 2 * _MARGINS) / np.ptp(corners, axis=0))

    def placed(points: Outline) -> list[list[float]]:
        moved = (np.array(points) - middle) * (scale, -scale) + (_WIDTH / 2, _HEIGHT / 2)
        return list(moved.round(1).tolist())

    def joined(points: Outline) -> str:
        return " ".join(f"{x},{y}" for x, y in placed(points))

    parts, names = [], []
    for zone, outlines in diagram["zones"].items():
        shade = zone if zone in _SHADES else "other"
        parts += [f'<polygon class="zone {shade}" points="{joined(one)}"/>' for one in outlines]
        area, x, y = max(_area_and_centre(placed(one)) for one in outlines)
        beside = area < _ROOM_FOR_A_NAME
        names.append(
            text(x - 6 * beside, y + 3, zone, "zone-name end" if beside else "zone-name middle")
        )
    centre = np.mean(placed(corners.tolist()), axis=0)
    for gas, corner in zip(diagram["corners"], np.array(placed(corners.tolist())), strict=True):
        x, y = corner + (corner - centre) / np.linalg.norm(corner - centre) * (16, 12)
        names.append(text(x, y + 4, formula(gas), "middle corner"))
    parts += names
    if path:
        way = ([*path, present] if present else path)[-_JOINED:]
        parts.append(f'<polyline class="way" points="{joined(way)}"/>')
        for number, (x, y) in enumerate(placed(path), 1):
            opacity = 0.15 + 0.6 * number / len(path)
            parts.append(f'<circle class="past" cx="{x}" cy="{y}" r="2" opacity="{opacity:.2f}"/>')
    if present:
        [[x, y]] = placed([present])
        parts.append(f'<circle class="present" cx="{x}" cy="{y}" r="4.5"/>')
    if increase:
        [[x, y]] = placed([increase])
        parts.append(f'<path class="increase" d="M{x - 5} {y}l5 -5l5 5l-5 5z"/>')
    return svg(_WIDTH, _HEIGHT, diagram["title"], parts)


def _area_and_centre(outline: Outline) -> tuple[float, float, float]:
    """Of a polygon, by the shoelace formula."""
    here = np.array(outline)
    there = np.roll(here, -1, axis=0)
    cross = here[:, 0] * there[:, 1] - there[:, 0] * here[:, 1]
    if not cross.sum():
        return 0, here[0, 0], here[0, 1]
    x, y = cross @ (here + there) / (3 * cross.sum())
    return abs(cross.sum()) / 2, x, y
