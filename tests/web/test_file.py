"""The screen that diagnoses and imports a file."""

import re

from playwright.sync_api import expect

from tests.web.support import (
    HEADER,
    MARKUP,
    PHONE,
    assert_usable,
    button,
    choose_file,
    fill,
    rows,
    submit,
    verdict,
)

UNNAMED = "Date,H2,CH4,C2H6,C2H4,C2H2\n2024-03-14,12,6,4,3,0\n2024-09-14,420,95,18,140,260\n"


def stored(service):
    return [asset["id"] for asset in service.get("/v1/assets").json()["items"]]


def test_every_row_can_be_reached_and_reload_keeps_the_place(page):
    lines = [f"T-{n},2024-03-14,{n % 20},6,4,3,0" for n in range(1, 121)]
    lines += ["A-mild,2024-03-14,420,95,18,40,60", f"{MARKUP},2024-03-14,4200,950,18,1400,2600"]
    page.goto("#/file")
    choose_file(page, HEADER + "\n".join([*lines, "T-bad,2024-03-14,-1,1,1,1,1"]))
    listed = rows(page, "Rows")
    expect(listed.nth(0)).to_contain_text(MARKUP)
    expect(listed.nth(1)).to_contain_text("A-mild")
    expect(listed.nth(2)).to_contain_text(re.compile("Not readRow 124.*Hydrogen must not"))
    expect(page.locator("img[src=x]")).to_have_count(0)

    button(page, "Row").click()
    page.get_by_label(re.compile("^Page")).fill("3")
    page.keyboard.press("Enter")
    page.get_by_role("link", name="Row 122").click()
    page.reload()
    expect(page.get_by_role("dialog")).to_have_accessible_name(re.compile("Row 122 · A-mild · 14"))
    expect(verdict(page)).to_contain_text("Urgent")
    assert_usable(page)
    page.go_back()
    expect(page.get_by_text("101–123 of 123")).to_be_visible()
    page.set_viewport_size(PHONE)
    assert_usable(page)


def test_what_is_stored_and_downloaded_is_for_the_name_on_the_screen(page, service):
    page.goto("#/file")
    choose_file(page, UNNAMED)
    name = page.get_by_role("textbox", name="Transformer")
    name.fill("T-1")
    expect(rows(page, "Rows").first).to_contain_text("T-1")
    name.fill("T-2")
    with page.expect_request(re.compile("diagnose/file(?!.*outline)")) as asked:
        with page.expect_download() as download:
            button(page, "Download the results as CSV").click()
        assert "urgent" in download.value.path().read_text()
    assert "asset=T-2" in asked.value.url

    name.fill("T-3")
    button(page, "Add to the fleet").click()
    expect(rows(page, "What goes where")).to_contain_text(["T-3new"])
    assert stored(service) == []
    assert_usable(page)
    imports = []
    page.on("request", lambda request: "v1/import" in request.url and imports.append(request.url))
    button(page, "Store 2 samples in T-3").dblclick()
    expect(page.get_by_text("Stored 2 samples in T-3.")).to_be_visible()
    assert (stored(service), len(imports)) == (["T-3"], 1)

    button(page, "Undo").click()
    submit(page, "Undo the import")
    assert stored(service) == []
    choose_file(page, UNNAMED, "next.csv")
    expect(page.get_by_role("heading", level=1)).to_have_text("next.csv")
    button(page, "Add to the fleet").click()
    expect(page.get_by_role("dialog").get_by_label("Transformer")).to_have_value("")
    fill(page.get_by_role("dialog"), Transformer="T-4")
    expect(button(page, "Store 2 samples in T-4")).to_be_visible()


def test_a_file_s_problems_are_settled_on_the_screen(page):
    page.goto("#/file")
    choose_file(page, "Asset,Date,H2,CH4,C2H6,C2H4,Gas 5\nT-1,03/04/2024,420,95,18,140,260\n")
    problem = page.get_by_role("alert")
    expect(problem).to_be_visible()
    expect(problem).not_to_contain_text(re.compile(r"--\w|\w=\w"))
    if not page.get_by_label("Gas 5").is_visible():
        page.get_by_text("Columns and options").click()
    page.get_by_label("Gas 5").select_option(label="Acetylene")
    problem.get_by_role("button", name=re.compile("day first", re.IGNORECASE)).click()
    expect(rows(page, "Rows")).to_contain_text(["UrgentRow 2T-13 Apr 2024"])
    assert_usable(page)


def test_a_corrected_file_is_read_again(page, tmp_path):
    path = tmp_path / "lab.csv"
    page.goto("#/file")
    for acetylene, priority in ((0, "No action"), (260, "Urgent")):
        path.write_text(f"{HEADER}T-1,2024-03-14,12,6,4,3,{acetylene}\n")
        page.locator("input[type=file]").set_input_files(path)
        expect(rows(page, "Rows")).to_contain_text([priority])
        expect(page.locator("input[type=file]")).to_have_value("")
