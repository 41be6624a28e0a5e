"""Changes by hand to details, samples and events. Each is work for `Fleet.change`."""

from datetime import timedelta
from typing import Annotated

import orjson
import sqlalchemy as sa
from msgspec.structs import replace
from pydantic import BaseModel, ConfigDict, Field, WithJsonSchema

from faultgas.db.schema import events, samples, ticks_now, to_ticks
from faultgas.domain.errors import ConflictError, InvalidInputError, NotFoundError
from faultgas.domain.gas_keys import squeeze
from faultgas.domain.samples import parse_sample
from faultgas.domain.values import Source
from faultgas.fleet.details import AssetDetails
from faultgas.fleet.drafts import AssetDraft, CompartmentDraft
from faultgas.fleet.edit import Edit
from faultgas.fleet.events import ACCEPTS_UP_TO, NewEvent, Occurrence, StoredEvent, read_events
from faultgas.fleet.fields import CompartmentWord, Paragraph, Position, Time
from faultgas.fleet.filters import SOURCE
from faultgas.fleet.ids import check_id, tidy_id
from faultgas.fleet.records import Reading, SampleRecord, SampleRow, reading_of
from faultgas.fleet.views import StoredSample, sample_view

#: How long a laboratory may take to report.
RESULTS_AWAITED = timedelta(days=30)

Value = Annotated[object, WithJsonSchema({"type": ["number", "string", "null"]})]


class WhichSample(BaseModel):
    """The time, and as much else as tells the sample from others of that time."""

    sampled_at: Time
    source: Source | None = None
    compartment: CompartmentWord | None = None
    position: Position = None


class Correction(BaseModel):
    """Only what is given changes, and null removes a value."""

    model_config = ConfigDict(extra="forbid")

    h2: Value = None
    ch4: Value = None
    c2h6: Value = None
    c2h4: Value = None
    c2h2: Value = None
    co: Value = None
    co2: Value = None
    o2: Value = None
    n2: Value = None
    water: Value = None
    furfural: Value = None
    id: Value = None
    age_years: Value = None
    fluid: Value = None
    excluded: bool = Field(default=False, description="It stays listed, and counts for nothing.")
    note: Paragraph | None = None

    def values(self) -> dict[str, object]:
        return {name: getattr(self, name) for name in self.model_fields_set - {"excluded", "note"}}


def put_asset(asset_id: str, details: AssetDetails, only_new: bool, edit: Edit) -> None:
    edit.exactly([asset_id])
    draft = edit.for_data(check_id(asset_id), exact=True)
    if only_new and draft.before:
        raise ConflictError(f"There is already an asset {asset_id!r}.")
    _change_details(edit, draft, details)


def ensure_asset(asset_id: str, edit: Edit) -> str:
    """The id that a sample for this one would be stored under. A new asset is created."""
    edit.read([asset_id := tidy_id(asset_id)])
    draft = edit.for_data(asset_id)
    if not draft.before:
        edit.record("asset.created", draft.id, None, {})
    return draft.id


def patch_asset(asset_id: str, given: AssetDetails, edit: Edit) -> str:
    """Returns the id that it is stored under."""
    draft = edit.existing(asset_id)
    _change_details(edit, draft, draft.details.with_those_of(given))
    return draft.id


def _change_details(edit: Edit, draft: AssetDraft, details: AssetDetails) -> None:
    before = orjson.loads(draft.stored_details) if draft.before else None
    draft.set_details(details)
    if before != (after := orjson.loads(draft.stored_details)):
        edit.record("asset.changed" if draft.before else "asset.created", draft.id, before, after)
    if event := note_treatment(edit, draft, details):
        edit.record("event.added", draft.id, None, event.view())


def note_treatment(
    edit: Edit, draft: AssetDraft, details: AssetDetails, import_id: int | None = None
) -> StoredEvent | None:
    """Add the event that `oil_treated_at` stands for, unless there is one of that time."""
    if details.oil_treated_at is None:
        return None
    edit.history.load_events([draft])
    at = to_ticks(details.oil_treated_at)
    if any(old.what.treats_the_main_tank and old.what.at == at for old in draft.events or ()):
        return None
    what = Occurrence("oil_treatment", at)
    return draft.add_event(StoredEvent(draft.id, what, edit.actor, import_id))


def delete_asset(asset_id: str, edit: Edit) -> None:
    draft = edit.existing(asset_id, exact=True)
    draft.deleted = True
    edit.history.load_events([draft])
    before = orjson.loads(draft.stored_details) | {
        "priority": draft.after.priority,
        "samples": draft.sample_count,
        "events": [event.view() for event in draft.events or ()],
    }
    edit.record("asset.deleted", draft.id, before, None)


def correct_sample(
    asset_id: str, which: WhichSample, correction: Correction, edit: Edit
) -> SampleRow:
    """Returns its row as it was."""
    draft = edit.existing(asset_id)
    part, row = _find(edit, draft, which)
    old = SampleRecord.stored(row)
    new = replace(old, new=True)
    if values := correction.values():
        fields: Reading = orjson.loads(row.reading)
        # Without a source, a value typed wrongly is refused rather than taken for a bad channel.
        typed = parse_sample({"h2": 0} | {k: v for k, v in values.items() if v is not None})
        for warning in typed.warnings:
            raise InvalidInputError(warning["message"].partition(";")[0] + ".")
        new.sample = parse_sample(fields | values, source=row.source or None)
        new.sample.sampled_at, new.reading = which.sampled_at, reading_of(new.sample)
        first = row.first_reported or row.reading
        new.first_reported = None if orjson.loads(first) == orjson.loads(new.reading) else first
    if "excluded" in correction.model_fields_set:
        new.excluded = correction.excluded
    if "note" in correction.model_fields_set:
        new.note = correction.note or None
    if new.excluded and not new.note and (not old.excluded or old.note):
        raise InvalidInputError.at("note", "note must say why the sample is excluded")
    if (new.reading, new.excluded, new.note) != (old.reading, old.excluded, old.note):
        draft.changed = True
        part.remove(old.key)
        part.add(new)
        action = "sample.excluded" if new.excluded and not old.excluded else "sample.corrected"
        after = row._replace(reading=new.reading, excluded=new.excluded, note=new.note)
        edit.record(action, draft.id, _shown(part, row), _shown(part, after))
    return row


def delete_sample(asset_id: str, which: WhichSample, edit: Edit) -> None:
    draft = edit.existing(asset_id, exact=True)
    part, row = _find(edit, draft, which)
    draft.changed = True
    part.remove((row.sampled_at, row.source))
    edit.record("sample.deleted", draft.id, _shown(part, row), None)


def _find(edit: Edit, draft: AssetDraft, which: WhichSample) -> tuple[CompartmentDraft, SampleRow]:
    query = sa.select(samples).where(
        samples.c.asset_id == draft.id,
        samples.c.sampled_at == to_ticks(which.sampled_at),
        samples.c.revision <= draft.revision,
    )
    found = []
    for row in map(SampleRow._make, edit.connection.execute(query).all()):
        part = draft.part((row.compartment, row.position))
        if (
            which.source in (None, row.source or part.inferred_source or "lab")
            and which.compartment in (None, row.compartment)
            and (which.position is None or squeeze(which.position) == row.position)
        ):
            found.append((part, row))
    # Nothing else could name the one without a position, or the one that states its source.
    if len(found) > 1 and which.compartment and not which.position:
        found = [(part, row) for part, row in found if not row.position] or found
    if len(found) > 1 and which.source and len({part.place for part, _ in found}) == 1:
        found = [(part, row) for part, row in found if row.source]
    if not found:
        raise NotFoundError(f"{draft.id!r} has no such sample.")
    if len(found) > 1:
        raise InvalidInputError(
            f"{draft.id!r} has {len(found)} samples then. Give source, compartment or position."
        )
    return found[0]


def _shown(part: CompartmentDraft, row: SampleRow) -> StoredSample:
    return sample_view(row, row.source or part.inferred_source)


def add_event(new: NewEvent, edit: Edit) -> tuple[StoredEvent, bool]:
    """Returns the event, which has its id once it is stored, and whether it was new."""
    draft = edit.existing(new.asset)
    edit.history.load_events([draft])
    given = StoredEvent(draft.id, _only_what_was_seen(edit, draft, new.occurrence()), edit.actor)
    event = draft.add_event(given)

    def learn_id(connection: sa.Connection) -> None:
        newest = sa.select(sa.func.max(events.c.id)).where(events.c.asset_id == draft.id)
        event.id = connection.scalar(newest)
        edit.record("event.added", draft.id, None, event.view())

    if event is given:
        edit.afterwards.append(learn_id)
    return event, event is given


def _only_what_was_seen(edit: Edit, draft: AssetDraft, what: Occurrence) -> Occurrence:
    """A baseline dated today must not accept last week's sample, whose result is still to come."""
    awaited_since = ticks_now() - to_ticks(RESULTS_AWAITED)
    if what.kind != "baseline" or what.at <= awaited_since:
        return what
    query = sa.select(samples.c.sampled_at).where(
        samples.c.asset_id == draft.id,
        samples.c.sampled_at.between(awaited_since, what.at),
        samples.c.compartment == what.compartment,
        ~samples.c.excluded,
        *([samples.c.position == squeeze(what.position)] if what.position else []),
    )
    query = query.order_by(samples.c.sampled_at.desc()).limit(1)
    for source, field in ACCEPTS_UP_TO.items():
        newest = edit.connection.scalar(query.where(SOURCE.in_([source])))
        if newest != what.at:
            what = what._replace(**{field: newest or awaited_since})  # type: ignore[arg-type]
    return what


def delete_event(event_id: int, edit: Edit) -> None:
    owners = [event.asset for event in read_events(edit.connection, events.c.id == event_id)]
    for draft in edit.exactly(owners):
        edit.history.load_events([draft])
        for event in draft.events or ():
            if event.id == event_id:
                draft.remove_event(event)
                edit.record("event.deleted", draft.id, event.view(), None)
                return
    raise NotFoundError(f"There is no event {event_id}.")
