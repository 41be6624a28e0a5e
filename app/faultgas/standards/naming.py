"""Names a fault where the networks do not apply, once the gas has shown that there is one.

These tables join the published zones and ratios into one answer, and are this project's.
"""

from functools import cache

from faultgas.domain.gases import C2H2, C2H4, C2H6, CH4, H2
from faultgas.standards.limits import MethodSet
from faultgas.standards.ratios import R1, R2
from faultgas.standards.rules import Method, Rule, level, measured, needs, percentages, ratio
from faultgas.standards.soft import SoftZones
from faultgas.standards.triangles import TRIANGLE_1_GASES, TRIANGLE_1_ZONES, TRIANGLE_3_ZONES

#: In zone X3 of a tap changer, less ethylene to acetylene than this is arcing and not coking.
COKING_RATIO = 0.6

_METHANE, _ETHYLENE, _ACETYLENE = percentages(*TRIANGLE_1_GASES)

# The triangles leave out hydrogen, so they would name almost pure hydrogen from the traces beside
# it. Heat makes far more methane than this with its hydrogen.
_PARTIAL_DISCHARGE: Rule = (
    "PD",
    measured(H2) & (R1 < 0.15) & (ratio(C2H4, H2) < 0.07) & (level(C2H2) <= 2),
)
# They leave out ethane too, which alone means mild heating.
_MILD_HEATING: Rule = ("T1", (percentages(C2H6, CH4, C2H4)[0] >= 70) & (level(C2H2) <= 2))
_BUSHING_DISCHARGE = (R2 > 1) & (level(C2H2) > 2)


def _contacts(coking_from: float) -> list[Rule]:
    """Triangle 2, with its two-faced zones X1 and X3 divided between arcing and heating."""
    return [
        ("D2", (_ETHYLENE >= 23) & (ratio(C2H4, C2H2) < coking_from)),
        ("T3", _ETHYLENE >= 50),
        ("T2", _ETHYLENE >= 23),
        ("T1", (_METHANE >= 19) & (_ACETYLENE < 15)),
        ("D1", _ETHYLENE < 23),
    ]


_ZONES: dict[MethodSet, list[Rule]] = {
    **TRIANGLE_3_ZONES,
    "switching": _contacts(coking_from=COKING_RATIO),
    # A selector should not arc at all, so its acetylene counts for more.
    "selector": _contacts(coking_from=1),
    "vacuum": TRIANGLE_1_ZONES,
    "bushing": [
        ("D1", _BUSHING_DISCHARGE & (_ETHYLENE < 23)),
        ("D2", _BUSHING_DISCHARGE),
        *TRIANGLE_1_ZONES,
    ],
}


@cache
def fault_namer(method_set: MethodSet) -> SoftZones:
    """From (n, 5) gases that include the triangle's three, to (n, 7) probabilities."""
    ethane: list[Rule] = [] if method_set == "natural_ester" else [_MILD_HEATING]
    rules = [_PARTIAL_DISCHARGE, *ethane, *needs(*TRIANGLE_1_GASES), *_ZONES[method_set]]
    return SoftZones([Method("docs/equipment.md", rules)])
