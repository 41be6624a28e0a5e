"""A compartment's history, thinned to what a chart can show."""

import math
import statistics
from itertools import islice

import numpy as np
import orjson
import sqlalchemy as sa
from typing_extensions import TypedDict

from faultgas.db.schema import assets, samples
from faultgas.domain.arrays import Bools, Floats
from faultgas.domain.channels import DOUBTFUL
from faultgas.domain.gas_keys import squeeze
from faultgas.domain.gases import FAULT_GASES, KEY_GASES
from faultgas.domain.samples import Sample
from faultgas.domain.values import SOURCES, Source
from faultgas.fleet.details import AssetDetails, stored_details
from faultgas.fleet.fields import CompartmentWord, Position
from faultgas.fleet.filters import SOURCE, Period
from faultgas.fleet.ids import stored_id
from faultgas.fleet.paging import Row, every_row
from faultgas.fleet.queries import Queries
from faultgas.fleet.records import stored_sample
from faultgas.standards.diagrams import positions
from faultgas.standards.ieee import TABLE_1, TABLE_2, table_column
from faultgas.standards.limits import MethodSet
from faultgas.standards.profiles import Profiles

QUANTITIES = (*FAULT_GASES, "water", "furfural")
#: A longer series is thinned.
MAX_POINTS = 1000
#: Its time is cut into this many periods, and each keeps its first and last reading, and those
#: with the highest and lowest of each quantity.
PERIODS = 100
#: The path on the triangle is of this many runs' medians.
PATH_POINTS = 16
_HELD = 20_000


class TrendFilter(Period):
    asset: str
    compartment: CompartmentWord = "main_tank"
    position: Position = None


class Series(TypedDict):
    """Every point is a real reading, whole and at its own time."""

    source: Source
    #: How many readings there are, and whether some are left out.
    count: int
    thinned: bool
    #: In Unix seconds, oldest first.
    times: list[float]
    #: With water and furfural. Null where not measured.
    gases: dict[str, list[float | None]]
    #: On Duval's triangle, oldest first.
    path: list[list[float]]


class Trend(TypedDict):
    asset: str
    series: list[Series]
    #: For each gas, a lower and a higher limit, or null where it has none; and what they are.
    limits: dict[str, list[float | None]]
    limit_names: list[str]
    #: Which diagrams apply.
    methods: MethodSet | None


def asset_trend(queries: Queries, wanted: TrendFilter) -> Trend:
    fleet, at = queries.fleet, samples.c.sampled_at
    with fleet.reading() as connection:
        name = stored_id(connection, wanted.asset)
        details = connection.scalar(sa.select(assets.c.details).where(assets.c.id == name)) or "{}"
    query = sa.select(at, samples.c.source, SOURCE, samples.c.reading).where(
        samples.c.asset_id == name,
        samples.c.compartment == wanted.compartment,
        samples.c.position == squeeze(wanted.position or ""),
        ~samples.c.excluded,
        *Period(end=wanted.end).covering(at),
    )
    start = sa.and_(sa.true(), *Period(start=wanted.start).covering(at))
    rows = every_row(fleet.reading, query, [at, samples.c.source], start)

    points = {source: np.empty((0, 1 + len(QUANTITIES))) for source in SOURCES}
    counts = dict.fromkeys(SOURCES, 0)
    newest = None
    while page := list(islice(rows, _HELD)):
        for source in SOURCES:
            new = _points([row for row in page if row[2] == source])
            counts[source] += len(new)
            points[source] = _thin(np.concatenate([points[source], new]))
        newest = page[-1]
    series = [
        _series(source, points[source], counts[source]) for source in SOURCES if counts[source]
    ]
    trend = Trend(asset=name, series=series, limits={}, limit_names=[], methods=None)
    if newest:
        _add_limits(trend, _sample(newest), stored_details(details)[0], fleet.diagnoser.profiles)
    return trend


def _sample(row: Row) -> Sample:
    return stored_sample(row.reading, row.sampled_at, row.source or None)


def _points(rows: list[Row]) -> Floats:
    """A time and the QUANTITIES for each reading that has a signal."""
    table = np.empty((len(rows), 1 + len(QUANTITIES)))
    table[:, 0] = [row[0] / 1e6 for row in rows]
    for index, row in enumerate(rows):
        values = list(map(orjson.loads(row[3]).get, QUANTITIES))
        table[index, 1:] = -1 if str in map(type, values) else values
    # Only readings with a non-detect or a bad channel need the sample's own reader.
    unusual = ((table < 0) | np.isin(table, list(DOUBTFUL)))[:, 1:].any(axis=1)
    signal: Bools = np.logical_or.reduce(table[:, 1:] > 0, axis=1)
    for index in np.flatnonzero(unusual).tolist():
        sample = _sample(rows[index])
        table[index, 1:] = [*sample.ppm[: len(FAULT_GASES)], sample.water, sample.furfural]
        signal[index] = sample.has_signal or (table[index, 1:] > 0).any()
    return table[signal]


def _thin(points: Floats) -> Floats:
    if len(points) <= MAX_POINTS:
        return points
    edges = np.linspace(points[0, 0], points[-1, 0], PERIODS, endpoint=False)
    starts = np.unique(points[:, 0].searchsorted(edges)).tolist()
    kept: set[int] = set()
    for start, period in zip(starts, np.split(points, starts[1:]), strict=True):
        measured = period[:, ~np.isnan(period).all(axis=0)]
        kept.update(start + np.nanargmin(measured, axis=0), start + np.nanargmax(measured, axis=0))
    return points[sorted(kept)]


def _series(source: Source, points: Floats, count: int) -> Series:
    key_gases = points[:, 1 : 1 + len(KEY_GASES)]
    runs = np.array_split(key_gases, min(PATH_POINTS, len(points)))
    medians = [[_median(gas) for gas in run.T.tolist()] for run in runs]
    times, *columns = points.T.tolist()
    return Series(
        source=source,
        count=count,
        thinned=len(points) < count,
        times=times,
        gases={
            name: [None if math.isnan(value) else value for value in column]
            for name, column in zip(QUANTITIES, columns, strict=True)
        },
        path=[point["triangle"] for point in positions(np.array(medians)) if point["triangle"]],
    )


def _median(values: list[float]) -> float:
    return statistics.median([value for value in values if not math.isnan(value)] or [math.nan])


def _add_limits(trend: Trend, sample: Sample, details: AssetDetails, profiles: Profiles) -> None:
    """Those that hold for the newest sample."""
    profile = profiles.choose(
        sample.fluid if sample.fluid_given else details.fluid,
        sample.compartment,
        sample.tap_changer or details.tap_changer,
        sample.shared_oil or details.shared_oil,
        details.limits,
    )
    trend["methods"] = profile.methods
    if profile.networks:
        age = sample.age_years
        if age is None and details.year_built and sample.sampled_at:
            age = max(sample.sampled_at.year - details.year_built, 0)
        column = table_column(sample.ppm, age)
        pairs = list(zip(TABLE_1[column].tolist(), TABLE_2[column].tolist(), strict=True))
        trend["limit_names"] = ["IEEE Table 1", "IEEE Table 2"]
    else:
        pairs = list(zip(profile.watch, profile.high, strict=True))
        trend["limit_names"] = ["Watch level", "High level"]
    for gas, pair in zip(FAULT_GASES, pairs, strict=True):
        if any(map(math.isfinite, pair)):
            trend["limits"][gas] = [limit if math.isfinite(limit) else None for limit in pair]
