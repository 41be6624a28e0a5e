"""The branches of a model, running on ONNX Runtime."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from time import perf_counter

import numpy as np
import onnxruntime

from faultgas.domain.arrays import Floats, Floats32
from faultgas.domain.faults import FAULTS
from faultgas.model.features import gas_sequence, log_features
from faultgas.model.images import ImageStyle, render

NETWORKS = ("lstm", "cnn", "dbn")
#: Images go through the CNN this many pixels at a time, which bounds its memory.
PIXELS_PER_RUN = 64 * 10 * 10
#: The other branches take this many samples at a time, which keeps their weights in the cache.
SAMPLES_PER_RUN = 1024


@dataclass(frozen=True)
class Imaging:
    size: int
    style: ImageStyle


def branch_input(name: str, features: Floats32, sequence: Floats32, imaging: Imaging) -> Floats32:
    """The array that a branch is given, in training and in service."""
    if name == "cnn":
        return render(sequence, imaging.size, imaging.style)
    return sequence if name == "lstm" else features


def open_session(graph: bytes) -> Callable[[Floats32], Floats32]:
    """A graph of one input and one output, as a function."""
    options = onnxruntime.SessionOptions()
    # The graphs are too small to share among threads, and idle threads would spin.
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.log_severity_level = 3
    session = onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])

    def run(values: Floats32) -> Floats32:
        probabilities: Floats32 = session.run(["probabilities"], {"input": values})[0]
        return probabilities

    return run


class Branches:
    def __init__(self, graphs: Mapping[str, bytes], imaging: Imaging) -> None:
        self.imaging = imaging
        self.names = list(graphs)
        self._sessions = [open_session(graph) for graph in graphs.values()]
        images = max(1, PIXELS_PER_RUN // imaging.size**2)
        self._steps = [images if name == "cnn" else SAMPLES_PER_RUN for name in graphs]
        #: Called with a branch's name and the seconds that it just took.
        self.on_run: Callable[[str, float], None] = lambda name, seconds: None

    def votes(self, ppm: Floats) -> Floats:
        """(n, 5) gases to (n, branches, 7) probabilities."""
        votes = np.empty((len(ppm), len(self.names), len(FAULTS)))
        features = log_features(ppm)
        sequence = gas_sequence(features)
        for index, name in enumerate(self.names):
            began, run, step = perf_counter(), self._sessions[index], self._steps[index]
            for start in range(0, len(ppm), step):
                rows = slice(start, start + step)
                values = branch_input(name, features[rows], sequence[rows], self.imaging)
                votes[rows, index] = run(values)
            self.on_run(name, perf_counter() - began)
        return votes

    def image(self, ppm: Floats) -> Floats32:
        """The (n, 3, size, size) images that the CNN is given."""
        features = log_features(ppm)
        return branch_input("cnn", features, gas_sequence(features), self.imaging)
