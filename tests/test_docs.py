"""The manual's commands run, its links lead somewhere, and it names every setting."""

import os
import re
import socket
import subprocess
import threading
from contextlib import suppress

import pytest

from faultgas.settings import Settings
from tests.support import BIN, ROOT, program, running_service

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]


def commands(page, heading):
    section = (ROOT / page).read_text().split(f"# {heading}\n")[1]
    return re.search(r"```sh\n(.*?)```", section, re.DOTALL)[1]


def run(script, folder, **variables):
    env = os.environ | {"PATH": f"{BIN}:{os.environ['PATH']}", "no_proxy": "*", **variables}
    ended = subprocess.run(
        ["sh", "-ec", script], cwd=folder, env=env, capture_output=True, text=True, timeout=60
    )
    assert ended.returncode == 0, ended.stdout + ended.stderr
    return ended.stdout


def relay_but_drop_the_first(listener, port):
    def pump(source, target):
        with suppress(OSError), target:
            while data := source.recv(65536):
                target.sendall(data)

    with suppress(OSError):
        with listener.accept()[0] as first:
            first.recv(65536)
        while True:
            ends = listener.accept()[0], socket.create_connection(("127.0.0.1", port))
            for pair in (ends, ends[::-1]):
                threading.Thread(target=pump, args=pair, daemon=True).start()


def test_the_scada_recipe_outlasts_a_dropped_connection_and_the_fleet_is_backed_up(tmp_path):
    program("curl")
    with (
        running_service(tmp_path, api_keys="secret") as client,
        socket.create_server(("127.0.0.1", 0)) as listener,
    ):
        relay = (listener, client.base_url.port)
        threading.Thread(target=relay_but_drop_the_first, args=relay, daemon=True).start()
        address = f"http://127.0.0.1:{listener.getsockname()[1]}"
        script = commands("docs/operations.md", "From SCADA")
        assert '"condition":{' in run(script, tmp_path, KEY="secret", FAULTGAS=address)
    said = run(commands("docs/operations.md", "Backup and restore"), tmp_path)
    assert re.findall(r"(Backed up|Restored) .*samples: 1;", said) == ["Backed up", "Restored"]


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    broken = []
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / path if path else page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            broken.append(f"{path}#{anchor}")
    assert broken == []


def test_every_setting_is_in_the_manual():
    listed = (ROOT / "docs/operations.md").read_text().split("## Settings\n")[1].split("\n## ")[0]
    assert [name for name in Settings.model_fields if f"`{name.upper()}`" not in listed] == []
