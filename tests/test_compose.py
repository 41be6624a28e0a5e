"""The compose file, as far as it can be tried without a Docker engine."""

import subprocess

import pytest
import yaml

from tests.support import ROOT

SERVICES = yaml.safe_load((ROOT / "docker-compose.yml").read_text())["services"]
SERVICE = SERVICES["faultgas"]


def test_the_settings_come_from_the_env_file_and_the_password_chooses_no_database():
    assert SERVICE["env_file"] == [{"path": ".env", "required": False}]
    assert "FAULTGAS_DATABASE_URL" not in SERVICE["environment"]


def test_prometheus_reads_the_key_that_the_service_writes_and_not_the_fleet():
    folder, _, name = SERVICE["environment"]["FAULTGAS_METRICS_KEY_FILE"].rpartition("/")
    volume = next(v.split(":")[0] for v in SERVICE["volumes"] if v.endswith(f":{folder}"))
    mounts = dict(v.split(":")[:2] for v in SERVICES["prometheus"]["volumes"])
    (scrape, *_) = yaml.safe_load((ROOT / "monitoring/prometheus.yml").read_text())[
        "scrape_configs"
    ]
    assert scrape["authorization"]["credentials_file"] == f"{mounts[volume]}/{name}"
    assert "data" not in mounts


@pytest.mark.parametrize(
    ("profile", "url", "served"),
    [(False, "", True), (True, "", False), (True, "postgresql://postgres/faultgas", True)],
)
def test_it_never_begins_an_empty_fleet_beside_postgresql(tmp_path, profile, url, served):
    for name, script in {"getent": f"exit {int(not profile)}", "faultgas": 'echo "$1"'}.items():
        (tmp_path / name).write_text(f"#!/bin/sh\n{script}\n")
        (tmp_path / name).chmod(0o755)
    env = {"PATH": f"{tmp_path}:/bin", "PGPASSWORD": "made up", "FAULTGAS_DATABASE_URL": url}
    command = [word.replace("$$", "$") for word in SERVICE["command"]]
    ended = subprocess.run(command, env=env, capture_output=True, text=True)
    assert ended.stdout == ("serve\n" if served else "")
    assert ("FAULTGAS_DATABASE_URL" in ended.stderr) is not served
