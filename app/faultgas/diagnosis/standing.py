"""A compartment's priority from step to step: its worst finding's, or its IEEE status's."""

from collections.abc import Sequence

from faultgas.diagnosis.periods import WEEK
from faultgas.diagnosis.ranks import RANK
from faultgas.diagnosis.state import NEVER, OpenFinding, Standing
from faultgas.domain.faults import Priority
from faultgas.domain.values import Source

#: Noise takes a monitor back and forth across IEEE's limits, so its `watch` is held this long.
MONITOR_HOLD = WEEK


def note_calm_priority(standing: Standing, source: Source, priority: Priority, at: float) -> None:
    """Take what one sample's status calls for. A monitor needs two readings running."""
    if source == "lab":
        standing.lab = priority
    else:
        raised = priority == "watch"
        if raised and standing.just_raised:
            standing.raised_at = at
        standing.just_raised, standing.monitor = raised, "none"
    if standing.monitor:
        held = at - standing.raised_at < MONITOR_HOLD
        standing.monitor = "watch" if held else "none"
        standing.raised_at = standing.raised_at if held else NEVER


def update_priority(standing: Standing, findings: Sequence[OpenFinding], at: float) -> None:
    worst = findings[0].priority if findings else None
    priority = max(worst, standing.lab, standing.monitor, key=RANK.__getitem__)
    if priority != standing.priority or standing.since == NEVER:
        standing.priority, standing.since = priority, at
