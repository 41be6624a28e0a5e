import csv
import io

from tests.support import ARC, QUIET, assert_problem, client_for, on

FILE = """Transformer;Date;H2;CH4;C2H6;C2H4;C2H2
T1;14/09/2024;12;6;4;3;8,5
T1;14/03/2024;12;6;4;3;<0,5
T1;14/03/2024;12;6;4;3;<0,5
T1;14/03/2024;99;6;4;3;<0,5
;15/03/2024;12;6;4;3;0
T2;;12;6;4;3;0
T2;14/03/2024;-1;6;4;3;0
T2;14/03/2023;;;;;
T3;14/03/2023;1;1;1;1;0
"""


def test_an_import_reports_every_row_that_it_leaves_out(fleet):
    report = fleet.post("/v1/import", content=FILE).json()
    assert (report["stored"], report["duplicates"]) == (3, 1)
    expected = {5: "other values", 6: "no asset", 7: "sampled_at", 8: "negative", 9: "no gas"}
    assert [row["row"] for row in report["skipped"]] == list(expected)
    assert all(expected[row["row"]] in row["reason"] for row in report["skipped"])
    assets = fleet.get("/v1/assets").json()["items"]
    assert [(a["id"], a["condition"]["priority"]) for a in assets] == [
        ("T1", "urgent"),
        ("T3", "none"),
    ]
    again = fleet.post("/v1/import", content=FILE).json()
    assert (again["stored"], again["duplicates"]) == (0, 4)


def test_a_file_without_dates_or_an_asset_is_refused(fleet):
    assert_problem(
        fleet.post("/v1/import", content="Transformer,Year,H2\nT1,1998,5"), 422, "sampled_at"
    )
    assert_problem(fleet.post("/v1/import", content="Date,H2\n2024-01-01,5"), 422, "asset")


def test_an_export_imports_to_the_same_fleet_and_runs_no_formula(fleet, tmp_path):
    details = {
        "name": '@Nord, "1"',
        "notes": "'quoted",
        "year_built": 2001,
        "oil_treated_at": on(50),
    }
    fleet.put("/v1/assets/=1+1", json=details)
    fleet.put("/v1/assets/empty", json={"fluid": "ester"})
    fleet.put("/v1/assets/TOTAL", json={})
    for name in ("=1+1", "Total"):
        for sample in (
            QUIET
            | {"sampled_at": on(0), "c2h2": "<0.125", "h2": 1.234, "id": "-x", "age_years": 3},
            QUIET
            | {"sampled_at": "2022-06-01T01:02:03.456789Z", "co": "ND", "h2": 1e-7, "id": "007"},
            ARC | {"sampled_at": on(300), "compartment": "tap_changer"},
            ARC | {"sampled_at": on(300), "source": "monitor"},
        ):
            assert fleet.post(f"/v1/assets/{name}/samples", json=sample).status_code == 201
    exported = fleet.get("/v1/export").text
    assert not any(
        cell.startswith(tuple("=+-@")) for row in csv.reader(io.StringIO(exported)) for cell in row
    )

    with client_for(data_dir=tmp_path / "other") as other:
        report = other.post("/v1/import", content=exported).json()
        assert (report["stored"], report["skipped"]) == (8, [])
        for path in ("/v1/assets", "/v1/assets/=1+1/samples", "/v1/export"):
            assert other.get(path).text == fleet.get(path).text
    assert fleet.post("/v1/import", content=exported).json()["duplicates"] == 8
    assert (
        len(fleet.get("/v1/export", params={"asset": "Total", "start": on(1)}).text.splitlines())
        == 4
    )
