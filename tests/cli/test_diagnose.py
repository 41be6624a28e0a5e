import csv
import io
import json
import subprocess

import openpyxl
import pytest

from faultgas.cli.main import main
from tests.support import BIN, QUIET

FILE = """Transformer;Date;H2;CH4;C2H6;C2H4;C2H2;Fault;Remark
T1;14/09/2024;12;6;4;3;9,5;?;=HYPERLINK("x")
T2;14/09/2024;12;6;4;3;9,5;;007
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
    assert [row["priority"] for row in body["results"]] == ["urgent", "watch", "none"]
    assert body["results"][2]["sample"] == QUIET | {
        "c2h2": "<0.5",
        "sampled_at": "2024-03-14T00:00:00Z",
    }
    alone = diagnose(body["results"][0]["sample"], history=[body["results"][2]["sample"]])
    assert alone["status"] == body["results"][0]["status"]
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
    assert [row["priority"] for row in again] == ["urgent", "watch", "none"]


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
        [BIN / "faultgas", "diagnose", "-"], input=FILE.encode(), env={"HOME": str(tmp_path)}
    )
    assert (ran.returncode, list(tmp_path.iterdir())) == (0, [])
