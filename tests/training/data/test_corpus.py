import hashlib
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from faultgas.model.store import read_store
from faultgas.settings import BUNDLED_MODELS
from faultgas_training import cli
from faultgas_training.data.corpus import Source, public_sources
from tests.adaptation.made_up import cases_in
from tests.support import shared

PUBLISHED = """no,H2,CH4,C2H6,C2H4,C2H2,type
1,150,20,3,15,110,Spark discharge
2,90,240,900,70,0.001,髙温过热
3,1,1,1,1,1,not chosen
4,800,300,40,500,600,D2
""".encode()
SOURCE = Source(
    file="made-up.csv",
    repository="some/cases",
    commit="0" * 40,
    path="数据 1.csv",
    size=len(PUBLISHED),
    sha256=hashlib.sha256(PUBLISHED).hexdigest(),
    gas_column=2,
    label_column=7,
    misprints={"髙": "高"},
    ethane_for_ethylene=[(3, 3)],
    widened=[{"rows": (2, 3), "to": "D1|D2"}],
    folds=[[5, 2], [3]],
)


@pytest.fixture
def mirror(tmp_path, monkeypatch):
    """A loopback server in place of the real host. Yields the file it serves, and the command."""
    file = tmp_path / SOURCE.repository / SOURCE.commit / SOURCE.path
    file.parent.mkdir(parents=True)
    file.write_bytes(PUBLISHED)
    monkeypatch.setattr(cli, "public_sources", lambda: [SOURCE])
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        url = f"http://127.0.0.1:{server.server_port}"
        yield file, ["corpus", "--mirror", url, "--out", str(tmp_path / "cases.csv")]
        server.shutdown()


def test_the_chosen_rows_are_downloaded_and_repaired(mirror, tmp_path):
    assert cli.main(mirror[1]) == 0
    assert (tmp_path / "cases.csv").read_text().splitlines() == [
        "source,source_row,h2,ch4,c2h6,c2h4,c2h2,label,published_label,fold,note",
        "made-up,2,150,20,3,15,110,D1|D2,D1,0,widened",
        "made-up,3,90,240,70,900,0,T3,T3,1,swapped",
        "made-up,5,800,300,40,500,600,D2,D2,0,",
    ]


@pytest.mark.parametrize(
    ("content", "message"),
    [(PUBLISHED.replace(b"150", b"151"), "SHA-256"), (PUBLISHED * 9, "SHA-256"), (None, "404")],
    ids=["altered", "longer", "gone"],
)
def test_another_file_is_refused_and_nothing_is_written(mirror, tmp_path, capsys, content, message):
    file, command = mirror
    file.write_bytes(content) if content else file.unlink()
    assert cli.main(command) == 2
    error = capsys.readouterr().err
    assert message in error
    assert "made-up.csv" in error
    assert not (tmp_path / "cases.csv").exists()


def test_a_missing_local_copy_is_named_with_its_origin(tmp_path, capsys):
    assert cli.main(["corpus", "--from", str(tmp_path), "--out", str(tmp_path / "out.csv")]) == 2
    assert "data.xlsx from alan-456/transformer-fault-dataset" in capsys.readouterr().err


def test_the_recipe_lists_as_many_rows_as_the_bundled_model_was_trained_on():
    rows = {s.file.split(".")[0]: len(set().union(*s.folds)) for s in public_sources()}
    assert rows == read_store(BUNDLED_MODELS)[0].data["sources"]


def test_the_public_files_give_the_cases_of_the_bundled_model(tmp_path):
    out = tmp_path / "cases.csv"
    assert cli.main(["corpus", "--from", str(shared("sources")), "--out", str(out)]) == 0
    assert cases_in(out.read_text()).describe() == read_store(BUNDLED_MODELS)[0].data
