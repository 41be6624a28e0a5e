"""The fleet on SQLite: 5,000 assets and 1,000,000 samples."""

import json
import statistics
from datetime import timedelta
from functools import partial

from benchmarks.harness import Server, faultgas, report, seconds
from benchmarks.samples import START, fleet_csv, varied

ASSETS, SAMPLES_EACH, ASSETS_A_FILE = 5000, 200, 500
REPEATS = 300


def fleet() -> None:
    with faultgas() as server:
        taken = 0.0
        for first in range(0, ASSETS, ASSETS_A_FILE):
            body = fleet_csv(range(first, first + ASSETS_A_FILE), SAMPLES_EACH)
            server.reconnect()
            taken += seconds(partial(server.call, "/v1/import", body))
        assert json.loads(server.call("/v1/assets"))["total"] == ASSETS
        report("Import, in files of 100,000 rows", ASSETS * SAMPLES_EACH / taken, "samples/s")

        samples, names = varied(), iter(range(ASSETS))
        single = seconds(
            lambda: server.call("/v1/diagnose", json.dumps(next(samples)).encode()), 3000
        )
        report("One `/v1/diagnose`, with this client", single * 1000, "ms")
        reads = {
            "The fleet's first page": lambda: server.call("/v1/assets"),
            "One asset's condition": lambda: server.call(f"/v1/assets/T{next(names)}"),
            "A search of the fleet": lambda: server.call(f"/v1/assets?q=T{next(names)}"),
        }
        for name, read in reads.items():
            taken = seconds(read, REPEATS)
            report(name, taken * 1000, "ms", f"≤ {20 * single * 1000:.3g}" * ("search" not in name))

        short, long = (_posting(server, readings) for readings in (100, 10_000))
        report("Posting a reading after 100 hourly ones", short * 1000, "ms")
        report("Posting a reading after 10,000", long * 1000, "ms", f"≤ {2 * short * 1000:.3g}")
        report(
            "Export",
            ASSETS * SAMPLES_EACH / seconds(lambda: server.call("/v1/export")),
            "samples/s",
        )


def _posting(server: Server, readings: int) -> float:
    """The median time to post, each to an asset that has about `readings` already."""
    times = []
    for asset in range(ASSETS + readings, ASSETS + readings + 5):
        history = fleet_csv(range(asset, asset + 1), readings, timedelta(hours=1))
        server.call("/v1/import?source=monitor", history)
        (latest,) = json.loads(server.call(f"/v1/assets/T{asset}/samples?order=newest&limit=1"))[
            "items"
        ]
        del latest["diagnosis"]
        for hour in range(readings, readings + 20):
            body = json.dumps(latest | {"sampled_at": (START + timedelta(hours=hour)).isoformat()})
            times.append(
                seconds(partial(server.call, f"/v1/assets/T{asset}/samples", body.encode()))
            )
    return statistics.median(times)
