"""From drafts to the rows that store them."""

from collections import defaultdict
from collections.abc import Iterable

import msgspec

from faultgas.db import schema
from faultgas.db.bulk import Bulk, Writes
from faultgas.domain.names import fold
from faultgas.fleet.drafts import AssetDraft, CompartmentDraft
from faultgas.fleet.events import Occurrence
from faultgas.fleet.records import SampleRow
from faultgas.fleet.standing import Standing

_FIXED = ("id", "demo", "created_at", "folded", "claim")
_CHANGING = (
    *("revision", "edition", "rules", "model_version", *Standing._fields),
    *("oil_treated_at", "location", "search", "details"),
)
_PLACE = ("asset_id", "compartment", "position")
_OF_A_COMPARTMENT = ("inferred_source", "tally", "condition", "state")

_NEW_ASSETS = Bulk.insert(schema.assets, _FIXED + _CHANGING)
_ASSETS = Bulk.insert(schema.assets, _FIXED + _CHANGING, update=_CHANGING)
_OLD_SAMPLES = Bulk.delete(schema.samples, SampleRow._fields[:5])
_SAMPLES = Bulk.insert(schema.samples, SampleRow._fields)
_OLD_EVENTS = Bulk.delete(schema.events, ["id"])
_EVENTS = Bulk.insert(schema.events, ("asset_id", *Occurrence._fields, "actor", "import_id"))
_OLD_COMPARTMENTS = Bulk.delete(schema.compartments, _PLACE)
_COMPARTMENTS = Bulk.insert(
    schema.compartments, _PLACE + _OF_A_COMPARTMENT, update=_OF_A_COMPARTMENT
)
_OLD_CHECKPOINTS = Bulk.delete(schema.checkpoints, _PLACE, within="at")
_CHECKPOINTS = Bulk.insert(schema.checkpoints, (*_PLACE, "at", "state"))
_OLD_CHANGES = Bulk.delete(schema.priority_changes, _PLACE, within="at")
_CHANGES = Bulk.insert(schema.priority_changes, (*_PLACE, "at", "before", "after"))
_DELETIONS = (
    *(Bulk.delete(table, ["asset_id"]) for table in schema.OF_AN_ASSET),
    Bulk.delete(schema.assets, ["id"]),
)
_IN_ORDER = (
    *(_NEW_ASSETS, _ASSETS, _OLD_SAMPLES, _SAMPLES, _OLD_EVENTS, _EVENTS),
    *(_OLD_COMPARTMENTS, _COMPARTMENTS, _OLD_CHECKPOINTS, _CHECKPOINTS, _OLD_CHANGES, _CHANGES),
)

_Rows = defaultdict[Bulk, list[tuple[object, ...]]]
_write_tally = msgspec.msgpack.Encoder().encode


def saving(drafts: Iterable[AssetDraft]) -> Writes:
    """The drafts must be in the order of their ids, in which new ones take their locks."""
    rows: _Rows = defaultdict(list)
    now = schema.ticks_now()
    for draft in drafts:
        rows[_ASSETS if draft.before else _NEW_ASSETS].append(_asset_row(draft, now))
        for event in draft.events or ():
            if event.id is None:
                rows[_EVENTS].append((draft.id, *event.what, event.actor, event.import_id))
        rows[_OLD_EVENTS] += [(event.id,) for event in draft.removed_events]
        for part in draft.parts.values():
            if part.touched:
                _add_samples(rows, draft, part)
                _add_compartment(rows, draft, part)
    return Writes([(bulk, rows[bulk]) for bulk in _IN_ORDER if rows[bulk]])


def deleting(drafts: Iterable[AssetDraft]) -> Writes:
    ids = [(draft.id,) for draft in drafts]
    return Writes([(bulk, ids) for bulk in _DELETIONS if ids])


def _asset_row(draft: AssetDraft, now: int) -> tuple[object, ...]:
    details = draft.details
    words = draft.id, details.name, details.location, details.serial
    return (
        *(draft.id, draft.demo, now, fold(draft.id), draft.claim),
        *(draft.revision + 1, draft.next_edition or draft.edition),
        *(draft.rules, draft.model_version, *draft.after),
        draft.oil_treated_at,
        details.location and details.location.casefold(),
        " ".join(filter(None, words)).casefold(),
        draft.stored_details,
    )


def _add_samples(rows: _Rows, draft: AssetDraft, part: CompartmentDraft) -> None:
    asset, (compartment, position), revision = draft.id, part.place, draft.revision + 1
    rows[_OLD_SAMPLES] += [
        (asset, at, compartment, position, stated) for at, stated in sorted(part.removed)
    ]
    rows[_SAMPLES] += [
        (
            *(asset, new.at, compartment, position, new.stated, revision, new.import_id),
            *(new.excluded, new.note, new.reading, new.first_reported, new.outline),
        )
        for _, new in sorted(part.records.items())
        if new.new
    ]


def _add_compartment(rows: _Rows, draft: AssetDraft, part: CompartmentDraft) -> None:
    place = (draft.id, *part.place)
    if part.rewritten:
        rows[_OLD_CHECKPOINTS].append(place + part.rewritten)
        rows[_OLD_CHANGES].append(place + part.rewritten)
    if not part.tally.count:
        rows[_OLD_COMPARTMENTS].append(place)
        return
    tally = _write_tally(part.tally)
    rows[_COMPARTMENTS].append((*place, part.inferred_source, tally, part.condition, part.state))
    rows[_CHECKPOINTS] += [place + checkpoint for checkpoint in part.checkpoints]
    # A first sample that is healthy is no news.
    rows[_CHANGES] += [
        (*place, at, before, after)
        for at, (before, after) in part.changes.items()
        if before != after and (before, after) != (None, "none")
    ]
