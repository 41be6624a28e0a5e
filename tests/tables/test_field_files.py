"""Real files, as their owners saved them."""

from collections import Counter

import pytest

from faultgas.domain.samples import Sample
from faultgas.tables.summary import summary
from tests.support import shared
from tests.tables.files import read


def field_file(name):
    return read(shared(f"field/{name}").read_bytes())


@pytest.mark.parametrize(
    ("name", "samples", "also"),
    [
        ("lab-fleet.csv", 1866, {"asset", "water", "furfural"}),
        ("monitor-uk.csv", 9075, {"sampled_at", "water"}),
        ("monitor-es.csv", 3884, {"sampled_at", "water"}),
        ("cases-zh.xlsx", 202, {"id", "label"}),
        ("toa-fleet.csv", 2619, {"asset", "sampled_at", "compartment", "exclude", "furfural"}),
    ],
)
def test_every_sample_is_read_with_no_options(name, samples, also):
    file = field_file(name)
    assert [row.sample.__class__ for row in file.rows if not row.skipped] == [Sample] * samples
    assert also | {"h2", "c2h2"} <= {column["field"] for column in summary(file)["columns"]}


def test_an_export_from_toa4_keeps_its_compartments_apart():
    file = field_file("toa-fleet.csv")
    found = Counter(
        (row.under("apprtype").split()[0], row.sample.compartment)
        for row in file.rows
        if not row.skipped
    )
    assert {kind for kind, compartment in found if compartment == "main_tank"} == {"XFMR"}
    assert {compartment for kind, compartment in found if kind == "LTC"} == {"tap_changer"}
    assert len({row.asset for row in file.rows}) == 126
    assert sum(row.excluded for row in file.rows) == 8
