"""What was found inside a transformer, beside what its oil had shown."""

import math
from datetime import datetime
from typing import NamedTuple

import sqlalchemy as sa

from faultgas.db.schema import EARLIEST, assets, events, from_ticks, samples
from faultgas.diagnosis.course import TREATMENTS
from faultgas.domain.faults import Fault
from faultgas.domain.gases import KEY_GASES
from faultgas.fleet.details import stored_details
from faultgas.fleet.events import StoredEvent, read_events
from faultgas.fleet.records import stored_sample
from faultgas.fleet.store import Fleet

#: How many of the samples before an inspection are searched for a complete one.
_SEARCHED = 200


class InspectedSample(NamedTuple):
    asset: str
    inspected_at: datetime
    fault: Fault
    sampled_at: datetime
    #: In the order of KEY_GASES.
    ppm: list[float]


def inspected_samples(fleet: Fleet) -> list[InspectedSample]:
    """Each real main tank's inspections that name a fault, with the last complete sample before.

    The sample is of mineral oil, and of the oil that the inspection saw: none was treated between.
    """
    real = events.c.asset_id.in_(sa.select(assets.c.id).where(~assets.c.demo))
    with fleet.database.reading() as connection:
        known = read_events(connection, real, events.c.compartment == "main_tank")
        treatments: dict[str, list[int]] = {}
        for event in known:
            if event.what.kind in TREATMENTS:
                treatments.setdefault(event.asset, []).append(event.what.at)
        found = [
            _paired(connection, event, event.what.fault, treatments.get(event.asset, []))
            for event in known
            if event.what.kind == "inspection" and event.what.fault
        ]
    return [pair for pair in found if pair]


def _paired(
    connection: sa.Connection, event: StoredEvent, fault: Fault, treatments: list[int]
) -> InspectedSample | None:
    at = event.what.at
    since = max((treated for treated in treatments if treated < at), default=EARLIEST)
    query = (
        sa.select(samples, assets.c.details)
        .join(assets, assets.c.id == samples.c.asset_id)
        .where(assets.c.id == event.asset, samples.c.sampled_at.between(since, at))
        .where(samples.c.compartment == "main_tank", ~samples.c.excluded)
    )
    for row in connection.execute(
        query.order_by(samples.c.sampled_at.desc()).limit(_SEARCHED)
    ).all():
        sample = stored_sample(row.reading, row.sampled_at, row.source or None)
        fluid = sample.fluid if sample.fluid_given else stored_details(row.details)[0].fluid
        ppm = sample.ppm[: len(KEY_GASES)]
        # A sample dated as a treatment follows it, even on the day of the inspection.
        usable = sample.has_signal and row.sampled_at not in {at} & set(treatments)
        same_tank = event.what.is_about(("main_tank", row.position))
        if usable and same_tank and fluid == "mineral" and not math.isnan(sum(ppm)):
            sampled_at = from_ticks(row.sampled_at)
            return InspectedSample(event.asset, from_ticks(at), fault, sampled_at, ppm)
    return None
