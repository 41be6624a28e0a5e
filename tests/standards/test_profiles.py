import math
from itertools import product

import pytest
from pydantic import ValidationError

from faultgas.domain.compartments import COMPARTMENTS, TAP_CHANGERS
from faultgas.domain.errors import InvalidInputError
from faultgas.domain.fluids import FLUIDS
from faultgas.domain.gases import C2H2, C2H6, CH4, H2
from faultgas.standards.limits import LIMIT_KINDS
from faultgas.standards.overrides import AssetLimits
from faultgas.standards.profiles import ASSET, UTILITY, Profiles, load_profiles
from tests.support import ROOT

BUILT_IN = Profiles()


@pytest.fixture
def load(tmp_path):
    def load(text, encoding="utf-8"):
        (tmp_path / "limits.toml").write_bytes(text.encode(encoding))
        return load_profiles(tmp_path / "limits.toml")

    return load


def test_every_limit_is_cited_and_in_order():
    for choice in product(FLUIDS, COMPARTMENTS, (None, *TAP_CHANGERS), (False, True)):
        profile = BUILT_IN.choose(*choice)
        assert profile.networks == (choice[:2] == ("mineral", "main_tank")), choice
        for limits in zip(profile.typical, profile.high, profile.extreme, strict=True):
            assert list(limits) == sorted(limits), choice
        for kind in LIMIT_KINDS:
            cited = [bool(source) for source in profile.sources[kind]]
            assert cited == list(map(math.isfinite, getattr(profile, kind))), (choice, kind)


def test_c57_155_thresholds():
    assert BUILT_IN.choose("natural_ester").watch[:6] == (112, 20, 232, 18, 1, 161)
    assert BUILT_IN.choose("synthetic_ester").watch[:6] == (64, 104, 124, 150, 13, 1344)


def test_only_a_main_tank_beside_an_arcing_tap_changer_shares_its_gas():
    assert BUILT_IN.choose(shared_oil=True).high[C2H2] == 280
    assert not BUILT_IN.choose(tap_changer="vacuum", shared_oil=True).shared_oil
    assert not BUILT_IN.choose(compartment="bushing", shared_oil=True).shared_oil


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
def test_a_utility_changes_only_what_it_names(load, encoding):
    profiles = load("[all.intervals]\r\nnone = 730\r\n[mineral.high]\r\nh2 = 150\r\n", encoding)
    mineral = profiles.choose()
    assert (mineral.high[H2], mineral.sources["high"][H2]) == (150, UTILITY)
    assert mineral.high[CH4] == BUILT_IN.choose().high[CH4]
    assert profiles.choose("silicone").high == BUILT_IN.choose("silicone").high
    assert profiles.choose(compartment="bushing").intervals == (730, 180, 30, 7, 1)
    assert len({profiles.digest, BUILT_IN.digest, load("").digest}) == 2


def test_an_assets_limits_come_before_the_utilitys_in_their_own_compartment(load):
    profiles = load("[mineral.high]\nh2 = 150\nch4 = 120")
    own = AssetLimits.model_validate({"main_tank": {"high": {"h2": 600}}})
    profile = profiles.choose(limits=own)
    assert (profile.high[:2], profile.sources["high"][:2]) == ((600, 120), (ASSET, UTILITY))
    assert profiles.choose(compartment="bushing", limits=own).high[H2] == 280
    assert own.model_dump() == {"main_tank": {"high": {"h2": 600}}}


def test_the_other_limits_move_to_stay_in_order(load):
    text = "[mineral]\ntypical.h2 = 300\nextreme.ch4 = 60\nintervals.none = 90\n"
    profile = load(text + "furfural.watch = 2000").choose()
    assert (profile.high[H2], profile.extreme[H2]) == (300, 1000)
    assert (profile.typical[CH4], profile.high[CH4]) == (60, 60)
    assert profile.intervals == (90, 90, 30, 7, 1)
    assert [limit.value for limit in profile.furfural] == [2000, 2000, math.inf]


def test_furfural_for_all_applies_where_there_is_paper(load):
    profiles = load("[all.furfural]\nwatch = 100")
    assert profiles.choose("silicone").furfural[0] == (100, UTILITY)
    assert profiles.choose(compartment="tap_changer").furfural == ()


def test_a_limit_can_be_given_where_there_is_none(load):
    profile = load("[natural_ester.high]\nc2h6 = 900").choose("natural_ester")
    assert (profile.typical[C2H6], profile.high[C2H6]) == (900, 900)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[minerals.high]\nh2 = 1", r"\[minerals\] is not one of all, mineral, "),
        ("[mineral.hi]\nh2 = 1", "mineral: 'hi' is not one of watch, typical"),
        ("[mineral.high]\nH2 = 1", "mineral.high: 'H2' is not one of h2, ch4"),
        ("[mineral.high]\nh2 = -1", "mineral.high.h2: .*greater than 0"),
        ("[mineral.high]\nh2 = nan", "mineral.high.h2"),
        ("[mineral.high]\nh2 = true", "mineral.high.h2: .*number"),
        ("[mineral.high]\nh2 = 1,5", "line 2"),
        ("[mineral]\nhigh.h2 = 1\ntypical.h2 = 2", r"typical.h2 \(2\) must not exceed high.h2"),
        ("[all.intervals]\nurgent = 40\nwatch = 30", r"urgent \(40\) must not exceed watch"),
        ("[all.intervals]\nnone = 0", "all.intervals.none"),
        ("[all.high]\nh2 = 1", r"\[all\] takes only"),
        ("[mineral.c2h4_c2h2]\nwatch = 1", "mineral: c2h4_c2h2 is only for"),
        ("mineral = 3", "mineral"),
    ],
)
def test_a_wrong_file_is_refused_with_the_key_and_the_cause(load, text, cause):
    with pytest.raises(InvalidInputError, match=f"limits.toml cannot be used: .*{cause}"):
        load(text)


def test_a_file_that_cannot_be_read_is_refused(load, tmp_path):
    with pytest.raises(InvalidInputError, match="No such file"):
        load_profiles(tmp_path / "absent.toml")
    with pytest.raises(InvalidInputError, match="not UTF-8"):
        load("[mineral]", "utf-16")


def test_an_assets_limits_name_a_compartment():
    with pytest.raises(ValidationError, match="'high' is not one of main_tank"):
        AssetLimits.model_validate({"high": {"h2": 1}})


def test_the_manuals_example_loads(load):
    manual = (ROOT / "docs" / "equipment.md").read_text(encoding="utf-8")
    profiles = load(manual.partition("```toml")[2].partition("```")[0])
    assert profiles.choose("mineral", "tap_changer", "diverter").watch[C2H2] == 20000


def test_the_manual_gives_the_limits_that_are_used():
    manual = (ROOT / "docs" / "equipment.md").read_text(encoding="utf-8")
    table = manual.partition("| Profile |")[2].partition("\n\n")[0]
    rows = {line.split("`")[1]: line for line in table.splitlines()[2:]}
    profiles = {BUILT_IN.choose(*c) for c in product(FLUIDS, COMPARTMENTS, (None, *TAP_CHANGERS))}
    for profile in (profile for profile in profiles if not profile.networks):
        cells = [cell.split() or ["-"] * 5 for cell in rows[profile.name].split("|")[2:-1]]
        listed = [[math.inf if ppm == "-" else float(ppm) for ppm in cell] for cell in cells]
        assert listed == [list(getattr(profile, k)[:5]) for k in LIMIT_KINDS[:5]], profile.name
