"""Events, and what follows from them."""

from datetime import UTC, datetime, timedelta
from functools import partial

import pytest

from faultgas.fleet import changes
from faultgas.fleet.events import NewEvent
from faultgas.fleet.inspections import inspected_samples
from tests.fleet.calls import condition, event, listed, path, post, store_samples
from tests.support import ARC, HOT, QUIET, assert_problem, on


def treated_at(client):
    return client.get(path("T1")).json()["oil_treated_at"][:10]


def test_oil_treated_at_is_the_latest_treatment_and_put_deletes_no_event(fleet):
    fleet.put(path("T1"), json={"oil_treated_at": on(10)})
    later = event(fleet, "oil_treatment", 50, text="Degassed.\nThree passes.")
    again = event(fleet, "oil_treatment", 50, text="Degassed.\nThree passes.")
    assert (later.status_code, again.status_code, again.json()) == (201, 200, later.json())
    event(fleet, "oil_treatment", 90, compartment="LTC")
    for details in ({}, {"oil_treated_at": on(50)}):
        fleet.put(path("T1"), json=details)
    assert treated_at(fleet) == on(50)[:10]
    found = listed(fleet, "/v1/events?asset=T1&kind=oil_treatment&limit=2")
    assert ([e["at"][:10] for e in found], found[1]) == (
        [on(day)[:10] for day in (90, 50, 10)],
        later.json(),
    )
    assert fleet.delete(f"/v1/events/{later.json()['id']}").status_code == 204
    assert treated_at(fleet) == on(10)[:10]
    assert_problem(fleet.delete(f"/v1/events/{later.json()['id']}"), 404)


def test_an_event_moves_only_its_own_compartment_and_each_move_is_listed(fleet):
    post(fleet, QUIET)
    post(fleet, ARC, 100)
    post(fleet, QUIET, 130)
    assert condition(fleet)["priority"] == "investigate"
    event(fleet, "oil_treatment", 110, compartment="tap_changer")
    event(fleet, "note", 110)
    assert condition(fleet)["priority"] == "investigate"
    event(fleet, "repair", 110)
    assert condition(fleet)["priority"] == "watch"
    moves = [(c["at"][:10], c["before"], c["after"]) for c in listed(fleet, "/v1/changes?limit=1")]
    assert moves == [(on(130)[:10], "urgent", "watch"), (on(100)[:10], "none", "urgent")]
    assert fleet.get("/v1/changes", params={"start": on(101), "asset": "T1"}).json()["total"] == 1


@pytest.mark.parametrize("days_ahead", [0, 1])
def test_a_baseline_accepts_no_sample_that_its_author_could_not_see(fleet, lite, days_ahead):
    def day(number):
        return (datetime.now(UTC) + timedelta(days=number)).isoformat()

    post(fleet, HOT, sampled_at=day(-10))
    accepted = event(fleet, "baseline", 0, at=day(days_ahead)).json()
    assert (condition(fleet)["priority"], accepted["accepts_up_to"][:10]) == (
        "watch",
        day(-10)[:10],
    )
    post(fleet, HOT | {"c2h2": 260}, sampled_at=day(-3))
    assert event(fleet, "baseline", 0, at=accepted["at"]).status_code == 200
    lite.post("/v1/import", content=fleet.get("/v1/export").content)
    assert condition(fleet)["priority"] == condition(lite)["priority"] == "urgent"


def test_a_baseline_accepts_a_monitors_readings_but_no_laboratory_result_still_to_come(fleet, lite):
    def day(number):
        return (datetime.now(UTC) + timedelta(days=number)).isoformat()

    post(fleet, HOT, sampled_at=day(-100), source="lab")
    for number in range(-6, 0):
        post(fleet, HOT | {"h2": 90 + number}, sampled_at=day(number), source="monitor")
    accepted = event(fleet, "baseline", 0, at=day(0)).json()
    assert accepted["accepts_monitor_up_to"][:10] == day(-1)[:10]
    assert condition(fleet)["priority"] == "watch"
    post(fleet, HOT | {"c2h2": 260}, sampled_at=day(-3), source="lab")
    lite.post("/v1/import", content=fleet.get("/v1/export").content)
    assert condition(fleet)["priority"] == condition(lite)["priority"] == "urgent"


def test_a_wrong_event_is_refused(lite):
    assert_problem(event(lite, "note", 0), 404)
    post(lite, ARC)
    for wrong in (
        *({"kind": "party"}, {"at": "2999-01-01"}, {"fault": "D2"}),
        *({"text": "a\x00"}, {"txet": ""}, {"compartment": "roof"}),
    ):
        assert_problem(
            lite.post("/v1/events", json={"asset": "T1", "kind": "baseline", "at": on(1)} | wrong),
            422,
        )
    assert condition(lite)["priority"] == "urgent"


def test_an_inspection_is_paired_with_the_last_complete_sample_of_its_oil(store):
    def add(asset, kind, day, **more):
        new = NewEvent(asset=asset, kind=kind, at=on(day), **more)
        store.change("", partial(changes.add_event, new))

    for asset, more in {"A": {}, "treated": {}, "ester": {"fluid": "FR3"}}.items():
        for day, values in ((0, QUIET), (50, ARC), (60, {"h2": 5}), (90, QUIET)):
            store_samples(store, (asset, values | more | {"sampled_at": on(day)}))
        store_samples(store, (asset, HOT | {"sampled_at": on(65), "compartment": "LTC"}))
        add(asset, "inspection", 70, fault="D2")
        add(asset, "inspection", 95)
    add("treated", "oil_treatment", 55)
    assert [(p.asset, p.fault, p.ppm) for p in inspected_samples(store)] == [
        ("A", "D2", list(ARC.values()))
    ]
