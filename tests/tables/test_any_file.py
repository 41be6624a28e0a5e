"""Whatever the cells, a file is read or refused with a message, and its answer can be written."""

from datetime import date

from hypothesis import given, settings
from hypothesis import strategies as st

from faultgas.domain.errors import FaultgasError
from faultgas.tables.results import diagnose_rows
from faultgas.tables.summary import summary
from faultgas.tables.writers import write
from tests.tables.files import NAMES, read, xlsx

WORDS = [
    *NAMES,
    *NAMES,
    *("CO", "O2 %", "Asset", "Date", "Sample date:", "Gas", "Value", "Unit", "Limit", "tank", "ID"),
    *("apprtype", "Fluid", "Furfural", "exclude", "Transformer: T1", "Phase", "Serial", "Time"),
    *("T1", "T2", "LTC", "MAIN", "FR3", "ppm", "%", "<", "ND", "<1", "1,234", "2024-01-31", "9:30"),
    *("01/02/2024", "Total", '"', "=A1", "", "", "5", "5", "0.004", "260", "-3"),
]
CELLS = st.sampled_from(WORDS) | st.sampled_from([0, 7, 1e300, True, date(2024, 3, 14)])
ROWS = st.lists(st.lists(CELLS, max_size=7), max_size=8)
OPTIONS = st.sampled_from(
    [{}, {}, {"asset": "T1"}, {"map": ["#2=h2"]}, {"map": ["#1=asset"]}, {"unit": "percent"}]
)


@settings(max_examples=300)
@given(rows=ROWS, as_workbook=st.sampled_from([False, False, False, True]), options=OPTIONS)
def test_any_cells(diagnoser, rows, as_workbook, options):
    data = xlsx(A=rows) if as_workbook else "\n".join(";".join(map(str, row)) for row in rows)
    try:
        file = read(data, **options)
    except FaultgasError as refusal:
        said = str(refusal)
    else:
        said = summary(file)["columns"]
        results = list(diagnose_rows(file, diagnoser))
        assert [row for row, _ in results] == file.rows
        assert all(b"".join(write(form, file, iter(results))) for form in ("json", "csv", "xlsx"))
    assert said
