"""Storing, listing, correcting and deleting samples."""

from datetime import UTC, datetime, timedelta
from urllib.parse import quote

from tests.fleet.calls import condition, correct, ids, post, samples
from tests.support import ARC, QUIET, assert_problem, codes, gases, on

SWITCHING = gases(900, 170, 30, 300, 2100)
SAMPLES = "/v1/assets/T1/samples"


def test_a_sample_is_diagnosed_with_history_and_kept_as_reported(fleet):
    assert post(fleet, QUIET, c2h2="<0.5", h2="N.D.", id="lab-1").status_code == 201
    second = post(fleet, QUIET, 180, c2h2=8.25, co=65535).json()
    assert second["priority"] == condition(fleet)["priority"] == "urgent"
    first, last = samples(fleet)
    assert [first[name] for name in ("c2h2", "h2", "id", "source")] == [
        "<0.5",
        "N.D.",
        "lab-1",
        "lab",
    ]
    assert (last["c2h2"], last["co"]) == (8.25, 65535)
    assert last["diagnosis"]["model_version"] == second["model_version"]


def test_a_repeat_is_harmless_and_other_values_conflict(fleet):
    first, again = post(fleet, ARC), post(fleet, ARC, fluid="transformer oil")
    assert (again.status_code, again.json()) == (200, first.json())
    assert_problem(post(fleet, QUIET), 409)
    assert_problem(post(fleet, QUIET, source="lab"), 409)
    assert post(fleet, QUIET, source="monitor").status_code == 201
    assert fleet.get(SAMPLES).json()["total"] == 2


def test_gases_and_furfural_of_one_date_make_one_sample_in_either_order(fleet):
    results = [{"furfural": 30, "water": 9}, ARC | {"water": 9}]
    for asset, order in (("A", results), ("B", results[::-1])):
        statuses = [post(fleet, values, asset=asset).status_code for values in order * 2]
        assert statuses == [201, 201, 200, 200]
        assert_problem(post(fleet, {"furfural": 31}, asset=asset), 409)
        assert_problem(post(fleet, ARC, asset=asset, co=100), 409)
    (sample,) = samples(fleet, "A")
    assert ([sample], condition(fleet, "A")) == (samples(fleet, "B"), condition(fleet, "B"))
    assert (sample["furfural"], sample["diagnosis"]["priority"]) == (30, "urgent")


def test_what_cannot_be_stored_creates_nothing(lite):
    next_year = (datetime.now(UTC) + timedelta(days=365)).isoformat()
    assert_problem(lite.post(SAMPLES, json=ARC), 422, "sampled_at")
    assert_problem(post(lite, ARC, sampled_at=next_year), 422, "future")
    assert_problem(post(lite, ARC, 9, history=[ARC | {"sampled_at": on()}]), 422, "history")
    assert_problem(post(lite, ARC, asset="a\x00b"), 422)
    assert_problem(post(lite, ARC, position="a\x00b"), 422, "position")
    assert_problem(post(lite, ARC, fluid="blue"), 422, "natural_ester")
    for response in (lite.get("/v1/assets/T1"), lite.get(SAMPLES), lite.delete("/v1/assets/T1")):
        assert_problem(response, 404)


def test_compartments_and_positions_are_followed_apart(fleet):
    post(fleet, QUIET)
    post(fleet, SWITCHING, compartment="LTC")
    post(fleet, QUIET, compartment="bushing", position="H1")
    post(fleet, QUIET, compartment="bushing", position="H2")
    assert post(fleet, QUIET, compartment="Bushing h1").status_code == 200
    assert condition(fleet)["priority"] == "none"
    post(fleet, ARC, 30, compartment="bushing", position="h2")
    asset = fleet.get("/v1/assets/T1").json()
    found = [(c["compartment"], c["position"], c["priority"]) for c in asset["compartments"]]
    assert found[:2] == [("bushing", "H2", "urgent"), ("main_tank", None, "none")]
    assert (len(found), asset["condition"]["position"]) == (4, "H2")
    assert len(samples(fleet, query="limit=2")) == 5
    assert len(samples(fleet, query="compartment=bushing&position=H 2")) == 2


def test_late_and_deleted_samples_move_the_condition(fleet):
    post(fleet, QUIET, 180, c2h2=6)
    assert condition(fleet)["priority"] == "investigate"
    post(fleet, QUIET, 0)
    assert (condition(fleet)["priority"], condition(fleet)["gases"]["c2h2"]) == ("urgent", 6)
    assert fleet.delete(SAMPLES, params={"sampled_at": on(180)}).status_code == 204
    assert condition(fleet)["priority"] == "none"
    assert_problem(fleet.delete(SAMPLES, params={"sampled_at": on(180)}), 404)
    fleet.delete(SAMPLES, params={"sampled_at": on()})
    assert (condition(fleet), ids(fleet, "priority=unknown")) == (None, ["T1"])


def test_deleting_takes_exactly_what_is_named(fleet):
    post(fleet, QUIET, source="lab")
    post(fleet, QUIET, source="monitor")
    post(fleet, SWITCHING, source="lab", compartment="tap_changer")
    assert_problem(fleet.delete(SAMPLES), 422)
    assert_problem(fleet.delete(SAMPLES, params={"sampled_at": on()}), 422, "source")
    which = {"sampled_at": on(), "source": "lab"}
    assert_problem(fleet.delete(SAMPLES, params=which), 422, "compartment")
    assert fleet.delete(SAMPLES, params=which | {"compartment": "LTC"}).status_code == 204
    assert [s["compartment"] for s in samples(fleet)] == ["main_tank"] * 2
    assert fleet.delete("/v1/assets/T1").status_code == 204
    post(fleet, ARC, 5)
    assert len(samples(fleet)) == 1


def test_samples_without_a_source_follow_their_spacing(fleet):
    post(fleet, QUIET, 0)
    assert codes(post(fleet, QUIET, 0.25).json()) == ["source_inferred"]
    assert (condition(fleet)["source"], len(samples(fleet, query="source=monitor"))) == (
        "monitor",
        2,
    )
    post(fleet, QUIET, 200)  # It was a laboratory's resample after all.
    assert {sample["source"] for sample in samples(fleet)} == {"lab"}
    assert (condition(fleet)["source"], condition(fleet)["stale"]) == ("lab", False)


def test_a_correction_keeps_what_was_first_reported(fleet):
    post(fleet, QUIET)
    typo = QUIET | {"c2h2": 40, "co": 200}
    post(fleet, typo, 100)
    assert condition(fleet)["priority"] == "urgent"
    assert "h2" not in correct(fleet, 100, h2=None).json()
    correct(fleet, 100, h2=12, c2h2=4, note="The laboratory misplaced a point.")
    fixed = correct(fleet, 100, c2h2=0.4, co=None).json()
    assert (fixed["c2h2"], fixed["first_reported"], "co" in fixed) == (0.4, typo, False)
    assert fixed == samples(fleet)[1]
    assert fixed["diagnosis"]["priority"] == condition(fleet)["priority"] == "none"
    # A gateway that sends the original again undoes nothing.
    assert (
        post(fleet, typo, 100).status_code == post(fleet, QUIET, 100, c2h2=0.4).status_code == 200
    )
    assert condition(fleet)["priority"] == "none"
    assert correct(fleet, 100, c2h2=40, co=200).json()["first_reported"] is None


def test_a_wrong_correction_changes_nothing(lite):
    post(lite, ARC, source="monitor")
    for wrong in ({"c2h2": -50}, {"co": "much"}, {"c2h2": 65535}, {"source": "lab"}, {"h3": 1}):
        assert_problem(correct(lite, 0, **wrong), 422)
    assert_problem(correct(lite, 0, **dict.fromkeys(ARC)), 422, "no gas")
    assert_problem(correct(lite, 0, excluded=True), 422, "note")
    assert_problem(correct(lite, 1, h2=5), 404)
    assert samples(lite)[0].items() >= (ARC | {"first_reported": None, "excluded": False}).items()


def test_an_excluded_sample_stays_listed_and_counts_for_nothing(fleet):
    post(fleet, QUIET)
    post(fleet, ARC, 100)
    correct(fleet, 100, excluded=True, note="It was the tap changer's.")
    assert (condition(fleet)["priority"], condition(fleet)["as_of"][:10]) == ("none", on()[:10])
    (excluded,) = samples(fleet, query="excluded=true")
    assert (excluded["c2h2"], excluded["note"]) == (260, "It was the tap changer's.")
    again = post(fleet, ARC, 100)
    assert (again.status_code, codes(again.json())[-1]) == (200, "excluded")
    correct(fleet, 0, excluded=True, note="So was this.")
    assert condition(fleet) is None
    correct(fleet, 100, excluded=False)
    assert condition(fleet)["priority"] == "urgent"


def test_samples_are_listed_by_time_range(fleet):
    for day in (300, 0, 200, 100):
        post(fleet, QUIET, day, h2=day / 100)

    def found(query):
        return [sample["h2"] for sample in samples(fleet, query=f"limit=2&{query}")]

    assert (found(""), found("order=newest")) == ([0, 1, 2, 3], [3, 2, 1, 0])
    assert found("offset=1") == [1, 2, 3]
    assert found(f"start={quote(on(100))}&end={quote(on(300))}") == [1, 2]
    for cursor in ("x", "WzFd", "WyJhIiwiIiwiIiwiIl0="):
        assert_problem(fleet.get(SAMPLES, params={"after": cursor}), 422, "after")
