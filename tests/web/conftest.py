"""One service for all these tests. It has keys and a path prefix, so every test also shows that
the page works with both."""

from urllib.parse import quote

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.support import program, running_service
from tests.web.support import ADMIN, DESK, PREFIX, READER

QUIET_BROWSER = ["--disable-gpu", "--disable-quic", "--disable-background-networking"]
QUIET_BROWSER += ["--disable-component-update", "--disable-sync", "--no-first-run"]

expect.set_options(timeout=20_000)


@pytest.fixture(scope="module")
def browser():
    """Playwright keeps an event loop running, which must not outlast these tests."""
    chromium = program("chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=QUIET_BROWSER)


@pytest.fixture(scope="package")
def server(tmp_path_factory):
    settings = {"api_keys": ADMIN, "read_keys": READER, "root_path": PREFIX, "log_level": "warning"}
    with running_service(tmp_path_factory.mktemp("page"), **settings) as client:
        client.headers["Authorization"] = f"Bearer {ADMIN}"
        yield client


@pytest.fixture
def service(server):
    """A client of the service, which each test leaves with an empty fleet."""
    yield server
    server.delete("/v1/demo")
    while assets := server.get("/v1/assets").json()["items"]:
        for asset in assets:
            server.delete(f"/v1/assets/{quote(asset['id'], safe='')}").raise_for_status()


@pytest.fixture
def visitor(browser, service):
    """A page with no key. A script error, a breach of the policy or a stray request fails it."""
    base = f"{str(service.base_url).rstrip('/')}{PREFIX}/"
    # Far from UTC, where a date that passed through the local clock would be a day out.
    context = browser.new_context(
        base_url=base, viewport=DESK, has_touch=True, timezone_id="America/Los_Angeles"
    )
    page, faults = context.new_page(), []
    page.set_default_timeout(20_000)
    own = (base, "blob:", "data:")
    page.on("request", lambda request: request.url.startswith(own) or faults.append(request.url))
    page.on("pageerror", lambda error: faults.append(error))
    page.on("console", lambda line: "Content Security" in line.text and faults.append(line.text))
    yield page
    context.close()
    assert faults == []


@pytest.fixture
def page(visitor):
    """A page with an admin's key."""
    visitor.add_init_script(f"sessionStorage.setItem('faultgas key {PREFIX}/', '{ADMIN}')")
    return visitor
