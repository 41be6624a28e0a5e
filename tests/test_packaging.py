"""The package, installed with only its serving dependencies, away from the checkout."""

import os
import subprocess
import sys
import zipfile

import pytest

from tests.support import ARC, ROOT, on, program, running_service


@pytest.fixture(scope="module")
def away(tmp_path_factory):
    """A folder with a wheel, and with an environment `env` that has it installed."""
    folder = tmp_path_factory.mktemp("away")
    run(folder, sys.executable, "-m", "pip", "wheel", "--no-deps", "--quiet", ROOT)
    run(folder, sys.executable, "-m", "venv", "env")
    run(folder, "env/bin/pip", "install", "--no-compile", *folder.glob("faultgas-*.whl"))
    (folder / "in.csv").write_text("H2,C2H2\n5,90")
    return folder


@pytest.fixture(autouse=True)
def _no_checkout_on_the_path(monkeypatch):
    monkeypatch.delenv("PYTHONPATH", raising=False)


def run(folder, *command, status=0):
    env = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    ended = subprocess.run(command, cwd=folder, env=env, capture_output=True, text=True)
    assert ended.returncode == status, ended.stderr
    return ended.stdout + ended.stderr


def test_the_wheel_has_two_packages(away):
    names = zipfile.ZipFile(next(away.glob("faultgas-*.whl"))).namelist()
    packages = {name.split("/")[0] for name in names if ".dist-info/" not in name}
    assert packages == {"faultgas", "faultgas_training"}
    assert {"faultgas/py.typed", "faultgas_training/data/corpus.toml"} <= set(names)


def test_it_serves_without_torch(away):
    assert "No module named 'torch'" in run(away, "env/bin/python", "-c", "import torch", status=1)
    with running_service(away, command=away / "env/bin/faultgas") as client:
        assert client.post("/v1/diagnose", json=ARC).json()["priority"] == "urgent"
        stored = client.post("/v1/assets/T1/samples", json=ARC | {"sampled_at": on()})
        assert stored.status_code == 201
        paths = ["/", "/static/main.js", "/static/vendor/uplot/uPlot.iife.min.js", "/openapi.json"]
        paths += ["/v1/points", "/v1/reports/fleet", "/v1/reports/asset?asset=T1"]
        assert [path for path in paths if not client.get(path).is_success] == []
        assert client.get("/v1/image", params=ARC).is_success


def test_its_commands_work_without_the_extras(away):
    run(away, "env/bin/faultgas", "diagnose", "in.csv", "-o", "out.xlsx")
    assert "urgent" in run(away, "env/bin/faultgas", "diagnose", "out.xlsx")
    for command in ("import", "backup", "restore", "keys", "notify", "modbus", "adapt"):
        assert command in run(away, "env/bin/faultgas", command, "--help")
    fit = ["fit", "--data", "in.csv", "--out", "store"]
    assert "[train]" in run(away, "env/bin/faultgas-train", *fit, status=2)


def test_it_installs_from_a_git_url_and_diagnoses_a_file(away):
    program("git")
    if not (ROOT / ".git").exists():
        pytest.skip("needs a git checkout")
    run(away, "env/bin/pip", "install", "--no-deps", "--force-reinstall", f"git+{ROOT.as_uri()}")
    script = "import faultgas; print(faultgas.diagnose_file('in.csv')['results'][0]['priority'])"
    assert run(away, "env/bin/python", "-c", script) == "urgent\n"
