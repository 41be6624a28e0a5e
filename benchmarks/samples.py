"""Made-up samples, varied so that no cache can answer them."""

from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from itertools import islice

import numpy as np

from faultgas.domain.gases import KEY_GASES

PATTERNS = {
    "normal": (12, 6, 4, 3, 0.2),
    "PD": (1100, 70, 15, 2, 0.2),
    "D1": (140, 22, 4, 18, 90),
    "D2": (700, 260, 35, 430, 520),
    "T1": (35, 110, 140, 16, 0.2),
    "T2": (80, 380, 120, 270, 0.8),
    "T3": (110, 260, 75, 820, 9),
}
START = datetime(2015, 1, 1, tzinfo=UTC)


def varied(seed: int = 0, spread: float = 0.8) -> Iterator[dict[str, float]]:
    """Each class in turn, for ever."""
    rng = np.random.default_rng(seed)
    patterns = np.tile(list(PATTERNS.values()), (100, 1))
    while True:
        for gases in (patterns * rng.lognormal(0, spread, patterns.shape)).round(1).tolist():
            yield dict(zip(KEY_GASES, gases, strict=True))


def labelled_csv(rows: int) -> str:
    names = list(PATTERNS)
    cases = enumerate(islice(varied(spread=0.2), rows))
    lines = [",".join([*map(str, gases.values()), names[n % len(names)]]) for n, gases in cases]
    return "\n".join([",".join([*KEY_GASES, "label"]), *lines])


def fleet_csv(assets: range, samples: int, spacing: timedelta = timedelta(days=20)) -> bytes:
    """A file with asset and date columns, in which each unit's gases wander about a pattern."""
    rng = np.random.default_rng(assets.start)
    lines = ["Transformer,Sample date,H2,CH4,C2H6,C2H4,C2H2,CO,CO2"]
    dates = [f"{START + n * spacing:%Y-%m-%d %H:%M}" for n in range(samples)]
    for asset, gases in zip(assets, varied(assets.start), strict=False):
        values = np.array([*gases.values(), 300, 2500]) * rng.lognormal(0, 0.1, (samples, 7))
        for date, row in zip(dates, values.round(1).tolist(), strict=True):
            lines.append(f"T{asset},{date},{','.join(map(str, row))}")
    return "\n".join(lines).encode()
