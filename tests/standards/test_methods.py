"""The published methods against worked examples, boundaries and other tools' known mistakes.

The examples are from Cheim, Duval and Haider 2020, Aciu et al. 2021, Manisha et al. 2022 and
IEEE C57.104-2008.
"""

import math

import numpy as np
import pytest
from matplotlib.path import Path as Outline

from faultgas.standards import diagrams, ratios
from faultgas.standards.centroid import pentagon_centroid
from faultgas.standards.methods import apply_methods
from faultgas.standards.pentagons import (
    PENTAGON_1_ZONES,
    PENTAGON_2_ZONES,
    duval_pentagon_1,
    duval_pentagon_2,
)
from faultgas.standards.rules import Method
from faultgas.standards.triangles import (
    TRIANGLE_1_ZONES,
    duval_triangle_1,
    duval_triangle_4,
    duval_triangle_5,
)

NAN = math.nan
NAMES = ["duval_triangle_1", "duval_triangle_4", "duval_triangle_5", "duval_pentagon_1"]
NAMES += ["duval_pentagon_2", "rogers", "iec_ratios", "dlt_722_code"]
# H2, CH4, C2H6, C2H4, C2H2; the centroid; the answers in the order of NAMES, with - for null.
EXAMPLES = [
    ((29, 204, 264, 17, 0), (-22.24, -4.26), "T1 O - T1 O none T1 020"),
    ((555, 1050, 489, 3520, 29), (6.29, -18.13), "T3 - T3 T3 T3-H T3 T3 022"),
    ((754, 2647, 1127, 2590, 6), (-3.91, -14.63), "T2 S C T2 C T2 T2 021"),
    ((2070, 31879, 1127, 38192, 55), (1.39, -25.29), "T3 - T3 T3 T3-H T3 T3 022"),
    ((6, 46, 12, 9, 0), (-13.66, -15.93), "T1 C - T1 C none T1 020"),
    ((27, 70, 81, 306, 10), (5.62, -15.15), "T3 - C T3 T3-H T3 T2 022"),
    ((51, 83, 39, 73, 118), (5.74, -1.72), "D2 - - D2 D2 none none 121"),
    ((78, 20, 11, 13, 28), (3.19, 14.22), "D1 - - D1 D1 none D1 101"),
    ((305, 100, 33, 161, 541), (14.32, 8.38), "D1 - - D1 D1 none D1 202"),
    ((545, 130, 16, 153, 239), (6.41, 12.28), "D2 - - D2 D2 D2 D1/D2 102"),
    ((1570, 1110, 175, 1780, 1830), (8.81, -0.63), "D2 - - D2 D2 D2 D2 102"),
    ((1270, 3450, 520, 1390, 8), (-7.35, -15.57), "T2 C T2 T2 C T2 T2 021"),
    ((6709, 10500, 1400, 17700, 750), (3.21, -17.51), "T3 - T3 T3 T3-H T3 T3 022"),
    ((48, 610, 29, 10, 0), (-17.13, -21.94), "PD C - T1 O none T1 020"),
    ((270, 190, 4, 17, 5), (-4.35, 0.02), "T1 C - T1 O D2 none 102"),
]


def one(method, *ppm):
    return method(np.array([ppm], dtype=float))[0]


def methods(*ppm):
    return apply_methods(np.array([ppm], dtype=float))[0].methods


def centroid(ppm):
    return pentagon_centroid(np.maximum(ppm, 1e-9))


@pytest.mark.parametrize(("ppm", "point", "answers"), EXAMPLES)
def test_worked_examples(ppm, point, answers):
    assert [methods(*ppm)[name] or "-" for name in NAMES] == answers.split()
    assert centroid(ppm) == pytest.approx(point, abs=0.011)


@pytest.mark.parametrize(
    ("shares", "zone"),
    [
        *[((98, 2, 0), "PD"), ((96, 0, 4), "DT"), ((80, 20, 0), "T2"), ((50, 50, 0), "T3")],
        *[((46, 50, 4), "T3"), ((35, 50, 15), "DT"), ((87, 0, 13), "D1"), ((64, 23, 13), "D2")],
        *[((47, 40, 13), "DT"), ((31, 40, 29), "D2"), ((0, 71, 29), "D2"), ((0, 0, 0), None)],
    ],
)
@pytest.mark.parametrize("scale", [1, 0.1, 0.07, 3000])
def test_triangle_1_boundaries_hold_at_any_scale(shares, zone, scale):
    ch4, c2h4, c2h2 = (round(share * scale, 6) for share in shares)
    assert one(duval_triangle_1, NAN, ch4, NAN, c2h4, c2h2) == zone


def test_nothing_is_rounded_before_it_is_compared():
    assert one(duval_triangle_1, 0, 5.5, 0, 10.1, 2.7) == "T3"
    assert one(duval_triangle_1, 0, 6, 0, 10, 3) == "DT"
    assert methods(100, 300, 100, 200, 19.99)["iec_ratios"] == "T2"  # C2H2/C2H4 is 0.09995


def grid(steps):
    return np.array(
        [(a, b, steps - a - b) for a in range(steps + 1) for b in range(steps + 1 - a)], float
    )


def test_triangle_1_has_no_gap_or_overlap():
    ppm = np.zeros((80_601, 5))
    ppm[:, [1, 3, 4]] = grid(400)
    matches = sum(Method("", [rule])(ppm) != "none" for rule in TRIANGLE_1_ZONES)
    assert (matches == 1).all()
    assert set(duval_triangle_1(ppm)) == {"PD", "T1", "T2", "T3", "D1", "D2", "DT"}


def triangle_4(h, m, n):
    if n >= 30:
        return "O" if h < 9 else "ND" if n >= 46 else "S"
    if n >= 24:
        return "C" if h < 15 else "S"
    return "C" if m >= 36 else "PD" if n < 1 and 2 <= m < 15 else "S"


def triangle_5(m, e, n):
    if e < 10:
        return "O" if n >= 54 else "S" if n >= 15 else "PD" if e < 1 and n >= 2 else "O"
    for below, zone, limit in [(12, "T2", 35), (14, "C", 50), (30, "C", 70), (101, "ND", 35)]:
        if n < below:
            return zone if e < limit else "T3"
    raise AssertionError


def test_triangle_4_gives_every_point_its_zone():
    points = grid(200)[grid(200)[:, 1] > 0]  # Without methane, Triangle 1 does not apply.
    ppm = np.pad(points, ((0, 0), (0, 2)))
    assert duval_triangle_4(ppm).tolist() == [triangle_4(*point / 2) for point in points]


def test_triangle_5_gives_every_point_after_t2_or_t3_its_zone():
    points = grid(200)
    ppm = np.zeros((len(points), 5))
    ppm[:, [1, 3, 2]] = points
    applies = np.isin(duval_triangle_1(ppm), ["T2", "T3"])
    expected = [
        triangle_5(*p / 2) if used else None for p, used in zip(points, applies, strict=True)
    ]
    assert duval_triangle_5(ppm).tolist() == expected


def test_examples_from_duvals_workbook():
    assert one(duval_triangle_4, 15204, 4627, 1286, 0, 0) == "S"
    assert one(duval_triangle_5, 0, 315, 151, 274, 0) == "C"


@pytest.mark.parametrize(
    ("ppm", "point"),
    [
        ((31, 192, 130, 31, 0), (-17.3, -9.1)),
        ((50, 120, 80, 60, 30), (-7.35, -5.79)),
        ((100, 0, 0, 0, 0), (0, 33.3)),
        ((0, 100, 0, 0, 0), (-19.5, -26.9)),
        ((0, 0, 100, 0, 0), (-31.6, 10.3)),
        ((900, 100, 0, 1, 0), (-1.94, -2.72)),
        ((900, 100, 0.1, 1, 0.1), (-0.74, 17.56)),
        ((900, 100, 1, 1, 1), (-0.20, 26.65)),
    ],
)
def test_published_centroids(ppm, point):
    assert centroid(ppm) == pytest.approx(point, abs=0.11)


@pytest.mark.parametrize(
    ("method", "zones"),
    [(duval_pentagon_1, PENTAGON_1_ZONES), (duval_pentagon_2, PENTAGON_2_ZONES)],
)
def test_pentagons_agree_with_their_outlines_with_no_gap_or_overlap(method, zones):
    ppm = 1.5 + 10 ** np.random.default_rng(0).uniform(-1, 4, (30_000, 5))
    inside = np.array([Outline(zone).contains_points(centroid(ppm)) for zone in zones.values()])
    assert (inside.sum(axis=0) == 1).all()
    assert method(ppm).tolist() == np.array(list(zones))[inside.argmax(axis=0)].tolist()
    assert set(method(ppm)) == set(zones)
    sides = [(np.array(zone), np.roll(zone, 1, axis=0)) for zone in zones.values()]
    area = sum(abs((a[:, 0] * b[:, 1] - a[:, 1] * b[:, 0]).sum()) / 2 for a, b in sides)
    assert area == pytest.approx(3804.27, abs=0.01)


def test_pentagon_zeros():
    assert one(duval_pentagon_1, 50_000, 0, 0, 0, 0) == "PD"  # and not sparking
    assert one(duval_pentagon_1, 0, 0, 0, 0, 0) is None
    assert one(duval_pentagon_1, 50, 120, 80, 60, 30) == "T1"
    assert one(duval_pentagon_2, 50, 120, 80, 60, 30) == "C"
    fragile, solid = apply_methods(np.array([[900, 100, 0, 1, 0], [29, 204, 264, 17, 0]], float))
    assert (fragile.methods["duval_pentagon_1"], fragile.depends_on_floor) == ("PD", True)
    assert not solid.depends_on_floor


def test_the_drawn_triangle_is_the_one_that_classifies():
    ppm = np.random.default_rng(1).uniform(0, 100, (3000, 5)) ** 2
    points = np.array([place["triangle"] for place in diagrams.positions(ppm)])
    answers = duval_triangle_1(ppm)
    for zone, outlines in diagrams.triangle()["zones"].items():
        inside = np.any([Outline(outline).contains_points(points) for outline in outlines], axis=0)
        assert (inside == (answers == zone)).all()


def test_x_over_zero_is_above_every_limit_and_zero_over_zero_meets_none():
    assert methods(100, 300, 0, 900, 5)["iec_ratios"] == "T3"
    assert methods(100, 300, 0, 900, 5)["rogers"] == "T3"
    assert methods(900, 40, 10, 0, 0)["iec_ratios"] == "PD"  # C2H2/C2H4 is not significant
    assert methods(900, 40, 10, 0, 0)["rogers"] == "none"
    assert methods(900, 40, 10, 0, 0)["dlt_722_code"] == "none"


def test_a_missing_gas_is_not_zero():
    found = methods(NAN, 300, NAN, 900, 5)
    assert {name for name, answer in found.items() if answer} == {"duval_triangle_1"}


def test_iec_uses_acetylene_over_ethylene_and_needs_methane_for_t1():
    assert methods(10, 300, 100, 900, 100)["iec_ratios"] == "T3"  # C2H2/H2 is 10
    assert methods(200, 100, 100, 50, 400)["iec_ratios"] == "none"


def test_rogers_ranges_are_closed():
    assert (
        methods(100, 10, 20, 10, 0)["rogers"] == methods(100, 100, 20, 10, 0)["rogers"] == "normal"
    )
    assert methods(100, 100, 10, 30, 0)["rogers"] == "T1"
    assert methods(100, 9, 20, 10, 0)["rogers"] == "PD"


@pytest.mark.parametrize(
    ("ppm", "answer"),
    [
        ((1270, 3450, 520, 1390, 8), "thermal"),
        ((1570, 1110, 175, 1780, 1830), "arcing"),
        ((3000, 200, 90, 60, 0), "partial_discharge"),
        ((3000, 200, 90, 20, 0), "none"),  # neither gas of C2H2/C2H4 is over L1
        ((100, 240, 70, 100, 0), "none"),  # nothing is over twice L1
        ((545, 130, 16, 153, 239, 300), "none"),  # neither ethane nor CO is over L1
        ((545, 130, 16, 153, 239, 400), "arcing"),
        ((420, 95, 18, 140, 260), "arcing"),  # CO that was not measured is not low
        ((420, 95, 18, 140, 260, NAN), "arcing"),
    ],
)
def test_doernenburg_and_its_validity_rule(ppm, answer):
    assert one(ratios.doernenburg, *ppm) == answer


@pytest.mark.parametrize(
    ("ppm", "answer"),
    [
        ((2, 16, 19, 63, 0), "overheated_oil"),
        ((2, 2, 2, 2, 0, 92), "overheated_paper"),
        ((85, 13, 1, 1, 0), "partial_discharge"),
        ((80, 5, 2, 3, 10), "arcing"),
        ((5, 5, 2, 3, 30), "arcing"),
        ((5, 50, 2, 3, 0), "none"),
        ((50, 5, 2, 50, 0), "none"),
    ],
)
def test_key_gas(ppm, answer):
    assert one(ratios.key_gas, *ppm) == answer


def test_dlt_722_codes():
    assert methods(100, 10, 10, 10, 1)["dlt_722_code"] == "101"
    assert methods(100, 100, 10, 30, 90)["dlt_722_code"] == "222"
    meanings = {
        "001": "T1",
        "021": "T2",
        "012": "T3",
        "010": "PD",
        "210": "D1",
        "122": "D2",
        "011": "none",
    }
    assert {code: ratios.dlt_722_fault(code) for code in meanings} == meanings


def test_auxiliary_ratios():
    assert [methods(1, 1, 1, 1, 1, 1000, co2)["co2_co"] for co2 in (2999, 3000, 10_001)] == [
        "paper_involved",
        "none",
        "paper_overheating",
    ]
    assert [methods(h2, 1, 1, 1, c2h2)["c2h2_h2"] for h2, c2h2 in [(10, 21), (10, 20), (0, 1)]] == [
        "tap_changer",
        "none",
        "none",
    ]
