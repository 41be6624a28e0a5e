"""The page in headless Chromium. Any script error, or request to another host, fails a test."""

from contextlib import contextmanager

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.support import ARC, on, program, running_service

QUIET_BROWSER = ["--disable-gpu", "--disable-quic", "--disable-background-networking"]
QUIET_BROWSER += ["--disable-component-update", "--disable-sync", "--no-first-run"]
MARKUP = "<img src=x onerror=alert(1)>"

expect.set_options(timeout=20_000)


@pytest.fixture(scope="module")
def browser():
    chromium = program("chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=QUIET_BROWSER)


@contextmanager
def visiting(browser, service):
    page, faults = browser.new_page(base_url=str(service.base_url)), []

    def guard(route):
        if route.request.url.startswith(str(service.base_url)):
            route.continue_()
        else:
            faults.append(route.request.url)
            route.abort()

    page.route("**/*", guard)
    page.on("pageerror", lambda error: faults.append(error))
    page.on("console", lambda line: "Content Security" in line.text and faults.append(line.text))
    page.service = service
    yield page
    page.close()
    assert faults == []


@pytest.fixture
def page(browser, tmp_path):
    with running_service(tmp_path) as service, visiting(browser, service) as page:
        yield page


def test_a_sample_is_typed_and_diagnosed_by_keyboard(page):
    page.goto("/")
    page.get_by_label("Hydrogen").focus()
    page.keyboard.type("-1\n")
    expect(page.get_by_role("alert")).to_contain_text("h2 must not be negative")
    page.get_by_label("Hydrogen").focus()
    for text in ("420", "95,5", "18", "140", "260"):
        page.keyboard.press("Control+A")
        page.keyboard.type(text)
        page.keyboard.press("Enter" if text == "260" else "Tab")
    expect(page.locator(".verdict h2")).to_contain_text("Urgent High-energy discharge")
    expect(page.locator(".verdict")).to_contain_text("Methane is 95.5 ppm")
    expect(page.get_by_role("img", name="Duval Triangle 1: zone D2")).to_be_visible()
    expect(page.get_by_role("cell", name="MobileNet-V2")).to_be_visible()
    expect(page.locator(".gas-image img")).not_to_have_js_property("naturalWidth", 0)
    expect(page.locator(".duval .point")).to_have_count(2)


def test_a_file_is_diagnosed_downloaded_and_stored_and_its_text_stays_text(page):
    text = f"Asset,Date,H2,CH4,C2H6,C2H4,C2H2\n{MARKUP},2024-03-14,420,95,18,140,260\n"
    text += "T2,2024-03-14,-1,1,1,1,1"
    page.goto("/")
    page.get_by_label("CSV or XLSX").set_input_files(
        {"name": "lab.csv", "mimeType": "text/csv", "buffer": text.encode()}
    )
    expect(page.get_by_text("1 diagnosed, 1 with errors")).to_be_visible()
    page.get_by_role("button", name="Row 2").click()
    expect(page.locator(".verdict h2")).to_contain_text("Urgent")
    with page.expect_download() as download:
        page.get_by_role("button", name="Download results").click()
    assert "urgent" in download.value.path().read_text()
    page.get_by_role("button", name="Add to the fleet").click()
    page.get_by_role("link", name="See the fleet").click()
    page.get_by_role("link", name=MARKUP).click()
    expect(page.get_by_role("heading", level=1)).to_have_text(MARKUP)
    expect(page.locator("img[src=x]")).to_have_count(0)


def test_the_demonstration_fleet_at_phone_width(page):
    def fits():
        return page.evaluate("document.documentElement.scrollWidth") <= 360

    page.set_viewport_size({"width": 360, "height": 740})
    page.goto("/#/fleet")
    page.get_by_role("button", name="made-up demonstration").click()
    rows = page.locator("tbody tr")
    expect(rows.first).to_contain_text("Urgent")
    expect(rows.filter(has_text="made up")).to_have_count(8)
    expect(rows.filter(has_text="stale monitor")).to_have_count(1)
    assert fits()
    page.get_by_label("Search").fill("arcing")
    expect(rows).to_have_count(1)
    page.get_by_role("link", name="DEMO-1").click()
    expect(page.locator(".chart canvas")).to_have_count(7)
    expect(page.locator(".duval .path")).to_have_count(1)
    assert fits()
    page.emulate_media(media="print")
    expect(page.get_by_role("navigation")).to_be_hidden()
    page.emulate_media(media="screen")
    page.get_by_role("link", name="Fleet").click()
    page.get_by_role("button", name="Remove them").click()
    expect(page.get_by_text("The fleet is empty")).to_be_visible()


def test_the_page_asks_for_the_key(browser, tmp_path):
    with running_service(tmp_path, api_keys="right") as service, visiting(browser, service) as page:
        service.post(
            "/v1/assets/T1/samples",
            json=ARC | {"sampled_at": on()},
            headers={"Authorization": "Bearer right"},
        )
        page.goto("/#/fleet")
        for key, hint in (("wrong", "can give you one"), ("right", "not accepted")):
            expect(page.get_by_role("dialog")).to_contain_text(hint)
            page.get_by_label("API key").fill(key)
            page.keyboard.press("Enter")
        expect(page.get_by_role("link", name="T1")).to_be_visible()


def test_the_api_reference_needs_no_internet(page):
    page.goto("/docs")
    expect(page.get_by_text("/v1/diagnose/batch").first).to_be_visible()
