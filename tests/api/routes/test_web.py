"""The words and figures that the page is given."""

from typing import get_args

import pytest

from faultgas.alarms.alarm import KINDS, STATES
from faultgas.diagnosis.course import EventKind
from faultgas.domain import diagnosis
from faultgas.domain.compartments import TAP_CHANGERS
from faultgas.domain.faults import PRIORITIES, Family
from faultgas.domain.values import SOURCES
from faultgas.standards.overrides import Limits
from tests.support import ARC


@pytest.fixture(scope="module")
def words(client):
    return client.get("/v1/vocabulary").json()


def test_every_code_has_a_name(words):
    codes = {
        "priorities": [*PRIORITIES, "unknown"],
        "priority_meanings": [*PRIORITIES, "unknown"],
        "qualities": get_args(diagnosis.Quality),
        "families": get_args(Family),
        "rests_on": get_args(diagnosis.Basis),
        "tests": get_args(diagnosis.Test),
        "channel_states": get_args(diagnosis.ChannelState),
        "sources": SOURCES,
        "tap_changers": TAP_CHANGERS,
        "events": get_args(EventKind),
        "alarm_kinds": KINDS,
        "alarm_states": STATES,
    }
    assert {table: set(words[table]) for table in codes} == {t: set(c) for t, c in codes.items()}


def test_every_source_of_evidence_has_a_name(client, words):
    branches = client.post("/v1/diagnose", json=ARC).json()["branches"]
    assert set(branches) <= {*words["branches"], *words["methods"]}


def test_the_form_of_limits_has_every_limit(words):
    """Saving the form replaces a compartment's limits, so one that it lacked would be lost."""
    offered = {name: set(table["keys"]) for name, table in words["limits"].items()}
    tables = {name: get_args(field.annotation)[0] for name, field in Limits.model_fields.items()}
    assert offered == {name: set(table.model_fields) for name, table in tables.items()}


@pytest.mark.parametrize(
    ("equipment", "methods"),
    [
        ({}, ["duval_triangle_1", "duval_pentagon_1"]),
        ({"compartment": "tap_changer"}, ["duval_triangle_2"]),
        ({"fluid": "natural_ester"}, ["duval_triangle_3"]),
        ({"fluid": "other"}, []),
    ],
)
def test_the_diagrams_follow_the_equipment(client, equipment, methods):
    found = client.get("/v1/diagrams", params=ARC | equipment).json()
    assert [diagram["method"] for diagram in found["diagrams"]] == methods
    for diagram in found["diagrams"]:
        assert diagram["point"] == found["position"][diagram["method"].split("_")[1]]
