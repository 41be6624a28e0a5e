"""The published methods that apply to a kind of equipment, as the `methods` of a diagnosis."""

from functools import cache, lru_cache
from itertools import repeat
from typing import cast

import numpy as np
from msgspec import Struct

from faultgas.domain.arrays import Floats
from faultgas.domain.methods import Methods
from faultgas.standards import pentagons, ratios, triangles
from faultgas.standards.limits import MethodSet
from faultgas.standards.rules import Method, Rulebook

#: Not a method of its own: it shows whether Pentagon 1's zone depends on the detection floor.
_AT_LOWER_FLOOR = "duval_pentagon_1_at_lower_floor"
_SWITCHING = {"duval_triangle_2": triangles.duval_triangle_2, "c2h4_c2h2": ratios.c2h4_c2h2}
_TRIANGLE_1 = {"duval_triangle_1": triangles.duval_triangle_1}

METHOD_SETS: dict[MethodSet, dict[str, Method]] = {
    "mineral": {
        **_TRIANGLE_1,
        "duval_triangle_4": triangles.duval_triangle_4,
        "duval_triangle_5": triangles.duval_triangle_5,
        "duval_pentagon_1": pentagons.duval_pentagon_1,
        "duval_pentagon_2": pentagons.duval_pentagon_2,
        "iec_ratios": ratios.iec_ratios,
        "rogers": ratios.rogers,
        "doernenburg": ratios.doernenburg,
        "key_gas": ratios.key_gas,
        "dlt_722_code": ratios.dlt_722_code,
        "co2_co": ratios.co2_co,
        "c2h2_h2": ratios.c2h2_h2,
        _AT_LOWER_FLOOR: pentagons.duval_pentagon_1_at_lower_floor,
    },
    **{name: {"duval_triangle_3": method} for name, method in triangles.duval_triangle_3.items()},
    "switching": _SWITCHING,
    "selector": _SWITCHING,
    "vacuum": _TRIANGLE_1,
    "bushing": {"bushing_ratios": ratios.bushing_ratios, **_TRIANGLE_1},
    "none": {},
}


class Answers(Struct, frozen=True, gc=False):
    methods: Methods
    #: Pentagon 1 names another zone when non-detects are raised to a lower floor.
    depends_on_floor: bool


def no_methods() -> Methods:
    return cast(Methods, dict.fromkeys(Methods.__annotations__))


def apply_methods(ppm: Floats, method_set: MethodSet = "mineral") -> list[Answers]:
    """For (n, 5 or more) gases in the order of GASES, NaN where missing.

    Samples with the same answers share them.
    """
    if not METHOD_SETS[method_set]:
        return [Answers(no_methods(), False) for _ in ppm]
    return list(map(_answers, repeat(method_set), *_rulebook(method_set).match(ppm).T.tolist()))


@cache
def _rulebook(method_set: MethodSet) -> Rulebook:
    return Rulebook(METHOD_SETS[method_set].values())


@lru_cache(maxsize=8192)
def _answers(method_set: MethodSet, *rules: int) -> Answers:
    """Most samples match a combination of rules that another has matched before."""
    answers = _rulebook(method_set).answers[np.array(rules)].tolist()
    found = dict(zip(METHOD_SETS[method_set], answers, strict=True))
    depends_on_floor = found.pop(_AT_LOWER_FLOOR, None) != found.get("duval_pentagon_1")
    methods = cast(Methods, {**no_methods(), **found})
    methods["dlt_722"] = ratios.dlt_722_fault(methods["dlt_722_code"])
    return Answers(methods, depends_on_floor)
