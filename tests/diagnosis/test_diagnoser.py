"""The invariants of a diagnosis, its priority, and what history does to it."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from faultgas.domain.faults import FAMILIES, PRIORITIES
from faultgas.domain.gases import KEY_GASES
from faultgas.domain.samples import parse_sample
from tests.support import ARC, HOT, QUIET, SEALED, codes, gases, on

PPM = st.one_of(st.just(0), st.floats(-2, 6).map(lambda power: round(10**power, 2)))
UNIT = st.fixed_dictionaries(
    {},
    optional={"co": PPM, "co2": PPM, "o2": PPM, "n2": PPM, "age_years": st.floats(0, 60)},
)
FIVE = st.fixed_dictionaries(dict.fromkeys(KEY_GASES, PPM))
SOME = st.fixed_dictionaries(
    {"h2": PPM}, optional=dict.fromkeys(KEY_GASES[1:], PPM | st.just("<1"))
)
# Within Table 1 in every column.
LOW = st.builds(gases, *(st.floats(0.01, limit) for limit in (40, 20, 15, 20, 1)))
ANY = st.builds(
    lambda now, unit, earlier, step: (
        now
        | unit
        | {
            "sampled_at": on(),
            "history": [past | {"sampled_at": on(-step * n)} for n, past in enumerate(earlier, 1)],
        }
    ),
    FIVE | SOME | LOW,
    UNIT,
    st.lists(FIVE | SOME | LOW, max_size=7),
    st.sampled_from([0.25, 40, 200]),
)


def assert_no_verdict(found):
    assert (found["fault"], found["family"], found["candidates"]) == (None, None, [])
    assert found["uncertainty"] == 1
    assert list(found["probabilities"].values()) == pytest.approx([1 / 7] * 7, abs=1e-4)


@settings(max_examples=150)
@given(ANY)
def test_every_diagnosis_is_coherent(diagnose, sample):
    found = diagnose(sample)
    chances = found["probabilities"]
    assert sum(chances.values()) == pytest.approx(1, abs=0.001)
    assert 0 <= found["conflict"] <= 1
    if found["fault"] is None:
        assert_no_verdict(found)
        return
    assert chances[found["fault"]] == max(chances.values())
    assert found["family"] == FAMILIES[found["fault"]]
    assert 0 < found["uncertainty"] <= 1
    ranked = [chances[name] for name in found["candidates"]]
    assert (found["candidates"][0], ranked) == (found["fault"], sorted(ranked, reverse=True))
    assert all(0 <= branch["weight"] < 1 for branch in found["branches"].values())
    if found["rests_on"] == "totals":
        complete = sample.keys() >= set(KEY_GASES)
        assert ({"lstm", "cnn", "dbn"} <= found["branches"].keys()) == complete
    assert (found["increase"] is not None) == (found["rests_on"] == "increase")
    assert sum(found["family_probabilities"].values()) == pytest.approx(1, abs=0.001)
    reasons = found["status"]["reasons"]
    if any(reason["table"] == 2 and reason["gas"] in KEY_GASES for reason in reasons):
        assert found["fault"] != "normal"
    if found["priority"] == "urgent":
        assert found["fault"] != "normal"
    if found["priority"] == "none":
        assert (reasons, found["fault"]) == ([], "normal")


@settings(max_examples=100)
@given(LOW, UNIT, st.integers(0, 4))
def test_low_steady_gas_is_normal_and_keeps_some_doubt(diagnose, low, unit, earlier):
    history = [low | {"sampled_at": on(-100 * n)} for n in range(1, earlier + 1)]
    found = diagnose(low | unit, sampled_at=on(), history=history)
    assert found["fault"] == "normal"
    assert found["probabilities"]["normal"] < 1


@given(FIVE, st.sampled_from(KEY_GASES), UNIT)
def test_a_partial_sample_is_never_normal(diagnose, five, absent, unit):
    found = diagnose(five | unit | {absent: None, "co": 100})
    assert "missing_gas" in codes(found)
    over = any(reason["gas"] in KEY_GASES for reason in found["status"]["reasons"])
    if absent in ("h2", "c2h6") and over and five["ch4"] + five["c2h4"] + five["c2h2"]:
        assert found["fault"] not in (None, "normal")
    else:
        assert_no_verdict(found)


@given(FIVE.filter(lambda five: any(five.values())), PPM, PPM)
def test_carbon_oxides_never_change_the_fault(diagnose, five, co, co2):
    assert diagnose(five, co=co, co2=co2)["probabilities"] == diagnose(five)["probabilities"]


@settings(max_examples=15)
@given(st.lists(ANY, min_size=2, max_size=12))
def test_a_batch_gives_the_answers_that_its_samples_get_alone(diagnoser, diagnose, samples):
    together = diagnoser.diagnose([parse_sample(sample) for sample in samples])
    for batched, alone in zip(together, map(diagnose, samples), strict=True):
        assert batched["probabilities"] == pytest.approx(alone["probabilities"], abs=0.001)
        for field in ("fault", "priority", "status", "methods", "warnings", "source"):
            assert batched[field] == alone[field]


@pytest.mark.parametrize(
    "sample",
    [
        gases(0, 0, 0, 0, 0),
        gases("0", 0, 0, 0, 0.0) | {"co": 0, "o2": 0},
        {"h2": 0},
        gases(0, 0, 0, 0, 0) | {"fluid": "ester"},
    ],
)
def test_no_signal_gets_no_verdict(diagnose, sample):
    found = diagnose(sample)
    assert_no_verdict(found)
    assert (found["priority"], found["status"]["level"], codes(found)) == (
        None,
        None,
        ["no_signal"],
    )
    assert not any(found["methods"].values())


@pytest.mark.parametrize("sample", [gases(0, 0, 0, 0, 0) | {"co2": 900}, gases(*["ND"] * 5)])
def test_clean_oil_is_a_valid_sample(diagnose, sample):
    found = diagnose(sample, fluid="Mineral oil")
    assert (found["fault"], found["priority"], codes(found)) == ("normal", "none", [])


@pytest.mark.parametrize(
    ("sample", "fault"),
    [
        (gases(1800, 90, 14, 1, 0), "PD"),
        (gases(150, 18, 3, 16, 110), "D1"),
        (gases(900, 310, 40, 520, 640), "D2"),
        (gases(50, 200, 80, 20, 0), "T1"),
        (gases(70, 420, 130, 300, 0), "T2"),
        (HOT, "T3"),
    ],
)
def test_textbook_patterns(diagnose, sample, fault):
    found = diagnose(sample)
    assert (found["fault"], found["uncertainty"] < 0.25) == (fault, True)
    assert all(found["branches"][name]["weight"] > 0.15 for name in ("lstm", "cnn", "dbn"))


def test_where_the_training_labels_disagree_both_classes_are_candidates(diagnose):
    assert set(diagnose(gases(40, 130, 160, 14, 0))["candidates"]) == {"T1", "T2"}


@pytest.mark.parametrize("gas", ["c2h6", "ch4", "c2h4", "c2h2"])
def test_a_sample_unlike_any_case_is_uncertain(diagnose, gas):
    found = diagnose(gases(0, 0, 0, 0, 0) | {gas: 500_000})
    assert found["uncertainty"] >= 0.5
    assert ("atypical" in codes(found), found["priority"]) == (True, "urgent")
    assert len(found["candidates"]) > 3


@pytest.mark.parametrize(("full", "family"), [(HOT, "thermal"), (ARC, "discharge")])
def test_a_three_gas_monitor_gets_a_less_certain_fault(diagnose, full, family):
    found = diagnose(full | {"h2": None, "c2h6": None})
    assert found["family"] == family
    assert found["uncertainty"] > diagnose(full)["uncertainty"]


def test_traces_of_the_three_gases_beside_hydrogen_say_little(diagnose):
    found = diagnose(h2=500, ch4=1, c2h4=0, c2h2=0)
    assert (found["fault"], found["uncertainty"] > 0.5) == ("PD", True)


def test_a_hydrogen_monitor_gets_a_status_and_no_fault(diagnose):
    found = [diagnose(h2=ppm) for ppm in (10, 60, 300, 3000)]
    assert [(d["fault"], d["status"]["level"]) for d in found] == [(None, n) for n in (1, 2, 3, 3)]
    assert tuple(d["priority"] for d in found) == PRIORITIES


def after(*earlier, step=180, **now):
    history = [
        QUIET | past | {"sampled_at": on(-step * n)} for n, past in enumerate(earlier[::-1], 1)
    ]
    return QUIET | now | {"sampled_at": on(), "history": history}


@pytest.mark.parametrize(
    ("sample", "status", "priority"),
    [
        (QUIET, 1, "none"),
        (QUIET | {"h2": 60}, 2, "watch"),
        (gases(30, 85, 80, 45, 0) | SEALED, 1, "watch"),  # a fault named at status 1
        (QUIET | {"co": 5000}, 3, "watch"),
        (after({"co": 100}, {"co": 200}, co=450), 3, "watch"),
        (after({"c2h6": 4}, {"c2h6": 6}, c2h6=8), 3, "watch"),  # within measurement error
        (after({"c2h2": 0}, c2h2=1), 2, "watch"),
        (after({"h2": 5}, {"h2": 20}, h2=38), 3, "watch"),
        (HOT, 3, "investigate"),
        (after({"c2h2": 0}, c2h2=4), 2, "investigate"),
        (after({"c2h2": 0}, c2h2=5), 2, "urgent"),
        (gases(40, 6, 2, 5, 15), 3, "urgent"),
        (QUIET | {"c2h6": 1000}, 3, "urgent"),
        (after({"c2h4": 40}, c2h4=240), 3, "urgent"),
    ],
)
def test_priority(diagnose, sample, status, priority):
    found = diagnose(sample)
    assert (found["status"]["level"], found["priority"]) == (status, priority)


def test_rising_acetylene_is_never_called_normal(diagnose):
    assert diagnose(after({"c2h2": 0}, c2h2=1.9))["fault"] != "normal"


def test_paper_involvement_is_noted_beside_a_fault_only(diagnose):
    assert "paper_involvement" in codes(diagnose(HOT, co=900, co2=1800))
    assert codes(diagnose(QUIET, co=200, co2=400)) == []


def test_close_samples_are_read_as_a_monitors_and_the_response_says_so(diagnose):
    hourly, weekly = (diagnose(after({}, {}, step=step)) for step in (1 / 24, 7))
    assert (hourly["source"], codes(hourly)) == ("monitor", ["source_inferred"])
    assert (weekly["source"], codes(weekly)) == ("lab", [])
    assert codes(diagnose(after({}, {}, step=1 / 24), source="monitor")) == []


def test_monitor_history_is_thinned(diagnose):
    climbing = after(*({"h2": 5 + n / 20} for n in range(600)), step=1 / 3, h2=35)
    (reason,) = diagnose(climbing)["status"]["reasons"]
    assert (reason["test"], reason["value"]) == ("rate", pytest.approx(54.8, abs=0.5))
    dropout = after(*[{"c2h4": 45}] * 20, {"c2h4": 2}, step=1 / 3, c2h4=45)
    assert diagnose(dropout)["status"]["level"] == 1


def test_a_slow_climb_of_acetylene_on_a_monitor_is_urgent(diagnose):
    climb = [{"c2h2": n / 25} for n in range(200)]
    assert diagnose(after(*climb, step=1 / 24, c2h2=8))["priority"] == "urgent"


@pytest.mark.parametrize(
    "other",
    [gases(0, 0, 0, 0, 0), {"c2h4": 1, "source": "monitor"}, {"c2h4": 1, "compartment": "oltc"}],
)
def test_zeros_other_sources_and_other_compartments_are_not_history(diagnose, other):
    assert diagnose(after({"c2h4": 45}, other, c2h4=45, source="lab"))["status"]["level"] == 1


def test_history_from_the_other_source_is_left_out_with_a_warning(diagnose):
    assert codes(diagnose(after({"source": "lab"}, source="monitor"))) == ["history_ignored"]


def in_a_file(diagnoser, *rows):
    samples = [parse_sample(values, source="lab") for values in rows]
    return [d.priority for d in diagnoser.diagnose_series(samples, ["T1"] * len(samples))]


def test_a_row_given_twice_does_not_count_twice(diagnoser):
    clean = QUIET | {"sampled_at": on(5)}
    found = in_a_file(diagnoser, ARC | {"sampled_at": on()}, clean, clean)
    assert found == ["urgent", "investigate", "investigate"]


def test_of_two_samples_of_one_time_the_worse_stands(diagnoser):
    both = [QUIET | {"sampled_at": on()}, ARC | {"sampled_at": on()}]
    later = {"h2": 12, "sampled_at": on(5)}
    assert in_a_file(diagnoser, *both, later) == ["none", "urgent", "urgent"]
    assert in_a_file(diagnoser, *both[::-1], later) == ["urgent", "none", "urgent"]


def test_undated_rows_stand_alone(diagnoser):
    assert in_a_file(diagnoser, ARC, QUIET, ARC | {"sampled_at": on()}) == [
        "urgent",
        "none",
        "urgent",
    ]


def test_one_sample_of_another_fluid_does_not_switch_the_limits_off(diagnoser):
    rows = QUIET | {"fluid": "other", "sampled_at": on()}, HOT | {"sampled_at": on(100)}
    assert in_a_file(diagnoser, *rows)[-1] == "urgent"
