from contextlib import closing

import pytest
from sqlalchemy import exc

from faultgas.access.audit import Entry, record
from faultgas.db.access_tables import audit
from faultgas.db.engine import Database
from faultgas.settings import Settings
from tests.alarms.support import acknowledge, ago, alarms, post
from tests.support import ARC, QUIET


def test_every_change_but_a_post_is_recorded_and_outlives_its_asset(fleet):
    def entries():
        return fleet.get("/v1/audit?asset=T-1").json()["items"]

    def recorded(answer):
        assert answer.is_success, answer.text
        found = entries()
        assert len(found) > len(seen), f"{answer.request.method} {answer.url} left no entry"
        seen[:] = found
        return found[0]

    seen, path, first = [], "/v1/assets/T-1", {"sampled_at": ago(9)}
    recorded(fleet.put(path, json={"location": "North"}))
    post(fleet, "T-1", QUIET, first["sampled_at"])
    post(fleet, "T-1", ARC, ago(0, 1))
    assert entries() == seen

    moved = recorded(fleet.patch(path, json={"location": "South"}))
    assert (moved["actor"], moved["before"]["location"]) == ("local", "North")
    corrected = recorded(fleet.patch(f"{path}/samples", params=first, json={"h2": 13}))
    assert corrected["before"]["h2"] == 12
    assert recorded(fleet.delete(f"{path}/samples", params=first))["before"]["h2"] == 13
    event = fleet.post(
        "/v1/events", json={"asset": "T-1", "kind": "note", "at": ago(), "text": "A"}
    )
    recorded(event)
    assert recorded(fleet.delete(f"/v1/events/{event.json()['id']}"))["before"]["text"] == "A"
    recorded(fleet.post("/v1/import?asset=T-1", content="date,h2,ch4\n2020-01-01,5,5"))

    (alarm,) = alarms(fleet, kind="gas")
    shelving = {"note": "Booked.", "until": ago(-1)}
    shelved = recorded(fleet.post(f"/v1/alarms/{alarm['id']}/shelve", json=shelving))
    assert (shelved["before"]["state"], shelved["after"]["note"]) == ("open", "Booked.")
    acknowledge(fleet, alarm)
    assert entries()[0]["action"] == "alarm.acknowledged"
    deleted = recorded(fleet.delete(path))
    assert (deleted["action"], "South" in str(deleted["before"])) == ("asset.deleted", True)

    page = fleet.get("/v1/audit?asset=T-1&limit=3").json()
    assert page["items"] + fleet.get(page["next"]).json()["items"] == seen[:6]


def test_the_database_refuses_to_change_an_entry(database_url):
    with closing(Database(Settings(database_url=database_url))) as database:
        with database.writing() as connection:
            record(connection, [Entry("ann", "asset.deleted", "T-1")])
        for change in (audit.update().values(actor="bob"), audit.delete()):
            refused = pytest.raises(exc.IntegrityError, match="append-only")
            with refused, database.writing() as connection:
                connection.execute(change)
