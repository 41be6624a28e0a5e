import random
from datetime import UTC, datetime

import pytest

from faultgas.model.store import read_store, write_store
from faultgas.settings import BUNDLED_MODELS
from tests.support import ARC, HOT, QUIET, client_for, gases, on

ZEROS = gases(0, 0, 0, 0, 0)


class Monitor:
    """Posts readings six hours apart, and returns the priority after each."""

    def __init__(self, client):
        self.client, self.hours = client, 0

    @property
    def condition(self):
        return self.client.get("/v1/assets/T1").json()["condition"]

    def reads(self, *readings):
        priorities = []
        for values in readings:
            self.hours += 6
            sample = values | {"sampled_at": on(hours=self.hours), "source": "monitor"}
            self.answer = self.client.post("/v1/assets/T1/samples", json=sample).json()
            priorities.append(self.condition["priority"])
        return priorities


@pytest.fixture
def monitor(fleet):
    monitor = Monitor(fleet)
    monitor.reads(*[QUIET] * 6)
    return monitor


def test_one_spike_is_answered_but_does_not_move_the_condition(monitor):
    assert (monitor.reads(ARC), monitor.answer["priority"]) == (["none"], "urgent")
    assert monitor.reads(QUIET, QUIET) == ["none", "none"]


def test_a_new_arc_does_not_wait_to_outvote_an_old_urgent_fault(monitor):
    monitor.reads(*[HOT] * 12)
    assert (monitor.condition["priority"], monitor.condition["fault"]) == ("urgent", "T3")
    monitor.reads(*[HOT | {"c2h2": 900, "h2": 900}] * 2)
    assert monitor.condition["family"] == "discharge"


def test_a_monitor_is_stale_until_it_reports(monitor, fleet):
    now = {"sampled_at": datetime.now(UTC).isoformat(), "source": "monitor"}
    assert monitor.condition["stale"]
    fleet.post("/v1/assets/T1/samples", json=QUIET | now)
    assert not monitor.condition["stale"]


@pytest.mark.parametrize("source", ["lab", "monitor"])
def test_answers_and_conditions_depend_on_the_samples_alone(fleet, diagnose, source):
    """Posted in order, posted shuffled, or sent whole as history: all agree."""
    rng, hours, series = random.Random(0), 0, []
    for number in range(90):
        hours += rng.choice([2, 9, 30, 200])
        values = {
            gas: round(ppm * number / 400 * rng.uniform(0.5, 1.5) + 1, 1)
            for gas, ppm in HOT.items()
        }
        series.append(
            (ZEROS if number % 11 == 5 else values)
            | {"sampled_at": on(hours=hours), "source": source}
        )
    for at, sample in enumerate(series):
        answer = fleet.post("/v1/assets/A/samples", json=sample).json()
        assert answer["status"] == diagnose(sample, history=series[:at])["status"]
    for sample in rng.sample(series, len(series)):
        fleet.post("/v1/assets/B/samples", json=sample)
    in_order, shuffled = (fleet.get(f"/v1/assets/{name}").json()["condition"] for name in "AB")
    for field in ("as_of", "gases", "status", "fault", "priority"):
        assert in_order[field] == shuffled[field]


def test_conditions_are_recomputed_after_a_model_change(monitor, database_url, tmp_path):
    old = monitor.condition["model_version"]
    manifest, graphs = read_store(BUNDLED_MODELS)
    write_store(tmp_path / "next", manifest.model_copy(update={"settings": {}}), graphs)
    with client_for(database_url=database_url, model_dir=tmp_path / "next") as client:
        assert monitor.condition["model_version"] == old
        assert [client.post("/v1/recompute").json()["recomputed"] for _ in range(2)] == [1, 0]
        assert (
            monitor.condition["model_version"] == client.get("/v1/model").json()["version"] != old
        )
        assert (
            client.get("/v1/assets/T1/samples").json()["items"][0]["diagnosis"]["model_version"]
            == old
        )
