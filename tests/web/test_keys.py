"""Keys, roles, and the page's own safety."""

from playwright.sync_api import expect

from tests.support import ARC
from tests.web.support import ADMIN, READER, ago, assert_usable, button, fill, post, verdict


def give(page, key):
    fill(page, API_key=key)
    page.keyboard.press("Enter")


def test_a_key_is_asked_for_changed_remembered_and_forgotten(visitor, service):
    post(service, "T-1", ARC, ago())
    visitor.goto("#/asset/T-1")
    give(visitor, "wrong")
    expect(visitor.get_by_role("alert")).to_have_text("That key was not accepted. Try another.")
    assert_usable(visitor)
    give(visitor, READER)
    expect(verdict(visitor)).to_contain_text("Urgent")
    expect(visitor.get_by_role("list", name="Alarms")).to_be_visible()
    for name in ("Add a sample", "Edit", "Acknowledge"):
        expect(button(visitor, name)).to_have_count(0)
    assert visitor.evaluate("localStorage.length") == 0

    visitor.get_by_role("button", name="Your key").click()
    button(visitor, "Use another key").click()
    visitor.get_by_label("Remember it").check()
    give(visitor, ADMIN)
    expect(button(visitor, "Acknowledge")).to_be_visible()
    assert visitor.evaluate("localStorage.length") == 1

    visitor.get_by_role("button", name="Your key").click()
    button(visitor, "Forget this key").click()
    expect(visitor.get_by_role("dialog")).to_contain_text("This service needs a key")
    expect(verdict(visitor)).to_have_count(0)
    assert visitor.evaluate("localStorage.length + sessionStorage.length") == 0


def test_the_page_allows_nothing_inline_but_its_import_map(service):
    policy = service.get("/").headers["content-security-policy"]
    assert "default-src 'self'" in policy
    assert "unsafe" not in policy
    assert service.get("/static/main.js").headers["cache-control"] == "no-cache"


def test_the_api_reference_needs_no_internet(visitor):
    visitor.goto("docs")
    expect(visitor.get_by_text("/v1/diagnose/batch").first).to_be_visible()
