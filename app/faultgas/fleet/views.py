"""What reading the fleet gives. These types are what the code builds and what OpenAPI publishes."""

from functools import lru_cache
from typing import NamedTuple, NotRequired, cast

import orjson
from typing_extensions import TypedDict

from faultgas.db.schema import from_ticks
from faultgas.domain.compartments import Compartment, TapChanger
from faultgas.domain.diagnosis import Condition, Outline
from faultgas.domain.faults import Priority
from faultgas.domain.fluids import Fluid
from faultgas.domain.samples import Notice
from faultgas.domain.values import Source, write_time
from faultgas.fleet.records import Reading, SampleRow

#: A number, or the text of a non-detect or of a failed channel.
Reported = float | str


class AssetView(TypedDict):
    id: str
    name: str | None
    location: str | None
    notes: str | None
    year_built: int | None
    fluid: Fluid
    oil_treated_at: str | None
    serial: str | None
    manufacturer: str | None
    rated_kv: float | None
    rated_mva: float | None
    oil_litres: float | None
    tap_changer: TapChanger | None
    in_service: bool
    shared_oil: bool
    #: By compartment, then kind of limit, then gas or priority.
    limits: dict[Compartment, dict[str, dict[str, float]]] | None
    demo: bool
    #: That of its worst compartment; null until it has a sample.
    condition: Condition | None
    #: Worst first.
    compartments: list[Condition]
    #: `asset_matched`, if it was named in another case or spacing.
    warnings: NotRequired[list[Notice]]


class _Reported(TypedDict, total=False):
    h2: Reported
    ch4: Reported
    c2h6: Reported
    c2h4: Reported
    c2h2: Reported
    co: Reported
    co2: Reported
    o2: Reported
    n2: Reported
    water: Reported
    furfural: Reported
    id: str | int
    age_years: float
    fluid: Fluid
    position: str
    tap_changer: TapChanger
    shared_oil: bool


class StoredSample(_Reported):
    """The sample's fields as they were reported or corrected."""

    sampled_at: str
    source: Source
    compartment: Compartment
    excluded: bool
    note: str | None
    #: The fields that a correction replaced.
    first_reported: Reading | None
    #: What was answered when it was stored or corrected; null if it is excluded.
    diagnosis: Outline | None
    warnings: NotRequired[list[Notice]]


class PriorityChange(TypedDict):
    asset: str
    compartment: Compartment
    position: str | None
    #: The time of the sample or event that moved the priority.
    at: str
    before: Priority | None
    after: Priority | None


class Summary(TypedDict):
    total: int
    #: `unknown` counts the assets without one.
    priority: dict[str, int]
    quality: dict[str, int]
    overdue: int
    #: Not overdue, and due within 30 days.
    due_soon: int
    demo: int


class Version(NamedTuple):
    """It differs whenever the asset's view does."""

    created_at: int
    revision: int
    stale: bool
    overdue: bool


@lru_cache(maxsize=4096)  # Many assets are sampled on one date, or read at one time.
def time_text(ticks: int) -> str:
    return write_time(from_ticks(ticks))


def sample_view(row: SampleRow, source: Source | None) -> StoredSample:
    view = {
        "sampled_at": time_text(row.sampled_at),
        "source": source or "lab",
        **orjson.loads(row.reading),
        "compartment": row.compartment,
        "excluded": row.excluded,
        "note": row.note,
        "first_reported": row.first_reported and orjson.loads(row.first_reported),
        "diagnosis": row.diagnosis and orjson.loads(row.diagnosis),
    }
    return cast(StoredSample, view)
