"""From a torch network to an ONNX graph that is shown to give the same answers."""

import io
import warnings
from collections.abc import Callable

import numpy as np
import onnx
import torch
from torch import Tensor, nn

from faultgas.domain.arrays import Floats, Floats32
from faultgas.domain.errors import ModelStoreError
from faultgas.model.branches import open_session

BATCH_SIZES = (1, 2, 7, 33)
TOLERANCE = 1e-4


def export(network: nn.Module, examples: Tensor) -> bytes:
    """A graph from a batch of any size to its probabilities."""
    classifier = nn.Sequential(network, nn.Softmax(dim=1)).eval()
    buffer = io.BytesIO()
    with warnings.catch_warnings():
        # The tracing exporter is deprecated, but it is many times quicker than its successor and
        # cross-validation exports every fold. torch is pinned, and the graph is checked below.
        warnings.simplefilter("ignore")
        torch.onnx.export(
            classifier,
            (examples[:2].contiguous(),),
            buffer,  # type: ignore[arg-type]
            dynamo=False,
            input_names=["input"],
            output_names=["probabilities"],
            dynamic_axes={"input": {0: "batch"}, "probabilities": {0: "batch"}},
        )
    model = onnx.load_from_string(buffer.getvalue())
    for node in model.graph.node:
        node.ClearField("doc_string")  # Where exporters leave source paths.
    graph = bytes(model.SerializeToString())
    with torch.no_grad():
        check_parity(graph, examples.numpy(), lambda rows: classifier(examples[rows]).numpy())
    return graph


def check_parity(
    graph: bytes, examples: Floats32, expected: Callable[[slice], Floats | Floats32]
) -> None:
    """Compare ONNX Runtime with the trained original at several batch sizes."""
    run = open_session(graph)
    for size in BATCH_SIZES:
        gap = np.abs(run(np.ascontiguousarray(examples[:size])) - expected(slice(size))).max()
        if not gap <= TOLERANCE:
            raise ModelStoreError(f"An exported graph is off by {gap:.2g} on a batch of {size}.")
