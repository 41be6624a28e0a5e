"""One transformer's screen."""

import re

from playwright.sync_api import expect

from tests.support import ARC, QUIET, wait_for
from tests.web.support import (
    HEADER,
    MARKUP,
    PHONE,
    ago,
    assert_usable,
    button,
    fill,
    post,
    rows,
    submit,
    verdict,
    written,
)

#: Notes whether each right-aligned label that is drawn on a canvas fits on it.
RECORD_LABELS = """
    window.labels = {};
    const draw = CanvasRenderingContext2D.prototype.fillText;
    CanvasRenderingContext2D.prototype.fillText = function (text, x, y) {
        labels[text] = x >= this.measureText(text).width ? "whole" : "cut";
        draw.call(this, text, x, y);
    };"""


def test_a_transformer_is_added_edited_and_deleted(page, service):
    service.put("/v1/assets/T-1", json={"name": "Taken"})
    page.goto("#/fleet")
    button(page, "Add a transformer").click()
    dialog = page.get_by_role("dialog")
    fill(dialog, Id="T-1", Name=MARKUP, Year_built="95")
    button(dialog, "Add").click()
    expect(dialog.get_by_label("Year built")).to_have_attribute("aria-invalid", "true")
    assert_usable(page)
    fill(dialog, Year_built="1995")
    button(dialog, "Add").click()
    expect(dialog.get_by_role("alert")).to_contain_text("T-1")
    submit(page, "Add", Id="T-2")
    expect(page.get_by_text(f"{MARKUP} · built 1995")).to_be_visible()
    assert service.get("/v1/assets/T-1").json()["name"] == "Taken"

    button(page, "Edit").click()
    service.patch("/v1/assets/T-2", json={"serial": "a colleague's"})
    submit(page, "Save", Location="North")
    page.get_by_role("link", name="Details").click()
    button(page, "Edit the limits").click()
    interval = dialog.get_by_role("group", name="Time to the next sample").get_by_label("Watch")
    interval.fill("9000")
    button(dialog, "Save").click()
    expect(interval).to_have_accessible_description(re.compile("^[^_.]*3660"))
    interval.fill("90")
    submit(page, "Save")
    expect(page.get_by_text("Watch: 90 days")).to_be_visible()
    expect(rows(page, "Changes").filter(has_text="Location: North")).to_have_count(1)
    assert service.get("/v1/assets/T-2").json()["serial"] == "a colleague's"
    assert_usable(page)

    button(page, "Delete").click()
    submit(page, "Delete for good", confirm="T-2")
    expect(rows(page, "Transformers")).to_contain_text(["T-1"])
    assert service.get("/v1/assets/T-2").status_code == 404


def test_any_sample_can_be_corrected_excluded_restored_and_deleted(page, service):
    lines = [f"T-1,{ago(30 * n)[:10]},12,6,4,3,0" for n in range(1, 60)]
    service.post("/v1/import", content=HEADER + "\n".join(lines)).raise_for_status()
    post(service, "T-1", QUIET | {"c2h2": 260, "co": 1.234, "n2": "ERR"}, ago())
    page.goto("#/asset/T-1?tab=samples")
    listed = rows(page, "Samples")
    for verb, priority in (("Exclude", "No action"), ("Restore", "Urgent")):
        listed.first.get_by_role("button", name=verb).click()
        submit(page, verb, Why="Wrong bottle?")
        expect(verdict(page)).to_contain_text(priority)
    listed.first.get_by_role("button", name="Correct").click()
    submit(page, "Save the correction", Acetylene="0,26", Why="The point was lost")
    expect(verdict(page)).to_contain_text("No action")
    expect(listed.first).to_contain_text("0.26was 260")
    page.set_viewport_size(PHONE)
    assert_usable(page)

    button(page, "Next page").click()
    expect(listed.last).to_contain_text(written(ago(30 * 59)))
    listed.last.get_by_role("button", name="Delete").click()
    submit(page, "Delete")
    expect(page.get_by_text("51–59 of 59")).to_be_visible()


def test_events_go_on_the_timeline_and_change_the_condition(page, service):
    post(service, "T-1", ARC, ago(20))
    post(service, "T-1", QUIET, ago(2))
    page.goto("#/asset/T-1?tab=timeline")
    expect(verdict(page)).to_contain_text("Investigate")
    for kind, days in (("Inspection", 12), ("Oil treatment", 10)):
        button(page, "Add an event").click()
        page.get_by_label("What happened").select_option(label=kind)
        if kind == "Inspection":
            page.get_by_label("Fault found").select_option("D2")
        submit(page, "Add", On=ago(days)[:10], Details=MARKUP)
    expect(verdict(page)).to_contain_text("Watch")
    inspection = f"Found: High-energy discharge{written(ago(12))}"
    entries = ["alarm raised", "Oil treatment", inspection, "Priority: Urgent"]
    expect(page.locator(".timeline li")).to_contain_text(entries)
    assert_usable(page)
    page.get_by_role("button", name="Delete: T-1 · Oil treatment").click()
    submit(page, "Delete")
    expect(verdict(page)).to_contain_text("Investigate")


def test_it_opens_on_the_worst_compartment(page, service):
    post(service, "T-1", QUIET, ago(1))
    post(service, "T-1", QUIET | {"h2": 9000}, ago(1), compartment="bushing", position="H1")
    page.goto("#/asset/T-1?tab=samples")
    parts = page.get_by_role("navigation", name="Compartments")
    expect(parts.locator("[aria-current]")).to_contain_text("Bushing H1")
    expect(rows(page, "Samples")).to_contain_text(["9000"])
    parts.get_by_role("link", name="Main tank").click()
    expect(verdict(page)).to_contain_text("No action")
    expect(rows(page, "Samples")).not_to_contain_text(["9000"])


def test_zooming_by_touch_or_mouse_fetches_the_readings_for_every_chart(page, service):
    lines = [
        f"T-1,{ago(0, hours)},{12 + hours % 3 if hours > 700 else 25_000},6,4,3,0"
        for hours in range(1500)
    ]
    service.post("/v1/import?source=monitor", content=HEADER + "\n".join(lines)).raise_for_status()
    page.set_viewport_size(PHONE)
    page.add_init_script(RECORD_LABELS)
    page.goto("#/asset/T-1")
    key = page.get_by_role("list", name="Key")
    expect(key).to_contain_text("1500 readings, of which")
    expect(page.locator(".u-over")).to_have_count(5)
    assert wait_for(lambda: page.evaluate("labels['20\u202f000']"), 20) == "whole"

    def across(chart, start, end):
        chart.scroll_into_view_if_needed()
        box = chart.bounding_box()
        return [
            {"x": box["x"] + box["width"] * share, "y": box["y"] + 40} for share in (start, end)
        ]

    start, end = across(page.locator(".u-over").first, 0.45, 0.62)
    touch = page.context.new_cdp_session(page)
    for step, points in (("touchStart", [start]), ("touchMove", [end]), ("touchEnd", [])):
        touch.send("Input.dispatchTouchEvent", {"type": step, "touchPoints": points})
    expect(key).to_contain_text(re.compile(r"Monitor: 2\d\d readings(?!,)"))
    expect(
        page.get_by_role("img", name=re.compile(r"Hydrogen: from 12 to 25\s000"))
    ).to_be_visible()

    start, end = across(page.locator(".u-over").nth(1), 0.05, 0.2)
    page.mouse.move(**start)
    page.mouse.down()
    page.mouse.move(**end)
    page.mouse.up()
    expect(page.get_by_role("img", name="Hydrogen: from 12 to 14")).to_be_visible()
    page.go_back()
    expect(key).to_contain_text(re.compile(r"Monitor: 2\d\d readings"))
