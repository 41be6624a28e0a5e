"""The servers that faultgas is compared with."""

import json
import subprocess
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.harness import BIN, CACHE, Command, Server, faultgas, free_port, serving
from benchmarks.samples import labelled_csv
from faultgas.settings import BUNDLED_MODELS

MLSERVER_PATH = "/v2/models/dga/infer"
#: Its adaptive batching: the most requests to a batch, and the seconds to wait for them.
MLSERVER_BATCHING = ((0, 0), (16, 0.001), (32, 0.002), (32, 0.01))


def echo() -> AbstractContextManager[Server]:
    port = free_port()
    command: Command = [
        BIN / "uvicorn",
        "benchmarks.echo:app",
        "--port",
        str(port),
        "--no-access-log",
    ]
    return serving(command, port, "/openapi.json")


def mlserver_body(sample: dict[str, float]) -> object:
    gases = {"name": "ppm", "shape": [1, 5], "datatype": "FP64", "data": list(sample.values())}
    return {"inputs": [gases]}


@contextmanager
def mlserver(batch: int, wait: float) -> Iterator[Server]:
    """In one process, without its metrics, logs or compression: its quickest on one core."""
    port = free_port()
    server = {"host": "127.0.0.1", "http_port": port, "grpc_port": free_port(), "debug": False}
    server |= {"parallel_workers": 0, "metrics_endpoint": None, "gzip_enabled": False}
    imaging = json.loads((BUNDLED_MODELS / "manifest.json").read_text())["imaging"]
    model = {
        "name": "dga",
        "implementation": "benchmarks.mlserver_runtime.Networks",
        "max_batch_size": batch,
        "max_batch_time": wait,
        "parameters": {"uri": str(BUNDLED_MODELS), "extra": imaging},
    }
    with TemporaryDirectory() as folder:
        Path(folder, "settings.json").write_text(json.dumps(server))
        Path(folder, "model-settings.json").write_text(json.dumps(model))
        command: Command = [CACHE / "mlserver/bin/mlserver", "start", folder]
        with serving(command, port, "/v2/models/dga/ready") as running:
            yield running


def paper_size() -> AbstractContextManager[Server]:
    """faultgas with the `paper` preset. What the model has learnt has no bearing on its speed."""
    store, cases = CACHE / "paper", CACHE / "cases.csv"
    if not (store / "manifest.json").exists():
        cases.write_text(labelled_csv(42))
        options: Command = [
            "--preset",
            "paper",
            "--epochs",
            "1",
            "--folds",
            "2",
            "--data",
            cases,
            "--out",
            store,
        ]
        subprocess.run([BIN / "faultgas-train", "fit", *options], check=True, capture_output=True)
    return faultgas(FAULTGAS_MODEL_DIR=str(store))
