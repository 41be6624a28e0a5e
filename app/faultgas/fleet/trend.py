"""An asset's history, thinned to what a chart can show."""

import numpy as np
from typing_extensions import TypedDict

from faultgas.diagnosis.trends import median
from faultgas.domain.gases import FAULT_GASES, GASES
from faultgas.domain.samples import SOURCES, Sample, Source, parse_sample
from faultgas.fleet.assets import AssetDetails
from faultgas.fleet.queries import Queries, SampleFilter
from faultgas.standards.diagrams import positions
from faultgas.standards.ieee import dga_status

#: The newest samples of each source that are drawn.
MAX_SAMPLES = 10_000
#: A longer series is cut into this many runs, each shown by its highest value, so no peak is lost.
MAX_POINTS = 500
#: The path on the triangle is of this many runs' medians.
PATH_POINTS = 16


class Series(TypedDict):
    source: Source
    #: In Unix seconds, oldest first.
    times: list[float]
    gases: dict[str, list[float | None]]
    #: On Duval's Triangle 1, oldest first.
    path: list[list[float]]


class Trend(TypedDict):
    series: list[Series]
    #: For each gas, Tables 1 and 2 of IEEE C57.104-2019 in the newest sample's column.
    limits: dict[str, list[float]]


def asset_trend(queries: Queries, asset_id: str) -> Trend:
    asset = queries.asset(asset_id)
    details = AssetDetails.model_validate(asset, extra="ignore")
    trend = Trend(series=[], limits={})
    newest: list[Sample] = []
    for source in SOURCES:
        wanted = SampleFilter(source=source, order="newest", limit=MAX_SAMPLES)
        items = queries.samples(asset_id, wanted, count=False)["items"]
        samples = [parse_sample({k: v for k, v in i.items() if k != "diagnosis"}) for i in items]
        if usable := [sample for sample in samples[::-1] if sample.usable]:
            trend["series"].append(_series(source, usable))
            newest.append(details.describe(usable[-1]))
    if newest:
        last = max(newest, key=lambda sample: sample.sampled_at or 0)
        limits = dga_status(np.array([last.ppm]), np.array([last.age_years], dtype=float)).limits
        trend["limits"] = dict(zip(FAULT_GASES, limits[0].T.tolist(), strict=True))
    return trend


def _series(source: Source, samples: list[Sample]) -> Series:
    ppm = np.array([sample.ppm for sample in samples]).reshape(-1, len(GASES))
    times = np.array([sample.sampled_at.timestamp() for sample in samples if sample.sampled_at])
    starts = np.unique(np.arange(MAX_POINTS) * len(ppm) // MAX_POINTS)
    peaks = np.fmax.reduceat(ppm, starts).T.tolist()  # NaN is written as null.
    runs = np.array_split(ppm[:, :5], min(PATH_POINTS, len(ppm)))
    path = positions(np.concatenate([median(run[None]) for run in runs]))
    return Series(
        source=source,
        times=np.maximum.reduceat(times, starts).tolist(),
        gases=dict(zip(FAULT_GASES, peaks, strict=False)),
        path=[point["triangle"] for point in path if point["triangle"]],
    )
