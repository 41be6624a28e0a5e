import json
import math

from faultgas.cli.main import main
from tests.links.peers import Device, floats, monitor_toml
from tests.support import free_port


def read(tmp_path, capsys, toml, *assets):
    (tmp_path / "m.toml").write_text(toml)
    status = main(["modbus", "read", "--monitors", str(tmp_path / "m.toml"), *assets])
    said = capsys.readouterr()
    return status, list(map(json.loads, said.out.splitlines())), said.err


def test_read_prints_what_would_be_stored_and_stores_nothing(tmp_path, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with Device(floats(12.3, 6, math.nan, 3, 0, 8)).running() as device:
        toml = monitor_toml("T1", device.port) + monitor_toml("T2", free_port())
        status, [sample], problems = read(tmp_path, capsys, toml, "t1")
    assert (status, problems) == (0, "")
    del sample["sampled_at"]
    gases = {"h2": 12.3, "ch4": 6, "c2h4": 3, "c2h2": 0, "water": 8}
    assert sample == {"asset": "T1", **gases, "source": "monitor"}
    assert not (tmp_path / "data").exists()


def test_read_names_each_mistake(tmp_path, capsys):
    with Device(floats(12, 6, 4, 3, 260)).running() as device:
        toml = monitor_toml("off", free_port())
        toml += monitor_toml("address", device.port, registers="h2 = 40001")
        toml += monitor_toml("unit", device.port, "unit = 9")
        toml += monitor_toml("order", device.port).replace("low_first", "high_first")
        status, _, problems = read(tmp_path, capsys, toml)
        assert read(tmp_path, capsys, toml, "T9")[0] == 2
    said = dict(line.split(": ", 1) for line in problems.splitlines())
    assert status == 1
    assert "takes no connection" in said["off"]
    assert "holding registers 40001 to 40002 (illegal address" in said["address"]
    assert "unit 9" in said["unit"]
    assert "wrong word order" in said["order"]
