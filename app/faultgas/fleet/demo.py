"""A made-up fleet, so that an empty installation has something to show."""

from collections.abc import Iterator
from datetime import UTC, datetime, timedelta

import numpy as np

from faultgas.domain.gases import FAULT_GASES
from faultgas.domain.samples import Sample, parse_sample
from faultgas.fleet.assets import AssetDetails

_HEALTHY = np.array([14, 7, 5, 4, 0, 240, 2100])
_NOTHING = [0] * len(FAULT_GASES)
# The story, its source, the gas that it adds, over what last part of the series, and days silent.
_STORIES = (
    ("Arcing has begun", "monitor", [260, 70, 9, 105, 130, 60, 200], 0.12, 0),
    ("Hot joint", "lab", [110, 260, 85, 620, 4, 180, 1300], 0.45, 9),
    ("Partial discharge", "lab", [640, 52, 9, 1, 0, 20, 300], 0.6, 31),
    ("Running warm", "lab", [15, 33, 27, 9, 0, 210, 1700], 1.0, 54),
    ("Ageing paper", "lab", [0, 0, 0, 0, 0, 620, 6400], 1.0, 70),
    ("Monitor has gone quiet", "monitor", _NOTHING, 1.0, 12),
    ("Healthy, monitored", "monitor", _NOTHING, 1.0, 0),
    ("Healthy", "lab", _NOTHING, 1.0, 88),
)


def demonstration_fleet() -> Iterator[tuple[str, AssetDetails, list[Sample]]]:
    rng = np.random.default_rng(0)
    now = datetime.now(UTC).replace(minute=0, second=0, microsecond=0)
    for number, (story, source, added, part, silent) in enumerate(_STORIES, 1):
        count, spacing = (
            (180, timedelta(hours=12)) if source == "monitor" else (10, timedelta(days=182))
        )
        growth = ((np.linspace(0, 1, count) - 1) / part + 1).clip(0) ** 1.5
        ppm = (_HEALTHY + np.outer(growth, added)) * rng.normal(1, 0.02, (count, len(_HEALTHY)))
        samples = [
            parse_sample(
                dict(zip(FAULT_GASES, gases, strict=True))
                | {"source": source, "sampled_at": now - timedelta(days=silent) - back * spacing}
            )
            for back, gases in enumerate(ppm.round(1).tolist()[::-1])
        ]
        details = AssetDetails(name=story, location="Exampleton", year_built=2020 - 4 * number)
        yield f"DEMO-{number}", details, samples
