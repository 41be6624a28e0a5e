"""Five years of a real monitor, a reading at a time, with somebody on duty."""

from contextlib import closing
from datetime import date, timedelta
from itertools import groupby

import pytest

from faultgas.alarms.outbox import Outbox
from faultgas.alarms.queries import AlarmQueries
from faultgas.alarms.requests import Seen
from faultgas.alarms.store import Alarms
from faultgas.db.engine import Database
from faultgas.fleet.intake import Post, add_samples
from faultgas.fleet.store import Fleet
from faultgas.settings import Settings
from faultgas.tables.options import ReadOptions
from faultgas.tables.reader import read_file
from tests.support import shared


@pytest.fixture(scope="module")
def days():
    options = ReadOptions(source="monitor", dates="dmy")
    rows = read_file(shared("field/monitor-uk.csv").read_bytes(), options).rows
    samples = sorted((row.sample for row in rows if not row.skipped), key=lambda s: s.sampled_at)
    return [(day, list(own)) for day, own in groupby(samples, lambda s: s.sampled_at.date())]


def test_the_fault_of_april_2013_waits_to_be_seen_and_alarms_are_few(database_url, diagnoser, days):
    if database_url.startswith("postgresql"):  # The other years would only repeat SQLite's run.
        days = [(day, samples) for day, samples in days if day.year == 2013]
    with closing(Database(Settings(database_url=database_url))) as database:
        fleet, queries = Fleet(database, diagnoser, timedelta(hours=72)), AlarmQueries(database)
        store = Alarms(fleet, Outbox(database))
        fleet.watchers.append(store.watch)
        acknowledged, unseen = [], []
        for day, samples in days:
            waiting = [a for a in queries.standing() if (a["kind"], a["state"]) == ("gas", "open")]
            if day == date(2013, 5, 31):
                unseen = [alarm for alarm in waiting if alarm["asset"] == "unattended"]
            if due := [alarm for alarm in waiting if alarm["asset"] == "attended"]:
                acknowledged += store.acknowledge([Seen(id=a["id"]) for a in due], None, "ann")
            units = ["attended"] + ["unattended"] * (date(2013, 1, 1) < day < date(2013, 6, 1))
            add_samples(fleet, [Post.of(unit, sample) for unit in units for sample in samples])
    (alarm,) = unseen
    assert (alarm["priority"], f"{alarm['sampled_at']:%Y-%m}") == ("urgent", "2013-04")
    assert 1 <= len(acknowledged) <= 25, "raised and escalated alarms together"
