"""Duval's pentagons. A point on an edge belongs to the zone listed first."""

from collections.abc import Iterator

from faultgas.domain.gases import C2H2
from faultgas.standards.centroid import DETECTION_FLOORS, PENTAGON_AXES
from faultgas.standards.rules import Method, Rule, all_of, centroid_left_of, level, needs

Point = tuple[float, float]
Zones = dict[str, list[Point]]

# fmt: off
_ELECTRICAL: Zones = {
    "PD": [(0, 33), (-1, 33), (-1, 24.5), (0, 24.5)],
    "D2": [(4, 16), (32, -6.1), (24.3, -30), (0, -3), (0, 1.5)],
    "D1": [(0, 40), (38, 12.4), (32, -6.1), (4, 16), (0, 1.5)],
}
_STRAY: Zones = {
    "S": [(0, 1.5), (-35, 3.1), (-38, 12.4), (0, 40), (0, 33), (-1, 33), (-1, 24.5), (0, 24.5)],
}
PENTAGON_1_ZONES: Zones = _ELECTRICAL | {
    "T3": [(0, -3), (24.3, -30), (23.5, -32.4), (1, -32.4), (-6, -4)],
    "T2": [(-6, -4), (1, -32.4), (-22.5, -32.4)],
    "T1": [(-6, -4), (-22.5, -32.4), (-23.5, -32.4), (-35, 3.1), (0, 1.5), (0, -3)],
} | _STRAY
PENTAGON_2_ZONES: Zones = _ELECTRICAL | {
    "T3-H": [(0, -3), (24.3, -30), (23.5, -32.4), (2.5, -32.4), (-3.5, -3)],
    "C": [(-3.5, -3), (2.5, -32.4), (-21.5, -32.4), (-11, -8)],
    "O": [(-3.5, -3), (-11, -8), (-21.5, -32.4), (-23.5, -32.4), (-35, 3.1), (0, 1.5), (0, -3)],
} | _STRAY
# fmt: on


def _turn(a: Point, b: Point, c: Point) -> float:
    """Positive when a, b, c run anticlockwise."""
    return (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])


def _edges(corners: list[Point]) -> list[tuple[Point, Point]]:
    return list(zip(corners, corners[1:] + corners[:1], strict=True))


def _convex_pieces(outline: list[Point]) -> Iterator[list[Point]]:
    """Cut ears off a polygon until the rest is convex. The pieces run anticlockwise."""
    rest = outline[:: 1 if sum(_turn((0, 0), *edge) for edge in _edges(outline)) > 0 else -1]
    while any(_turn(*edge, corner) < 0 for edge in _edges(rest) for corner in rest):
        ears = ([rest[i - 2], rest[i - 1], rest[i]] for i in range(len(rest)))
        ear = next(
            ear
            for ear in ears
            if _turn(*ear) > 0
            and all(
                corner in ear or any(_turn(*edge, corner) < 0 for edge in _edges(ear))
                for corner in rest
            )
        )
        rest.remove(ear[1])
        yield ear
    yield rest


def _pentagon(zones: Zones, floor: int = 0) -> Method:
    # Almost pure hydrogen lands just above the PD box, on the edge of D1. Without acetylene
    # it is no sparking.
    pure_hydrogen = (
        centroid_left_of((0, 33), (1, 33), floor)
        & centroid_left_of((0, 40), (0, 33), floor)
        & (level(C2H2) <= DETECTION_FLOORS[0])
    )
    rules: list[Rule] = [*needs(*PENTAGON_AXES), ("PD", pure_hydrogen)]
    for zone, outline in zones.items():
        for piece in _convex_pieces(outline):
            rules.append((zone, all_of(centroid_left_of(*e, floor) for e in _edges(piece))))
    return Method("Duval and Lamarre 2014; IEEE C57.104-2019", rules)


duval_pentagon_1 = _pentagon(PENTAGON_1_ZONES)
duval_pentagon_2 = _pentagon(PENTAGON_2_ZONES)
duval_pentagon_1_at_lower_floor = _pentagon(PENTAGON_1_ZONES, floor=1)
