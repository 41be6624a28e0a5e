"""Real laboratory and monitor files. They are not distributed, so these skip without them."""

from itertools import pairwise

import pytest

from faultgas.db.engine import Database
from faultgas.fleet.assets import Asset
from faultgas.fleet.intake import add_samples
from faultgas.settings import Settings
from faultgas.tables.options import ReadOptions
from faultgas.tables.reader import read_file
from tests.support import shared


def results(client, name, query=""):
    body = shared(f"field/{name}").read_bytes()
    return client.post(f"/v1/diagnose/file{query}", content=body).json()["results"]


def as_json(client, samples):
    return client.post("/v1/diagnose/batch", json={"samples": samples}).json()["results"]


@pytest.mark.parametrize(
    ("name", "rows"),
    [
        ("lab-fleet.csv", 1866),
        ("monitor-uk.csv", 9075),
        ("monitor-es.csv", 3884),
        ("cases-zh.xlsx", 202),
    ],
)
def test_each_reads_with_no_options_and_agrees_with_json(client, name, rows):
    found = results(client, name)
    assert len(found) == rows
    assert all(row["sample"].keys() >= {"h2", "ch4", "c2h6", "c2h4", "c2h2"} for row in found)
    again = as_json(client, [row["sample"] for row in found])
    assert [row["fault"] for row in found] == [row["fault"] for row in again]
    assert all(row["priority"] in ("none", "watch") for row in found if row["status"]["level"] == 1)


@pytest.mark.parametrize("name", ["monitor-uk.csv", "monitor-es.csv"])
def test_history_agrees_with_json_and_new_acetylene_is_urgent(client, name):
    found = sorted(results(client, name, "?asset=A"), key=lambda row: row["sample"]["sampled_at"])
    series = [row["sample"] for row in found]
    ordinary = [
        at for at in range(20, len(found), 331) if found[at]["priority"] not in (None, "urgent")
    ]
    samples = [series[at] | {"history": series[max(0, at - 1000) : at]} for at in ordinary]
    assert [row["fault"] for row in as_json(client, samples)] == [
        found[at]["fault"] for at in ordinary
    ]
    arcing = as_json(client, [sample | {"c2h2": sample["c2h2"] + 35} for sample in samples])
    assert {row["priority"] for row in arcing} == {"urgent"}
    assert all(any(r["test"] == "change" for r in row["status"]["reasons"]) for row in arcing)
    assert sum(row["priority"] == "urgent" for row in found) < len(found) / 500


def test_the_condition_of_a_noisy_monitor_is_steady_and_still_alarms(diagnoser, tmp_path):
    reading = read_file(shared("field/monitor-uk.csv").read_bytes(), ReadOptions(source="monitor"))
    readings = sorted(reading.series()[0], key=lambda sample: sample.sampled_at)
    seen = {}
    with Database(Settings(data_dir=tmp_path)).writing() as connection:
        asset = Asset.open(connection, "A", create=True)
        for sample in readings:
            add_samples(asset, [sample], diagnoser)
            condition = asset.series["monitor"]["condition"]
            seen[sample.fields()["sampled_at"]] = condition["fault"], condition["priority"]
    for field in (0, 1):
        assert sum(a[field] != b[field] for a, b in pairwise(seen.values())) <= len(seen) / 100
    assert seen["2013-04-16T04:00:00Z"][1] != "urgent"
    week = [found for time, found in seen.items() if "2013-04-16T23" < time < "2013-04-24"]
    assert {priority for _, priority in week} == {"urgent"}
