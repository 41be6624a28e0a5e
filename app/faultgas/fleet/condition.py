"""An asset's condition: a steady verdict from noisy readings.

A laboratory series stands on its latest sample. A monitor's readings are each replaced by the
median of the last three and diagnosed, and every verdict is held for seven days of further
readings. Among the held verdicts of the highest priority, the commonest fault wins, and the
condition is the diagnosis of the latest reading that gave it. The result depends on the stored
samples alone, not on the order in which they came.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from datetime import timedelta
from typing import Any, NamedTuple, NotRequired, cast

import numpy as np
import orjson

from faultgas.db.schema import EARLIEST, from_ticks, to_ticks
from faultgas.diagnosis.diagnoser import Diagnoser
from faultgas.diagnosis.trends import median
from faultgas.domain.diagnosis import Diagnosis
from faultgas.domain.faults import Fault
from faultgas.domain.gases import GASES
from faultgas.domain.samples import SOURCES, Sample, Source, write_time
from faultgas.fleet.assets import URGENCY, Asset
from faultgas.fleet.history import History, ticks_of

MEDIAN_OF = 3
HOLD = to_ticks(timedelta(days=7))
#: A silence counts for no more than this towards the hold: no news is not good news.
LONGEST_GAP = to_ticks(timedelta(days=1))
#: The verdicts of one rank that vote on the fault.
VOTERS = 48


class Condition(Diagnosis):
    """The diagnosis that stands for an asset."""

    #: The values that it rests on, smoothed if they are a monitor's, and their time.
    gases: dict[str, float | str]
    as_of: str
    #: The asset's newest sample that had a signal.
    last_sampled_at: NotRequired[str]
    #: The asset has a monitor, and it has sent nothing usable lately.
    stale: NotRequired[bool]


class Held(NamedTuple):
    at: int
    #: For how long readings have come since the next one after it.
    age: int
    #: Lowest is worst.
    rank: int
    fault: Fault | None


def _rank(diagnosis: Diagnosis) -> int:
    """At one priority a discharge comes first, so that a new arc does not wait to win a vote."""
    arcing = diagnosis["priority"] == "urgent" and diagnosis["family"] == "discharge"
    return -1 if arcing else URGENCY[diagnosis["priority"]]


def refresh(
    asset: Asset, diagnoser: Diagnoser, added: dict[Source, list[int]] | None = None
) -> None:
    """Bring the condition up to date after usable samples were added at these times, or else
    after any change at all."""
    for source in SOURCES:
        state = asset.series.get(source)
        if state and state["condition"]["model_version"] != diagnoser.model.version:
            state = None
        elif added is not None and source not in added:
            continue
        times = sorted(added.get(source, ())) if added else []
        if not (
            state and times and state["held"] and state["seen"] < times[0] and len(times) < VOTERS
        ):
            state, times = None, []
        asset.series[source] = _follow(History(asset, source), diagnoser, state, times)

    states = [state for state in asset.series.values() if state]
    # What came before an oil treatment stands only until there is a sample from after it.
    states = [state for state in states if state["seen"] >= asset.baseline] or states
    condition = None
    if states:
        condition = min(states, key=lambda s: (_rank(s["condition"]), -s["seen"]))["condition"]
        if (seen := max(state["seen"] for state in states)) > EARLIEST:
            condition = condition | {"last_sampled_at": write_time(from_ticks(seen))}
    monitor = asset.series.get("monitor")
    asset.update(
        urgency=URGENCY[condition and condition["priority"]],
        fault=condition and condition["fault"],
        model_version=diagnoser.model.version,
        monitor_seen_at=monitor and monitor["seen"],
        condition=condition and orjson.dumps(condition).decode(),
        series=orjson.dumps(asset.series).decode(),
    )


def _follow(
    history: History, diagnoser: Diagnoser, state: dict[str, Any] | None, times: Sequence[int]
) -> dict[str, Any] | None:
    """A series' state after the samples at `times`; without a state, from the stored samples."""
    times = times or _times_that_count(history)
    if not times:
        sample = history.last()
        if sample is None:
            return None
        condition = _condition(
            diagnoser.diagnose([history.asset.details.describe(sample)])[0], sample
        )
        return {"seen": EARLIEST, "held": [], "condition": condition}

    held = [Held(*verdict) for verdict in state["held"]] if state else []
    conditions = _conditions(history, diagnoser, times)
    baseline = history.asset.baseline
    for at, condition in conditions.items():
        if history.source == "lab" or (held and held[-1].at < baseline <= at):
            held = []
        held = _hold(held, Held(at, 0, _rank(condition), condition["fault"]))

    worst = min(verdict.rank for verdict in held)
    voters = [verdict for verdict in reversed(held) if verdict.rank == worst]
    fault = Counter(verdict.fault for verdict in voters).most_common(1)[0][0]  # newest on a tie
    chosen = next(verdict.at for verdict in voters if verdict.fault == fault)
    if state and state["chosen"] == chosen:
        conditions[chosen] = state["condition"]
    elif chosen not in conditions:
        conditions = _conditions(history, diagnoser, [chosen])
    state = {"seen": times[-1], "chosen": chosen, "held": [tuple(verdict) for verdict in held]}
    return state | {"condition": conditions[chosen]}


def _hold(held: list[Held], verdict: Held) -> list[Held]:
    """Add a verdict, and drop those that have had their seven days or lost their vote."""
    kept, places = [verdict], Counter([verdict.rank])
    step = min(verdict.at - held[-1].at, LONGEST_GAP) if held else 0
    for position, (at, age, rank, fault) in enumerate(reversed(held)):
        age += step if position else 0
        places[rank] += 1
        if age < HOLD and places[rank] <= VOTERS:
            kept.append(Held(at, age, rank, fault))
    return kept[::-1]


def _times_that_count(history: History) -> list[int]:
    """In order, the times of the latest samples, as far back as a verdict could still be held."""
    times: list[int] = []
    age = 0
    for at in history.times_backwards():
        if times and (history.source == "lab" or age >= HOLD):
            break
        age += min(times[-1] - at, LONGEST_GAP) if times else 0
        times.append(at)
    return times[::-1]


def _conditions(
    history: History, diagnoser: Diagnoser, times: Sequence[int]
) -> dict[int, Condition]:
    known = history.around(times[0], times[-1])
    if history.source == "monitor":
        known = _smooth(known, history.asset.baseline)
    found = zip(times, history.diagnose(diagnoser, known, times), strict=True)
    return {at: _condition(diagnosis, known[at]) for at, diagnosis in found}


def _condition(diagnosis: Diagnosis, sample: Sample) -> Condition:
    as_of = write_time(from_ticks(ticks_of(sample)))
    return cast(Condition, {**diagnosis, "gases": sample.reported(), "as_of": as_of})


def _smooth(known: dict[int, Sample], baseline: int) -> dict[int, Sample]:
    """Each reading as the median of itself and the two before it, on its side of the baseline."""
    ppm = np.array([sample.ppm for sample in known.values()])
    after = np.array(list(known)) >= baseline
    window = np.arange(len(ppm))[:, None] - np.arange(MEDIAN_OF)
    used = (window >= 0) & (after[window.clip(0)] == after[:, None])
    medians = median(np.where(used[:, :, None], ppm[window.clip(0)], np.nan)).round(6).tolist()
    smoothed = {}
    for (at, sample), values in zip(known.items(), medians, strict=True):
        below = (sample.non_detects or {}).items()
        still_below = {gas: text for gas, text in below if values[GASES.index(gas)] == 0}
        smoothed[at] = replace(sample, ppm=values, non_detects=still_below or None)
    return smoothed
