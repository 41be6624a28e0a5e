"""Adds samples to assets. Posts and imports both come through here."""

from collections import defaultdict
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import orjson
from msgspec import Struct

from faultgas.db.bulk import in_batches
from faultgas.diagnosis.notices import INFERRED_MONITOR
from faultgas.domain.diagnosis import Diagnosis
from faultgas.domain.errors import ConflictError, FaultgasError
from faultgas.domain.samples import Notice, Sample
from faultgas.fleet.drafts import AssetDraft, CompartmentDraft
from faultgas.fleet.edit import Edit
from faultgas.fleet.events import Place
from faultgas.fleet.ids import matched, tidy_id
from faultgas.fleet.past_imports import SentAgain
from faultgas.fleet.records import SampleRecord
from faultgas.fleet.store import POSTED, Fleet, Manner
from faultgas.fleet.views import time_text

_EXCLUDED = "This sample is stored as excluded, so it was diagnosed alone and changes nothing."


class Post(Struct, frozen=True, gc=False):
    """A sample for an asset, checked before it joins others in a transaction."""

    #: As it was given, and tidied.
    given: str
    asset: str
    record: SampleRecord

    @classmethod
    def of(cls, asset_id: str, sample: Sample) -> "Post":
        return cls(asset_id, tidy_id(asset_id), SampleRecord.of(sample))


class Posted(NamedTuple):
    #: The id that it is stored under.
    asset: str
    diagnosis: Diagnosis
    #: False if it was there already.
    stored: bool


class Taken(Struct, gc=False):
    draft: AssetDraft
    #: The record itself, or the one that it repeats or completes.
    record: SampleRecord
    #: False for a repeat.
    added: bool


def take_in(
    edit: Edit, given: Sequence[tuple[AssetDraft, SampleRecord]]
) -> list[Taken | ConflictError]:
    """Add the records that are new."""
    parts: dict[tuple[str, Place], tuple[AssetDraft, CompartmentDraft, list[int]]] = {}
    late: defaultdict[tuple[str, Place], set[int]] = defaultdict(set)
    for index, (draft, record) in enumerate(given):
        key = draft.id, record.sample.place
        if key not in parts:
            parts[key] = draft, draft.part(key[1]), []
        _, part, indices = parts[key]
        indices.append(index)
        if record.at <= part.tally.latest:  # A later one repeats none, and needs no query.
            late[key].add(record.at)

    outcomes: dict[int, Taken | ConflictError] = {}
    for keys in in_batches(list(parts), 256):
        edit.history.load_small(parts[key][0] for key in keys if key in late)
        for key in keys:
            draft, part, indices = parts[key]
            by_time: defaultdict[int, list[SampleRecord]] = defaultdict(list)
            for row in edit.history.at(draft, part, late[key]) if key in late else ():
                by_time[row.sampled_at].append(SampleRecord.stored(row))
            for index in indices:
                record = given[index][1]
                outcomes[index] = _place(edit, draft, part, record, by_time[record.at])
    return [outcomes[index] for index in range(len(given))]


def _place(
    edit: Edit,
    draft: AssetDraft,
    part: CompartmentDraft,
    record: SampleRecord,
    same_time: list[SampleRecord],
) -> Taken | ConflictError:
    for other in same_time:
        # A sample sent again without a source belongs where it went the first time.
        if record.sample.source in (None, part.source_of(other)) and record.repeats(other):
            return Taken(draft, other, added=False)
    for other in same_time:
        if (source := part.source_of(other)) == part.source_of(record):
            whole = other.completed_by(record)
            if whole is None:
                return ConflictError(
                    f"{draft.id!r} already has other values from source {source} at "
                    f"{time_text(record.at)}. Correct that sample if it is wrong."
                )
            if not other.new:
                readings = map(orjson.loads, (other.reading, whole.reading))
                before, after = ({"sampled_at": time_text(record.at), **r} for r in readings)
                edit.record("sample.completed", draft.id, before, after)
                other.import_id = None  # Else undoing its import would take the new values too.
                part.remove(other.key)
                part.add(other)
            # In place, so that all who were given `other` get the answer.
            other.sample, other.reading, other.new = whole.sample, whole.reading, True
            draft.changed, draft.next_edition = True, draft.edition + 1
            return Taken(draft, other, added=True)
    same_time.append(record)
    part.add(record)
    draft.changed = True
    return Taken(draft, record, added=True)


def add_samples(fleet: Fleet, posts: Sequence[Post]) -> list[Posted | FaultgasError | None]:
    """Store the posts in one transaction. None for one that needs `add_slowly`."""
    outcomes, slow = fleet.post(partial(_draft_posts, posts))
    left_out = {draft.id for draft in slow}
    results: list[Posted | FaultgasError | None] = []
    for post, outcome in zip(posts, outcomes, strict=True):
        if isinstance(outcome, ConflictError):
            results.append(outcome)
        else:
            results.append(None if outcome.draft.id in left_out else _answer(fleet, post, outcome))
    return results


def add_slowly(fleet: Fleet, post: Post) -> Posted:
    """Store a sample that has much history to replay, without keeping other posts waiting."""
    fleet.catch_up()  # Else after an upgrade the two would keep overtaking each other.
    (outcome,) = fleet.change(POSTED, partial(_draft_posts, [post]), Manner(answers=True))
    if isinstance(outcome, ConflictError):
        raise outcome
    return _answer(fleet, post, outcome)


def _draft_posts(posts: Sequence[Post], edit: Edit) -> list[Taken | ConflictError]:
    edit.read([post.asset for post in posts])
    refused, given = {}, []
    for index, post in enumerate(posts):
        try:
            given.append((edit.for_data(post.asset), post.record))
        except ConflictError as error:
            refused[index] = error
    outcomes = take_in(edit, given)
    sent_again = SentAgain()
    edit.afterwards.append(sent_again.keep)
    for outcome in outcomes:
        if isinstance(outcome, Taken) and not outcome.record.new:
            outcome.draft.part(outcome.record.sample.place).ask(outcome.record)
            sent_again.note(outcome.draft.id, outcome.record)
    rest = iter(outcomes)
    return [refused.get(index) or next(rest) for index in range(len(posts))]


def _answer(fleet: Fleet, post: Post, taken: Taken) -> Posted:
    sample, draft, record = post.record.sample, taken.draft, taken.record
    warnings = matched(post.given, draft.id)
    diagnosis = record.diagnosis
    if diagnosis is None:
        diagnosis = fleet.diagnoser.diagnose([sample])[0]
        warnings.append(Notice(code="excluded", message=_EXCLUDED))
    if sample.source is None and diagnosis["source"] == "monitor":
        warnings.append(INFERRED_MONITOR)
    if warnings or record is not post.record:  # Another post may share the record's answer.
        warnings = diagnosis["warnings"] + warnings
        diagnosis = {**diagnosis, "id": sample.id, "warnings": warnings}
    return Posted(draft.id, diagnosis, taken.added)
