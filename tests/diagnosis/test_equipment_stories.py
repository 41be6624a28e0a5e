"""Made-up lives of tap changers, esters, bushings and paper, through the engine."""

import random

import pytest

from faultgas.diagnosis.course import Event
from faultgas.domain.faults import PRIORITIES
from faultgas.standards.overrides import AssetLimits
from tests.diagnosis.lives import ALARM, ARC, CALM, CLEAN, SMALL_ARC, Life, ago, day, gases
from tests.support import codes

SWITCHING = gases(900, 170, 30, 300, 2100, compartment="LTC")
COKED = gases(1500, 2342, 800, 3518, 12, compartment="LTC")
IDLE_VACUUM = gases(2, 1, 0, 6, 0, compartment="LTC")
BUSHING = gases(30, 5, 4, 1, 0, compartment="bushing", position="H1")


def years(unit, values, count=4):
    """Yearly samples, the last of them a year ago."""
    for year in range(count, 0, -1):
        unit.lab(365 * year, unit.noisy(values, 0.05))


def event(unit, days, kind):
    """For the one compartment that has samples."""
    [items] = unit.items.values()
    items.append(Event(kind, ago(days)))


# Tap changers.
@pytest.mark.parametrize("kind", [None, "diverter", "resistive", "arcing"])
def test_switching_gas_is_no_alarm_however_much_there_is(unit, kind):
    unit.details(tap_changer=kind)
    for days, scale in ((900, 0.1), (600, 1), (300, 20), (200, 0.05), (1, 5)):
        unit.lab(days, {k: v if k == "compartment" else v * scale for k, v in SWITCHING.items()})
    assert set(unit.priorities()) <= {"none", "watch"}
    condition = unit.expect(CALM, "standards_only", fault="normal")
    assert condition["methods"]["duval_triangle_2"] == "N"
    assert (condition["status"]["level"], condition["uncertainty"]) == (None, 0.5)
    assert "gas_loss" not in codes(condition)


def test_a_design_that_runs_in_x3_is_watched_and_has_no_fault(unit):
    years(unit, gases(120, 150, 70, 700, 1700, compartment="LTC"))
    assert unit.expect("watch", fault="normal")["methods"]["duval_triangle_2"] == "X3"


def test_coked_contacts(unit):
    unit.lab(1, COKED)
    condition = unit.expect("urgent", "unchecked_limits", fault="T3")
    assert "3,518 to 12 ppm" in condition["reason"]
    assert "contacts" in condition["advice"]


def test_coking_shows_in_the_trend_before_the_ratio_reaches_its_limit(unit):
    years(unit, SWITCHING | {"c2h4": 80, "c2h2": 500})
    for days in (30, 20, 10, 1):
        unit.lab(days, SWITCHING | {"c2h4": 450, "c2h2": 500})
        assert "usual 0.1" in unit.expect("investigate", family="thermal")["reason"]


def test_an_idle_units_ratio_rises_as_acetylene_escapes(unit):
    years(unit, SWITCHING)
    unit.lab(1, SWITCHING | {"c2h4": 250, "c2h2": 280})
    unit.expect("watch")


def test_a_resample_within_error_keeps_the_alarm(unit):
    unit.lab(9, SWITCHING | {"c2h4": 500, "c2h2": 52})
    unit.lab(1, SWITCHING | {"c2h4": 470, "c2h2": 58})
    unit.expect("urgent")


def test_coking_eases_with_time_while_its_ethylene_remains(unit):
    unit.lab(500, COKED)
    for days, priority in ((490, "urgent"), (480, "urgent"), (300, "investigate"), (1, "watch")):
        unit.lab(days, COKED | {"c2h2": 20000})
        unit.expect(priority)


def test_only_the_same_gases_clear_coking_and_one_sample_does_not(unit):
    unit.lab(40, COKED)
    unit.lab(30, {"h2": 10, "compartment": "LTC"})
    unit.lab(25, gases(0, 0, 0, 0, 0, compartment="LTC"))
    unit.lab(22, CLEAN)
    unit.expect("urgent")
    unit.lab(20, SWITCHING)
    unit.expect("investigate")
    unit.lab(10, SWITCHING)
    unit.expect(CALM)


def test_a_repair_explains_a_good_sample(unit):
    unit.lab(40, COKED)
    event(unit, 30, "repair")
    unit.expect("urgent")
    unit.lab(20, SWITCHING)
    unit.expect("watch")


def test_an_accepted_ratio_alarms_again_when_it_grows(unit):
    unit.lab(400, SWITCHING | {"c2h4": 900, "c2h2": 300})
    event(unit, 390, "baseline")
    unit.lab(200, SWITCHING | {"c2h4": 950, "c2h2": 300})
    unit.expect("watch")
    unit.lab(1, SWITCHING | {"c2h4": 1800, "c2h2": 300})
    unit.expect("investigate")


@pytest.mark.parametrize(
    "values",
    [
        COKED | {"c2h2": None},
        gases(300, 3000, 2000, 80, 20, compartment="LTC"),
        gases(9000, 400, 60, 5, 0, compartment="LTC"),
    ],
)
def test_gas_that_switching_does_not_explain(unit, values):
    unit.lab(1, values)
    unit.expect("investigate")


def test_hydrogen_alone_does_not_clear_a_tap_changer(unit):
    unit.lab(1, {"h2": 9000, "compartment": "LTC"})
    assert "no limits" in unit.expect("None")["reason"]


def test_rising_samples_in_between_never_lower_a_tap_changers_priority(diagnoser):
    for seed in range(60):
        sparse, dense = Life(diagnoser, seed), Life(diagnoser, seed)
        draw = random.Random(seed).uniform
        first = {gas: 10 ** draw(1, 3) for gas in ("ch4", "c2h4", "c2h2")}
        last = {gas: ppm * 10 ** draw(0, 1) for gas, ppm in first.items()}
        pace = {gas: 10 ** draw(-1, 1) for gas in first}
        for life, shares in ((sparse, (0, 1)), (dense, (0, 0.1, 0.3, 0.5, 0.75, 0.9, 1))):
            years(life, SWITCHING | first, seed % 5)
            for share in shares:
                # Each gas rises at its own pace, so the ratio can wander on the way.
                between = {g: v + share ** pace[g] * (last[g] - v) for g, v in first.items()}
                life.lab(86 - 85 * share, SWITCHING | between)
        ranks = [PRIORITIES.index(life.condition["priority"]) for life in (sparse, dense)]
        assert ranks[0] <= ranks[1], seed


def test_one_wild_reading_of_a_tap_changers_monitor(unit):
    unit.monitor(10, 5, SWITCHING)
    unit.reading(5, COKED)
    unit.monitor(4.75, 1, SWITCHING)
    assert unit.priorities()[-1] == "none"
    assert not set(unit.priorities()) & set(ALARM.split())
    unit.monitor(1, 0.5, COKED)
    unit.expect("urgent")


@pytest.mark.parametrize(("kind", "priority"), [("vacuum", "urgent"), (None, "investigate")])
def test_a_vacuum_interrupter_fails(unit, kind, priority):
    unit.details(tap_changer=kind)
    years(unit, IDLE_VACUUM)
    unit.expect("none")
    for days in (9, 1):
        unit.lab(days, SWITCHING)
        unit.expect(priority, family="discharge")


def test_a_new_tap_changer_enters_service(unit):
    unit.lab(400, IDLE_VACUUM)
    unit.lab(380, IDLE_VACUUM)
    unit.lab(1, SWITCHING)
    unit.expect("none")


@pytest.mark.parametrize(
    ("values", "family"), [(ARC, "discharge"), (gases(60, 150, 60, 380, 2), "thermal")]
)
def test_a_selector_neither_arcs_nor_heats(unit, values, family):
    years(unit, CLEAN | {"compartment": "SEL"})
    unit.expect("none")
    unit.lab(9, values, compartment="SEL")
    unit.expect(ALARM, family=family)


def test_a_selectors_arc_keeps_its_name_when_the_gas_vanishes(unit):
    unit.lab(9, ARC, compartment="SEL")
    unit.lab(1, CLEAN, compartment="SEL")
    unit.expect("investigate", "gas_loss", family="discharge")


# Shared oil.
def test_a_tap_changers_acetylene_in_the_main_tank(unit):
    unit.details(shared_oil=True)
    for year in range(8):
        unit.lab(365 * (7 - year) + 1, gases(30 + 3 * year, 12, 8, 15 + 3 * year, 60 + 30 * year))
    assert unit.priorities() == ["watch"]
    assert "tap_changer_contamination" not in codes(unit.condition)


@pytest.mark.parametrize("old", [None, 0, 90])
def test_shared_oil_still_shows_an_arc(unit, old):
    unit.details(shared_oil=True)
    if old is not None:
        years(unit, CLEAN | {"c2h2": old})
    for days in (9, 1):
        unit.lab(days, ARC | {"c2h2": 260 + (old or 0)})
        unit.expect("urgent", family="discharge")


def test_shared_oil_shows_a_small_arc_by_its_hydrogen(unit):
    unit.details(shared_oil=True)
    years(unit, CLEAN | {"c2h2": 70})
    unit.lab(1, SMALL_ARC | {"c2h2": 95})
    unit.expect("urgent", family="discharge")


def test_shared_oil_does_not_explain_any_amount_of_acetylene(unit):
    unit.details(shared_oil=True)
    years(unit, CLEAN | {"c2h2": 70})
    unit.lab(9, CLEAN | {"c2h2": 150})
    unit.expect("investigate")
    unit.lab(1, CLEAN | {"c2h2": 300, "h2": None})
    unit.expect("urgent")


# Other fluids.
def test_a_natural_esters_own_ethane_and_hydrogen(unit):
    unit.details(fluid="natural_ester")
    for days, h2, ethane in ((900, 10, 5), (600, 150, 300), (300, 220, 700), (1, 180, 1200)):
        unit.lab(days, gases(h2, 12, ethane, 6, 0))
    assert unit.priorities() == ["none", "watch"]
    assert "C57.155" in unit.expect("watch", fault="normal")["reason"]


@pytest.mark.parametrize("fluid", ["natural_ester", "synthetic_ester", "silicone"])
@pytest.mark.parametrize(
    ("values", "family"),
    [
        (SMALL_ARC, "discharge"),
        (gases(90, 240, 170, 610, 1), "thermal"),
        (gases(1500, 30, 20, 5, 0), "partial_discharge"),
    ],
)
def test_faults_in_other_fluids(unit, fluid, values, family):
    unit.details(fluid=fluid)
    unit.lab(200, gases(15, 8, 6, 4, 0))
    unit.expect("none", fault="normal")
    unit.lab(1, values)
    condition = unit.expect("urgent", "standards_only", family=family)
    assert condition["methods"]["duval_triangle_3"]
    assert list(condition["branches"]) == ["standards"]
    assert sum(condition["probabilities"].values()) == pytest.approx(1, abs=1e-4)


def test_an_unknown_fluid_is_never_called_healthy_and_its_acetylene_alarms(unit):
    unit.details(fluid="other")
    unit.lab(200, CLEAN)
    unit.expect("None", "out_of_scope", fault=None)
    unit.lab(1, SMALL_ARC)
    unit.expect("urgent", fault=None)


def test_another_compartment_has_no_limits_until_it_is_given_some(unit):
    unit.lab(1, ARC, compartment="cable box")
    unit.expect("None", "out_of_scope", fault=None)
    unit.details(limits=AssetLimits.model_validate({"other": {"high": {"h2": 100}}}))
    assert "this asset's own limit" in unit.expect("investigate", fault=None)["reason"]


# Bushings.
def test_a_bushing_full_of_hydrogen_stays_an_alarm(unit):
    gassing = BUSHING | {"h2": 9000, "ch4": 500, "c2h6": 100}
    unit.lab(1200, gassing)
    condition = unit.expect("urgent", "unchecked_limits", fault="PD", position="H1")
    assert condition["methods"]["bushing_ratios"] == "partial_discharge"
    years(unit, gassing, 3)
    unit.lab(2, {"c2h2": 0, "compartment": "bushing H1"})
    unit.lab(1, BUSHING | {"position": "H2"})
    unit.expect("investigate", position="H1")


@pytest.mark.parametrize(
    ("change", "priority", "family"),
    [
        ({"h2": 60}, "none", "normal"),
        ({"c2h2": 6, "c2h4": 3}, "urgent", "discharge"),
        ({"ch4": 90, "c2h4": 80, "c2h6": 30}, "investigate", "thermal"),
        ({"h2": 400, "ch4": 20}, "urgent", "partial_discharge"),
    ],
)
def test_new_gas_in_a_bushing(unit, change, priority, family):
    years(unit, BUSHING)
    unit.lab(1, BUSHING | change)
    unit.expect(priority, family=family)


# Paper.
def test_paper_ages(unit):
    for year, ppb, priority in ((3, 100, "none"), (2, 400, "watch"), (1, 2766, "investigate")):
        unit.lab(365.25 * year, CLEAN, furfural=ppb)
        unit.expect(priority, fault="normal")
    unit.lab(1, CLEAN)
    condition = unit.expect("investigate")
    assert "about 305, falling by 206 a year" in condition["reason"]
    assert condition["paper"] == {
        "furfural": 2766,
        "sampled_on": day(365.25),
        "degree_of_polymerisation": 305.2,
        "relation": "Chendong",
        "trend_per_year": -206.0,
        "lowest": 305.2,
    }


def test_furfural_alone_is_a_finding_and_clears_no_arc(unit):
    unit.lab(9, {"furfural": 2766})
    unit.expect("investigate")
    unit.lab(5, ARC)
    unit.lab(1, {"furfural": 20, "water": 12})
    unit.expect("urgent", family="discharge")


def test_treating_the_oil_does_not_restore_the_paper(unit):
    unit.lab(700, CLEAN, furfural=2500)
    unit.lab(400, CLEAN, furfural=2766)
    unit.event(300, "oil_treatment")
    unit.lab(200, CLEAN, furfural=40)
    paper = unit.expect("investigate")["paper"]
    assert (round(paper["lowest"]), paper["trend_per_year"]) == (318, None)
    unit.event(100, "baseline")
    unit.lab(1, CLEAN, furfural=90)
    unit.expect("watch")


def test_one_wrong_furfural_does_not_last(unit):
    for days, ppb in ((700, 30), (30, 3000), (1, "ND")):
        unit.lab(days, CLEAN, furfural=ppb)
    assert unit.expect("none")["paper"]["degree_of_polymerisation"] is None


# Own limits.
def test_an_assets_own_limits_decide_and_are_named(unit):
    unit.lab(1, CLEAN | {"h2": 35})
    unit.expect("none")
    own = {"main_tank": {"high": {"h2": 30}, "intervals": {"investigate": 11}}}
    unit.details(limits=AssetLimits.model_validate(own))
    reason = unit.expect("investigate", resample_by=day(-10))["reason"]
    assert "30 ppm (this asset's own limit)" in reason
