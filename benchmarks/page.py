"""What a user of the page waits for, with a file of 100,000 rows and then with its 5,000 assets."""

import re
import shutil
from collections.abc import Callable

from playwright.sync_api import FilePayload, Locator, Page, sync_playwright

from benchmarks.harness import faultgas, report, seconds
from benchmarks.samples import fleet_csv

ASSETS, SAMPLES = 5000, 20
_QUIET_BROWSER = ["--disable-gpu", "--disable-quic", "--disable-background-networking"]


def _steps(tab: Page) -> list[tuple[str, Callable[[], object], Locator]]:
    """Each is what the user does, and what they then wait to see."""

    def button(name: str) -> Locator:
        return tab.get_by_role("button", name=re.compile(f"^{name}"))

    def close_and_add() -> None:
        tab.keyboard.press("Escape")
        button("Add to the fleet").click()

    rows = fleet_csv(range(ASSETS), SAMPLES)
    file = FilePayload(name="fleet.csv", mimeType="text/csv", buffer=rows)
    row, chooser = tab.locator("tbody a").first, tab.locator("input[type=file]")
    return [
        ("First load", lambda: tab.goto("#/file"), tab.locator(".drop")),
        ("Open the file", lambda: chooser.set_input_files(file), row),
        ("Sort it", button("Transformer").click, tab.locator("[aria-sort=ascending]")),
        ("Turn a page", button("Next page").click, tab.get_by_text("51–100")),
        ("Open a row", row.click, tab.locator(".verdict")),
        ("Preview the import", close_and_add, button("Store")),
        ("Import", button("Store").click, button("Undo")),
        ("Overview", lambda: tab.goto("#/"), tab.locator(".overview tbody")),
        ("Last page of the fleet", lambda: tab.goto("#/fleet?page=100"), tab.get_by_text("4951–")),
        ("One transformer", row.click, tab.locator("canvas").first),
    ]


def page() -> None:
    with faultgas() as server, sync_playwright() as playwright:
        chromium = shutil.which("chromium")
        browser = playwright.chromium.launch(executable_path=chromium, args=_QUIET_BROWSER)
        tab = browser.new_page(base_url=f"http://127.0.0.1:{server.port}/")
        tab.set_default_timeout(300_000)
        for name, act, result in _steps(tab):
            report(name, seconds(act) + seconds(result.wait_for), "s")
