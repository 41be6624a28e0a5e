"""The way from the page to the service's reports."""

import re

import pytest
from playwright.sync_api import expect

from tests.support import ARC
from tests.web.support import ago, button, post, written


@pytest.mark.parametrize("screen", ["#/", "#/asset/T-1"])
def test_a_report_is_fetched_with_the_key(page, service, screen):
    post(service, "T-1", ARC, ago())
    page.goto(screen)
    if screen == "#/":
        button(page, "Fleet report").click()
        button(page, "Make the report").click()
    else:
        page.get_by_role("link", name="Report").click()
    with page.expect_download() as download:
        button(page, "Save as a file").click()
    assert "T-1" in download.value.path().read_text()
    expect(page.locator("body")).to_contain_text("High-energy discharge")
    if screen == "#/":
        expect(page.locator("body")).to_contain_text(f"to {written(ago())}")
    page.get_by_role("link", name="Back to faultgas").click()
    expect(page).to_have_url(re.compile(f"{screen}$"))
