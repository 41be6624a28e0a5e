"""Small made-up files, each of a kind that is easily misread, through the route."""

from pathlib import Path

import pytest

from tests.support import ARC, assert_problem, client_for, codes, gases

CASES = Path(__file__).parent / "cases"
DISCHARGE = gases(260, 70, 14, 110, 150)


@pytest.fixture
def post(client):
    def post(name, **options):
        return client.post("/v1/diagnose/file", content=(CASES / name).read_bytes(), params=options)

    return post


@pytest.fixture
def rows(post):
    return lambda name, **options: post(name, **options).json()["results"]


def on(day):
    return {"sampled_at": f"{day}T00:00:00Z"}


@pytest.mark.parametrize(
    ("name", "samples"),
    [
        ("percent-stated.csv", [ARC | on("2024-04-15")]),
        ("russian.csv", [ARC | on("2024-04-15")]),
        ("less-than-format.xlsx", [gases(12, 6, 4, 3, "<5") | on("2024-03-14")]),
        (
            "transposed.csv",
            [gases(20, 9, 5, 6, 0) | on("2023-04-03"), DISCHARGE | on("2024-04-08")],
        ),
        ("long.csv", [DISCHARGE | on("2024-04-08")]),
        ("one-sheet-transposed.xlsx", [DISCHARGE | on("2024-04-08")] * 2),
        ("stray-quote.csv", [gases(12, 6, 4, 3, 0), ARC, gases(14, 7, 4, 3, 0)]),
        ("old.xls", [DISCHARGE]),
        ("calc.ods", [DISCHARGE]),
        ("csv-in-one-column.xlsx", [DISCHARGE]),
    ],
)
def test_the_samples_are_read(rows, name, samples):
    assert [row.get("sample") for row in rows(name)] == samples


@pytest.mark.parametrize(
    ("name", "cause", "option"),
    [
        ("percent-format.xlsx", "shown as percentages", "unit"),
        ("percent-unstated.csv", "far under any detection limit", "unit"),
        ("misspelt-oxygen.csv", "'Oxigen' looks like a misspelling", "map"),
        ("no-header.csv", "no header", "map"),
        ("header-only.csv", "no rows", None),
    ],
)
def test_the_file_stops_with_its_cause_and_option(post, name, cause, option):
    response = post(name)
    assert_problem(response, 422, cause)
    said = response.json()["message"]
    assert (said["option"], bool(response.json()["columns"])) == (option, True)
    for choice in said["choices"]:
        assert post(name, **{option: choice["value"]}).status_code == 200


def test_no_header_with_a_mapping(rows):
    mapping = [f"#{position}={gas}" for position, gas in enumerate(ARC, 2)]
    found = [row["sample"] for row in rows("no-header.csv", map=mapping)]
    assert found == [gases(310, 70, 15, 120, 190), gases(9, 5, 3, 2, 0)]


def test_tap_changers_are_not_the_main_tanks_history(rows):
    found = rows("compartments.csv")
    assert [row["asset"] for row in found] == ["A100"] * 4 + ["B200"] * 2
    assert [row["row"] for row in found if row["sample"].get("compartment")] == [2, 5]
    assert {row["priority"] for row in found if row["row"] not in (2, 5)} == {"none"}


def test_fluids(rows):
    (oil,), (ester,) = rows("fluid-oil.csv"), rows("fluidtype-ester.csv")
    assert (oil["sample"]["fluid"], oil["priority"]) == ("mineral", "urgent")
    assert (oil["family"], ester["sample"]["fluid"]) == ("discharge", "natural_ester")
    assert ester["priority"] in ("none", "watch")


def test_acetylene_that_vanishes(rows):
    _, arc, gone = rows("acetylene-gone.csv")
    assert (arc["priority"], "gas_loss" in codes(gone)) == ("urgent", True)
    assert gone["priority"] in ("watch", "investigate")


@pytest.mark.parametrize(
    ("name", "asset"), [("merged-asset.xlsx", "T1"), ("unknown-date-header.csv", "NORTH-1")]
)
def test_rows_keep_their_history(rows, name, asset):
    expected = [(asset, "none"), (asset, "none"), (asset, "urgent")]
    assert [(row["asset"], row["priority"]) for row in rows(name)] == expected


def test_a_formula_that_was_never_calculated(rows):
    assert "never calculated" in rows("uncalculated-formula.xlsx")[0]["error"]["detail"]


@pytest.mark.parametrize(
    ("name", "said"),
    [
        ("hidden-sheet.xlsx", "'Old' is hidden"),
        ("unknown-date-header.csv", "'Oil day' was read as the sample date"),
        ("unknown-gas-header.csv", "No acetylene column was found"),
    ],
)
def test_a_note_says_what_was_left_out_or_inferred(post, name, said):
    assert said in " ".join(post(name).json()["notes"])


def test_an_unread_gas_makes_the_sample_partial(post):
    body = post("unknown-gas-header.csv").json()
    assert (body["unread"], body["results"][0]["quality"]) == (["ACE"], "partial")


def test_a_file_imports_as_it_is_diagnosed(rows, tmp_path):
    with client_for(data_dir=tmp_path) as fleet:
        for name in ("compartments.csv", "lab-then-daily.csv"):
            report = fleet.post("/v1/import", content=(CASES / name).read_bytes()).json()
            assert (report["stored"], report["skipped"]) == (6, [])
        stored = fleet.get("/v1/assets/T1/samples").json()["items"]
    stored.sort(key=lambda sample: sample["sampled_at"])
    diagnosed = [row["priority"] for row in rows("lab-then-daily.csv")]
    assert [sample["diagnosis"]["priority"] for sample in stored] == diagnosed
    assert "urgent" not in diagnosed[3:]
