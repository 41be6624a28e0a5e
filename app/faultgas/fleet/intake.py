"""Adds samples to one asset. A single post and a whole import both come through here."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from typing import Any

import orjson
import sqlalchemy as sa
from typing_extensions import TypedDict

from faultgas.db.schema import samples
from faultgas.diagnosis.diagnoser import Diagnoser
from faultgas.diagnosis.notices import INFERRED_MONITOR
from faultgas.domain.diagnosis import Diagnosis
from faultgas.domain.errors import ConflictError, FaultgasError, InvalidInputError
from faultgas.domain.faults import Fault, Priority
from faultgas.domain.samples import SOURCES, Sample, Source
from faultgas.fleet.assets import Asset
from faultgas.fleet.condition import refresh
from faultgas.fleet.history import History, ticks_of
from faultgas.fleet.sources import infer_source

#: Room for a clock that is set to the wrong time zone.
CLOCK_SLACK = timedelta(days=2)

_STORED = sa.select(
    samples.c.sampled_at, samples.c.source, samples.c.source_given, samples.c.reading
).where(
    samples.c.asset_id == sa.bindparam("asset"),
    samples.c.sampled_at.between(sa.bindparam("first"), sa.bindparam("last")),
)


class Outline(TypedDict):
    """What was answered when a sample was stored."""

    priority: Priority | None
    fault: Fault | None
    status: int | None
    uncertainty: float
    model_version: str


@dataclass(slots=True)
class Outcome:
    stored: bool = False
    #: Why the sample was refused. With neither, it was there already.
    error: FaultgasError | None = None
    diagnosis: Diagnosis | None = None


def check_storable(sample: Sample) -> None:
    if sample.sampled_at is None:
        raise InvalidInputError.at("sampled_at", "sampled_at is required to store a sample")
    # It would stay the latest sample, and hide every real one after it.
    if sample.sampled_at > datetime.now(UTC) + CLOCK_SLACK:
        raise InvalidInputError.at("sampled_at", "sampled_at is in the future")
    if sample.history:
        raise InvalidInputError.at(
            "history", "a stored sample's history is the asset's; post each sample"
        )


def _reading(sample: Sample) -> dict[str, Any]:
    fields = sample.fields()
    del fields["sampled_at"]
    fields.pop("source", None)
    return fields


def _same(one: dict[str, Any], other: dict[str, Any]) -> bool:
    """A sample is the same under another id, as when a report is numbered anew."""
    return one | {"id": None} == other | {"id": None}


def add_samples(
    asset: Asset, new: Sequence[Sample], diagnoser: Diagnoser, answer: bool = False
) -> list[Outcome]:
    """Store samples that passed `check_storable`. With `answer`, outcomes have their diagnoses."""
    times = [ticks_of(sample) for sample in new]
    readings: dict[tuple[Source, int], dict[str, Any]] = {}
    guessed: dict[int, Source] = {}
    rows = asset.connection.execute(
        _STORED, {"asset": asset.id, "first": min(times), "last": max(times)}
    )
    for at, source, given, text in rows:
        readings[source, at] = orjson.loads(text)
        if not given:
            guessed[at] = source

    # A sample sent again without a source belongs where it went the first time.
    unplaced = set()
    for sample, at in zip(new, times, strict=True):
        if sample.source is None:
            for source in SOURCES:
                if (source, at) in readings and _same(readings[source, at], _reading(sample)):
                    guessed[at] = source
            if at not in guessed:
                unplaced.add(at)
    relabelled = False
    if unplaced:
        source, relabelled = infer_source(asset, unplaced)
        guessed |= dict.fromkeys(unplaced, source)

    outcomes = [Outcome() for _ in new]
    due: dict[Source, dict[int, int]] = {}
    for index, (sample, at) in enumerate(zip(new, times, strict=True)):
        source, reading = sample.source or guessed[at], _reading(sample)
        if (source, at) not in readings:
            readings[source, at] = reading
            outcomes[index].stored = True
        elif not _same(readings[source, at], reading):
            outcomes[index].error = ConflictError(
                f"{asset.id!r} already has other values from source {source} at "
                f"{sample.fields()['sampled_at']}. Delete that sample first if it is wrong."
            )
            continue
        if answer or outcomes[index].stored:
            due.setdefault(source, {})[at] = index

    added: dict[Source, list[int]] = {}
    for source, indices in due.items():
        history = History(asset, source)
        known = history.around(min(indices), max(indices))
        known |= {at: replace(new[index], source=source) for at, index in indices.items()}
        inserts = []
        diagnoses = history.diagnose(diagnoser, known, list(indices), branches=answer)
        for (at, index), diagnosis in zip(indices.items(), diagnoses, strict=True):
            sample = new[index]
            if answer:
                if sample.source is None and source == "monitor":
                    diagnosis["warnings"].append(INFERRED_MONITOR)
                outcomes[index].diagnosis = diagnosis
            if outcomes[index].stored:
                inserts.append(_row(asset, source, at, sample, readings[source, at], diagnosis))
        if inserts:
            asset.connection.execute(samples.insert(), inserts)
            usable = [row["sampled_at"] for row in inserts if row["usable"]]
            if usable or not (asset.series.get(source) or {}).get("held"):
                added[source] = usable
    if added or relabelled:
        refresh(asset, diagnoser, None if relabelled else added)
    return outcomes


def _row(
    asset: Asset, source: Source, at: int, sample: Sample, reading: object, diagnosis: Diagnosis
) -> dict[str, Any]:
    outline = Outline(
        priority=diagnosis["priority"],
        fault=diagnosis["fault"],
        status=diagnosis["status"]["level"],
        uncertainty=diagnosis["uncertainty"],
        model_version=diagnosis["model_version"],
    )
    return {
        "asset_id": asset.id,
        "source": source,
        "sampled_at": at,
        "source_given": sample.source is not None,
        "usable": sample.usable,
        "reading": orjson.dumps(reading).decode(),
        "diagnosis": orjson.dumps(outline).decode(),
    }
