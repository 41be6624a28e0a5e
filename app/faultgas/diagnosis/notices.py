"""The warnings that a diagnosis can carry, beyond those raised while its sample is read."""

from functools import cache

from faultgas.domain.gases import FAULT_GASES, KEY_GASES
from faultgas.domain.samples import Notice, Sample

NO_SIGNAL = Notice(
    code="no_signal",
    message="Every gas is 0, as when a monitor is down. This is not a healthy reading.",
)
OUT_OF_SCOPE = Notice(
    code="out_of_scope",
    message="The limits and the training data cover mineral oil in the main tank only.",
)
INFERRED_MONITOR = Notice(
    code="source_inferred",
    message="The samples are under two days apart, so they were read as a monitor's.",
)
ATYPICAL = Notice(
    code="atypical",
    message="These gases are unlike any training case. Check the values, and rely on the status.",
)
PENTAGON_FLOOR = Notice(
    code="pentagon_floor",
    message="The pentagon's zone depends on how gases under 1 ppm are treated.",
)
PAPER = {
    "paper_involved": Notice(
        code="paper_involvement",
        message="CO2/CO is under 3 beside fault gases: paper is probably involved.",
    ),
    "paper_overheating": Notice(
        code="paper_involvement",
        message="CO2/CO is over 10 with high CO2: paper is mildly overheated, or oil is oxidising.",
    ),
}
TAP_CHANGER = Notice(
    code="tap_changer_contamination",
    message="C2H2/H2 is over 2. Tap-changer gas may be entering the main tank; rule that out, "
    "but treat the acetylene as a discharge until then.",
)


@cache
def missing_gases(missing: tuple[bool, ...]) -> Notice:
    names = ", ".join(gas for gas, absent in zip(KEY_GASES, missing, strict=True) if absent)
    message = f"Not reported: {names}. The networks need all five gases, and did not run."
    return Notice(code="missing_gas", message=message)


def coarse_non_detects(sample: Sample, limits: list[float]) -> list[Notice]:
    """Non-detects whose stated limit could hide a value over Table 1."""
    return [
        Notice(
            code="detection_limit",
            message=f"{gas} is reported as under {bound:g} ppm, but its limit is {limit:g} ppm.",
        )
        for gas, ppm, bound, limit in zip(
            FAULT_GASES, sample.ppm, sample.upper_bounds(), limits, strict=False
        )
        if ppm == 0 and bound > limit
    ]
