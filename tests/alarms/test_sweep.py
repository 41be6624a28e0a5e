"""Alarms that no request brings about."""

import asyncio
from contextlib import closing
from datetime import timedelta

import pytest

from faultgas.alarms import outbox
from faultgas.alarms.store import Alarms
from faultgas.alarms.sweep import Sweep
from faultgas.db.alarm_tables import alarms as alarm_table
from faultgas.domain.samples import parse_sample
from faultgas.fleet.intake import Post, add_samples
from faultgas.services.container import Services
from faultgas.settings import Settings
from tests.alarms.support import Receiver, ago, alarms, delivered, post
from tests.fleet.test_migration import old_database  # noqa: F401
from tests.support import ARC, QUIET, client_for, wait_for


def test_a_monitor_that_falls_silent_raises_an_alarm_with_no_request(service, receiver):
    post(service, "T-1", QUIET, ago(0, 72 - 2 / 3600), "monitor")
    wait_for(lambda: receiver.heard() == ["raised"])
    (alarm,) = alarms(service)
    assert alarm["kind"] == "monitor"
    assert "nothing usable since" in alarm["reason"]
    post(service, "T-1", QUIET, ago(), "monitor")
    wait_for(lambda: receiver.heard() == ["raised", "cleared"])


@pytest.fixture
def by_hand(database_url):
    """Posts a sample to each asset named, sweeps once, and gives the standing alarms."""
    with closing(Services(Settings(database_url=database_url))) as services:
        fleet = services.fleet.store
        sweep = Sweep(fleet, Alarms(fleet, services.delivery.outbox))

        def post_and_sweep(**samples):
            add_samples(fleet, [Post.of(name, parse_sample(one)) for name, one in samples.items()])
            sweep.look()
            sweep.review_some()
            return {(alarm["asset"], alarm["kind"]) for alarm in services.alarms.queries.standing()}

        yield post_and_sweep


def reading(days, source):
    return QUIET | {"h2": 12 + days % 3, "sampled_at": ago(days), "source": source}


def test_a_backlog_of_old_samples_alarms_only_if_it_stops_short(by_hand):
    for days in (8, 6, 4):
        labs = dict.fromkeys(("lab", "short_lab"), reading(100 * days, "lab"))
        monitors = dict.fromkeys(("monitor", "short_monitor"), reading(days, "monitor"))
        assert by_hand(**labs, **monitors) == set()
    raised = by_hand(lab=reading(0, "lab"), monitor=reading(0, "monitor"))
    assert raised == {("short_lab", "overdue"), ("short_monitor", "monitor")}


def test_a_late_asset_is_reviewed_again_after_any_change_but_a_new_model(database_url, monkeypatch):
    with closing(Services(Settings(database_url=database_url))) as services:
        fleet, reviewed = services.fleet.store, []
        store = Alarms(fleet, services.delivery.outbox)
        monkeypatch.setattr(store, "review", reviewed.extend)
        sweep = Sweep(fleet, store)

        def reviews():
            reviewed.clear()
            for _ in range(2):
                sweep.look()
                sweep.review_some()
            return sorted(reviewed)

        add_samples(fleet, [Post.of(name, parse_sample(reading(900, "lab"))) for name in "AB"])
        assert reviews() == ["A", "B"]
        monkeypatch.setattr(fleet.diagnoser.model, "version", "another")
        assert fleet.recompute() == 2
        add_samples(fleet, [Post.of("B", parse_sample(reading(800, "lab")))])
        assert reviews() == ["B"]


def test_a_monitor_whose_clock_stays_days_behind_is_not_waited_for(by_hand, monkeypatch):
    monkeypatch.setattr("faultgas.alarms.sweep._MOST_LOOKS", 3)
    raised = [by_hand(T1=reading(days, "monitor")) for days in (9, 8, 7)]
    assert raised == [set(), set(), {("T1", "monitor")}]


def test_a_monitor_that_falls_silent_after_one_reading_of_an_arc_says_so(service, receiver):
    readings = [(84, QUIET), (80, QUIET), (76, QUIET), (73, ARC)]
    rows = [",".join(map(str, [ago(0, hours), *ppm.values()])) for hours, ppm in readings]
    text = "\n".join([",".join(["date", *ARC]), *rows])
    options, headers = {"asset": "T-1", "source": "monitor"}, {"Content-Type": "text/csv"}
    assert service.post("/v1/import", params=options, content=text, headers=headers).is_success
    wait_for(lambda: receiver.heard() == ["raised"])
    (alarm,) = alarms(service)
    assert (alarm["kind"], alarm["priority"]) == ("monitor", "investigate")
    assert "nothing usable since" in alarm["reason"]
    assert "not yet confirmed: acetylene rose" in alarm["reason"]
    assert "sample it at once" in alarm["advice"]


def test_a_monitor_that_has_only_ever_sent_zeros_raises_an_alarm(service):
    post(service, "T-1", dict.fromkeys(QUIET, 0), ago(0, 1), "monitor")
    wait_for(lambda: [alarm["kind"] for alarm in alarms(service)] == ["monitor"])


def test_the_first_sweep_finds_what_has_no_alarm_yet(database_url, receiver):
    """As after an upgrade, or after downtime in which a sample fell due."""
    with client_for(database_url=database_url) as client:
        post(client, "arcing", ARC, ago(0, 1))
        post(client, "forgotten", QUIET, ago(400))
        post(client, "calm", QUIET, ago(300))
    with closing(Services(Settings(database_url=database_url))) as services:  # noqa: SIM117
        with services.database.writing() as connection:
            connection.execute(alarm_table.delete())
    for _ in range(2):
        with client_for(database_url=database_url, **receiver.settings) as client:
            wait_for(lambda: len(receiver.taken) >= 2)
            delivered(client)
    heard = sorted(
        (payload["data"]["asset"], payload["data"]["kind"]) for payload in receiver.taken
    )
    assert heard == [("arcing", "gas"), ("forgotten", "overdue")]


def test_an_alarm_comes_back_when_its_shelving_ends(service, receiver):
    post(service, "T-1", ARC, ago(0, 1))
    (alarm,) = alarms(service)
    shelving = {"note": "Back soon.", "until": ago(0, -2 / 3600)}
    assert service.post(f"/v1/alarms/{alarm['id']}/shelve", json=shelving).is_success
    wait_for(lambda: receiver.heard() == ["raised", "raised"])
    (alarm,) = alarms(service, state="open")
    assert "shelving is over" in alarm["change"]


def test_a_monitor_that_its_link_cannot_read_is_a_monitor_alarm(service, receiver, database_url):
    def report(problem):
        with closing(Services(Settings(database_url=database_url, **receiver.settings))) as link:
            asyncio.run(link.alarms.report_monitor("T-1", "M1", problem))
            return link.alarms.queries.unreachable(), link.alarms.queries.unacknowledged()

    assert report("connection refused") == ({"T-1"}, {"T-1": 1})
    post(service, "T-1", QUIET, ago(1))
    (alarm,) = alarms(service, active=True)
    assert alarm["reason"] == "The monitor M1 cannot be read: connection refused."
    assert report(None) == (set(), {"T-1": 1})
    wait_for(lambda: receiver.heard() == ["raised", "cleared"])


def test_a_destination_that_is_long_gone_is_forgotten(database_url, receiver, monkeypatch):
    with client_for(database_url=database_url, **Receiver().settings) as client:
        post(client, "old", ARC, ago(0, 1))
        wait_for(lambda: client.get("/v1/destinations").json()["items"][0]["failing"])
    monkeypatch.setattr(outbox, "FORGET_AFTER", timedelta(0))
    with closing(Services(Settings(database_url=database_url))) as services:
        services.delivery.outbox.forget_the_gone()
    with client_for(database_url=database_url, **receiver.settings) as client:
        post(client, "new", ARC, ago(0, 1))
        delivered(client)
    assert [payload["data"]["asset"] for payload in receiver.taken] == ["new"]


def test_units_that_are_urgent_in_a_released_database_alarm_unasked(old_database, receiver):  # noqa: F811
    with client_for(database_url=old_database, **receiver.settings) as client:
        wait_for(lambda: receiver.heard("gas", "TX-9"))
        delivered(client)
        urgent = client.get("/v1/assets?priority=urgent&demo=false").json()["items"]
    heard = [p["data"]["asset"] for p in receiver.taken if p["data"]["priority"] == "urgent"]
    assert sorted(heard) == sorted(asset["id"] for asset in urgent)
