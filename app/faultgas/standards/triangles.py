"""Duval's triangles. Lower limits are inclusive and upper limits exclusive."""

from faultgas.domain.gases import C2H2, C2H4, C2H6, CH4, H2
from faultgas.standards.limits import MethodSet
from faultgas.standards.rules import Method, Rule, level, needs, percentages

TRIANGLE_1_GASES = (CH4, C2H4, C2H2)


def _fault_zones(d1_d2: int, t1_t2: int, t2_t3: int) -> list[Rule]:
    """Triangle 1, given the percentages of ethylene at which three pairs of zones meet."""
    m, e, a = percentages(*TRIANGLE_1_GASES)
    return [
        ("PD", m >= 98),
        ("T1", (m < 98) & (e < t1_t2) & (a < 4)),
        ("T2", (e >= t1_t2) & (e < t2_t3) & (a < 4)),
        ("T3", (e >= t2_t3) & (a < 15)),
        ("D1", (e < d1_d2) & (a >= 13)),
        ("D2", (e >= d1_d2) & (a >= 29)),
        ("D2", (e >= d1_d2) & (e < 40) & (a >= 13) & (a < 29)),
        ("DT", (e < t2_t3) & (a >= 4) & (a < 13)),
        ("DT", (e >= 40) & (e < t2_t3) & (a >= 13) & (a < 29)),
        ("DT", (e >= t2_t3) & (a >= 15) & (a < 29)),
    ]


def _triangle_2_zones() -> list[Rule]:
    m, e, a = percentages(*TRIANGLE_1_GASES)
    return [
        ("N", (m >= 2) & (m < 19) & (e >= 6) & (e < 23)),
        ("D1", (m < 19) & (e < 6)),
        ("D1", (m < 2) & (e >= 6) & (e < 23)),
        ("X1", (m >= 19) & (e < 23)),
        ("X3", (e >= 23) & (a >= 15)),
        ("T2", (e >= 23) & (e < 50) & (a < 15)),
        ("T3", (e >= 50) & (a < 15)),
    ]


#: Convex pieces that do not overlap. The diagrams are drawn from these same regions.
TRIANGLE_1_ZONES = _fault_zones(d1_d2=23, t1_t2=20, t2_t3=50)
TRIANGLE_2_ZONES = _triangle_2_zones()
TRIANGLE_3_ZONES: dict[MethodSet, list[Rule]] = {
    "natural_ester": _fault_zones(d1_d2=25, t1_t2=43, t2_t3=63),
    "synthetic_ester": _fault_zones(d1_d2=26, t1_t2=39, t2_t3=68),
    "silicone": _fault_zones(d1_d2=9, t1_t2=16, t2_t3=46),
}
TOO_LITTLE_SWITCHING_GAS = (level(C2H4) < 10) & (level(C2H2) < 10)


def _only_after(*zones: str) -> list[Rule]:
    others: list[Rule] = [(None, where) for zone, where in TRIANGLE_1_ZONES if zone not in zones]
    return needs(*TRIANGLE_1_GASES) + others


def _triangle_4_zones() -> list[Rule]:
    h, m, n = percentages(H2, CH4, C2H6)
    return [
        ("O", (n >= 30) & (h < 9)),
        ("ND", n >= 46),
        ("S", n >= 30),
        ("C", (n >= 24) & (h < 15)),
        ("S", n >= 24),
        ("C", m >= 36),
        ("PD", (n < 1) & (m >= 2) & (m < 15)),
    ]


def _triangle_5_zones() -> list[Rule]:
    _, e, n = percentages(CH4, C2H4, C2H6)
    return [
        ("O", (e < 10) & (n >= 54)),
        ("S", (e < 10) & (n >= 15)),
        ("PD", (e < 1) & (n >= 2)),
        ("O", e < 10),
        ("T2", (n < 12) & (e < 35)),
        ("C", (n >= 12) & (n < 14) & (e < 50)),
        ("C", (n >= 14) & (n < 30) & (e < 70)),
        ("ND", (n >= 30) & (e < 35)),
    ]


duval_triangle_1 = Method(
    "IEEE C57.104-2019, Table 6",
    needs(*TRIANGLE_1_GASES) + TRIANGLE_1_ZONES,
)
duval_triangle_4 = Method(
    "IEEE C57.104-2019, Table D.3",
    _only_after("PD", "T1", "T2") + needs(H2, CH4, C2H6) + _triangle_4_zones(),
    otherwise="S",
)
duval_triangle_5 = Method(
    "IEEE C57.104-2019, Table D.4",
    _only_after("T2", "T3") + needs(CH4, C2H4, C2H6) + _triangle_5_zones(),
    otherwise="T3",
)
duval_triangle_2 = Method(
    "Duval 2008, for tap changers that arc in oil; two transcriptions of his workbook",
    [*needs(*TRIANGLE_1_GASES), (None, TOO_LITTLE_SWITCHING_GAS), *TRIANGLE_2_ZONES],
)
duval_triangle_3 = {
    fluid: Method(
        "Duval 2008, for fluids other than mineral oil; two transcriptions of his workbook",
        needs(*TRIANGLE_1_GASES) + zones,
    )
    for fluid, zones in TRIANGLE_3_ZONES.items()
}
