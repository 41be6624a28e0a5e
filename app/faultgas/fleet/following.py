"""Takes changed compartments through the findings engine, many in each call.

A sample later than all others is one step from the stored state. Any other change is replayed
from the checkpoint before it, and only until the state is again what a later checkpoint recorded:
from there on, everything stored still holds. So a condition depends on the samples and events
alone, and not on the order in which they came.
"""

import heapq
from collections import Counter, deque
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby
from operator import itemgetter

import orjson
from msgspec.structs import replace

from faultgas.db.bulk import in_batches
from faultgas.db.schema import EARLIEST, LATEST, from_ticks
from faultgas.diagnosis.course import Course, Event, Progress, in_order
from faultgas.domain.diagnosis import Condition, Diagnosis, Outline
from faultgas.domain.samples import Sample
from faultgas.fleet.drafts import AssetDraft, CompartmentDraft, Tally
from faultgas.fleet.history import History
from faultgas.fleet.records import SampleRecord, Stated, stored_sample

#: Samples and events from one checkpoint to the next.
CHECKPOINT_INTERVAL = 32
#: A compartment's share of an engine call starts small, because a replay often ends soon.
_FIRST_ROUND, _CALL_ITEMS = 96, 2048
_ASSETS_AT_ONCE = 256

Advance = Callable[[Sequence[Course]], Iterator[Progress[Diagnosis] | Progress[Outline]]]
#: Its time, its place among others of that time, itself unless it is excluded, and its record.
_Entry = tuple[int, tuple[int, str], Sample | Event | None, SampleRecord | None]

_ORDER = itemgetter(0, 1)


def follow(
    history: History,
    drafts: Sequence[AssetDraft],
    advance: Advance,
    progress: Callable[[int], None] | None = None,
    most_replayed: int = LATEST,
) -> list[AssetDraft]:
    """Work out the touched compartments' conditions, and answer their records.

    Returns the drafts given up unfinished, once `most_replayed` stored samples were taken.
    """
    given_up: dict[str, AssetDraft] = {}
    replayed = 0
    for some in in_batches(drafts, _ASSETS_AT_ONCE):
        touched = [(d, part) for d in some for part in d.parts.values() if part.touched]
        for _, part in touched:
            if not part.removed:
                _settle_source(part)
        going_back = [draft for draft, part in touched if part.removed or not _appends(part)]
        history.load_events(going_back)
        history.load_small(going_back)
        runs = deque(_Passage(history, draft, part) for draft, part in touched)
        unfinished = Counter(draft.id for draft, _ in touched)
        for draft in some:
            if draft.id not in unfinished:
                draft.settle()
        while runs:
            batch, size = [], 0
            while runs and size < _CALL_ITEMS:
                batch.append(runs.popleft())
                size += batch[-1].prepare()
            for run, found in zip(batch, advance([run.course for run in batch]), strict=True):
                answered = run.take(found)
                if progress:
                    progress(answered)
                replayed += len(run.course.items) - answered
                if run.done:
                    unfinished[run.draft.id] -= 1
                    if not unfinished[run.draft.id]:
                        run.draft.settle()
                elif replayed > most_replayed:
                    given_up[run.draft.id] = run.draft
                else:
                    runs.append(run)
    return list(given_up.values())


def _as_json(condition: Condition) -> bytes:
    """A copy, because orjson's own bytes keep the whole of their buffer."""
    return memoryview(orjson.dumps(condition)).tobytes()


def _appends(part: CompartmentDraft) -> bool:
    return part.state is not None and part.since > part.tally.latest


def _settle_source(part: CompartmentDraft) -> None:
    source = part.tally.inferred_source() if part.tally.unstated else part.inferred_source
    if part.inferred_source not in (None, source):
        part.touch(EARLIEST, LATEST)
    part.inferred_source = source


def _recount(history: History, draft: AssetDraft, part: CompartmentDraft) -> None:
    """Bring the tally up to date after samples were removed."""
    old, tally = part.tally, Tally(latest=part.tally.latest, unkept=part.tally.unkept)
    missed = {stated for _, stated in part.removed}
    for row in history.after(draft, part):
        if (row.sampled_at, row.source) not in part.removed:
            tally.note(row.sampled_at, row.source, row.excluded)
            if not old.unstated and missed.issubset(tally.stated):  # Only the count changes.
                old.count -= len(part.removed)
                return
    part.tally = tally
    for record in part.records.values():
        if record.new:
            tally.note(record.at, record.stated, record.excluded)
    _settle_source(part)


class _Passage:
    """One compartment on its way through its history, a round at a time."""

    course: Course

    def __init__(self, history: History, draft: AssetDraft, part: CompartmentDraft) -> None:
        self._history, self.draft, self._part = history, draft, part
        if part.removed:
            _recount(history, draft, part)
        self.done = False
        self._size = _FIRST_ROUND
        self._replays = not _appends(part)
        self._start, self._state, self._unkept = part.tally.latest, part.state, part.tally.unkept
        if self._replays:
            self._start, self._state, self._unkept = EARLIEST, None, 0
            if part.since > EARLIEST and part.tally.count > CHECKPOINT_INTERVAL and draft.before:
                self._start, self._state = history.checkpoint_before(draft, part, part.since)
        self._reached = self._start
        self._entries = self._all_entries()
        self._next = next(self._entries, None)

    def prepare(self) -> int:
        """Make the next round's course. Returns how many items it has."""
        entries: list[_Entry] = []
        while self._next and (len(entries) < self._size or self._next[0] == entries[-1][0]):
            entries.append(self._next)
            self._next = next(self._entries, None)
        self._size = min(4 * self._size, _CALL_ITEMS)
        self._old: dict[int, bytes] = {}
        if entries:
            self._reached = entries[-1][0]
            if self._may_rejoin():
                span = entries[0][0], self._reached
                self._old = self._history.checkpoints(self.draft, self._part, *span)

        items: list[Sample | Event] = []
        self._times: list[int] = []
        self._asked: dict[int, SampleRecord] = {}
        for at, _, item, record in entries:
            if item is not None:
                if record:
                    self._asked[len(items)] = record
                items.append(item)
                self._times.append(at)
        self._kept = self._choose_checkpoints()
        self.course = Course(self.draft.unit, self._state, items, self._asked.keys(), self._kept)
        return len(items)

    def take(self, progress: Progress[Diagnosis] | Progress[Outline]) -> int:
        """Keep what the engine made of the course. Returns how many records it answered."""
        part, times = self._part, self._times
        answers: Sequence[Diagnosis | Outline] = progress.answers
        for record, answer in zip(self._asked.values(), answers, strict=True):
            record.take_answer(answer)
        end = LATEST
        for index, state in zip(self._kept, progress.checkpoints, strict=True):
            part.checkpoints.append((times[index], state))
            if times[index] >= part.until and self._old.get(times[index]) == state:
                end = times[index]
                break
        for index, before, after in progress.changes:
            if (at := times[index]) <= end:
                part.changes[at] = part.changes.get(at, (before,))[0], after
        self._state = progress.state
        self.done = end < LATEST or self._next is None
        if self.done:
            del self._entries  # They refer back to this, and would outlive it.
        if self.done and self._replays and self.draft.before:
            part.rewritten = self._start, end
        if self.done and end == LATEST:
            part.state, part.fresh = progress.state, progress.condition
            part.condition = _as_json(progress.condition) if progress.condition else None
            part.tally.latest, part.tally.unkept = self._reached, self._unkept
        return len(self._asked)

    def _may_rejoin(self) -> bool:
        part = self._part
        kept_any = part.state is not None and part.tally.count > CHECKPOINT_INTERVAL
        return self._replays and kept_any and part.until <= self._reached

    def _choose_checkpoints(self) -> list[int]:
        """The old ones stay where they are, so that they can be compared."""
        interval = CHECKPOINT_INTERVAL * (2 if self._old else 1)
        kept, times = [], self._times
        for index, at in enumerate(times):
            self._unkept += 1
            due = self._unkept >= interval or at in self._old
            if due and times[index + 1 : index + 2] != [at]:
                kept.append(index)
                self._unkept = 0
        return kept

    def _all_entries(self) -> Iterator[_Entry]:
        part, start = self._part, self._start
        given = [
            self._entry(
                record.at, record.stated, None if record.excluded else record.sample, record
            )
            for record in part.records.values()
        ]
        for event in self.draft.events or ():
            for at, source in event.what.effects():
                if at > start and event.what.bears_on(part.place):
                    item = Event(event.what.kind, from_ticks(at), source)
                    given.append((at, (in_order(item)[1], item.kind), item, None))
        given.sort(key=_ORDER)
        if self._replays and self.draft.before:
            return heapq.merge(self._stored(), given, key=_ORDER)
        return iter(given)

    def _stored(self) -> Iterator[_Entry]:
        part = self._part
        rows = self._history.after(self.draft, part, self._start)
        for at, same_time in groupby(rows, itemgetter(1)):
            entries = []
            for row in same_time:
                if (key := (at, row.source)) not in part.removed and key not in part.records:
                    source = row.source or None
                    sample = None if row.excluded else stored_sample(row.reading, at, source)
                    entries.append(self._entry(at, row.source, sample, None))
            yield from sorted(entries, key=_ORDER) if len(entries) > 1 else entries

    def _entry(
        self, at: int, stated: Stated, sample: Sample | None, record: SampleRecord | None
    ) -> _Entry:
        if sample is None:
            return at, (0, stated), None, None
        if sample.source is None:
            sample = replace(sample, source=stated or self._part.inferred_source)
        return at, (in_order(sample)[1], stated), sample, record
