"""The Python API."""

import doctest
import subprocess
import sys
from datetime import date
from types import MappingProxyType

import numpy as np
import pytest

import faultgas
from faultgas import library
from tests.support import ARC, HOT, QUIET, ROOT


def test_the_examples_hold():
    for found in (
        doctest.testmod(library),
        doctest.testfile(str(ROOT / "docs/python.md"), module_relative=False),
    ):
        assert found.attempted > 0
        assert found.failed == 0


def test_it_answers_as_the_routes_do(client, tmp_path):
    assert faultgas.diagnose(ARC) == client.post("/v1/diagnose", json=ARC).json()
    samples = [HOT, {"id": 7, "h2": -1}, QUIET]
    over_http = client.post("/v1/diagnose/batch", json={"samples": samples}).json()
    assert faultgas.diagnose_many(iter(samples)) == over_http["results"]
    path = tmp_path / "samples.csv"
    path.write_text("Date,H2,C2H2\n01/02/2024,10,0\n01/03/2024,90,30\n01/04/2024,-1,0\n")
    options = {"asset": "T1", "dates": "dmy"}
    over_http = client.post("/v1/diagnose/file", params=options, content=path.read_bytes()).json()
    assert faultgas.diagnose_file(path, **options) == over_http


def test_answers_share_nothing_that_a_caller_could_change(tmp_path):
    def parts(value):
        if isinstance(value, dict | list):
            yield id(value)
            for inner in value.values() if isinstance(value, dict) else value:
                yield from parts(inner)

    samples = [ARC, QUIET, ARC | {"fluid": "silicone"}, {"h2": 0}, {"h2": 9}] * 2
    path = tmp_path / "samples.csv"
    path.write_text("H2,CH4,C2H6,C2H4,C2H2\n" + "400,90,20,140,900\n" * 2)
    answers = [*map(faultgas.diagnose, samples), *faultgas.diagnose_many(samples)]
    ids = list(parts([*answers, *faultgas.diagnose_file(path)["results"]]))
    assert len(ids) == len(set(ids))


def test_it_takes_pythons_own_types():
    earlier = MappingProxyType({"c2h2": np.int64(0), "sampled_at": date(2024, 1, 5)})
    sample = {"c2h2": np.float32(9), "sampled_at": date(2024, 3, 5), "history": (earlier,)}
    plain = {"c2h2": 9, "sampled_at": "2024-03-05"}
    plain["history"] = [{"c2h2": 0, "sampled_at": "2024-01-05"}]
    assert faultgas.diagnose(sample) == faultgas.diagnose(plain)


def test_a_bad_sample_is_named():
    with pytest.raises(faultgas.InvalidInputError) as caught:
        faultgas.diagnose(ARC | {"h2": "plenty"})
    assert [error["pointer"] for error in caught.value.errors] == ["/h2"]


def test_every_public_name_is_there_and_loads_no_server():
    script = "from faultgas import *; import sys; diagnose({'h2': 5}); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert loaded.returncode == 0, loaded.stderr
    assert not {"torch", "fastapi", "uvicorn", "sqlalchemy"} & set(loaded.stdout.split())
