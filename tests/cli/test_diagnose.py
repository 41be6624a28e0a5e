import csv
import io
import json
import resource
import subprocess
from datetime import datetime

import openpyxl
import pytest

from faultgas.cli.main import main
from tests.support import BIN, QUIET, environment
from tests.tables.files import xlsx

FILE = """Transformer;Date;H2;CH4;C2H6;C2H4;C2H2;Fault;Remark
T1;14/09/2024;12;6;4;3;9,5;?;=HYPERLINK("x")
T2;14/09/2024;12;6;4;3;1,5;;007
T1;14/03/2024;12;6;4;3;<0,5;;\x1b[2J-1
"""


@pytest.fixture
def run(tmp_path, capsys):
    def run(text, *arguments):
        (tmp_path / "in.csv").write_text(text)
        return main(
            ["diagnose", str(tmp_path / "in.csv"), *map(str, arguments)]
        ), *capsys.readouterr()

    return run


def test_json_uses_each_assets_earlier_rows_and_equals_the_route(run, client, diagnose):
    status, out, _ = run(FILE, "--format", "json")
    body = json.loads(out)
    assert (status, [row["row"] for row in body["results"]]) == (0, [2, 3, 4])
    assert [row["priority"] for row in body["results"]] == ["urgent", "none", "none"]
    assert body["results"][2]["sample"] == QUIET | {
        "c2h2": "<0.5",
        "sampled_at": "2024-03-14T00:00:00Z",
    }
    alone = diagnose(body["results"][0]["sample"], history=[body["results"][2]["sample"]])
    assert alone["status"] == body["results"][0]["status"]
    assert body["columns"][0] == {
        **{"sheet": None, "column": 1, "header": "Transformer", "field": "asset"},
        **{"key": "Transformer", "cells": ["T1", "T2"]},
    }
    assert client.post("/v1/diagnose/file", content=FILE).json() == body


def test_csv_keeps_the_users_columns_and_runs_no_formula(run, client, tmp_path):
    assert run(FILE, "-o", tmp_path / "out.csv")[0] == 0
    text = (tmp_path / "out.csv").read_bytes().decode("utf-8-sig")
    first, second, _ = csv.DictReader(io.StringIO(text), delimiter=";")
    assert (first["C2H2"], first["Fault"], first["priority"]) == ("9,5", "?", "urgent")
    assert first["faultgas_fault"] in ("D1", "D2")
    assert (first["Remark"], second["Remark"]) == ('\'=HYPERLINK("x")', "007")
    assert (
        client.post("/v1/diagnose/file", content=FILE, headers={"Accept": "text/csv"}).text == text
    )
    again = json.loads(run(text, "--format", "json")[1])["results"]
    assert [row["priority"] for row in again] == ["urgent", "none", "none"]


@pytest.mark.parametrize(
    ("mark", "value", "decimal"),
    [(",", "4.5", "."), (";", "4,5", ","), (";", "4.5", "."), (";", "4", ","), ("\t", "4,5", ",")],
)
def test_csv_follows_the_inputs_separator_and_decimal_mark(run, mark, value, decimal):
    out = run("H2,CH4,C2H6,C2H4,C2H2\n420,95,18,140,".replace(",", mark) + value, "--format", "csv")
    (row,) = csv.DictReader(io.StringIO(out[1]), delimiter=mark)
    assert (row["C2H2"], row["uncertainty"][:2], row["error"]) == (value, f"0{decimal}", "")
    assert all((row["reason"], row["advice"], row["quality"]))


def test_skipped_and_bad_rows_keep_their_place_and_cells_keep_their_quotes(run):
    text = 'H2,Note\n5,"a ""b"", c"\n,"two\nlines"\n-1,@x\n7,-3\n'
    status, out, _ = run(text, "--format", "csv")
    rows = list(csv.DictReader(io.StringIO(out)))
    assert [(row["Note"], row["skipped"], row["error"]) for row in rows] == [
        ('a "b", c', "", ""),
        ("two\nlines", "the row has no gas values", ""),
        ("'@x", "", "h2 must not be negative"),
        ("-3", "", ""),
    ]
    assert (status, [row["quality"] for row in rows]) == (1, ["partial", "", "", "partial"])


def test_a_workbook_keeps_its_dates_and_numbers(run, tmp_path):
    day = datetime.fromisoformat("2024-03-14")
    (tmp_path / "in.xlsx").write_bytes(
        xlsx(A=[["Date", "H2", "X", "X"], [day, 5, day], [day, 6, 7]])
    )
    assert main(["diagnose", str(tmp_path / "in.xlsx"), "-o", str(tmp_path / "out.xlsx")]) == 0
    rows = [row[:3] for row in openpyxl.load_workbook(tmp_path / "out.xlsx").active.values]
    assert rows[1:] == [(day, 5, "2024-03-14"), (day, 6, 7)]


def test_a_terminal_gets_the_most_pressing_rows_and_no_markup(run, monkeypatch):
    monkeypatch.setattr("sys.stdout.isatty", lambda: True)
    monkeypatch.setenv("COLUMNS", "200")
    out = run("Asset,H2,C2H2\n" + "T1,5,0\n" * 150 + "[red]T2,420,260")[1]
    assert out.index("[red]T2") < out.index("T1")
    assert (out.count("T1"), "100 most pressing of 151 rows" in out) == (99, True)


def test_a_failed_write_leaves_the_earlier_file(tmp_path):
    (tmp_path / "in.csv").write_text("H2,C2H2\n" + "5,0\n" * 200)
    (tmp_path / "out.csv").write_text("precious")
    ran = subprocess.run(
        [BIN / "faultgas", "diagnose", "in.csv", "-o", "out.csv"],
        cwd=tmp_path,
        env=environment(),
        capture_output=True,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (4096, 4096)),
    )
    assert (ran.returncode, ran.stderr) == (2, "faultgas: Cannot write out.csv: File too large.\n")
    assert (tmp_path / "out.csv").read_text() == "precious"
    assert sorted(path.name for path in tmp_path.iterdir()) == ["in.csv", "out.csv"]


def test_a_workbook_keeps_text_as_text(run, tmp_path):
    assert run(FILE, "-o", tmp_path / "out.xlsx")[0] == 0
    sheet = openpyxl.load_workbook(tmp_path / "out.xlsx").active
    assert (sheet["I2"].value, sheet["I2"].data_type) == ('=HYPERLINK("x")', "s")
    assert (sheet["I3"].value, sheet["C2"].value, sheet["K2"].value) == ("007", 12, "urgent")


def test_tables_with_other_headers_line_up(run):
    out = run("H2,CH4,Note\n1,2,a\nCH4,H2,C2H2\n3,4,5\n", "--format", "csv")[1]
    assert [row[:4] for row in csv.reader(io.StringIO(out))] == [
        ["H2", "CH4", "Note", "C2H2"],
        ["1", "2", "a", ""],
        ["4", "3", "", "5"],
    ]


def test_the_table_has_a_summary_and_no_control_characters(run):
    status, out, _ = run(FILE.replace("T2", "T\x1b2") + "T3;;-1;1;1;1;1\n")
    assert (status, "\x1b" in out) == (1, False)
    assert "3 diagnosed, 1 with errors, 0 skipped." in out
    assert "h2 must not be negative" in out


def test_an_unreadable_file_exits_with_2_and_destroys_nothing(run, tmp_path):
    (tmp_path / "out.csv").write_text("precious")
    status, _, err = run("a,b\n1,2", "-o", tmp_path / "out.csv")
    assert (status, "No gas columns" in err, (tmp_path / "out.csv").read_text()) == (
        2,
        True,
        "precious",
    )
    assert run(FILE, "-o", tmp_path / "in.csv")[0] == 2
    assert (tmp_path / "in.csv").read_text() == FILE
    assert main(["diagnose", str(tmp_path / "absent.csv")]) == 2


def test_onnx_runtimes_telemetry_is_off(tmp_path):
    # Were it on, it would leave a device id in the home folder.
    ran = subprocess.run(
        [BIN / "faultgas", "diagnose", "-"],
        input=FILE.encode(),
        env=environment() | {"HOME": str(tmp_path)},
    )
    assert (ran.returncode, list(tmp_path.iterdir())) == (0, [])
