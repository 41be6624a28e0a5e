import numpy as np
import pytest

from faultgas.adaptation.cases import interval, label_names
from faultgas.adaptation.labels import read_label
from faultgas.adaptation.reading import read_cases, records_of
from faultgas.domain.errors import InvalidInputError
from faultgas.tables.options import ReadOptions
from faultgas.tables.reader import read_file


def read(*lines):
    text = "\n".join(["h2,ch4,c2h6,c2h4,c2h2,fluid,label", *lines])
    return read_cases(records_of(read_file(text.encode(), ReadOptions())))


@pytest.mark.parametrize(
    ("text", "label"),
    [
        ("T1/t2", "T1|T2"),
        ("D1 or D2", "D1|D2"),
        ("中低温过热", "T1|T2"),
        (" High-energy  discharge", "D2"),
        ("Thermal fault above 700 °C", "T3"),
        ("NORMAL", "normal"),
    ],
)
def test_a_label_may_be_a_code_a_name_or_a_set(text, label):
    assert label_names(np.array([read_label(text)])) == [label]


def test_a_row_that_is_no_case_is_left_out_with_its_cause():
    cases, left_out = read(
        "420,95,18,140,260,,D2",
        "420,95,18,140,260,,",
        "420,95,,140,260,,D2",
        "420,95,18,140,260,FR3,D2",
        "0,0,0,0,0,,normal",
    )
    assert cases.ppm.tolist() == [[420, 95, 18, 140, 260]]
    assert left_out == [
        "row 3: it has no label",
        "row 4: c2h6 is missing, and a case needs all five gases",
        "row 5: the model is for mineral oil in a main tank",
        "row 6: every gas is 0 or missing",
    ]


@pytest.mark.parametrize(
    ("line", "message"),
    [("420,95,18,140,260,,DT", "row 3: the label 'DT'"), ("420,95,18,lots,260,,D2", "row 3: c2h4")],
)
def test_a_mistake_stops_the_reading(line, message):
    with pytest.raises(InvalidInputError, match=message):
        read("420,95,18,140,260,,D2", line)


@pytest.mark.parametrize(
    ("right", "count", "bounds"), [(81, 263, [0.2553, 0.3662]), (0, 20, [0, 0.1611])]
)
def test_wilsons_interval_is_as_newcombe_tabulates_it(right, count, bounds):
    assert interval(np.arange(count) < right) == bounds
