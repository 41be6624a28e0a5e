"""Every change to an alarm, stored in one transaction with the message that announces it.

Locks are taken in one order: assets, and then alarms.
"""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from datetime import UTC, datetime

import msgspec
from sqlalchemy import Connection

from faultgas.access import audit
from faultgas.alarms import life_cycle, records
from faultgas.alarms.alarm import Alarm, AlarmRecord, Kind, Transition, no_such_alarm
from faultgas.alarms.concerns import concerns
from faultgas.alarms.life_cycle import Concern, Moment
from faultgas.alarms.messages import announcement
from faultgas.alarms.outbox import Outbox
from faultgas.alarms.requests import Seen, Shelving
from faultgas.db.alarm_tables import STANDING, alarms, monitor_outages
from faultgas.db.schema import from_ticks, to_ticks
from faultgas.db.upsert import upsert
from faultgas.domain.diagnosis import ShortCondition
from faultgas.domain.errors import ConflictError
from faultgas.fleet.standing import URGENCY, Change
from faultgas.fleet.store import Fleet

Step = tuple[AlarmRecord, Transition | None]
_ANSWER = ("state", "priority", "acknowledged_by", "shelved_until", "shelved_by", "note")


class Alarms:
    def __init__(self, fleet: Fleet, outbox: Outbox) -> None:
        self._fleet, self._database, self._outbox = fleet, fleet.database, outbox

    def watch(self, connection: Connection, changes: Sequence[Change]) -> None:
        """For `Fleet.watchers`. It leaves alarms of lateness to the sweep, since an old sample
        may be the first of many."""
        self._reconcile(connection, changes, every_one=False)

    def review(self, assets: Collection[str]) -> None:
        """Bring these assets' alarms into line with their conditions as of now."""
        with self._database.writing() as connection:
            self._reconcile(connection, self._fleet.as_they_stand(connection, assets), True)

    def report_monitor(self, asset: str, monitor: str, problem: str | None) -> None:
        which = {"asset": asset, "monitor": monitor}
        with self._database.writing() as connection:
            changes = self._fleet.as_they_stand(connection, [asset])
            if problem is None:
                connection.execute(monitor_outages.delete().filter_by(**which))
            elif changes:
                report = {"problem": problem, "reported_at": to_ticks(datetime.now(UTC))}
                connection.execute(
                    upsert(connection, monitor_outages)
                    .values(which | report)
                    .on_conflict_do_update(index_elements=list(which), set_=report)
                )
            self._reconcile(connection, changes, every_one=True)

    def pass_time(self, ids: Collection[int]) -> None:
        now = datetime.now(UTC)
        with self._database.writing() as connection:
            found = records.locked(connection, STANDING, alarms.c.id.in_(ids))
            self._store(connection, [(a, life_cycle.pass_time(a, now)) for a in found], now)

    def acknowledge(self, seen: Sequence[Seen], note: str | None, actor: str) -> list[Alarm]:
        """All of them or none. One that is acknowledged already stays as it is."""
        now = datetime.now(UTC)
        steps, entries = [], []
        with self._database.writing() as connection:
            found = _as_seen(connection, seen)
            for alarm in found:
                if alarm.state(now) in ("open", "shelved"):
                    before = alarm.view(now)
                    steps.append((alarm, life_cycle.acknowledge(alarm, actor, note or None, now)))
                    entries.append(_entry(actor, "alarm.acknowledged", before, alarm.view(now)))
            self._store(connection, steps, now)
            audit.record(connection, entries)
        return [alarm.view(now) for alarm in found]

    def shelve(self, alarm_id: int, shelving: Shelving, actor: str) -> Alarm:
        now = datetime.now(UTC)
        with self._database.writing() as connection:
            (alarm,) = _as_seen(connection, [Seen(id=alarm_id, escalations=shelving.escalations)])
            if alarm.closed_at:
                raise ConflictError(f"Alarm {alarm_id} is closed, so there is nothing to shelve.")
            before = alarm.view(now)
            life_cycle.shelve(alarm, actor, shelving.note, shelving.until)
            self._store(connection, [(alarm, None)], now)
            audit.record(connection, [_entry(actor, "alarm.shelved", before, alarm.view(now))])
        return alarm.view(now)

    def _reconcile(
        self, connection: Connection, changes: Sequence[Change], every_one: bool
    ) -> None:
        now = datetime.now(UTC)
        standing: dict[str, dict[Kind, AlarmRecord]] = defaultdict(dict)
        new = {change.asset for change in changes if change.after and not change.before}
        for some in records.among(alarms.c.asset, {change.asset for change in changes} - new):
            for alarm in records.locked(connection, STANDING, some):
                standing[alarm.asset][alarm.kind] = alarm
        changes = [c for c in changes if every_one or c.asset in standing or not _is_calm(c)]
        if not changes:
            return
        outages = _outages(connection, now)
        raised: list[tuple[AlarmRecord, Concern, Moment]] = []
        steps: list[Step] = []
        for change in changes:
            own = standing[change.asset]
            if change.after is None:
                steps += [(alarm, life_cycle.withdraw(alarm, now)) for alarm in own.values()]
                if change.asset in outages:
                    connection.execute(monitor_outages.delete().filter_by(asset=change.asset))
                continue
            silent = change.demo or not change.in_service
            conditions = change.conditions
            wanted = concerns(conditions, change.in_service, outages.get(change.asset, {}))
            for kind, concern in wanted.items():
                active = kind in own and own[kind].present is not None
                if concern and not (every_one or active) and _is_late(kind, conditions):
                    continue
                sampled = change.after.last_sampled_at if kind == "gas" else None
                moment = Moment(now, now if sampled is None else from_ticks(sampled))
                if kind in own:
                    steps += _followed(own[kind], concern, moment, silent)
                elif concern:
                    alarm = AlarmRecord(
                        change.asset, kind, now, concern.headline, None, silent=silent
                    )
                    raised.append((alarm, concern, moment))
        self._store(connection, steps + _begun(connection, raised, new), now)

    def _store(self, connection: Connection, steps: Sequence[Step], now: datetime) -> None:
        records.save(connection, [alarm for alarm, _ in steps])
        if announced := [(alarm, transition) for alarm, transition in steps if transition]:
            messages = (
                (announcement(alarm, transition, now), URGENCY[alarm.headline.priority])
                for alarm, transition in announced
            )
            self._outbox.put(connection, messages)


def _is_calm(change: Change) -> bool:
    """Whether the change plainly raises no alarm, which spares reading its conditions."""
    after = change.after
    return bool(after and after.urgency > URGENCY["investigate"] and after.quality != "suspect")


def _is_late(kind: Kind, conditions: Sequence[ShortCondition]) -> bool:
    return kind == "overdue" or (kind == "monitor" and any(c["stale"] for c in conditions))


def _followed(
    alarm: AlarmRecord, concern: Concern | None, moment: Moment, silent: bool
) -> list[Step]:
    """Empty if nothing about the alarm has changed."""
    before, was_silent = msgspec.json.encode(alarm), alarm.silent
    alarm.silent = silent
    transition = life_cycle.follow(alarm, concern, moment)
    if was_silent and not silent and alarm.present and not transition:
        transition = life_cycle.return_to_service(alarm, moment.now)
    return [(alarm, transition)] if msgspec.json.encode(alarm) != before else []


def _begun(
    connection: Connection, raised: Sequence[tuple[AlarmRecord, Concern, Moment]], new: set[str]
) -> list[Step]:
    """A cause may chatter from one alarm to the next, so each inherits the last one's onsets."""
    earlier = records.last_closed(connection, {alarm.asset for alarm, _, _ in raised} - new)
    onsets = {(alarm.asset, alarm.kind): alarm.onsets for alarm in earlier}
    for alarm, _, _ in raised:
        alarm.onsets = onsets.get((alarm.asset, alarm.kind), [])
    return [(alarm, life_cycle.begin(alarm, concern, moment)) for alarm, concern, moment in raised]


def _outages(connection: Connection, now: datetime) -> Mapping[str, Mapping[str, str]]:
    found: dict[str, dict[str, str]] = {}
    for row in connection.execute(monitor_outages.select().where(records.outage_stands(now))):
        found.setdefault(row.asset, {})[row.monitor] = row.problem
    return found


def _as_seen(connection: Connection, seen: Sequence[Seen]) -> list[AlarmRecord]:
    wanted = alarms.c.id.in_([one.id for one in seen])
    found = {alarm.id: alarm for alarm in records.locked(connection, wanted)}
    for one in seen:
        if one.id not in found:
            raise no_such_alarm(one.id)
        if one.escalations not in (None, found[one.id].escalations):
            raise ConflictError(f"Alarm {one.id} has escalated since. {found[one.id].change}")
    return list(found.values())


def _entry(actor: str, action: str, before: Alarm, after: Alarm) -> audit.Entry:
    def brief(alarm: Mapping[str, object]) -> dict[str, object]:
        return {name: alarm[name] for name in ("id", "kind", *_ANSWER)}

    return audit.Entry(actor, action, before["asset"], brief(before), brief(after))
