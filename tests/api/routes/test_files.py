import io

import openpyxl

from faultgas.api.routes.files import XLSX
from tests.support import assert_problem
from tests.tables.files import NAMES, xlsx

FILE = """Asset,Date,H2,CH4,C2H6,C2H4,C2H2,exclude,Fluid
T1,2023-01-01,12,6,4,3,0,,
T1,2023-06-01,420,95,18,140,260,1,
T1,2023-09-01,,,,,,,
T1,2024-01-01,13,6,4,3,0,,
T2,2024-01-01,13,6,4,3,0,,XQ-7
"""


def post(client, content=FILE, headers=None, **options):
    return client.post("/v1/diagnose/file", content=content, headers=headers, params=options)


def test_skipped_rows_keep_their_place_and_excluded_ones_are_no_history(client):
    body = post(client).json()
    rows = body["results"]
    assert [(row["row"], row.get("priority"), row.get("skipped")) for row in rows] == [
        *[(2, "none", None), (3, None, True), (4, None, True), (5, "none", None), (6, None, False)]
    ]
    assert [row["error"]["detail"] for row in rows[1:3]] == [
        "the file marks the sample as excluded",
        "the row has no gas values",
    ]
    assert (body["skipped_rows"], body["history"]) == (2, True)


def test_a_rows_error_offers_the_choices_that_settle_it(client):
    said = post(client).json()["results"][-1]["error"]["message"]
    assert (said["cause"], said["option"]) == ("The fluid 'XQ-7' is not known.", "fluid")
    settled = post(client, fluid=said["choices"][1]["value"]).json()["results"][-1]
    assert settled["sample"]["fluid"] == "natural_ester"


def test_the_charset_is_honoured_unless_an_option_overrules_it(client):
    data = "Asset,H2\nŁódź,5".encode("cp1250")
    for charset, options in (('"windows-1250"', {}), ("utf-8", {"encoding": "cp1250"})):
        response = post(client, data, {"Content-Type": f"text/csv; charset={charset}"}, **options)
        assert response.json()["results"][0]["asset"] == "Łódź"
    assert_problem(post(client, data, {"Content-Type": "text/csv;charset=utf-8"}), 422, "utf-8")


def test_a_form_is_not_a_file(client):
    assert_problem(client.post("/v1/diagnose/file", files={"file": FILE}), 422, "--data-binary")


def test_an_outline_and_one_row_agree_with_the_whole(client):
    header = ["Asset", "Date", *NAMES]
    data = xlsx(
        Old=[header, ["T1", "2023-01-01", 12, 6, 4, 3, 0]],
        New=[header, ["T1", "2024-01-01", 30, 9, 4, 7, 6.5]],
    )
    whole = post(client, data).json()["results"]
    assert whole[1]["priority"] == "urgent"
    assert post(client, data, row=2, row_sheet="New").json()["results"] == whole[1:]
    outline = post(client, data, detail="outline").json()["results"][1]
    assert outline == {name: whole[1][name] for name in outline}
    assert "branches" not in outline
    assert_problem(post(client, data, row=9), 404, "no row 9")


def test_the_answer_as_a_workbook(client):
    response = post(client, headers={"Accept": XLSX})
    header, *rows = openpyxl.load_workbook(io.BytesIO(response.content)).active.values
    assert response.headers["content-type"] == XLSX
    assert [row[header.index("priority")] for row in rows] == ["none", None, None, "none", None]
