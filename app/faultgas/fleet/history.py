"""Loads just the stored samples that a diagnosis needs, however many an asset has."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import orjson
import sqlalchemy as sa

from faultgas.db.schema import EARLIEST, LATEST, from_ticks, samples, to_ticks
from faultgas.diagnosis.diagnoser import Diagnoser
from faultgas.diagnosis.trends import EARLIER_POINTS, MONTH, SMOOTHING_READINGS
from faultgas.domain.diagnosis import Diagnosis
from faultgas.domain.samples import Sample, Source, parse_sample
from faultgas.fleet.assets import Asset

#: Readings loaded before each point: a trend's median, of readings that are medians of three.
LEAD = max(EARLIER_POINTS, SMOOTHING_READINGS) + 2

_AT = samples.c.sampled_at
_SERIES = (samples.c.asset_id == sa.bindparam("asset")) & (
    samples.c.source == sa.bindparam("source")
)
_USABLE = _SERIES & samples.c.usable & (sa.bindparam("floor") <= _AT)
_ROWS = sa.select(_AT, samples.c.reading)
_BEFORE = _ROWS.where(_USABLE, sa.bindparam("first") > _AT).order_by(_AT.desc()).limit(LEAD)
_BETWEEN = _ROWS.where(
    _SERIES, samples.c.usable, _AT.between(sa.bindparam("first"), sa.bindparam("last"))
)
_WINDOW = sa.union_all(sa.select(_BEFORE.subquery()), _BETWEEN)
_OPENING = _ROWS.where(_USABLE).order_by(_AT).limit(LEAD)
_NEWEST = sa.select(_AT).where(_USABLE, sa.bindparam("first") > _AT).order_by(_AT.desc()).limit(500)
_LAST = _ROWS.where(_SERIES).order_by(_AT.desc()).limit(1)


def stored_sample(reading: str, ticks: int, source: Source) -> Sample:
    sample = parse_sample(orjson.loads(reading))
    sample.sampled_at, sample.source = from_ticks(ticks), source
    return sample


def ticks_of(sample: Sample) -> int:
    assert sample.sampled_at is not None
    return to_ticks(sample.sampled_at)


@dataclass(frozen=True)
class History:
    """An asset's samples from one source."""

    asset: Asset
    source: Source

    def _rows(self, query: sa.Executable, **times: int) -> Sequence[sa.Row[int, str]]:
        values = {"asset": self.asset.id, "source": self.source, **times}
        return self.asset.connection.execute(query, values).all()

    def around(self, first: int, last: int) -> dict[int, Sample]:
        """By time, the usable samples from `first` to `last` and all that their trends rest on."""
        baseline = self.asset.baseline
        floor = baseline if first >= baseline else EARLIEST
        month = to_ticks(MONTH)
        rows: list[Any] = []
        loaded_from = last + 1
        for back in range(EARLIER_POINTS + 1 if self.source == "monitor" else 1):
            start, end = max(first - back * month, floor), min(last - back * month, loaded_from - 1)
            found = self._rows(_WINDOW, floor=floor, first=start, last=end)
            rows += found
            loaded_from = start
            if not any(ticks < start for ticks, _ in found):
                # The series starts later than this, so its first readings may be the baseline.
                rows += self._rows(_OPENING, floor=floor) if back else ()
                break
        readings = dict(rows)
        return {at: stored_sample(readings[at], at, self.source) for at in sorted(readings)}

    def times_backwards(self) -> Iterator[int]:
        """The times of the usable samples, newest first, read as they are asked for."""
        before = LATEST
        while page := self._rows(_NEWEST, floor=EARLIEST, first=before):
            yield from (row[0] for row in page)
            before = page[-1][0]

    def last(self) -> Sample | None:
        """The newest sample, usable or not."""
        return next((stored_sample(text, at, self.source) for at, text in self._rows(_LAST)), None)

    def diagnose(
        self,
        diagnoser: Diagnoser,
        known: dict[int, Sample],
        times: Sequence[int],
        branches: bool = True,
    ) -> Iterator[Diagnosis]:
        """The samples at `times`, each with the earlier ones of `known` since its baseline."""
        rows = {ticks: row for row, ticks in enumerate(known)}
        baseline = self.asset.baseline
        return diagnoser.diagnose_series(
            [self.asset.details.describe(sample) for sample in known.values()],
            [ticks >= baseline for ticks in known],
            [rows[ticks] for ticks in times],
            branches,
        )
