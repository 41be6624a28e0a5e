"""A sample with all that its history says of it: what a step hands on to be diagnosed."""

from collections.abc import Sequence
from typing import NamedTuple

from msgspec import Struct

from faultgas.diagnosis.changes import Past
from faultgas.diagnosis.memory import Memory
from faultgas.diagnosis.ranks import RANK
from faultgas.diagnosis.state import Loss, OpenFinding
from faultgas.domain.diagnosis import ChannelState
from faultgas.domain.gases import KEY_GASES
from faultgas.domain.samples import Sample
from faultgas.domain.values import Source
from faultgas.standards.profiles import Profile


class BadChannel(NamedTuple):
    gas: str
    state: ChannelState
    #: Its last good reading, and that reading's time.
    value: float
    since: float
    #: What a laboratory found, if it is at odds with one.
    laboratory_value: float | None


class Case(Struct, gc=False):
    sample: Sample
    profile: Profile
    source: Source | None
    age_years: float | None
    #: The compartment's, of both sources, worst first.
    findings: tuple[OpenFinding, ...] = ()
    #: When the interval to the next laboratory sample began; None for a sample with no date.
    due_from: float | None = None
    past: Past | None = None
    #: Its past without the latest resamples, which must not hide a rise.
    other_pasts: tuple[Past, ...] = ()
    bad_channels: tuple[BadChannel, ...] = ()
    losses: tuple[Loss, ...] = ()
    #: Where there is furfural to report.
    paper: Memory | None = None
    #: The findings without those that a monitor's next reading has yet to confirm.
    confirmed: tuple[OpenFinding, ...] = ()
    #: For a condition: the worst of those, if it would raise the priority.
    unconfirmed: OpenFinding | None = None


def worst_first(findings: Sequence[OpenFinding]) -> tuple[OpenFinding, ...]:
    """Within a priority: acetylene, the other four, then the rest; and the latest to grow."""
    return tuple(sorted(findings, key=_weight, reverse=True) if len(findings) > 1 else findings)


#: Ethylene, the gas of a hot fault, before the gases of milder ones.
_GAS_WEIGHT = dict(zip(KEY_GASES, (1, 1, 1, 2, 3), strict=True))


def _weight(finding: OpenFinding) -> tuple[int, int, float, float]:
    return RANK[finding.priority], _GAS_WEIGHT.get(finding.gas, 0), finding.grew_at, finding.level
