"""Which transformer each row belongs to."""

import pytest

from faultgas.domain.errors import InvalidInputError
from tests.tables.files import assets, fields, notes, read, stop, taking


def test_a_blank_asset_is_not_filled_and_zeros_in_a_name_are_kept():
    file = read("Transformer ID,Date,H2\n007,2024-01-01,5\n,2024-06-01,50")
    assert [row.asset for row in file.rows] == ["007", None]


def test_spellings_of_one_name_are_one_transformer():
    file = read("Asset,H2\nNORTH 1,5\nNorth 1,5\nＮorth\u00a0 1.,5\nNorth 1,5\nNorth 2,5")
    assert [row.asset for row in file.rows] == ["North 1"] * 4 + ["North 2"]
    assert "'NORTH 1' was read as 'North 1'" in str(file.notes)
    assert file.rows[0].asset_as_written == "NORTH 1"


def test_one_name_at_two_substations_is_not_one_transformer():
    text = "Substation,Transformer,Date,H2\nNorth,T1,2024-01-01,5\nSouth,T1,2024-06-01,50"
    with pytest.raises(InvalidInputError, match="Substation=site"):
        read(text)
    assert [row.asset for row in read(text, map=["Substation=site"]).rows] == [
        "North T1",
        "South T1",
    ]


def test_a_transformers_details_come_from_its_latest_main_tank_sample():
    text = """Asset,Compartment,Date,Serial No,Maker,Rated kV,MVA,Year built,LTC type,Fluid,H2
T1,Main,2024-01-01,S-2,Acme,138,22.5,1987,vacuum,FR3,5
T1,Main,2020-01-01,S-1,Acme,138,20,1987,,FR3,5
T1,Bushing H1,2025-01-01,B-9,Other,145,,2001,,oil,5"""
    assert read(text).details == {
        "T1": {
            **{"serial": "S-2", "manufacturer": "Acme", "rated_kv": "138", "rated_mva": "22.5"},
            **{"year_built": "1987", "tap_changer": "vacuum", "fluid": "natural_ester"},
        }
    }
    assert assets(text, **taking(notes(text)["two_serials"])) == ["S-2", "S-1", "B-9"]


def test_a_dash_or_a_ditto_mark_names_no_transformer():
    assert assets("Asset,H2\nT1,5\n-,5\nN/A,5\n〃,5") == ["T1", None, None, None]


@pytest.mark.parametrize("header", ["Location", "Trafo Merkezi", "Cabina"])
def test_a_short_name_at_two_places_is_asked_about(header):
    text = f"{header},Asset,Date,H2\nNorth,T1,2024-01-01,5\nSouth,T1,2024-06-01,5"
    assert stop(text)["code"] == "two_sites"
    assert assets(text.replace("T1", "TX-88231")) == ["TX-88231"] * 2
    assert assets(text.replace("North", "Top").replace("South", "Bottom")) == ["T1"] * 2


def test_an_empty_column_gives_way_to_a_filled_one():
    text = "Asset,Serial,Sample date,Test date,H2\n,88231,,2024-01-01,5"
    assert (assets(text), fields(text)[0]["sampled_at"]) == (["88231"], "2024-01-01T00:00:00Z")
