"""Which column holds what, and what happens to one that is in doubt."""

import pytest

from faultgas.domain.errors import InvalidInputError
from faultgas.tables.summary import summary
from tests.support import ARC
from tests.tables.files import HEADER, ROW, fields, notes, read, stop, taking


@pytest.mark.parametrize(
    "header",
    [
        "h2, ch4 ,c2h6,c2h4,c2h2",
        "TANK: Hydrogen (ppm),TANK: Methane (ppm),TANK: Ethane (ppm),Ethylene [ppm],Acetylene_ppm",
        "H₂ (µL/L),CH₄ (μl/l),C₂H₆/(μL·L-1),C₂H₄/ppm,C₂H₂ ppm (v/v)",
        "H2ppm,SIML1.CH4ppm.mag.f,EthanePPM,Ethylene / C2H4,Ｃ２Ｈ２",
        "TX1/DGA/H2,TX1/DGA/CH4/Value,Tank/Ethane,C2H4,C2H2",
        "Hidrógeno,Metano,Etano,Etileno,Acetileno",
        "Hidrogênio,Metano,Etano,Eteno,Etino",
        "Hydrogène,Méthane,Éthane,Éthylène,Acétylène",
        "Wasserstoff,Methan,Äthan,Ethen,Azetylen",
        "1. H2,2. CH4,3. C2H6,4. C2H4,5. C2H2",
        "Idrogeno,Metano,Etano,Etilene,Acetilene",
        "HİDROJEN,Metan,Etan,Etilen,Asetilen",
        "Водород,Метан,Этан,Этилен,Ацетилен",
        "Н2,СН4,С2Н6,С2Н4,С2Н2 (мкл/л)",
        "氢气H2,甲烷,乙烷含量,乙烯（C2H4）,乙炔",
        f"{HEADER}\nppm,ppm,(ppm),µL/L,ppm",
        f"Hydrogen and methane report\nsep=,\n,,,,\n\n{HEADER}",
        f"{HEADER}\nHydrogen,Methane,Ethane,Ethylene,Acetylene\n,,,,",
    ],
)
def test_headers(header):
    assert fields(f"{header}\n{ROW}\n") == [ARC]


@pytest.mark.parametrize(
    "other",
    [
        *["CH4/H2", "C2H2/C2H4", "Total hydrocarbons", "H2 rate", "H2 (ppm/day)", "H2 ppm/yr"],
        *[
            "C2H2 limit",
            "H2 (%)",
            "H2/TDCG",
            "ΔH2",
            "总烃",
            "乙炔产气速率",
            "OLTC: Acetylene",
        ],
        *[
            "Year",
            "Date of manufacture",
            "Transformer rating",
            "Date",
            "Time",
            "Methanol",
            "CO2/CO",
            "Hydrogen sulfide",
        ],
    ],
)
def test_other_columns_are_not_taken_for_a_field(other):
    file = read(f"{other},{HEADER}\n1998,{ROW}\n")
    assert (file.rows[0].sample.fields(), file.rows[0].asset) == (ARC, None)


def test_ethane_is_not_methane_and_co_is_not_co2():
    assert fields("Ethane;Dióxido de carbono;CO;Oxygène;氮气\n1;2;3;4;5") == [
        {"c2h6": 1, "co2": 2, "co": 3, "o2": 4, "n2": 5}
    ]


@pytest.mark.parametrize(
    ("header", "message", "fix"),
    [
        ("Hydorgen,CH4,C2H6,C2H4,C2H2", "'Hydorgen'.*misspelling", "Hydorgen=h2"),
        ("H2,CH4,C2H6,C2H4,Acetelyne (ppm)", "Acetelyne", "c2h2=Acetelyne (ppm)"),
        ("H2,CH4,C2H4,C2H4,C2H2", "column 3.*column 4", "#3=c2h6"),
        ("H2 (ppb),CH4,C2H6,C2H4,C2H2", r"H2 \(ppb\)' is in ppb", "H2 (ppb)=h2"),
        ("H2,CH4 %,C2H6,C2H4,C2H2", "is in %", "ch4 %=ch4"),
        ("H2,CH4,C2H6 (mg/L),C2H4,C2H2", "is in mg/l", "#3=c2h6"),
        (f"{HEADER}\nppb,ppm,ppm,ppm,ppm", "is in ppb", "#1=h2"),
    ],
)
def test_a_doubtful_column_is_named_and_a_mapping_settles_it(header, message, fix):
    with pytest.raises(InvalidInputError, match=f"{message}.*map="):
        read(f"{header}\n{ROW}")
    assert fields(f"{header}\n{ROW}", map=[fix]) == [ARC]


def test_a_file_of_unknown_headers_can_be_mapped():
    assert fields("A;B;C\n1;2;3", map=["a=h2", "C=co"]) == [{"h2": 1, "co": 3}]
    assert fields("A;B;C\n1;2;3", map=["#1=h2", "#3=co"]) == [{"h2": 1, "co": 3}]


def test_the_oxides_of_carbon_in_other_languages():
    for header in (
        "Monossido di carbonio;Anidride carbonica;Ossigeno",
        "Karbon monoksit;Karbondioksit;Oksijen",
        "Оксид углерода;Диоксид углерода;Кислород",
        "СО;СО2;О2",
    ):
        assert fields(f"{header}\n1;2;3") == [{"co": 1, "co2": 2, "o2": 3}], header


@pytest.mark.parametrize(
    ("header", "gas"),
    [("Oxigen", "o2"), ("Nitrogn (ppm)", "n2"), ("Carbon Monoxid", "co"), ("C02", "co2")],
)
def test_a_misspelt_optional_gas_stops_the_file_too(header, gas):
    text = f"{HEADER},{header}\n{ROW},900"
    assert fields(text, **taking(stop(text))) == [ARC | {gas: 900}]
    assert fields(text, **taking(stop(text), 1)) == [ARC]


def test_a_look_alike_beside_the_real_column_is_only_listed():
    text = f"{HEADER},H22,Tasa H2,O2,Oxigen,,Origen\n{ROW},1,2,900,3,x,Norte"
    assert fields(text) == [ARC | {"o2": 900}]
    assert summary(read(text))["unread"] == ["H22", "Tasa H2", "Oxigen", "#10", "Origen"]


def test_a_missing_gas_is_named_with_the_columns_that_could_hold_it():
    text = "H2,CH4,C2H6,C2H4,ACE,Remark\n420,95,18,140,260,ok"
    note = notes(text)["missing_gas"]
    assert note["cause"].startswith("No acetylene column was found")
    assert fields(text, **taking(note)) == [ARC]


def test_a_file_that_stops_still_shows_its_columns():
    for text, first in ((f"{HEADER},Oxigen\n{ROW},9", "h2"), ("A,B\n420,x\n7,y", None)):
        with pytest.raises(InvalidInputError) as raised:
            read(text)
        column = raised.value.members()["columns"][0]
        assert (column["field"], column["cells"][0], column["column"]) == (first, "420", 1)


def test_a_column_of_signs_marks_non_detects():
    text = "H2,,C2H2\n5,<,0.5\n5,,3\n5,<,1"
    assert [sample["c2h2"] for sample in fields(text)] == ["<0.5", 3, "<1"]
