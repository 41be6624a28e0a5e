"""What the page's tests share."""

import os
import re
from datetime import UTC, datetime, timedelta
from urllib.parse import quote

import pytest
from playwright.sync_api import expect

from tests.support import ROOT

ADMIN, READER, PREFIX = "admin-key-for-the-page", "reader-key-for-the-page", "/dga"
DESK, PHONE = {"width": 1366, "height": 900}, {"width": 360, "height": 640}
MARKUP = "<img src=x onerror=alert(1)>"
HEADER = "Asset,Date,H2,CH4,C2H6,C2H4,C2H2\n"


def npm_file(name):
    path = ROOT / "node_modules" / name
    if not path.exists():
        (pytest.fail if os.environ.get("CI") else pytest.skip)("needs `npm ci`")
    return path.read_text("utf-8")


def ago(days=0, hours=0):
    midnight = datetime.now(UTC).replace(hour=0, minute=0, second=0, microsecond=0)
    return (midnight - timedelta(days=days, hours=hours)).isoformat()


def written(time):
    """A date as the page writes it."""
    date = datetime.fromisoformat(time)
    return f"{date.day} {date:%b %Y}"


def post(service, asset, gases, at, **more):
    sample = {**gases, "sampled_at": at, "source": "lab", **more}
    service.post(f"/v1/assets/{quote(asset, safe='')}/samples", json=sample).raise_for_status()


def button(within, name):
    return within.get_by_role("button", name=name, exact=True)


def verdict(page):
    return page.get_by_role("region", name="Verdict")


def rows(page, table):
    return page.get_by_role("group", name=table, exact=True).locator("tbody tr")


def fill(within, **values):
    """Each keyword is a word of a field's label."""
    for label, text in values.items():
        within.get_by_label(re.compile(rf"\b{label.replace('_', ' ')}\b")).fill(text)


def submit(page, verb, **values):
    """Fill in the open dialog, send it, and see it close."""
    dialog = page.get_by_role("dialog")
    fill(dialog, **values)
    button(dialog, verb).click()
    expect(dialog).to_have_count(0)


def choose_file(page, text, name="lab.csv"):
    file = {"name": name, "mimeType": "text/csv", "buffer": text.encode()}
    page.locator("input[type=file]").set_input_files(file)


def assert_usable(page):
    """Once it has loaded, the screen fits its window and breaks none of axe's rules."""
    expect(page.get_by_role("heading").first).to_be_visible()
    front = page.locator("dialog" if page.locator("dialog").count() else "body")
    expect(front.locator(".waiting, [aria-busy=true]")).to_have_count(0)
    expect(page.locator(".loaded > .notice.error")).to_have_count(0)
    if not page.evaluate("'axe' in window"):
        page.evaluate(f"() => {{ {npm_file('axe-core/axe.min.js')} }}")
    found = page.evaluate("axe.run({ resultTypes: ['violations'], preload: false })")["violations"]
    broken = [(rule["id"], [node["html"][:200] for node in rule["nodes"][:3]]) for rule in found]
    assert broken == [], page.url
    width = page.evaluate("document.documentElement.scrollWidth")
    assert width <= page.viewport_size["width"], page.url
