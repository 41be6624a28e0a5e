import csv
import io
from datetime import UTC, datetime, timedelta
from urllib.parse import quote

import pytest

from tests.support import ARC, HOT, QUIET, assert_problem, client_for, wait_for

NOW = datetime.now(UTC).replace(microsecond=0)


def post(client, asset, gases, days_ago=1, source="lab", **more):
    sample = gases | more | {"source": source, "sampled_at": str(NOW - timedelta(days=days_ago))}
    client.post(f"/v1/assets/{quote(asset)}/samples", json=sample).raise_for_status()


def points(client, *names):
    items = client.get("/v1/points").json()["items"]
    for item in items:  # One asset is read afresh, and the whole fleet through a cache.
        [alone] = client.get("/v1/points", params={"asset": item["asset"]}).json()["items"]
        assert alone | {"age_seconds": 0} == item | {"age_seconds": 0}
    return {item["asset"]: tuple(item[name] for name in names) for item in items}


@pytest.fixture
def service(tmp_path, monkeypatch):
    # An alarm that it raised between two reads would make them differ.
    monkeypatch.setattr("faultgas.services.alarms.SWEEP_SECONDS", 3600)
    with client_for(data_dir=tmp_path) as client:
        yield client


def test_points_follow_every_change(fleet):
    names = "priority", "fault", "quality", "unacknowledged_alarms", "c2h2", "co"
    fleet.put("/v1/assets/T1", json={})
    assert points(fleet, *names) == {"T1": (None, None, None, 0, None, None)}
    post(fleet, "T1", QUIET | {"c2h2": "<0.5"}, days_ago=2)
    assert points(fleet, *names) == {"T1": (0, 0, 0, 0, 0, None)}
    post(fleet, "T1", ARC)
    assert points(fleet, *names) == {"T1": (3, 3, 0, 1, 260, None)}
    [(age, sampled)] = points(fleet, "age_seconds", "sampled_unix").values()
    assert sampled == NOW.timestamp() - 86_400
    assert age == pytest.approx(datetime.now(UTC).timestamp() - sampled, abs=60)
    fleet.post("/v1/alarms/1/acknowledge", json={}).raise_for_status()
    assert points(fleet, "priority", "unacknowledged_alarms") == {"T1": (3, 0)}
    fleet.delete("/v1/assets/T1")
    post(fleet, "T1", QUIET)
    assert points(fleet, "priority") == {"T1": (0,)}
    fleet.delete("/v1/assets/T1")
    assert points(fleet) == {}


def test_stale_or_doubtful_data_never_reads_as_healthy(service):
    for days in (12, 11, 10):
        post(service, "silent", QUIET | {"h2": days}, days, "monitor")
        post(service, "silent arc", ARC | {"h2": 400 + days}, days, "monitor")
    post(service, "failed", QUIET | {"c2h2": 65535}, source="monitor")
    post(service, "zeros", dict.fromkeys(QUIET, 0), source="monitor")
    post(service, "hydrogen", {"h2": 5})
    post(service, "old", QUIET, days_ago=800)
    found = points(service, "priority", "fault", "quality", "overdue", "c2h2", "h2_rate_1d")
    assert found["silent"] == (None, None, 3, 0, 0, None)
    assert found["silent arc"][:3] == (3, 3, 3)
    assert (found["failed"][2], found["failed"][4]) == (2, None)
    assert (found["zeros"][0], found["zeros"][4]) == (None, None)
    assert (found["hydrogen"][2], found["hydrogen"][4]) == (1, None)
    assert found["old"][3] == 1


def test_points_turn_stale_as_time_passes_with_no_change(tmp_path):
    with client_for(data_dir=tmp_path, stale_after_hours=1) as client:
        nearly = datetime.now(UTC) - timedelta(hours=1) + timedelta(seconds=3)
        sample = QUIET | {"source": "monitor", "sampled_at": nearly.isoformat()}
        client.post("/v1/assets/T1/samples", json=sample)
        seen = []
        wait_for(
            lambda: seen.extend(client.get("/v1/points").json()["items"]) or seen[-1]["quality"]
        )
    assert [(item["priority"], item["quality"]) for item in (seen[0], seen[-1])] == [
        (0, 0),
        (None, 3),
    ]


def test_the_gases_stay_the_main_tanks_when_another_compartment_is_worst(service):
    post(service, "T1", QUIET)
    post(service, "T1", HOT | {"c2h4": 6000, "c2h2": 300}, compartment="tap_changer")
    [(priority, compartment, ethylene)] = points(
        service, "priority", "compartment", "c2h4"
    ).values()
    assert (priority >= 2, compartment, ethylene) == (True, 1, 3)


def test_a_monitor_has_rates(service):
    for quarter in range(40):
        post(service, "T1", QUIET | {"h2": 20 + quarter / 2}, 10 - quarter / 4, "monitor")
    [rates] = points(service, "h2_rate_7d", "ch4_rate_7d", "h2_rate_30d").values()
    assert rates == (pytest.approx(2, abs=0.2), 0, None)


def test_csv_keeps_text_as_text_and_json_has_pages(service):
    names = ["=1+1", 'a,"b"', "north/T+1 #2"]
    for name in names:
        post(service, name, QUIET)
    answer = service.get("/v1/points", headers={"Accept": "text/csv"})
    rows = list(csv.DictReader(io.StringIO(answer.text)))
    assert [row["asset"] for row in rows] == ["'=1+1", *names[1:]]
    assert (rows[0]["priority"], rows[0]["h2"], rows[0]["co"]) == ("0", "12.0", "")

    first = service.get("/v1/points?limit=2").json()
    second = service.get(first["next"]).json()
    assert [item["asset"] for item in first["items"] + second["items"]] == names
    assert (second["next"], second["total"]) == (None, 3)
    assert list(first["items"][0]) == list(rows[0])
    assert service.get("/v1/points", params={"asset": "NORTH/t+1#2"}).json()["total"] == 1
    assert_problem(service.get("/v1/points?asset=T9"), 404, "T9")
