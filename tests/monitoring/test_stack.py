"""The shipped configuration, from a stored arc to Alertmanager's receiver."""

import json
import re
import subprocess
from contextlib import contextmanager

from tests.alarms.support import Receiver, ago, post
from tests.support import ARC, ROOT, free_port, program, running_service, wait_for


def shipped(name, folder, replacements):
    text = (ROOT / "monitoring" / name).read_text()
    for old, new in replacements.items():
        assert old in text
        text = text.replace(old, new)
    (folder / name).write_text(text)
    return f"--config.file={name}"


@contextmanager
def running(folder, *command):
    with subprocess.Popen(command, cwd=folder, stderr=subprocess.DEVNULL) as process:
        try:
            yield
        finally:
            process.kill()


def test_an_arc_reaches_alertmanager_and_the_dashboard_has_answers(tmp_path):
    receiver, key = Receiver(), tmp_path / "metrics-key"
    prometheus, alertmanager = (f"127.0.0.1:{free_port()}" for _ in range(2))
    settings = {"api_keys": "k", "metrics_key_file": key, **Receiver().settings}
    with receiver.listening(signed=False), running_service(tmp_path, **settings) as client:
        client.headers["Authorization"] = "Bearer k"
        post(client, "T-17", ARC, ago(0, 1))
        routing = {
            "# webhook_configs:": "webhook_configs:",
            "#   - url: http://127.0.0.1:9000/alerts": f"  - url: {receiver.url}",
            "group_wait: 5s": "group_wait: 1s",
        }
        scraping = {
            "15s": "500ms",
            "faultgas:8000": f"127.0.0.1:{client.base_url.port}",
            "alertmanager:9093": alertmanager,
            "/faultgas/metrics-key": str(key),
        }
        shipped("alerts.yml", tmp_path, {})

        def answered(query):
            client.post("/v1/diagnose", json=ARC)
            query = query.replace("$__rate_interval", "1m")
            reply = client.get(f"http://{prometheus}/api/v1/query", params={"query": query})
            return reply.is_success and reply.json()["data"]["result"]

        with (
            running(
                tmp_path,
                program("prometheus-alertmanager"),
                shipped("alertmanager.yml", tmp_path, routing),
                "--storage.path=silences",
                f"--web.listen-address={alertmanager}",
                "--cluster.listen-address=",
            ),
            running(
                tmp_path,
                program("prometheus"),
                shipped("prometheus.yml", tmp_path, scraping),
                "--storage.tsdb.path=tsdb",
                f"--web.listen-address={prometheus}",
                "--rules.alert.resend-delay=1s",
            ),
        ):
            dashboard = json.loads((ROOT / "monitoring/grafana-dashboard.json").read_text())
            for panel in dashboard["panels"]:
                for target in panel["targets"]:
                    assert wait_for(lambda query=target["expr"]: answered(query))
            (alert,) = wait_for(lambda: receiver.taken)[0]["alerts"]
        metrics = client.get("/metrics").text
    assert alert["labels"] == {
        "alertname": "FaultgasUrgent",
        "asset": "T-17",
        "severity": "critical",
    }
    assert alert["annotations"]["summary"].startswith("T-17 is urgent")
    # A link's series are there only while it is configured.
    used = set(re.findall(r"faultgas_(?!link)\w+", (tmp_path / "alerts.yml").read_text()))
    assert {name for name in used if not re.search(rf"^{name}\b", metrics, re.MULTILINE)} == set()
