import re

from tests.fleet.calls import samples
from tests.support import ROOT, program, running_service
from tests.test_docs import run


def test_the_manuals_requests_work(tmp_path):
    program("curl")
    blocks = re.findall(r"```sh\n(.*?)```", (ROOT / "docs/fleet.md").read_text(), re.DOTALL)
    with running_service(tmp_path) as client:
        script = "".join(blocks).replace("curl ", "curl --fail-with-body ")
        run(script.replace(":8000", f":{client.base_url.port}"), tmp_path)
        assert client.get("/v1/assets/T-17").json()["oil_treated_at"] == "2026-03-20T00:00:00Z"
        assert [(s["h2"], s["first_reported"]["h2"]) for s in samples(client, "T-17")] == [(21, 12)]
