"""The shipped rules, under promtool."""

import json
import re
import subprocess

import pytest

from tests.support import ROOT, program

RULES = ROOT / "monitoring/alerts.yml"
UP = {"faultgas_database_up": "1x300", 'up{job="faultgas"}': "1x300"}


def alarm(kind, priority, state="open", instance="a"):
    labels = f'kind="{kind}",priority="{priority}",state="{state}",instance="{instance}"'
    return f'faultgas_alarm{{asset="T-1",{labels}}}'


def posts(status):
    return f'faultgas_requests_total{{route="/r",method="POST",status="{status}"}}'


def latency(bound):
    return f'faultgas_request_seconds_bucket{{route="/v1/diagnose",le="{bound}"}}'


#: The series, a value a minute; and the alerts that fire after five hours, with their own labels.
STORIES = {
    "a healthy service": (
        {
            posts(201): "0+1x300",
            posts(422): "0+1x300",
            latency("0.25"): "0+10x300",
            latency("+Inf"): "0+10x300",
            "faultgas_atypical_total": "1x300",
            "faultgas_uncertainty_count": "0+10x300",
            'faultgas_model_info{version="a"}': "1x300",
            'faultgas_diagnoses_total{priority="urgent"}': "0+1x300",
            'faultgas_message_wait_seconds{destination="w"}': "2x300",
            'faultgas_link_up{link="mqtt",instance="a"}': "0x300",
            'faultgas_link_up{link="mqtt",instance="b"}': "1x300",
        },
        {},
    ),
    "an unhealthy service": (
        {
            'up{job="faultgas"}': "0x300",
            posts(201): "0+1x300",
            posts(503): "0+1x300",
            latency("0.25"): "0+9x300",
            latency("1.0"): "0+10x300",
            latency("+Inf"): "0+10x300",
            "faultgas_atypical_total": "0+2x300",
            "faultgas_uncertainty_count": "0+10x300",
            'faultgas_model_info{version="a"}': "1x300",
            'faultgas_model_info{version="b"}': "1x300",
            'faultgas_message_wait_seconds{destination="w"}': "0+60x300",
            'faultgas_link_up{link="mqtt"}': "0x300",
            'faultgas_link_messages_total{link="mqtt",outcome="refused"}': "0+1x300",
        },
        dict.fromkeys(["Down", "FailingRequests", "Slow", "Drift", "MixedModels"], "")
        | dict.fromkeys(["MessagesWaiting", "LinkDown", "LinkRefusesSamples"], ""),
    ),
    "an arc that two replicas see": (
        {alarm("gas", "urgent"): "1x300", alarm("gas", "urgent", instance="b"): "1x300"},
        {"Urgent": "T-1"},
    ),
    "alarms of each kind": (
        {
            alarm("gas", "investigate", "acknowledged"): "1x300",
            alarm("monitor", "watch"): "1x300",
            alarm("overdue", "watch"): "1x300",
        },
        {"Investigate": "T-1", "Monitor": "T-1", "Overdue": "T-1"},
    ),
    "a shelved alarm": ({alarm("gas", "urgent", "shelved"): "1x300"}, {}),
    "an alarm that ended unseen": ({alarm("gas", "urgent"): "1x99 0x200"}, {"EndedUnseen": "T-1"}),
    "an alarm that closed": ({alarm("gas", "urgent"): "1x99 stale"}, {}),
    "an arc, and then a lost database": (
        {alarm("gas", "urgent"): "1x99 stale", "faultgas_database_up": "1x99 0x200"},
        {"Urgent": "T-1", "DatabaseDown": ""},
    ),
    "hourly posts that all fail": (
        {posts(201): "1x59 2x59 3x180", posts(503): "_x180 1x59 2x60"},
        {"EveryRequestFails": ""},
    ),
    "an hourly post that passed on its retries": (
        {posts(201): "1x59 2x59 3x59 4x59 5x60", posts(503): "_x240 3x60"},
        {},
    ),
}


@pytest.mark.parametrize("story", STORIES)
def test_the_right_alerts_fire(story, tmp_path):
    series, alerts = STORIES[story]
    firing = [
        {"labels": f'{{alertname="Faultgas{name}",asset="{asset}"}}'.replace(',asset=""', "")}
        | {"value": 1}
        for name, asset in alerts.items()
    ]
    query = 'count by (alertname, asset) (ALERTS{alertstate="firing"})'
    test = {
        "interval": "1m",
        "input_series": [{"series": name, "values": it} for name, it in (UP | series).items()],
        "promql_expr_test": [{"expr": query, "eval_time": "299m", "exp_samples": firing}],
    }
    (tmp_path / "test.yml").write_text(json.dumps({"rule_files": [str(RULES)], "tests": [test]}))
    command = [program("promtool"), "test", "rules", tmp_path / "test.yml"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


def test_every_alert_has_a_story():
    told = {name for _, alerts in STORIES.values() for name in alerts}
    assert set(re.findall(r"alert: Faultgas(\w+)", RULES.read_text())) == told
