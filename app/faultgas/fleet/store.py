"""Every change to the fleet is one transaction, and this is where it is made.

Posts are quick, so they work with their assets locked. Any other change may replay years of
readings, and so is worked out first, with no lock. Its transaction then only has to check that
the assets are as they were read, hand over the rows, and follow any samples posted meanwhile.
"""

import threading
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import timedelta
from functools import partial
from operator import attrgetter
from typing import TypeVar

import sqlalchemy as sa
from sqlalchemy import Connection
from sqlalchemy.exc import IntegrityError

from faultgas.access import audit
from faultgas.db.engine import Database
from faultgas.db.schema import assets, ticks_now, to_ticks
from faultgas.diagnosis.diagnoser import Diagnoser
from faultgas.diagnosis.state import STATE_VERSION
from faultgas.fleet.drafts import AssetDraft, read_drafts
from faultgas.fleet.edit import Edit
from faultgas.fleet.following import Advance, follow
from faultgas.fleet.history import History
from faultgas.fleet.overtaking import OvertakenError, lock_and_catch_up
from faultgas.fleet.saving import deleting, saving
from faultgas.fleet.standing import Change, Watcher

Result = TypeVar("Result")

#: Each asset of an import takes about 30 kB of memory, and adds to the time that posts wait.
MAX_IMPORTED_ASSETS = 20_000
#: A change that others keep overtaking is tried this often before it takes its locks first.
ATTEMPTS = 3
#: About the most stored samples that posts replay while others wait.
QUICK_REPLAY = 2000
#: The actor of the rare post that is recorded in the audit.
POSTED = "a post"
#: Recomputing takes about this much in each transaction.
_RENEWED_ASSETS, _RENEWED_SAMPLES = 500, 100_000


@dataclass(frozen=True)
class Manner:
    """How a change is followed."""

    #: Whether its records get whole diagnoses, and not just the outlines that are stored.
    answers: bool = False
    #: Called with the number of records just answered.
    progress: Callable[[int], None] | None = None


_PLAIN = Manner()


class Fleet:
    def __init__(
        self,
        database: Database,
        diagnoser: Diagnoser,
        stale_after: timedelta,
        max_imported_assets: int = MAX_IMPORTED_ASSETS,
    ) -> None:
        self.database, self.diagnoser, self.stale_after = database, diagnoser, stale_after
        self.max_imported_assets = max_imported_assets
        self.watchers: list[Watcher] = []
        self._rules = f"{STATE_VERSION}:{diagnoser.profiles.digest}"
        self._caught_up = False
        self._catching_up = threading.Lock()

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        self.catch_up()
        with self.database.reading() as connection:
            yield connection

    def catch_up(self) -> None:
        """Once in a process, work out the conditions that an upgrade or new limits outdated."""
        if not self._caught_up:
            with self._catching_up:
                if not self._caught_up:
                    self._recompute(assets.c.rules.is_distinct_from(self._rules))
                    self._caught_up = True

    def recompute(self) -> int:
        """Work out again each condition from another model or other rules. Returns how many."""
        other_model = assets.c.model_version.is_distinct_from(self.diagnoser.model.version)
        return self._recompute(other_model | assets.c.rules.is_distinct_from(self._rules))

    def as_they_stand(self, connection: Connection, ids: Collection[str]) -> list[Change]:
        """Lock these assets in a watcher's own transaction, and give them as if changed."""
        drafts = read_drafts(connection, "id", sorted(ids), lock=True)
        return [draft.change(self.stale_after) for _, draft in sorted(drafts.items())]

    def change(self, actor: str, work: Callable[[Edit], Result], manner: Manner = _PLAIN) -> Result:
        """Store all that `work` drafts, or nothing. It is called again if it was overtaken."""
        for _ in range(ATTEMPTS):
            with suppress(OvertakenError, IntegrityError), self.database.reading() as connection:
                edit = Edit(connection, actor, locked=False)
                result = work(edit)
                self._commit_drafted(edit, manner)
                return result
        with self.database.writing() as connection:
            edit = Edit(connection, actor, locked=True)
            result = work(edit)
            drafts = self._follow(edit, manner)
            saving(drafts).run(connection)
            self._finish(edit, drafts)
        return result

    def post(self, work: Callable[[Edit], Result]) -> tuple[Result, list[AssetDraft]]:
        """Store the samples that `work` adds. Also returns the drafts left out, as too slow."""
        # Another process may create the same asset first.
        for _ in range(ATTEMPTS):
            with suppress(IntegrityError):
                return self._post(work)
        return self._post(work)

    def _post(self, work: Callable[[Edit], Result]) -> tuple[Result, list[AssetDraft]]:
        with self.database.writing() as connection:
            edit = Edit(connection, POSTED, locked=True)
            result = work(edit)
            drafts = self._to_follow(edit)
            slow = follow(edit.history, drafts, self.diagnoser.advance, None, QUICK_REPLAY)
            for draft in slow:
                draft.changed = False
                edit.audit = [entry for entry in edit.audit if entry.asset != draft.id]
            drafts = [draft for draft in drafts if draft.changed]
            saving(drafts).run(connection)
            self._finish(edit, drafts)
        return result, slow

    def _commit_drafted(self, edit: Edit, manner: Manner) -> None:
        connection = edit.connection
        drafts = self._follow(edit, manner)
        if not (drafts or edit.audit or edit.afterwards or _deleted(edit)):
            return
        writes = saving(drafts)
        with writes.staged(connection), self.database.writing(connection):
            behind = lock_and_catch_up(connection, [*drafts, *_deleted(edit)])
            writes.run(connection)
            follow(History(connection), behind, self.diagnoser.outline)
            saving(behind).run(connection)
            self._finish(edit, drafts)

    def _to_follow(self, edit: Edit) -> list[AssetDraft]:
        """The drafts that the work touched, by id. Outdated ones are brought up to date with it."""
        drafts = []
        for draft in sorted(edit.drafts.values(), key=attrgetter("id")):
            if draft.deleted or not (draft.changed or draft.touched):
                continue
            if draft.rules != self._rules:
                draft.start_afresh()
            elif draft.changed and draft.model_version != self.diagnoser.model.version:
                for part in draft.parts.values():
                    part.touch()
            draft.rules, draft.model_version = self._rules, self.diagnoser.model.version
            drafts.append(draft)
        return drafts

    def _follow(self, edit: Edit, manner: Manner) -> list[AssetDraft]:
        """Returns the drafts to store."""
        drafts = self._to_follow(edit)
        advance: Advance = self.diagnoser.advance if manner.answers else self.diagnoser.outline
        follow(edit.history, drafts, advance, manner.progress)
        now = ticks_now()
        for draft in drafts:
            draft.next_edition = max(now, draft.edition + 1)
        return [draft for draft in drafts if draft.changed]

    def _finish(self, edit: Edit, saved: Sequence[AssetDraft]) -> None:
        connection, deleted = edit.connection, _deleted(edit)
        now, stale_after = ticks_now(), to_ticks(self.stale_after)
        news = [d for d in saved if not d.before or d.after.differs(d.before, now, stale_after)]
        changes = [draft.change(self.stale_after) for draft in (*news, *deleted)]
        for watcher in self.watchers if changes else ():
            watcher(connection, changes)
        deleting(deleted).run(connection)
        for step in edit.afterwards:
            step(connection)
        if edit.audit:
            audit.record(connection, edit.audit)

    def _recompute(self, outdated: sa.ColumnElement[bool]) -> int:
        with self.database.reading() as connection:
            query = sa.select(assets.c.id).where(outdated).order_by(assets.c.id)
            ids = connection.scalars(query).all()
        done = 0
        while done < len(ids):
            done += self.change("", partial(self._renew, ids[done : done + _RENEWED_ASSETS]))
        return len(ids)

    def _renew(self, ids: Sequence[str], edit: Edit) -> int:
        """Returns how many of the assets it took."""
        drafts = {draft.id: draft for draft in edit.exactly(ids)}
        current, to_replay = (self._rules, self.diagnoser.model.version), 0
        for taken, name in enumerate(ids, 1):
            # Another process may have been quicker.
            if (draft := drafts.get(name)) and (draft.rules, draft.model_version) != current:
                draft.changed = True
                to_replay += draft.sample_count * (draft.rules != self._rules)
                if to_replay > _RENEWED_SAMPLES:
                    return taken
        return len(ids)


def _deleted(edit: Edit) -> list[AssetDraft]:
    return [draft for draft in edit.drafts.values() if draft.deleted]
