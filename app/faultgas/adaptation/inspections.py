"""The fleet's stored inspections as cases, each with the last sample before it."""

from collections.abc import Iterable
from datetime import timedelta

from faultgas.adaptation.reading import Record
from faultgas.domain.gases import KEY_GASES
from faultgas.domain.samples import parse_sample
from faultgas.fleet.inspections import InspectedSample

#: An older sample may well come from before the fault began.
MAX_AGE = timedelta(days=180)


def inspection_records(inspections: Iterable[InspectedSample]) -> list[Record]:
    return [
        Record(
            f"{one.asset}, inspected {one.inspected_at:%Y-%m-%d}",
            parse_sample(dict(zip(KEY_GASES, one.ppm, strict=True))),
            one.fault,
            one.asset,
            unfit=(
                f"its last sample is over {MAX_AGE.days} days older"
                if one.inspected_at - one.sampled_at > MAX_AGE
                else ""
            ),
        )
        for one in inspections
    ]
