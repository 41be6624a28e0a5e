import asyncio
import threading

import httpx2
import pytest

from faultgas.api.application import create_app
from faultgas.settings import Settings
from faultgas.tables.reader import read_file
from tests.support import ARC, assert_problem


@pytest.mark.parametrize(
    ("limit", "singles"),
    [({"max_jobs": 2}, 200), ({"max_requests": 2}, 503), ({"max_body_bytes": 50_000}, 200)],
)
def test_overload_is_refused_while_probes_go_on_and_then_it_passes(
    tmp_path, monkeypatch, limit, singles
):
    release = threading.Event()

    def held_up(*arguments):
        release.wait(30)
        return read_file(*arguments)

    monkeypatch.setattr("faultgas.services.files.read_file", held_up)
    app = create_app(Settings(data_dir=tmp_path, log_level="warning", **limit))
    admitted = 4 if "max_body_bytes" in limit else 2

    async def overload():
        transport = httpx2.ASGITransport(app)
        async with httpx2.AsyncClient(transport=transport, base_url="http://localhost") as client:

            def upload():
                return client.post("/v1/diagnose/file", content="H2,Note\n5," + "x" * 45_000)

            running = [asyncio.create_task(upload()) for _ in range(admitted)]
            await asyncio.sleep(0.2)
            refused = await upload()
            assert_problem(refused, 503)
            assert refused.headers["retry-after"].isdigit()
            assert (await client.get("/health/ready")).status_code == 200
            assert (await client.post("/v1/diagnose", json=ARC)).status_code == singles
            release.set()
            assert [r.status_code for r in await asyncio.gather(*running)] == [200] * admitted
            assert (await upload()).status_code == 200

    try:
        asyncio.run(overload())
    finally:
        release.set()
