"""Adds samples to assets. Posts and imports both come through here."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple, cast

from faultgas.db.bulk import in_batches
from faultgas.db.schema import from_ticks
from faultgas.diagnosis.notices import INFERRED_MONITOR
from faultgas.domain.diagnosis import Diagnosis
from faultgas.domain.errors import ConflictError, FaultgasError
from faultgas.domain.samples import Notice, Sample
from faultgas.domain.values import write_time
from faultgas.fleet.drafts import AssetDraft, CompartmentDraft
from faultgas.fleet.edit import Edit
from faultgas.fleet.events import Place
from faultgas.fleet.ids import matched, tidy_id
from faultgas.fleet.records import SampleRecord
from faultgas.fleet.store import Fleet, Manner

_EXCLUDED = "This sample is stored as excluded, so it was diagnosed alone and changes nothing."


@dataclass(frozen=True, slots=True)
class Post:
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


def take_in(
    edit: Edit, given: Sequence[tuple[AssetDraft, SampleRecord]]
) -> list[SampleRecord | ConflictError]:
    """Add the records that are new. Returns for each itself, the one it repeats, or its refusal."""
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

    outcomes: dict[int, SampleRecord | ConflictError] = {}
    for keys in in_batches(list(parts), 256):
        edit.history.load_small(parts[key][0] for key in keys if key in late)
        for key in keys:
            draft, part, indices = parts[key]
            by_time: defaultdict[int, list[SampleRecord]] = defaultdict(list)
            for row in edit.history.at(draft, part, late[key]) if key in late else ():
                by_time[row.sampled_at].append(SampleRecord.stored(row))
            for index in indices:
                record = given[index][1]
                outcomes[index] = outcome = _place(draft, part, record, by_time[record.at])
                if outcome is record:
                    by_time[record.at].append(record)
                    part.add(record)
                    draft.changed = True
    return [outcomes[index] for index in range(len(given))]


def _place(
    draft: AssetDraft, part: CompartmentDraft, record: SampleRecord, same_time: list[SampleRecord]
) -> SampleRecord | ConflictError:
    for other in same_time:
        # A sample sent again without a source belongs where it went the first time.
        if record.sample.source in (None, part.source_of(other)) and record.repeats(other):
            return other
    for other in same_time:
        if (source := part.source_of(other)) == part.source_of(record):
            return ConflictError(
                f"{draft.id!r} already has other values from source {source} at "
                f"{write_time(from_ticks(record.at))}. Correct that sample if it is wrong."
            )
    return record


def add_samples(fleet: Fleet, posts: Sequence[Post]) -> list[Posted | FaultgasError | None]:
    """Store the posts in one transaction. None for one that needs `add_slowly`."""
    outcomes, slow = fleet.post(partial(_draft_posts, posts))
    left_out = {draft.id for draft in slow}
    return [
        outcome
        if isinstance(outcome, FaultgasError)
        else None
        if outcome[0].id in left_out
        else _answer(fleet, post, *outcome)
        for post, outcome in zip(posts, outcomes, strict=True)
    ]


def add_slowly(fleet: Fleet, post: Post) -> Posted:
    """Store a sample that has much history to replay, without keeping other posts waiting."""
    (outcome,) = fleet.change("", partial(_draft_posts, [post]), Manner(answers=True))
    if isinstance(outcome, FaultgasError):
        raise outcome
    return _answer(fleet, post, *outcome)


def _draft_posts(
    posts: Sequence[Post], edit: Edit
) -> list[tuple[AssetDraft, SampleRecord] | FaultgasError]:
    edit.read([post.asset for post in posts])
    outcomes: list[tuple[AssetDraft, SampleRecord] | FaultgasError] = []
    for post in posts:
        try:
            outcomes.append((edit.for_data(post.asset), post.record))
        except ConflictError as error:
            outcomes.append(error)
    accepted = {n: outcome for n, outcome in enumerate(outcomes) if isinstance(outcome, tuple)}
    for (n, (draft, _)), found in zip(
        accepted.items(), take_in(edit, list(accepted.values())), strict=True
    ):
        if isinstance(found, SampleRecord) and not found.new:
            draft.part(found.sample.place).ask(found)
        outcomes[n] = (draft, found) if isinstance(found, SampleRecord) else found
    return outcomes


def _answer(fleet: Fleet, post: Post, draft: AssetDraft, record: SampleRecord) -> Posted:
    sample, stored = post.record.sample, record is post.record
    warnings = matched(post.given, draft.id)
    if record.excluded:
        diagnosis = fleet.diagnoser.diagnose([sample])[0]
        warnings.append(Notice(code="excluded", message=_EXCLUDED))
    else:
        diagnosis = cast(Diagnosis, record.answer)
    if sample.source is None and diagnosis["source"] == "monitor":
        warnings.append(INFERRED_MONITOR.copy())
    if warnings or not stored:  # A repeat in the same transaction shares the first one's answer.
        warnings = diagnosis["warnings"] + warnings
        diagnosis = {**diagnosis, "id": sample.id, "warnings": warnings}
    return Posted(draft.id, diagnosis, stored)
