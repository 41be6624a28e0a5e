"""Alarms as a control room sees them, through the API and a webhook."""

import pytest

from tests.alarms.support import acknowledge, ago, alarms, delivered, post
from tests.support import ARC, QUIET, assert_problem, gases, wait_for

GASSING = gases(150, 6, 4, 3, 0)
HYDROGEN = gases(2500, 150, 4, 3, 0)


def repair(client, asset="T-1"):
    event = {"asset": asset, "kind": "repair", "at": ago(0, 5), "text": "Lead remade."}
    assert client.post("/v1/events", json=event).status_code == 201
    post(client, asset, QUIET, ago(0, 4))


def standing(client, before, after, asset="T-1"):
    post(client, asset, before, ago(30))
    post(client, asset, after, ago(0, 20))
    (alarm,) = alarms(client, asset=asset)
    return alarm


def shelve(client, alarm, **body):
    body = {"note": "Outage booked.", "until": ago(-7)} | body
    return client.post(f"/v1/alarms/{alarm['id']}/shelve", json=body)


def test_an_alarm_stays_until_it_has_ended_and_been_acknowledged(service, receiver):
    post(service, "T-2", QUIET, ago(3))
    alarm = standing(service, QUIET, ARC)
    assert alarms(service) == [alarm]
    condition = service.get("/v1/assets/T-1").json()["condition"]
    assert (alarm["kind"], alarm["priority"], alarm["state"]) == ("gas", "urgent", "open")
    assert (alarm["reason"], alarm["advice"]) == (condition["reason"], condition["advice"])

    repair(service)
    ended = service.get(f"/v1/alarms/{alarm['id']}").json()
    assert (ended["state"], ended["active"], ended["priority"]) == ("open", False, "urgent")
    closed = acknowledge(service, alarm, note="Seen.")
    assert (closed["state"], closed["acknowledged_by"]) == ("closed", "local")
    assert acknowledge(service, alarm, note="Again.") == closed
    assert alarms(service, state=["open", "acknowledged", "shelved"]) == []
    assert_problem(shelve(service, alarm), 409, "closed")

    post(service, "T-1", ARC, ago(0, 1))
    assert [a["state"] for a in alarms(service, asset="t-1")] == ["open", "closed"]
    delivered(service)
    assert receiver.heard() == ["raised", "cleared", "acknowledged", "raised"]
    assert receiver.taken[0]["data"] == alarm


def test_an_acknowledged_alarm_ignores_confirmation_and_closes_when_it_ends(service, receiver):
    alarm = acknowledge(service, standing(service, QUIET, ARC))
    post(service, "T-1", {gas: 1.2 * ppm for gas, ppm in ARC.items()}, ago(0, 10))
    assert [a["state"] for a in alarms(service)] == ["acknowledged"]
    repair(service)
    assert [(a["id"], a["state"]) for a in alarms(service)] == [(alarm["id"], "closed")]
    delivered(service)
    assert receiver.heard() == ["raised", "acknowledged", "cleared"]


@pytest.mark.parametrize(
    ("first", "then", "words"),
    [
        (GASSING, ARC, "has reached urgent"),
        (HYDROGEN, HYDROGEN | {"c2h2": 300, "c2h4": 150}, "fault in the main tank has become D"),
        (gases(60, 10, 4, 12, 30), gases(600, 100, 20, 120, 300), "tripled"),
        (ARC, ARC | {"compartment": "bushing", "position": "H1"}, "bushing H1 has reached"),
    ],
    ids=["priority", "fault", "growth", "compartment"],
)
def test_an_escalation_undoes_acknowledgement_and_shelving(service, receiver, first, then, words):
    alarm = acknowledge(service, standing(service, QUIET, first))
    assert shelve(service, alarm).json()["state"] == "shelved"
    post(service, "T-1", then, ago(0, 2))
    (now,) = alarms(service)
    assert (now["id"], now["state"], now["acknowledged_by"]) == (alarm["id"], "open", None)
    assert words in now["change"]
    unseen = service.post(f"/v1/alarms/{alarm['id']}/acknowledge", json={"escalations": 0})
    assert_problem(unseen, 409, "escalated")
    delivered(service)
    assert receiver.heard() == ["raised", "acknowledged", "escalated"]


def test_shelving_needs_a_note_and_an_end(service):
    alarm = standing(service, QUIET, ARC)
    for wrong in ({"note": " "}, {"note": None}, {"until": None}, {"until": ago(1)}):
        assert_problem(shelve(service, alarm, **wrong), 422, *wrong)
    assert_problem(shelve(service, {"id": 99}), 404)
    assert_problem(service.get(f"/v1/alarms/{2**63}"), 422)
    assert alarms(service) == [alarm]
    for_ever = shelve(service, alarm, until="2999-01-01").json()
    assert ago(-365) < for_ever["shelved_until"] < ago(-367)


def test_a_bad_channel_is_a_monitor_alarm_that_does_not_chatter(service, receiver):
    for hour in range(40, 0, -1):
        reading = {gas: ppm + hour % 7 / 10 for gas, ppm in QUIET.items() if gas != "c2h2"}
        reading |= {"h2": 65535} if hour < 30 and hour % 4 < 2 else {}
        post(service, "T-1", reading, ago(0, hour), "monitor")
        for alarm in alarms(service, state="open"):
            acknowledge(service, alarm)
    delivered(service)
    assert 1 <= receiver.heard().count("raised") <= 3
    assert {alarm["kind"] for alarm in alarms(service)} == {"monitor"}
    assert "hydrogen" in alarms(service)[0]["reason"]


def test_an_import_raises_alarms_for_present_conditions_only(service, receiver):
    def row(asset, days, sample):
        return ",".join([asset, ago(days)[:10], *map(str, sample.values())])

    rows = ["asset,date,h2,ch4,c2h6,c2h4,c2h2"]
    for days in range(7300, 0, -365):
        rows += [row("past", days - 363, ARC if 4000 < days < 5000 else QUIET)]
        rows += [row("present", days - 363, ARC if days < 400 else QUIET)]
    assert service.post("/v1/import", content="\n".join(rows)).json()["stored"] == 40
    assert [(a["asset"], a["kind"]) for a in alarms(service, kind="gas")] == [("present", "gas")]
    delivered(service)
    assert (receiver.heard("gas"), receiver.heard(asset="past")) == (["raised"], [])


def test_nobody_is_told_of_demonstrations_or_of_units_out_of_service(service, receiver):
    assert service.put("/v1/demo").is_success
    standing_at_first = len(alarms(service, state="open", kind="gas"))
    assert service.put("/v1/demo").is_success
    assert len(alarms(service, state="open", kind="gas")) == standing_at_first
    service.put("/v1/assets/T-1", json={"in_service": False})
    post(service, "T-1", ARC, ago(400))
    assert len(alarms(service)) > 1
    assert all(alarm["silent"] for alarm in alarms(service))
    (alarm,) = alarms(service, asset="T-1")
    acknowledge(service, alarm)
    assert "faultgas_alarm{" not in service.get("/metrics").text
    assert service.delete("/v1/demo").is_success
    delivered(service)
    assert receiver.taken == []

    service.patch("/v1/assets/T-1", json={"in_service": True})
    wait_for(lambda: {a["kind"] for a in alarms(service, state="open")} == {"gas", "overdue"})
    delivered(service)
    assert receiver.heard("gas") == ["raised"]


def test_deleting_an_asset_closes_its_alarms_and_says_so(service, receiver):
    standing(service, QUIET, ARC)
    assert service.delete("/v1/assets/T-1").status_code == 204
    (alarm,) = alarms(service, asset="T-1")
    assert (alarm["state"], alarm["change"]) == ("closed", "The asset was deleted.")
    delivered(service)
    assert receiver.heard() == ["raised", "cleared"]


def test_lists_are_worst_first_and_keep_their_place_while_alarms_are_answered(service):
    for number in range(5):
        standing(service, QUIET, ARC if number % 2 else GASSING, f"T-{number}")
    page = service.get("/v1/alarms?state=open&limit=3").json()
    assert ([a["asset"] for a in page["items"]], page["total"]) == (["T-3", "T-1", "T-4"], 5)
    seen = [{"id": alarm["id"]} for alarm in page["items"]]
    with_unknown = service.post("/v1/alarms/acknowledge", json={"alarms": [*seen, {"id": 99}]})
    assert_problem(with_unknown, 404)
    assert len(alarms(service, state="open")) == 5
    assert service.post("/v1/alarms/acknowledge", json={"alarms": seen}).json()["total"] == 3
    assert [a["asset"] for a in service.get(page["next"]).json()["items"]] == ["T-2", "T-0"]


def test_metrics_count_assets_and_name_those_in_alarm(service):
    post(service, "calm", QUIET, ago(1))
    standing(service, QUIET, ARC, 'N/"1"')
    text = service.get("/metrics").text
    assert 'faultgas_assets{priority="urgent",quality="good"} 1.0' in text
    assert 'faultgas_assets{priority="none",quality="good"} 1.0' in text
    assert r'faultgas_alarm{asset="N/\"1\"",kind="gas",priority="urgent",state="open"} 1.0' in text
    assert "calm" not in text
