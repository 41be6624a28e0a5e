"""All the published methods at once, as the `methods` of a diagnosis."""

from functools import lru_cache
from typing import NamedTuple, cast

import numpy as np

from faultgas.domain.arrays import Floats
from faultgas.domain.diagnosis import Methods
from faultgas.standards import pentagons, ratios, triangles
from faultgas.standards.rules import Rulebook

_METHODS = {
    "duval_triangle_1": triangles.duval_triangle_1,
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
}
_RULEBOOK = Rulebook([*_METHODS.values(), pentagons.duval_pentagon_1_at_lower_floor])

NOT_APPLICABLE = cast(Methods, dict.fromkeys(Methods.__annotations__))


class Answers(NamedTuple):
    methods: Methods
    #: Pentagon 1 names another zone when non-detects are raised to a lower floor.
    depends_on_floor: bool


def apply_methods(ppm: Floats) -> list[Answers]:
    """Samples that match the same rules share one Answers, which must not be changed."""
    return [_answers(tuple(rules)) for rules in _RULEBOOK.match(ppm).tolist()]


@lru_cache(maxsize=8192)
def _answers(rules: tuple[int, ...]) -> Answers:
    *answers, at_lower_floor = _RULEBOOK.answers[np.array(rules)].tolist()
    methods = cast(Methods, {**NOT_APPLICABLE, **dict(zip(_METHODS, answers, strict=True))})
    methods["dlt_722"] = ratios.dlt_722_fault(methods["dlt_722_code"])
    return Answers(methods, methods["duval_pentagon_1"] != at_lower_floor)
