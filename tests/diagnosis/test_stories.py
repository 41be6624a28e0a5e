"""Made-up lives of transformers, and what the condition must then be."""

from tests.diagnosis.lives import ALARM, ARC, CALM, CLEAN, NOW, SMALL_ARC, day, gases


# Only evidence about the same gas clears a finding.
def test_partial_samples_after_an_arc(unit):
    unit.lab(9, ARC)
    unit.lab(5, {"h2": 30})
    unit.expect("urgent")
    unit.lab(1, {"co": 260, "co2": 2500})
    unit.expect("urgent")


def test_acetylene_left_blank(unit):
    unit.lab(5, SMALL_ARC)
    unit.lab(1, SMALL_ARC | {"c2h2": None})
    unit.expect("urgent")


def test_acetylene_channel_dies_after_an_arc(unit):
    unit.monitor(90, 50, CLEAN)
    unit.monitor(50, 48, SMALL_ARC)
    unit.monitor(48, 0, SMALL_ARC | {"c2h2": None})
    unit.expect("urgent", quality="suspect")


def test_healthy_sample_dated_tomorrow(unit):
    unit.lab(-1.5, CLEAN)
    unit.lab(0, ARC)
    unit.expect(ALARM)


# Sampling more often never lowers the priority.
def test_resample_is_worse(unit):
    unit.lab(365, CLEAN)
    unit.lab(8, gases(90, 300, 80, 500, 0))
    unit.expect("urgent")
    unit.lab(1, gases(110, 370, 95, 640, 0))
    unit.expect("urgent", family="thermal")


def test_resample_confirms_acetylene(unit):
    unit.lab(30, CLEAN)
    unit.lab(8, gases(30, 10, 6, 8, 6))
    unit.lab(1, gases(31, 10, 6, 8, 6.4))
    unit.expect("urgent")


def test_hot_spot_in_weekly_steps(unit):
    unit.lab(365, CLEAN)
    for week in range(6):
        unit.lab(
            36 - 7 * week, gases(15 + 50 * week, 8 + 130 * week, 6 + 35 * week, 4 + 190 * week, 0)
        )
    unit.expect("urgent", family="thermal")


def test_acetylene_in_daily_steps(unit):
    for step in range(7):
        unit.lab(7 - step, gases(20 + 3 * step, 8, 6, 5 + step, round(1.2 * step, 1)))
    unit.expect("urgent")


def test_monitor_climbs_steadily(unit):
    unit.monitor(260, 200, CLEAN)
    unit.monitor(
        200, 0, lambda days: CLEAN | {"ch4": 8 + 3 * (200 - days), "c2h4": 4 + 4.9 * (200 - days)}
    )
    unit.expect("urgent", family="thermal")


# Old gas is not news, and new gas names the fault.
def test_old_acetylene(unit):
    for year in range(10, -1, -1):
        unit.lab(365 * year + 1, gases(40, 20, 10, 30, 12))
    unit.expect("watch")


def test_old_ethane(unit):
    for year in range(10, -1, -1):
        unit.lab(365 * year + 1, gases(20, 300, 1050, 30, 0))
    unit.expect("watch")


def test_arc_beneath_old_thermal_gas(unit):
    for days in (1095, 730, 365):
        unit.lab(days, gases(60, 400, 250, 600, 0))
    unit.lab(1, gases(160, 425, 253, 640, 30))
    unit.expect("urgent", family="discharge")


def test_slow_hot_spot(unit):
    for step in range(7):
        unit.lab(
            1100 - 182 * step, gases(15 + 9 * step, 8 + 22 * step, 6 + 6 * step, 4 + 30 * step, 0)
        )
    unit.expect("investigate", family="thermal")


def test_creeping_on_top_of_old_gas(unit):
    for year in range(9):
        unit.lab(
            365 * (8 - year) + 1, gases(*(round(v * 1.18**year) for v in (150, 400, 120, 600)), 0)
        )
    unit.expect(ALARM, family="thermal")


def test_engineer_accepts_a_level(unit):
    unit.lab(60, gases(20, 300, 400, 30, 0))
    unit.expect("investigate")
    unit.event(50, "baseline")
    unit.lab(20, gases(22, 305, 395, 31, 0))
    unit.expect("watch")
    unit.lab(1, gases(120, 330, 400, 60, 20))
    unit.expect("urgent")


def test_stray_gassing_in_a_new_unit(unit):
    unit.details(year_built=NOW.year - 1)
    unit.lab(200, gases(5, 1, 0, 0, 0))
    unit.lab(1, gases(260, 35, 40, 1, 0))
    unit.expect("watch investigate", warning="stray_gassing")


def test_paper_is_burning(unit):
    for days, co, co2 in ((480, 400, 4000), (240, 1800, 5000), (1, 6000, 7000)):
        unit.lab(days, CLEAN | {"co": co, "co2": co2})
    unit.expect("investigate", warning="paper_involvement")


# Gas that vanishes needs an explanation.
def test_mislabelled_sample(unit):
    for days, values in ((700, CLEAN), (500, CLEAN), (30, ARC), (25, CLEAN)):
        unit.lab(days, values)
    unit.expect(ALARM, warning="gas_loss")
    unit.lab(20, CLEAN)
    unit.expect(CALM)


def test_unrecorded_degassing(unit):
    for days, values in ((700, CLEAN), (80, SMALL_ARC), (39, gases(0, 1, 0, 0, 0, co=5, co2=90))):
        unit.lab(days, values)
    unit.expect("watch investigate", warning="gas_loss")


def test_treated_unit_stays_under_surveillance(unit):
    unit.lab(200, CLEAN)
    unit.lab(100, ARC)
    unit.event(80, "oil_treatment")
    unit.expect("urgent")
    unit.lab(60, gases(2, 1, 0, 1, 0))
    assert unit.expect("watch")["resample_by"] <= day(60 - 92)
    unit.lab(1, gases(25, 6, 1, 6, 7))
    unit.expect("urgent")


def test_treated_and_still_arcing(unit):
    unit.lab(200, CLEAN)
    unit.lab(100, ARC)
    unit.event(80, "oil_treatment")
    unit.lab(10, ARC)
    unit.expect("urgent")


# The instrument can fail too.
def test_monitor_does_not_overrule_the_laboratory(unit):
    unit.lab(300, CLEAN)
    unit.monitor(30, 5, CLEAN)
    unit.lab(5, gases(30, 10, 6, 9, 8))
    unit.monitor(5, 0, CLEAN)
    unit.expect("urgent")


def test_one_spike_and_then_an_arc(unit):
    unit.monitor(30, 2, CLEAN)
    unit.reading(2, ARC)
    unit.monitor(1.75, 1, CLEAN)
    unit.expect("none", quality="good")
    unit.reading(0.75, ARC)
    unit.reading(0.5, ARC | {"h2": 431})
    unit.expect("urgent", family="discharge")


def test_arc_beside_a_negative_channel(unit):
    unit.monitor(10, 1, CLEAN)
    for step in range(3):
        unit.reading(0.75 - step / 4, ARC | {"h2": 420 + step, "c2h6": -0.3})
    unit.expect("urgent")


def test_frozen_monitor(unit):
    unit.monitor(60, 30, CLEAN)
    unit.monitor(30, 0, CLEAN, jitter=0)
    unit.expect(quality="suspect")


def test_only_carbon_monoxide_is_alive(unit):
    unit.monitor(40, 20, CLEAN)
    unit.monitor(20, 0, gases(None, None, None, None, None, co=250))
    unit.expect(quality="suspect stale")


def test_failed_channel_sends_65535(unit):
    unit.monitor(10, 1, CLEAN)
    for step in range(3):
        unit.reading(0.75 - step / 4, CLEAN | {"h2": 15 + step, "c2h2": 65535})
    unit.expect(CALM, quality="suspect")


def test_noisy_acetylene_and_then_an_arc(unit):
    def noisy(_):
        return CLEAN | {"c2h2": max(0, unit.random.gauss(0.5, 0.8))}

    unit.monitor(211, 181, noisy, a_day=6)
    for start in range(181, 1, -10):
        unit.monitor(start, start - 10, noisy, a_day=6)
        unit.expect(CALM)
    unit.monitor(1, 0.5, gases(40, 12, 6, 10, 12), a_day=6)
    unit.expect("urgent")


def test_hydrogen_only_monitor(unit):
    unit.monitor(60, 2, {"h2": 20})
    unit.expect("none", quality="partial")
    unit.monitor(2, 0, {"h2": 400})
    unit.expect("urgent", fault=None)


def test_monitor_taken_out(unit):
    unit.monitor(1100, 1080, CLEAN | {"h2": 150})
    for days in (730, 365, 1):
        unit.lab(days, CLEAN)
    unit.expect(CALM)


# Records.
def test_ordinary_words_for_oil_and_tank(unit):
    unit.lab(200, CLEAN, fluid="transformer oil", compartment="tank")
    unit.lab(1, ARC, fluid="Inhibited mineral oil", compartment="Main tank bottom")
    unit.expect("urgent", family="discharge")


def test_tap_changer_sampled_the_same_day(unit):
    unit.lab(1, gases(900, 170, 30, 300, 2100), compartment="LTC")
    unit.lab(1, ARC)
    unit.expect("urgent", family="discharge")


def test_arc_in_ester(unit):
    unit.details(fluid="natural_ester")
    unit.lab(1, gases(4200, 950, 400, 1400, 2600))
    unit.expect("urgent")


def test_forgotten_unit(unit):
    unit.lab(365 * 8, CLEAN)
    unit.expect(overdue=True)
