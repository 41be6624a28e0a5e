"""Decides which series a sample joins when it does not say whether it is a lab's or a monitor's."""

from collections.abc import Collection
from itertools import pairwise

import sqlalchemy as sa

from faultgas.db.schema import samples, to_ticks
from faultgas.diagnosis.trends import MONITOR_SPACING
from faultgas.domain.samples import Source
from faultgas.fleet.assets import Asset

#: This many new samples show their own spacing.
SELF_EVIDENT = 3
#: Fewer are judged with this many stored ones, and until an asset has that many, they relabel them.
NEIGHBOURS = 20


def infer_source(asset: Asset, times: Collection[int]) -> tuple[Source, bool]:
    """The source of new samples at `times`, and whether stored ones were relabelled to match."""
    if len(times) >= SELF_EVIDENT:
        return _by_spacing(times), False
    at, own = samples.c.sampled_at, samples.c.asset_id == asset.id
    undeclared = own & (samples.c.source_given == sa.false())

    def newest(which: sa.ColumnElement[bool]) -> dict[int, Source]:
        query = sa.select(at, samples.c.source).where(which).order_by(at.desc()).limit(NEIGHBOURS)
        return dict(asset.connection.execute(query).all())

    earlier = newest(undeclared)
    source = _by_spacing({*times, *(earlier or newest(own))})
    if len(earlier) == NEIGHBOURS or all(was == source for was in earlier.values()):
        return source, False
    twin = samples.alias()
    taken = sa.exists().where(
        twin.c.asset_id == asset.id, twin.c.source == source, twin.c.sampled_at == at
    )
    asset.connection.execute(samples.update().where(undeclared, ~taken).values(source=source))
    return source, True


def _by_spacing(times: Collection[int]) -> Source:
    short = [b - a < to_ticks(MONITOR_SPACING) for a, b in pairwise(sorted(times))]
    return "monitor" if 2 * sum(short) > len(short) else "lab"
