"""The warnings that a diagnosis can carry, beyond those raised while its sample is read."""

import math
from collections.abc import Sequence

from faultgas.diagnosis.case import BadChannel
from faultgas.diagnosis.memory import figure
from faultgas.diagnosis.periods import write_date
from faultgas.diagnosis.state import Loss
from faultgas.domain.gases import ENGLISH_NAMES, FAULT_GASES, KEY_GASES
from faultgas.domain.samples import Notice, Sample

NO_SIGNAL = Notice(
    code="no_signal",
    message="Every gas is 0, as when a monitor is down. This is not a healthy reading.",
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
BURNING_PAPER = Notice(
    code="paper_involvement",
    message="Carbon monoxide is rising with a CO2/CO under 3: paper is probably burning.",
)
STRAY_GASSING = Notice(
    code="stray_gassing",
    message="Hydrogen, methane and ethane with no ethylene or acetylene may be the oil's own stray "
    "gassing, which is common in new oil. Partial discharge can look the same.",
)


def missing_gases(five: Sequence[float]) -> Notice:
    names = ", ".join(gas for gas, ppm in zip(KEY_GASES, five, strict=True) if math.isnan(ppm))
    message = f"Not reported: {names}. The networks need all five gases, and did not run on it."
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


def gas_loss(losses: Sequence[Loss]) -> Notice:
    falls = "; ".join(
        f"{ENGLISH_NAMES[loss.gas]} from {figure(loss.before)} to {figure(loss.value)} ppm"
        for loss in losses
    )
    message = (
        f"Gas fell faster than oil loses it ({falls}). The oil was treated, or a sample was "
        "mislabelled or lost its gas. Record the treatment, or resample."
    )
    return Notice(code="gas_loss", message=message)


def unconfirmed_reading(reason: str) -> Notice:
    message = f"The monitor's last reading is not yet confirmed: {reason[0].lower()}{reason[1:]}"
    return Notice(code="unconfirmed_reading", message=message)


def monitor_channels(channels: Sequence[BadChannel]) -> Notice:
    """One sentence for the channels that have the same fault."""
    names: dict[str, list[str]] = {}
    for channel in channels:
        names.setdefault(_channel_fault(channel), []).append(ENGLISH_NAMES[channel.gas])
    sentences = [
        f"The monitor's {', '.join(others)} and {last} channels have {fault}."
        if others
        else f"The monitor's {last} channel has {fault}."
        for fault, (*others, last) in names.items()
    ]
    return Notice(code="monitor_channel", message=" ".join(sentences))


def _channel_fault(channel: BadChannel) -> str:
    if channel.laboratory_value is not None and channel.state == "at_odds":
        found = f"a laboratory found {figure(channel.laboratory_value)}"
        return f"read {figure(channel.value)} ppm where {found}"
    if math.isinf(channel.since):
        return "failed"
    since = write_date(channel.since)
    if channel.state == "frozen":
        return f"read exactly the same since {since}"
    if channel.state == "failed":
        return f"failed, with no good reading since {since}"
    return f"sent nothing since {since}"
