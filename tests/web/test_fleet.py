"""The screens of the whole fleet: the overview, the list, sampling, alarms and the report."""

import re

from playwright.sync_api import expect

from tests.support import ARC, QUIET, gases
from tests.web.support import (
    DESK,
    HEADER,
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


def test_the_demonstration_fleet_at_both_sizes(page, service):
    page.goto("")
    button(page, "Show a made-up fleet").click()
    expect(rows(page, "Needs attention").first).to_contain_text("Urgent")
    assert_usable(page)
    worst = service.get("/v1/assets").json()["items"][0]["id"]
    screens = ["#/fleet", "#/alarms", "#/sampling", f"#/asset/{worst}"]
    for size, more in ((DESK, ["#/records"]), (PHONE, ["#/"])):
        page.set_viewport_size(size)
        for screen in screens + more:
            page.goto(screen)
            assert_usable(page)
    button(page, "Remove them").click()
    expect(page.get_by_text("The fleet is empty")).to_be_visible()


def test_the_list_keeps_its_filters_its_order_and_its_place(page, service):
    lines = [f"T-{n:03},{ago(n)[:10]},12,6,4,3,0" for n in range(1, 111)]
    lines += [
        f"A-mild,{ago(3)[:10]},420,95,18,40,60",
        f"Z-worst,{ago(3)[:10]},4200,950,18,1400,2600",
    ]
    service.post("/v1/import", content=HEADER + "\n".join(lines)).raise_for_status()
    page.goto("#/fleet")
    listed = rows(page, "Transformers")
    expect(listed.nth(0)).to_contain_text("Z-worst")
    expect(listed.nth(1)).to_contain_text("A-mild")

    page.get_by_label("Priority").select_option(label="No action")
    button(page, "Last sample").click()
    button(page, "Next page").click()
    expect(listed.first).to_contain_text("T-051")
    page.get_by_role("link", name="T-090").click()
    expect(verdict(page)).to_contain_text("No action")
    for come_back in (page.go_back, page.reload):
        come_back()
        expect(page.get_by_role("link", name="T-090")).to_be_in_viewport()
        expect(page.get_by_text("51–100 of 110")).to_be_visible()
    fill(page, Search="t-007")
    expect(listed).to_contain_text(["T-007"])


def test_nothing_found_in_poor_data_is_not_counted_as_healthy(page, service):
    post(service, "T-whole", QUIET, ago())
    post(service, "T-one-gas", {"h2": 5}, ago())
    page.goto("")
    expect(page.get_by_role("link", name="No action 1")).to_be_visible()
    page.get_by_role("link", name="Unconfirmed 1").click()
    expect(rows(page, "Transformers")).to_contain_text(["IncompleteT-one-gas"])


def test_an_old_verdict_carries_its_own_date(page, service):
    post(service, "T-1", ARC, "2019-05-01")
    post(service, "T-1", QUIET, ago(), source="monitor")
    page.goto("#/fleet")
    expect(rows(page, "Transformers")).to_contain_text(["from the sample of 1 May 2019"])


def test_a_sample_that_is_due_is_entered_and_retired_units_are_set_aside(page, service):
    post(service, "T-scrapped", QUIET, ago(4000))
    post(service, "T-late", QUIET, ago(400))
    post(service, "T-fine", QUIET, ago(10))
    page.goto("#/sampling")
    page.get_by_label("Select T-scrapped").check()
    button(page, "Mark 1 as out of service").click()
    submit(page, "Mark as out of service")
    expect(rows(page, "Samples due")).to_have_text([re.compile("overdue.*T-late")])
    button(page, "Enter result").click()
    values = {"Hydrogen": "12", "Methane": "6", "Ethane": "4", "Ethylene": "3", "Acetylene": "ND"}
    submit(page, "Store the sample", Sampled_on=ago()[:10], **values)
    expect(page.get_by_text("No sample is due")).to_be_visible()


def test_alarms_arrive_by_themselves_and_are_acknowledged_and_shelved(page, service):
    page.clock.install()
    page.goto("#/alarms")
    expect(page.get_by_text("No alarm is waiting")).to_be_visible()
    for asset in ("T-1", "T-2", "T-3"):
        post(service, asset, ARC, ago())
    page.clock.fast_forward(20_000)
    listed = rows(page, "Alarms")
    expect(listed).to_have_count(3)
    expect(page.get_by_role("link", name="Alarms 3 to acknowledge")).to_be_visible()

    button(listed.filter(has_text="T-1"), "Shelve").click()
    button(page.get_by_role("dialog"), "Shelve").click()
    expect(page.get_by_label("Why")).to_have_accessible_description("This is needed.")
    submit(page, "Shelve", Why="Outage booked")
    page.get_by_label("Select these 2").check()
    button(page, "Acknowledge 2 selected").click()
    submit(page, "Acknowledge", Note="Resampling today")
    expect(page.get_by_text("No alarm is waiting")).to_be_visible()
    page.get_by_role("link", name="Acknowledged").click()
    expect(listed).to_contain_text(["Resampling today"] * 2)
    page.get_by_role("link", name="Shelved").click()
    expect(listed).to_contain_text([f"until {written(ago(-7))}"])


def test_an_alarm_that_got_worse_unseen_is_not_acknowledged(page, service):
    post(service, "T-1", gases(250, 6, 4, 3, 0), ago(2))
    page.goto("#/alarms")
    button(page, "Acknowledge").click()
    post(service, "T-1", ARC, ago())
    button(page.get_by_role("dialog"), "Acknowledge").click()
    expect(page.get_by_role("dialog").get_by_role("alert")).to_be_visible()
    assert service.get("/v1/alarms?state=open&kind=gas").json()["total"] == 1


def test_a_destination_that_fails_is_shown(page):
    health = {"name": "webhook 1 (scada)", "pending": 3, "failing": True, "error": "It gave 503."}
    page.route("**/v1/destinations", lambda route: route.fulfill(json={"items": [health]}))
    page.goto("#/alarms")
    expect(page.get_by_role("alert")).to_contain_text("not reaching webhook 1 (scada)")
    page.get_by_role("link", name="See why").click()
    expect(rows(page, "Destinations")).to_contain_text(["failingIt gave 503.3Never"])


def test_a_screen_that_cannot_be_refreshed_says_so(page, service):
    post(service, "T-1", QUIET, ago())
    page.clock.install()
    page.goto("#/asset/T-1?tab=details")
    expect(verdict(page)).to_contain_text("No action")
    page.route("**/v1/assets/*", lambda route: route.abort())
    page.clock.fast_forward(20_000)
    expect(page.get_by_role("alert")).to_contain_text("did not answer. This is as it stood at")
