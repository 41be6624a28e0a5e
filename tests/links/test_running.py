import subprocess
import sys

import pytest

from tests.links.peers import monitor_toml
from tests.support import ROOT, environment, free_port

#: The command line, as if the extra were not installed.
WITHOUT_THE_EXTRA = """
import sys
sys.modules.update(paho=None, pymodbus=None)
from faultgas.cli.main import main
from tests.support import client_for
if sys.argv[1:]:
    raise SystemExit(main(sys.argv[1:]))
with client_for() as client:
    client.get("/v1/points").raise_for_status()
assert main(["modbus", "map"]) == 0
"""


def without_the_extra(tmp_path, *arguments, **settings):
    return subprocess.run(
        [sys.executable, "-c", WITHOUT_THE_EXTRA, *arguments],
        cwd=ROOT,
        env=environment(data_dir=tmp_path, port=free_port(), **settings),
        capture_output=True,
        text=True,
        timeout=120,
    )


def test_without_the_extra_the_service_still_serves_points(tmp_path):
    ended = without_the_extra(tmp_path)
    assert ended.returncode == 0, ended.stderr


@pytest.mark.parametrize("setting", ["mqtt_url", "monitors"])
def test_a_link_that_is_not_installed_says_so(tmp_path, setting):
    (tmp_path / "m.toml").write_text(monitor_toml("T1", free_port()))
    value = f"mqtt://127.0.0.1:{free_port()}" if setting == "mqtt_url" else tmp_path / "m.toml"
    ended = without_the_extra(tmp_path, "serve", "--workers", "2", **{setting: value})
    assert ended.returncode == 2
    assert f"FAULTGAS_{setting.upper()} needs" in ended.stderr
    assert "links extra" in ended.stderr
    assert "Traceback" not in ended.stderr
