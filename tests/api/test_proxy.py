"""Behind a real nginx."""

import re
import subprocess
from contextlib import contextmanager

import httpx2
import pytest

from tests.support import ROOT, assert_problem, free_port, program, running_service, wait_for

KEY = {"Authorization": "Bearer secret"}
DOCUMENTED = re.search(r"```nginx\n(.*?)```", (ROOT / "docs/operations.md").read_text(), re.S)[1]


@contextmanager
def nginx(folder, service, location):
    port = free_port()
    kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    (folder / "nginx.conf").write_text(
        "daemon off; master_process off; pid nginx.pid; events {} http { access_log off;"
        + "".join(f"{kind}_temp_path {kind};" for kind in kinds)
        + f"server {{ listen 127.0.0.1:{port}; "
        + location.replace(":8000", f":{service.base_url.port}")
        + "} }"
    )
    command = [program("nginx", "/usr/sbin"), "-p", folder, "-c", "nginx.conf", "-e", "stderr"]
    with subprocess.Popen(command) as process:
        try:
            with httpx2.Client(base_url=f"http://127.0.0.1:{port}", trust_env=False) as client:
                wait_for(lambda: client.get("/"))
                yield client
        finally:
            process.terminate()


def test_a_keyless_service_is_not_opened_to_all_by_a_proxy(tmp_path):
    bare = "location / { proxy_pass http://127.0.0.1:8000; }"
    with running_service(tmp_path) as service:
        service.put("/v1/assets/T1", json={}).raise_for_status()
        for location, prefix in ((bare, ""), (DOCUMENTED, "/faultgas")):
            with nginx(tmp_path, service, location) as proxy:
                assert_problem(proxy.delete(f"{prefix}/v1/assets/T1"), 403, "proxy")
                assert_problem(proxy.get(f"{prefix}/v1/assets"), 403, "proxy")
                assert proxy.get(f"{prefix}/health/ready").is_success
        assert service.get("/v1/assets/T1").is_success


@pytest.fixture(scope="module")
def prefixed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("prefixed")
    with running_service(folder, api_keys="secret", root_path="/faultgas/") as service:
        yield service


@pytest.mark.parametrize("location", [DOCUMENTED, DOCUMENTED.replace(":8000/;", ":8000;")])
def test_under_a_prefix_that_the_proxy_strips_or_keeps(tmp_path, prefixed, location):
    with nginx(tmp_path, prefixed, location) as proxy:
        proxy.headers.update(KEY)
        for name in ("A", "North/B"):
            proxy.put(f"/faultgas/v1/assets/{name}", json={}).raise_for_status()
        first = proxy.get("/faultgas/v1/assets?limit=1").json()
        assert [item["id"] for item in proxy.get(first["next"]).json()["items"]] == ["North/B"]
        assert proxy.get("/faultgas/openapi.json").json()["servers"] == [{"url": "/faultgas"}]
        for page in ("/faultgas/", "/faultgas/docs"):
            answer = proxy.get(page)
            links = re.findall(r'<(?:script|link)[^>]* (?:src|href)="([^"]+)"', answer.text)
            assert links
            assert {proxy.get(answer.url.join(link)).status_code for link in links} == {200}
