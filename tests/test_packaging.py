"""The wheel, installed with only its serving dependencies, away from the checkout."""

import subprocess
import sys

from tests.support import ARC, ROOT, on, running_service


def test_a_clean_install_serves_without_torch(tmp_path):
    def run(*command):
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)

    built = run(sys.executable, "-m", "pip", "wheel", "--no-deps", "--quiet", ROOT)
    assert built.returncode == 0, built.stderr
    run(sys.executable, "-m", "venv", "env")
    programs = tmp_path / "env/bin"
    installed = run(programs / "pip", "install", "--no-compile", *tmp_path.glob("faultgas-*.whl"))
    assert installed.returncode == 0, installed.stderr
    assert "No module named 'torch'" in run(programs / "python", "-c", "import torch").stderr

    with running_service(tmp_path, command=programs / "faultgas") as client:
        assert client.post("/v1/diagnose", json=ARC).json()["priority"] == "urgent"
        assert (
            client.post("/v1/assets/T1/samples", json=ARC | {"sampled_at": on()}).status_code == 201
        )
        for path in (
            "/",
            "/static/main.js",
            "/static/vendor/uplot/uPlot.iife.min.js",
            "/openapi.json",
        ):
            assert client.get(path).is_success
        assert client.get("/v1/image", params=ARC).is_success

    (tmp_path / "in.csv").write_text("H2,C2H2\n5,9")
    assert run(programs / "faultgas", "diagnose", "in.csv", "-o", "out.xlsx").returncode == 0
    assert run(programs / "faultgas", "diagnose", "out.xlsx").returncode == 0
    refused = run(programs / "faultgas-train", "fit", "--data", "in.csv", "--out", "store")
    assert (refused.returncode, "[train]" in refused.stderr) == (2, True)
