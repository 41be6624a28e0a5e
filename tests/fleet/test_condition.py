import random
from datetime import UTC, datetime

import pytest

from faultgas.model.store import read_store, write_store
from faultgas.settings import BUNDLED_MODELS
from tests.support import ARC, HOT, QUIET, client_for, codes, gases, on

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


def test_priority_rises_within_two_readings_and_falls_after_seven_quiet_days(monitor):
    assert monitor.reads(ARC, ARC) == ["none", "urgent"]
    assert (monitor.condition["family"], monitor.condition["gases"]) == ("discharge", ARC)
    assert monitor.reads(*[QUIET] * 30) == ["urgent"] * 29 + ["none"]


def test_zeros_and_silence_never_clear_an_alarm(monitor):
    monitor.reads(ARC, ARC)
    assert set(monitor.reads(*[ZEROS] * 32)) == {"urgent"}
    assert codes(monitor.answer) == ["no_signal"]
    monitor.hours += 24 * 60
    assert set(monitor.reads(*[QUIET] * 20)) == {"urgent"}


def test_zeros_enter_no_change(fleet):
    monitor = Monitor(fleet)
    assert (monitor.reads(ZEROS), codes(monitor.condition), monitor.condition["stale"]) == (
        [None],
        ["no_signal"],
        True,
    )
    steady = QUIET | {"c2h4": 45}
    assert monitor.reads(steady, *[ZEROS] * 6, steady, steady)[-2:] == ["none", "none"]


def test_a_new_arc_does_not_wait_to_outvote_an_old_urgent_fault(monitor):
    monitor.reads(*[HOT] * 12)
    assert (monitor.condition["priority"], monitor.condition["fault"]) == ("urgent", "T3")
    monitor.reads(*[HOT | {"c2h2": 900, "h2": 900}] * 2)
    assert monitor.condition["family"] == "discharge"


def test_an_oil_treatment_starts_a_new_baseline(monitor, fleet):
    monitor.reads(ARC, ARC)
    fleet.post("/v1/assets/T1/samples", json=ARC | {"sampled_at": on(), "source": "lab"})
    fleet.put("/v1/assets/T1", json={"oil_treated_at": on(hours=monitor.hours + 1)})
    assert monitor.condition["priority"] == "urgent"
    assert monitor.reads(QUIET | {"c2h4": 45}) == ["none"]
    assert monitor.answer["status"]["reasons"] == []


def test_lab_and_monitor_are_not_compared_and_the_worse_stands(monitor, fleet):
    lab = {"sampled_at": on(hours=40), "source": "lab"}
    answer = fleet.post("/v1/assets/T1/samples", json=QUIET | {"c2h2": 4} | lab).json()
    assert [reason["test"] for reason in answer["status"]["reasons"]] == ["level"]
    assert (monitor.reads(QUIET), monitor.condition["source"]) == (["watch"], "lab")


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
    write_store(tmp_path / "next", manifest.model_copy(update={"data": {}}), graphs)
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


def test_a_long_trend_is_thinned_without_losing_its_peak(fleet):
    rows = "".join(f"{on(hours=n)},{900 if n == 701 else 9},5,5,0\n" for n in range(1500))
    fleet.post("/v1/import?asset=T1", content="Date,H2,CH4,C2H4,C2H2\n" + rows)
    trend = fleet.get("/v1/trend?asset=T1").json()
    (series,) = trend["series"]
    assert (len(series["times"]), max(series["gases"]["h2"]), series["gases"]["co"][0]) == (
        500,
        900,
        None,
    )
    assert trend["limits"]["h2"] == [40, 90]
