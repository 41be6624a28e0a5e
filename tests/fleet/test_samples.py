"""Storing, listing and deleting. Each test runs on SQLite and on PostgreSQL."""

from datetime import UTC, datetime, timedelta
from urllib.parse import quote

import pytest

from tests.support import ARC, HOT, QUIET, SEALED, assert_problem, codes, on


def post(fleet, values, day=0, asset="T1", **more):
    return fleet.post(
        f"/v1/assets/{quote(asset, safe='')}/samples", json=values | {"sampled_at": on(day)} | more
    )


def condition(fleet, asset="T1"):
    return fleet.get(f"/v1/assets/{asset}").json()["condition"]


def pages(fleet, path):
    while path:
        page = fleet.get(path).json()
        yield page
        path = page["next"]


def test_a_sample_is_diagnosed_with_history_and_kept_as_reported(fleet):
    assert post(fleet, QUIET, c2h2="<0.5", h2="N.D.", id="lab-1").status_code == 201
    second = post(fleet, QUIET, 180, c2h2=8.25)
    assert second.json()["priority"] == condition(fleet)["priority"] == "urgent"
    first, last = fleet.get("/v1/assets/T1/samples").json()["items"]
    assert (first["c2h2"], first["h2"], first["id"], first["source"]) == (
        "<0.5",
        "N.D.",
        "lab-1",
        "lab",
    )
    assert (last["c2h2"], last["diagnosis"]["model_version"]) == (
        8.25,
        second.json()["model_version"],
    )


def test_a_repeat_is_harmless_and_other_values_conflict(fleet):
    first, again = post(fleet, ARC), post(fleet, ARC)
    assert (again.status_code, again.json()) == (200, first.json())
    assert_problem(post(fleet, QUIET), 409)
    assert_problem(post(fleet, QUIET, source="lab"), 409)
    assert post(fleet, QUIET, source="monitor").status_code == 201
    assert fleet.get("/v1/assets/T1/samples").json()["total"] == 2


def test_what_cannot_be_stored_creates_nothing(fleet):
    next_year = (datetime.now(UTC) + timedelta(days=365)).isoformat()
    assert_problem(fleet.post("/v1/assets/T1/samples", json=ARC), 422, "sampled_at")
    assert_problem(post(fleet, ARC, sampled_at=next_year), 422, "future")
    assert_problem(post(fleet, ARC, 9, history=[ARC | {"sampled_at": on()}]), 422, "history")
    assert_problem(post(fleet, ARC, asset="a\x00b"), 422)
    for response in (
        fleet.get("/v1/assets/T1"),
        fleet.get("/v1/assets/T1/samples"),
        fleet.delete("/v1/assets/T1"),
    ):
        assert_problem(response, 404)


def test_late_and_deleted_samples_move_the_condition(fleet):
    post(fleet, QUIET, 180, c2h2=6)
    assert condition(fleet)["priority"] == "investigate"
    post(fleet, QUIET, 0)
    assert (condition(fleet)["priority"], condition(fleet)["gases"]["c2h2"]) == ("urgent", 6)
    assert fleet.delete("/v1/assets/T1/samples", params={"sampled_at": on(180)}).status_code == 204
    assert condition(fleet)["priority"] == "none"
    assert_problem(fleet.delete("/v1/assets/T1/samples", params={"sampled_at": on(180)}), 404)
    fleet.delete("/v1/assets/T1/samples", params={"sampled_at": on()})
    assert condition(fleet) is None


def test_deleting_takes_exactly_what_is_named(fleet):
    post(fleet, QUIET, source="lab")
    post(fleet, QUIET, source="monitor")
    assert_problem(fleet.delete("/v1/assets/T1/samples"), 422)
    assert_problem(
        fleet.delete("/v1/assets/T1/samples", params={"sampled_at": on()}), 422, "source"
    )
    assert fleet.get("/v1/assets/T1/samples").json()["total"] == 2
    assert fleet.delete("/v1/assets/T1").status_code == 204
    post(fleet, ARC, 5)
    assert fleet.get("/v1/assets/T1/samples").json()["total"] == 1


def test_samples_without_a_source_follow_their_spacing(fleet):
    post(fleet, QUIET, 0)
    assert codes(post(fleet, QUIET, 0.25).json()) == ["source_inferred"]
    assert condition(fleet)["source"] == "monitor"
    post(fleet, QUIET, 200)  # It was a laboratory's resample after all.
    assert {item["source"] for item in fleet.get("/v1/assets/T1/samples").json()["items"]} == {
        "lab"
    }
    assert (condition(fleet)["source"], condition(fleet)["stale"]) == ("lab", False)


def test_details_apply_to_the_samples(fleet):
    post(fleet, QUIET | SEALED, c2h6=50)
    assert condition(fleet)["status"]["level"] == 1
    asset = fleet.put("/v1/assets/T1", json={"name": "North", "year_built": 2018}).json()
    assert (asset["name"], asset["condition"]["status"]["level"]) == ("North", 2)
    ester = fleet.put("/v1/assets/T1", json={"fluid": "FR3"}).json()
    assert (ester["fluid"], ester["condition"]["branches"].get("cnn")) == ("natural_ester", None)
    for wrong in (
        {"nmae": "x"},
        {"name": "a\x00"},
        {"year_built": 20},
        {"oil_treated_at": "May"},
        [],
    ):
        assert_problem(fleet.put("/v1/assets/T1", json=wrong), 422)


@pytest.mark.parametrize("name", ["North/T1", "主变 #1?", "50%_'; DROP TABLE assets;--"])
def test_any_printable_id_works(fleet, name):
    for day in (0, 100):
        post(fleet, ARC, day, asset=name)
    post(fleet, ARC, asset="other")
    path = f"/v1/assets/{quote(name, safe='')}"
    assert fleet.get(path).json()["id"] == name
    assert len(list(pages(fleet, f"{path}/samples?limit=1"))) == 2
    assert fleet.get("/v1/assets", params={"q": name[2:5]}).json()["total"] == 1


def test_the_fleet_is_listed_worst_first_with_filters_and_pages(fleet):
    for name, values in {
        "a": QUIET,
        "B": HOT,
        "c": ARC,
        "d": QUIET | {"h2": 60},
        "E": QUIET,
    }.items():
        post(fleet, values, asset=name, source="monitor" if name == "d" else "lab")
    fleet.put("/v1/assets/0", json={"location": "Straße Süd"})

    def listed(query):
        return "".join(
            item["id"]
            for page in pages(fleet, f"/v1/assets?limit=2&{query}")
            for item in page["items"]
        )

    assert listed("") == "cBdEa0"
    assert [page["total"] for page in pages(fleet, "/v1/assets?limit=4")] == [6, 6]
    assert listed("priority=urgent&priority=none") == "cEa"
    assert (listed("fault=T3"), listed("q=STRASSE"), listed("stale=true"), listed("q=%25")) == (
        "B",
        "0",
        "d",
        "",
    )


def test_samples_are_listed_by_time_range(fleet):
    for day in (300, 0, 200, 100):
        post(fleet, QUIET, day, h2=day / 100)

    def listed(query):
        return [
            item["h2"]
            for page in pages(fleet, f"/v1/assets/T1/samples?limit=3&{query}")
            for item in page["items"]
        ]

    assert (listed(""), listed("order=newest")) == ([0, 1, 2, 3], [3, 2, 1, 0])
    assert listed(f"start={quote(on(100))}&end={quote(on(300))}") == [1, 2]


def test_the_demonstration_is_marked_and_removable_and_takes_no_real_data(fleet):
    post(fleet, QUIET)
    for _ in range(2):
        assert fleet.put("/v1/demo").status_code == 204
    made_up = fleet.get("/v1/assets?demo=true").json()["items"]
    assert len({asset["condition"]["priority"] for asset in made_up}) == 4
    assert_problem(post(fleet, ARC, asset=made_up[0]["id"]), 409, "made up")
    assert "DEMO" not in fleet.get("/v1/export").text
    fleet.delete("/v1/demo")
    assert [asset["id"] for asset in fleet.get("/v1/assets").json()["items"]] == ["T1"]
