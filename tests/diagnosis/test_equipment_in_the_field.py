"""Tap changers and paper in a real export, beside the verdicts of TOA4, a commercial tool."""

import csv

import pytest

from faultgas.domain.gases import GASES
from faultgas.domain.samples import parse_sample
from tests.support import shared

ALARMS = ("investigate", "urgent")


@pytest.fixture(scope="module")
def fleet_rows(diagnoser):
    with shared("field/toa-fleet.csv").open() as file:
        rows = [row for row in csv.DictReader(file) if not row["exclude"]]
    rows = [row for row in rows if row["c2h2"] or row["furfural"]]
    samples = [
        parse_sample(
            {name: row[name] or None for name in (*GASES, "furfural")}
            | {"sampled_at": row["sampledate"], "compartment": f"{row['apprtype']} {row['tank']}"},
            source="lab",
        )
        for row in rows
    ]
    briefs = diagnoser.diagnose_series(samples, [row["equipnum"] for row in rows])
    diagnoses = [brief.diagnosis for brief in briefs]
    return list(zip(rows, samples, diagnoses, strict=True))


def tap_changers(fleet_rows, *results):
    return [
        (row, diagnosis)
        for row, sample, diagnosis in fleet_rows
        if sample.compartment in ("tap_changer", "selector") and row["dga_result"] in results
    ]


def test_few_of_the_tap_changers_that_toa4_called_normal_alarm(fleet_rows):
    alarms = [found["priority"] in ALARMS for _, found in tap_changers(fleet_rows, "1")]
    assert len(alarms) > 500
    assert sum(alarms) / len(alarms) <= 0.05


def test_those_that_it_called_serious_alarm(fleet_rows):
    serious = tap_changers(fleet_rows, "3", "4")
    assert {found["priority"] for _, found in serious} <= set(ALARMS)
    coked = [found["family"] for row, found in serious if row["dga_diagnosis"] == "T3"]
    assert set(coked) == {"thermal"}


def test_the_degree_of_polymerisation_agrees_with_toa4s(fleet_rows):
    gaps = [
        abs(diagnosis["paper"]["degree_of_polymerisation"] - float(row["estdp"]))
        for row, sample, diagnosis in fleet_rows
        if row["estdp"] and sample.furfural
    ]
    assert len(gaps) > 1000
    # In two rows, TOA4's figure does not follow from the row's own furfural.
    assert len([gap for gap in gaps if gap > 0.1]) <= 2
