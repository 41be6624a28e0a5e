"""Details, ids, and the fleet as a list."""

from datetime import UTC, datetime, timedelta

import pytest

from faultgas.fleet.details import AssetDetails
from faultgas.fleet.views import AssetView
from tests.fleet.calls import condition, correct, event, ids, listed, path, post, samples
from tests.support import ARC, HOT, QUIET, SEALED, assert_problem, codes, on

T1 = path("T1")


def ago(days):
    return (datetime.now(UTC) - timedelta(days=days)).isoformat()


def test_details_apply_to_the_samples(lite):
    post(lite, QUIET | SEALED, c2h6=50)
    assert condition(lite)["status"]["level"] == 1
    asset = lite.put(T1, json={"name": "North", "year_built": 2018}).json()
    assert (asset["name"], asset["condition"]["status"]["level"]) == ("North", 2)
    assert asset.keys() == AssetView.__required_keys__ >= AssetDetails.model_fields.keys()
    ester = lite.put(T1, json={"fluid": "FR3"}).json()
    assert (ester["fluid"], ester["name"]) == ("natural_ester", None)
    assert "ester" in ester["condition"]["reason"]
    own = lite.put(T1, json={"limits": {"main_tank": {"high": {"c2h6": 40}}}}).json()
    assert "own limit" in own["condition"]["reason"]
    for wrong in (
        *({"nmae": "x"}, {"name": "a\x00"}, {"year_built": 20}, {"oil_treated_at": "May"}),
        *({"fluid": "blue"}, {"rated_kv": 0}, {"limits": {"tank": {}}}, []),
    ):
        assert_problem(lite.put(T1, json=wrong), 422)


def test_patch_changes_only_what_it_gives(lite):
    assert_problem(lite.patch(T1, json={"notes": "x"}), 404)
    before = {"name": "North", "fluid": "silicone", "oil_treated_at": on(), "rated_kv": 132}
    before = lite.put(T1, json=before).json()
    after = lite.patch(T1, json={"notes": "Leaks.", "name": None, "tap_changer": "vacutap"}).json()
    assert after == before | {"notes": "Leaks.", "name": None, "tap_changer": "vacuum"}
    assert_problem(lite.put(T1, json={}, headers={"If-None-Match": "*"}), 409)
    assert lite.put(path("T2"), json={}, headers={"If-None-Match": "*"}).status_code == 200


@pytest.mark.parametrize("name", ["North/主变 #1?", "50%_'; DROP TABLE assets;--{0}"])
def test_any_printable_id_works(fleet, name):
    for day in (0, 100):
        post(fleet, ARC, day, asset=name)
    post(fleet, ARC, asset="other")
    assert fleet.get(path(name)).json()["id"] == name
    assert len(samples(fleet, name, "limit=1")) == 2
    assert fleet.get("/v1/assets", params={"q": name[2:5]}).json()["total"] == 1


def test_an_id_in_another_case_or_spacing_means_the_stored_one_and_says_so(fleet):
    assert codes(post(fleet, QUIET, asset="TX 9").json()) == []
    for day, spelling in enumerate(("tx 9", "TX9", " TX\xa0 9 "), 1):
        answer = post(fleet, ARC, 10 * day, asset=spelling).json()
        assert (answer["asset"], codes(answer)[-1]) == ("TX 9", "asset_matched")
    for response in (
        fleet.get(path("tx9")),
        fleet.get(f"{path('tx9')}/samples"),
        fleet.patch(path("tx9"), json={"name": "Nine"}),
        correct(fleet, 0, "tx9", h2=13),
        event(fleet, "note", 0, "tx9"),
        fleet.get("/v1/events?asset=tx9"),
    ):
        assert codes(response.json()) == ["asset_matched"]
    assert (ids(fleet), condition(fleet, "TX 9")["priority"]) == (["TX 9"], "urgent")
    assert_problem(fleet.delete(path("tx9")), 404)


def test_put_makes_a_second_spelling_on_purpose_and_an_exact_match_wins(fleet):
    post(fleet, QUIET, asset="TX-9")
    fleet.put(path("tx-9"), json={})
    assert post(fleet, ARC, asset="tx-9").json()["asset"] == "tx-9"
    assert ids(fleet, "priority=none") == ["TX-9"]
    assert_problem(fleet.get(path("Tx-9")), 404)
    assert post(fleet, ARC, asset="Tx-9").json()["asset"] == "Tx-9"


def test_the_fleet_is_listed_worst_first_with_filters_and_pages(fleet):
    small_arc = QUIET | {"c2h2": 40}
    for name, values, days, source in (
        *(("a", QUIET, 500, "lab"), ("B", HOT, 1, "lab"), ("C", small_arc, 3, "lab")),
        *(("c2", ARC, 0, "lab"), ("d", {"h2": 12}, 9, "monitor"), ("E", QUIET, 350, "lab")),
    ):
        post(fleet, values, asset=name, source=source, sampled_at=ago(days))
    fleet.put(path("0"), json={"location": "Straße Süd"})
    fleet.patch(path("E"), json={"location": "north"})

    def found(query):
        return " ".join(ids(fleet, f"limit=2&{query}"))

    assert (found(""), found("order=desc")) == ("c2 C B E a d 0", "d a E B C c2 0")
    assert found("priority=urgent&priority=unknown") == "c2 C 0"
    assert (found("fault=T3"), found("q=STRASSE"), found("q=%25")) == ("B", "0", "")
    assert found("stale=true") == found("quality=stale") == "d"
    assert (found("overdue=true"), found("quality=partial")) == ("C a", "")
    assert found("sort=last_sampled_at&order=desc") == "c2 B C d E a 0"
    assert found("sort=location") == "E 0 B C a c2 d"
    assert found("sort=id&offset=5") == "c2 d"
    assert found(f"sort=resample_by&due_before={ago(-20)[:10]}") == "a C c2 E"
    assert fleet.get("/v1/summary").json() == {
        "total": 7,
        "priority": {"urgent": 2, "investigate": 1, "watch": 0, "none": 3, "unknown": 1},
        "quality": {"good": 5, "partial": 0, "suspect": 0, "stale": 1},
        "overdue": 2,
        "due_soon": 3,
        "demo": 0,
    }
    retired = fleet.patch(path("a"), json={"in_service": False}).json()
    assert (retired["condition"]["overdue"], found("overdue=true")) == (False, "C")
    assert found("in_service=false") == "a"


def test_a_monitor_is_stale_until_it_reports_or_is_removed(lite):
    post(lite, QUIET, source="monitor")
    assert (condition(lite)["stale"], condition(lite)["quality"]) == (True, "stale")
    removal = event(lite, "monitor_removed", 1).json()
    assert ids(lite, "stale=true") == []
    lite.delete(f"/v1/events/{removal['id']}")
    assert ids(lite, "stale=true") == ["T1"]
    post(lite, QUIET, source="monitor", sampled_at=ago(0))
    assert not condition(lite)["stale"]


def test_the_demonstration_shows_everything_and_takes_no_real_data(fleet):
    post(fleet, QUIET, asset="demo-2")
    for _ in range(2):
        assert fleet.put("/v1/demo").status_code == 204
    made_up = listed(fleet, "/v1/assets?demo=true")
    shown = [condition for asset in made_up for condition in asset["compartments"]]
    assert {c["priority"] for c in shown} == {"none", "watch", "investigate", "urgent"}
    assert {c["quality"] for c in shown} >= {"good", "suspect", "stale"}
    assert {c["compartment"] for c in shown} == {"main_tank", "tap_changer", "bushing"}
    assert any(c["overdue"] for c in shown)
    assert "furfural" in {finding["gas"] for c in shown for finding in c["findings"]}
    assert_problem(post(fleet, ARC, asset="DEMO-1"), 409, "made up")
    assert post(fleet, ARC, 9, asset="Demo-2").json()["asset"] == "demo-2"
    assert "DEMO" not in fleet.get("/v1/export").text
    fleet.delete("/v1/demo")
    assert (ids(fleet), listed(fleet, "/v1/events")) == (["demo-2"], [])
