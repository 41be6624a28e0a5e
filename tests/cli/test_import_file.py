import json

import pytest

from faultgas.cli.main import main
from tests.support import client_for, shared

FILE = """equipnum,serialnum,apprtype,sampledate,exclude,h2,ch4,c2h6,c2h4,c2h2,furfural,extra
A1,S-1,XFMR,2021-05-10,,7,6,4,3,0,15,x
A1,S-1,XFMR,2021-11-10,1,420,95,18,140,260,,x
A1,S-1,LTC,2021-05-10,,640,130,25,210,1450,,x
A1,S-1,XFMR,2022-01-01,,,,,,,,x
"""


@pytest.fixture
def run(tmp_path, capsys, monkeypatch):
    monkeypatch.setenv("FAULTGAS_DATA_DIR", str(tmp_path))

    def run(text, *arguments):
        (tmp_path / "in.csv").write_text(text)
        return main(["import", str(tmp_path / "in.csv"), *arguments]), *capsys.readouterr()

    return run


def test_a_history_moves_in_once(run, tmp_path):
    assert "3 would be stored" in run(FILE, "--preview")[1]
    status, out, _ = run(FILE)
    assert (status, "Not read: 'extra'." in out) == (0, True)
    assert "3 stored, 0 there already, 1 skipped. Transformers: 1, of which 1 new." in out
    again = json.loads(run(FILE, "--json")[1])
    assert (again["stored"], again["duplicates"], again["unread"]) == (0, 3, ["extra"])
    with client_for(data_dir=tmp_path) as client:
        asset = client.get("/v1/assets/A1").json()
    assert (asset["serial"], asset["condition"]["priority"]) == ("S-1", "none")


def test_a_row_that_is_left_out_is_named_with_the_flag_that_settles_it(run):
    status, out, _ = run(FILE.replace("LTC", "XQ"))
    assert (status, "row 4: The compartment 'XQ' is not known." in out) == (1, True)
    assert run(FILE.replace("LTC", "XQ"), "--compartment", "XQ=tap_changer")[0] == 0


def test_a_file_that_names_no_transformer_stores_nothing(run):
    status, _, err = run("Date,H2\n2021-01-01,5\n2022-01-01,6")
    assert (status, "--asset NAME" in err) == (2, True)


def test_a_terminal_is_shown_progress(run, monkeypatch):
    monkeypatch.setattr("sys.stderr.isatty", lambda: True)
    monkeypatch.setenv("TERM", "xterm")
    assert "Importing" in run(FILE)[2]


def test_an_export_from_toa4_imports_with_no_options(run):
    report = json.loads(run(shared("field/toa-fleet.csv").read_text(), "--json")[1])
    assert report["stored"] + len(report["skipped"]) == 2731
    assert report["stored"] >= 2613
