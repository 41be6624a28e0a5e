"""Duval's Triangles 2 and 3, the bushing ratios and Chendong's relation."""

import math

import numpy as np
import pytest
from matplotlib.path import Path as Outline

from faultgas.domain.methods import METHOD_TITLES, Methods, meaning
from faultgas.standards import diagrams
from faultgas.standards.methods import METHOD_SETS, apply_methods
from faultgas.standards.paper import degree_of_polymerisation
from faultgas.standards.rules import Method
from faultgas.standards.triangles import TRIANGLE_2_ZONES, TRIANGLE_3_ZONES
from tests.standards.test_methods import grid


def answers(method_set, *ppm):
    found = apply_methods(np.array([ppm], dtype=float), method_set)[0].methods
    return {name: answer for name, answer in found.items() if answer}


def zone(method_set, ch4, c2h4, c2h2):
    found = answers(method_set, math.nan, ch4, math.nan, c2h4, c2h2)
    return found.get("duval_triangle_2") or found.get("duval_triangle_3")


def test_the_published_point_of_triangle_2():
    assert zone("switching", 2342, 3518, 12) == "T3"


@pytest.mark.parametrize(
    ("shares", "expected"),
    [
        *[((2, 6, 92), "N"), ((18, 22, 60), "N"), ((1, 6, 93), "D1"), ((10, 5, 85), "D1")],
        *[((19, 22, 59), "X1"), ((10, 23, 67), "X3"), ((25, 60, 15), "X3"), ((63, 23, 14), "T2")],
        *[((37, 49, 14), "T2"), ((36, 50, 14), "T3"), ((82, 9, 9), None)],
    ],
)
def test_triangle_2_boundaries(shares, expected):
    assert zone("switching", *shares) == expected


@pytest.mark.parametrize(
    ("fluid", "lines"),
    [("natural_ester", (25, 43, 63)), ("synthetic_ester", (26, 39, 68)), ("silicone", (9, 16, 46))],
)
def test_triangle_3_moves_three_ethylene_lines(fluid, lines):
    found = [
        zone(fluid, 100 - line + below - acetylene, line - below, acetylene)
        for line, acetylene in zip(lines, (50, 0, 0), strict=True)
        for below in (0.5, 0)
    ]
    assert found == ["D1", "D2", "T1", "T2", "T2", "T3"]


@pytest.mark.parametrize("zones", [TRIANGLE_2_ZONES, *TRIANGLE_3_ZONES.values()])
def test_no_gap_or_overlap(zones):
    shares = grid(200)
    ppm = np.zeros((len(shares), 5))
    ppm[:, [1, 3, 4]] = shares
    matches = sum(Method("", [rule])(ppm) != "none" for rule in zones)
    assert shares[matches != 1].tolist() == []


@pytest.mark.parametrize("method_set", ["switching", "silicone", "natural_ester", "bushing"])
def test_the_drawn_triangle_is_the_one_that_classifies(method_set):
    [diagram] = diagrams.diagrams_for(method_set)
    ppm = 10 + np.random.default_rng(1).uniform(0, 100, (1000, 5)) ** 2
    points = [diagrams.point_in(diagram, place) for place in diagrams.positions(ppm)]
    found = METHOD_SETS[method_set][diagram["method"]](ppm)
    for name, outlines in diagram["zones"].items():
        inside = np.any([Outline(outline).contains_points(points) for outline in outlines], axis=0)
        assert (inside == (found == name)).all(), name


@pytest.mark.parametrize(
    ("ppm", "expected"),
    [
        ((9000, 500, 100, 2, 0), "partial_discharge"),
        ((9000, 500, 100, 20, 30), "discharge"),
        ((100, 200, 50, 300, 0), "thermal"),
        ((100, 7, 50, 50, 0), "none"),
    ],
)
def test_bushing_ratios(ppm, expected):
    assert answers("bushing", *ppm)["bushing_ratios"] == expected


def test_the_ratio_of_ethylene_to_acetylene():
    found = [answers("switching", 0, 1, 0, e, 100)["c2h4_c2h2"] for e in (33, 34, 251, 901)]
    assert found == ["none", "alert", "warning", "alarm"]


def test_mineral_oils_methods_do_not_run_elsewhere():
    arc = (420, 95, 18, 140, 260)
    assert answers("natural_ester", *arc) == {"duval_triangle_3": "D2"}
    assert answers("vacuum", *arc) == {"duval_triangle_1": "D2"}
    assert answers("none", *arc) == {}
    assert not {"duval_triangle_2", "duval_triangle_3"} & answers("mineral", *arc).keys()


def test_every_method_has_a_title_and_every_answer_a_meaning():
    assert METHOD_TITLES.keys() == Methods.__annotations__.keys()
    unexplained = {
        (name, answer)
        for methods in METHOD_SETS.values()
        for name, method in methods.items()
        for answer, _ in method.rules
        if answer and not answer.isdigit() and meaning(name, answer) == answer
    }
    assert unexplained == set()


def test_chendongs_relation_takes_ppb_and_stays_within_reason():
    found = [degree_of_polymerisation(ppb) for ppb in (0.001, 1, 1000, 6457, 1e6)]
    assert found == pytest.approx([1288.6, 1288.6, 431.4, 200, 0], abs=0.1)
