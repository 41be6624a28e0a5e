"""The age of a winding's paper, from the furfural in its oil."""

import math
from functools import lru_cache

RELATION = "Chendong"
#: About the degree of polymerisation at which paper has lost its strength. New paper has 1000-1200.
END_OF_LIFE = 200


@lru_cache(maxsize=1024)  # Each value stays in a trend for several samples.
def degree_of_polymerisation(furfural_ppb: float) -> float:
    """Chendong's relation, DP = (1.51 - log10 F) / 0.0035, with F the furfural (2-FAL) in ppm.

    Under 1 ppb it would give paper that is better than new, so it stops there. It understates
    the ageing of thermally upgraded paper.

    >>> round(degree_of_polymerisation(1000))
    431
    """
    return max((1.51 - math.log10(max(furfural_ppb, 1) / 1000)) / 0.0035, 0.0)
