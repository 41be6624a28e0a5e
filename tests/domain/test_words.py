import pytest

from faultgas.domain.compartments import (
    COMPARTMENTS,
    TAP_CHANGERS,
    compartment_named,
    position_named,
    tap_changer_named,
)
from faultgas.domain.fluids import FLUIDS, fluid_named

FLUID_WORDS = {
    "mineral": "OIL; naphthenic; transformer oil; Inhibited mineral oil; non-PCB mineral oil; "
    "Nytro 10XN; Shell Diala S4 ZX-I; Mineralöl; aceite dieléctrico; óleo mineral isolante; "
    "huile minérale; 25号变压器油; трансформаторное масло; MineralOil; Type II; "
    "масло ГК; Т-1500У; madeni yağ; izolasyon yağı",
    "natural_ester": "FR3; FR-3; Envirotemp™ FR3™; ESTER; vegetable oil; MIDEL eN 1204; BIOTEMP; "
    "éster natural; Natürlicher Ester; 植物油; ester oil",
    "synthetic_ester": "Midel; MIDEL 7131; Ester (synthetic); synthetic organic ester; "
    "éster sintético; Envirotemp 360; 合成酯",
    "silicone": "Silicone oil; aceite de silicona; Silikonöl; PDMS; 硅油",
    "other": "Askarel; R-Temp; PCB",
    None: "blue; castor oil; synthetic oil; not mineral; non-mineral oil; mineral and FR3; "
    "mineral/ester mix; phosphate ester; SF6; unknown; ; 7",
}
COMPARTMENT_WORDS = {
    "main_tank": "XFMR; XFMR MAIN; tank; Main tank bottom; MainTank; main-tank drain valve; "
    "tanque principal; cuve; Kessel unten; 本体下部; Main tank, phase A; ana kazan",
    "tap_changer": "LTC; DIV; OLTC; LTC MAIN; main tank of the LTC; On-load tap changer; "
    "XFMR LTC; diverter switch; Stufenschalter; cambiador de tomas; régleur en charge; "
    "有载分接开关; бак РПН; reactor LTC; LTC, reactor type; kademe değiştirici; LTC phase W",
    "selector": "SEL; SEL MAIN; DIV Sel Sw; LTC selector; off-circuit tap changer; OLTC REACTOR",
    "bushing": "Bushing; HV bushing; Durchführung; bucha; 套管",
    "other": "OCB TANK 2; cable box; conservator; Buchholz relay; current transformer",
    None: "blue; oil; main tank przełącznik; vacuum tank; 2; ; "
    "Transformer with OLTC; Main tank below LTC; XFMR w/ LTC; Trafo mit Stufenschalter",
}


def cases(words):
    return [(word, name) for name, listed in words.items() for word in listed.split("; ")]


@pytest.mark.parametrize(("word", "fluid"), cases(FLUID_WORDS))
def test_words_for_fluids(word, fluid):
    assert fluid_named(word) == fluid


@pytest.mark.parametrize(("word", "compartment"), cases(COMPARTMENT_WORDS))
def test_words_for_compartments(word, compartment):
    assert compartment_named(word) == compartment


def test_every_choice_names_itself():
    assert tuple(map(fluid_named, FLUIDS)) == FLUIDS
    assert tuple(map(compartment_named, COMPARTMENTS)) == COMPARTMENTS
    assert tuple(map(tap_changer_named, TAP_CHANGERS)) == TAP_CHANGERS
    assert set(map(position_named, COMPARTMENTS)) == {None}


def test_a_phrase_tells_like_compartments_apart():
    expected = {
        "Bushing H1": "H1",
        "bushing x-2": "X2",
        "LTC phase B": "B",
        "OCB tank 2": "OCB tank 2",
        "OLTC reactor": "reactor",
        "LTC MAIN": None,
        "Main tank 1 bottom": None,
    }
    assert {phrase: position_named(phrase) for phrase in expected} == expected


def test_words_for_types_of_tap_changer():
    expected = {
        "VACUTAP VM": "vacuum",
        "vacuum diverter": "vacuum",
        "non-vacuum": "arcing",
        "LTC_NONDIVERTER_A": "arcing",
        "resistor type": "resistive",
        "DIV": "diverter",
        "big": None,
    }
    assert {phrase: tap_changer_named(phrase) for phrase in expected} == expected
