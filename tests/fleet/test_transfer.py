import csv
import io
import json
from itertools import permutations

from tests.fleet.calls import as_csv, correct, event, ids, listed, path, post, samples
from tests.support import ARC, QUIET, assert_problem, on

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


def test_a_file_without_dates_or_an_asset_is_refused(lite):
    assert_problem(lite.post("/v1/import", content="Transformer,Year,H2\nT1,1998,5"), 422, "date")
    assert_problem(lite.post("/v1/import", content="Date,H2\n2024-01-01,5"), 422, "asset")


def test_a_file_of_too_many_assets_is_refused(lite):
    rows = "".join(f"S{number},2024-01-01,5\n" for number in range(20_001))
    assert_problem(lite.post("/v1/import", content="Asset,Date,H2\n" + rows), 413, "20,000")


def test_a_preview_says_what_would_go_where_and_stores_nothing(lite):
    post(lite, QUIET, asset="t1")
    preview = lite.post("/v1/import?preview=true", content=FILE).json()
    assert (preview["id"], ids(lite), len(samples(lite, "t1"))) == (None, ["t1"], 1)
    assert preview["assets"][1] == {
        **{"id": "t1", "new": False, "matched": ["T1"], "stored": 2, "duplicates": 1},
        **{"first": "2024-03-14T00:00:00Z", "last": "2024-09-14T00:00:00Z"},
    }
    assert lite.post("/v1/import", content=FILE).json() | {"id": None} == preview


def test_an_import_can_report_its_progress(lite):
    def lines(file):
        lines = lite.post("/v1/import", content=file, headers={"Accept": "application/x-ndjson"})
        return lines, list(map(json.loads, lines.text.splitlines()))

    _, (*progress, last) = lines(FILE)
    assert (progress[0], last["report"]["stored"]) == ({"done": 0, "total": 9}, 3)
    assert_problem(lines("Date,H2\n2024-01-01,5")[0], 422, "asset")


def test_of_rows_with_one_date_the_worst_alarm_is_kept_in_any_order(lite):
    same_day = [{"furfural (ppb)": 30}, QUIET, QUIET | {"c2h2": 40}, ARC]
    orders = {f"T{n}": order for n, order in enumerate(permutations(same_day))}
    file = as_csv((name, row | {"date": on()}) for name, rows in orders.items() for row in rows)
    first, again = (lite.post("/v1/import", content=file).json() for _ in range(2))
    for name in orders:
        assert [(s["c2h2"], s["furfural"]) for s in samples(lite, name)] == [(260, 30)], name
    assert len(first["skipped"]) == 2 * len(orders)
    assert (again["stored"], again["id"], again["skipped"]) == (0, None, first["skipped"])


def test_rows_in_another_case_join_the_stored_asset_and_an_exact_match_wins(lite):
    post(lite, QUIET, asset="TX-9")
    rows = [("tx-9", QUIET | {"date": on(day)}) for day in (100, 200)]
    report = lite.post("/v1/import", content=as_csv([*rows, ("TX-9", ARC | {"date": on(300)})]))
    assert (ids(lite, "priority=urgent"), len(samples(lite, "TX-9"))) == (["TX-9"], 4)
    (note,) = report.json()["notes"]
    assert "'tx-9' was taken to mean 'TX-9'" in note
    lite.put(path("tx-9"), json={})
    lite.post("/v1/import", content=as_csv([*rows, ("TX-9", ARC | {"date": on(301)})]))
    assert (len(samples(lite, "tx-9")), len(samples(lite, "TX-9"))) == (2, 5)


def test_a_laboratorys_file_and_a_monitors_keep_their_sources(lite):
    for days in ([0, 365, 730], [800 + n / 4 for n in range(60)]):
        file = as_csv(("T1", QUIET | {"date": on(day)}) for day in days)
        assert lite.post("/v1/import", content=file).json()["stored"] == len(days)
        assert lite.post("/v1/import", content=file).json()["duplicates"] == len(days)
    assert [len(samples(lite, query=f"source={s}")) for s in ("lab", "monitor")] == [3, 60]


def test_undoing_an_import_takes_away_only_what_it_brought(fleet):
    post(fleet, QUIET, asset="old")
    fleet.patch(path("old"), json={"name": "Old"})
    before = fleet.get(path("old")).json()
    rows = [(name, ARC | {"date": on(9), "serial": "S1"}) for name in ("old", "new", "used")]
    report = fleet.post("/v1/import?name=wrong.csv", content=as_csv(rows)).json()
    assert (ids(fleet, "priority=urgent&q=s1&sort=id")) == ["new", "old", "used"]
    (past,) = listed(fleet, "/v1/imports")
    assert (past["id"], past["name"], past["stored"]) == (report["id"], "wrong.csv", 3)
    post(fleet, QUIET, 50, "used")
    assert fleet.delete(f"/v1/imports/{report['id']}").status_code == 204
    assert (ids(fleet, "priority=none"), fleet.get(path("old")).json()) == (["old", "used"], before)
    assert (len(ids(fleet)), listed(fleet, "/v1/imports")) == (2, [])
    assert_problem(fleet.delete(f"/v1/imports/{report['id']}"), 404)


def test_undoing_an_import_leaves_what_has_also_come_another_way(fleet):
    def days_after_undoing_the_first(asset, *files, posted=()):
        reports = [
            fleet.post("/v1/import", content=as_csv([(asset, ARC | {"date": on(d)}) for d in days]))
            for days in files
        ]
        for day in posted:
            again = fleet.post(f"{path(asset)}/samples", json=ARC | {"sampled_at": on(day)})
            assert again.status_code == 200
        fleet.delete(f"/v1/imports/{reports[0].json()['id']}").raise_for_status()
        left = fleet.get(f"{path(asset)}/samples").json().get("items", [])
        return [d for d in range(0, 200, 50) if on(d)[:10] in str([s["sampled_at"] for s in left])]

    assert days_after_undoing_the_first("overlap", [0, 50], [50, 100]) == [50, 100]
    assert days_after_undoing_the_first("extended", [0, 50], [0, 50, 100]) == [0, 50, 100]
    assert days_after_undoing_the_first("pruned", [0, 50, 100], [0, 100]) == [0, 100]
    assert days_after_undoing_the_first("posted", [0, 50], posted=[50]) == [50]
    assert days_after_undoing_the_first("twice", [0, 50], [0, 50]) == []


def test_an_old_export_does_not_take_a_unit_out_of_service_or_undo_details(lite):
    lite.put(path("T1"), json={"name": "Spare", "in_service": False, "rated_kv": 33})
    old = lite.get("/v1/export").text
    lite.put(path("T1"), json={"name": "North"})
    lite.post("/v1/import", content=old)
    asset = lite.get(path("T1")).json()
    assert (asset["name"], asset["in_service"], asset["rated_kv"]) == ("North", True, 33)


def test_a_fluid_in_an_old_exports_own_words_is_not_taken_for_mineral_oil(lite):
    rows = "".join(f"{word},2024-01-15,5,{word}\n" for word in ("whale_oil", "transformer_oil"))
    report = lite.post("/v1/import", content="asset,sampled_at,h2,details.fluid\n" + rows).json()
    assert [asset["fluid"] for asset in listed(lite, "/v1/assets?sort=id")] == ["mineral", "other"]
    assert "whale_oil" in report["notes"][-1]


def test_an_export_that_a_spreadsheet_saved_again_makes_no_false_asset(lite):
    header = "asset;sampled_at;h2;details.rated_mva;details.in_service\n"
    report = lite.post(
        "/v1/import", content=header + "T1;2024-01-15;5;12,5;TRUE\nTotal;;5;12,5;\n"
    ).json()
    assert ([row["row"] for row in report["skipped"]], ids(lite)) == ([3], ["T1"])
    assert lite.get(path("T1")).json()["rated_mva"] == 12.5


def test_an_export_imports_to_the_same_fleet_and_runs_no_formula(fleet, lite):
    details = {
        **{"name": '@Nord, "1"', "notes": "'quoted", "year_built": 2001, "serial": "007"},
        **{"oil_treated_at": on(50), "rated_mva": 12.5, "tap_changer": "resistive"},
        **{"shared_oil": True, "limits": {"main_tank": {"high": {"h2": 300}}}},
    }
    fleet.put(path("=1+1"), json=details)
    fleet.put(path("empty"), json={"fluid": "ester", "in_service": False})
    for name in ("TOTAL", "Total"):
        fleet.put(path(name), json={})
    for name in ("=1+1", "Total"):
        for day, more in enumerate(
            [
                {"c2h2": "<0.125", "h2": 1.234, "id": "-x", "age_years": 3, "furfural": 1.25},
                {"sampled_at": "2022-01-02T01:02:03.456789Z", "co": "ND", "h2": 1e-7, "id": "007"},
                ARC | {"compartment": "tap_changer", "tap_changer": "vacuum", "fluid": "FR3"},
                {"compartment": "bushing", "position": "+H1", "water": 9},
                {"source": "monitor", "c2h2": 65535, "c2h6": -0.3, "co": "ERR"},
                {},
                ARC,
            ]
        ):
            assert post(fleet, QUIET | {"source": "lab"} | more, day, name).status_code == 201
        correct(fleet, 5, name, h2=13, note="=Typed wrongly,\nit seems.")
        correct(fleet, 6, name, excluded=True, note="Mislabelled.")
        event(fleet, "inspection", 20, name, fault="T2", text="-Hot; joint")
        event(fleet, "repair", 21, name, compartment="bushing", position="H1")
    exported = fleet.get("/v1/export").text
    cells = {cell for row in csv.reader(io.StringIO(exported)) for cell in row} - {"-0.3"}
    assert not [cell for cell in cells if cell.startswith(tuple("=+-@"))]

    report = lite.post("/v1/import", content=exported).json()
    assert (report["stored"], report["events"], report["skipped"], report["notes"]) == (
        14,
        5,
        [],
        [],
    )
    for url in ("/v1/assets", f"{path('=1+1')}/samples", "/v1/export"):
        assert lite.get(url).text == fleet.get(url).text
    events = [
        sorted(str(found | {"id": 0}) for found in listed(client, "/v1/events"))
        for client in (lite, fleet)
    ]
    assert events[0] == events[1]
    again = fleet.post("/v1/import", content=exported).json()
    assert (again["duplicates"], again["events"], again["id"]) == (14, 0, None)
    part = fleet.get("/v1/export", params={"asset": "Total", "start": on(6), "end": on(21)})
    assert len(part.text.splitlines()) == 3
