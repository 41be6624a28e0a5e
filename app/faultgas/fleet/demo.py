"""A made-up fleet, so that an empty installation has something to show. Work for `Fleet.change`."""

from collections.abc import Iterator
from datetime import UTC, datetime, timedelta

import numpy as np
import sqlalchemy as sa

from faultgas.db.schema import assets, to_ticks
from faultgas.domain.errors import ConflictError
from faultgas.domain.gases import FAULT_GASES
from faultgas.domain.samples import parse_sample
from faultgas.fleet.demo_stories import STORIES, Sampling
from faultgas.fleet.details import AssetDetails
from faultgas.fleet.drafts import AssetDraft
from faultgas.fleet.edit import Edit
from faultgas.fleet.events import Occurrence, StoredEvent
from faultgas.fleet.intake import take_in
from faultgas.fleet.records import SampleRecord

_LOCATIONS = ("Exampleton North", "Exampleton South", "Sampleford", "Mockbridge", "Testwick Quay")


def add_demonstration(edit: Edit) -> None:
    stories = {f"DEMO-{number}": story for number, story in enumerate(STORIES, 1)}
    for taken in edit.exactly(stories):
        if taken.demo:
            return  # Another request has just added it.
        raise ConflictError(f"The demonstration needs the id {taken.id!r}, which is in use.")
    rng = np.random.default_rng(0)
    now = datetime.now(UTC).replace(minute=0, second=0, microsecond=0)
    for number, (name, story) in enumerate(stories.items()):
        draft = edit.drafts[name] = AssetDraft.new(name, demo=True)
        usual = {
            "name": story.name,
            "location": _LOCATIONS[number % len(_LOCATIONS)],
            "serial": f"EX-{40_117 + 263 * number}",
            "manufacturer": "Example Works",
            "year_built": 1985 + 7 * number % 25,
            "rated_kv": 132,
            "rated_mva": 90,
        }
        draft.set_details(AssetDetails.model_validate(usual | story.details))
        take_in(edit, [(draft, r) for one in story.samplings for r in _records(one, now, rng)])
        for days, kind, text, fault in story.events:
            what = Occurrence(kind, to_ticks(now - timedelta(days=days)), fault=fault, text=text)
            draft.add_event(StoredEvent(name, what, "demonstration"))
    edit.record("demonstration.added", None, None, {"assets": len(stories)})


def remove_demonstration(edit: Edit) -> None:
    drafts = edit.exactly(
        edit.connection.scalars(sa.select(assets.c.id).where(assets.c.demo)).all()
    )
    for draft in drafts:
        draft.deleted = draft.demo
    if drafts:
        edit.record("demonstration.removed", None, {"assets": len(drafts)}, None)


def _records(sampling: Sampling, now: datetime, rng: np.random.Generator) -> Iterator[SampleRecord]:
    known = sorted(sampling.levels)
    days = np.arange(known[0], known[-1] + sampling.every / 2, sampling.every)
    levels = np.array([sampling.levels[day] for day in known]).T
    ppm = np.array([np.interp(days, known, level) for level in levels]).T
    ppm *= rng.normal(1, sampling.noise, ppm.shape)
    for day, gases in zip(days.tolist(), ppm.round(1).tolist(), strict=True):
        fields: dict[str, object] = dict(zip(FAULT_GASES, gases, strict=True))
        if sampling.source == "lab":
            fields |= {"c2h2": fields["c2h2"] or "<0.5", "water": round(rng.normal(9, 1))}
        if sampling.furfural:
            first, last = sampling.furfural
            fields["furfural"] = round(np.interp(day, [known[0], known[-1]], [last, first]))
        fields |= {"source": sampling.source, "sampled_at": now - timedelta(days=day)}
        record = SampleRecord.of(parse_sample(fields | sampling.fields))
        record.excluded, record.note = bool(sampling.excluded), sampling.excluded
        yield record
