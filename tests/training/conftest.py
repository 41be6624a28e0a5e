import numpy as np
import pytest
import torch
from torchvision.models import mobilenet_v2

from faultgas.tables.options import ReadOptions
from faultgas.tables.reader import read_file
from faultgas_training.data import cases_from

PATTERNS = {
    "normal": (12, 6, 4, 3, 0.1),
    "PD": (1500, 80, 12, 1, 0.1),
    "D1": (150, 20, 3, 15, 110),
    "D2": (800, 300, 40, 500, 600),
    "T1": (40, 130, 160, 14, 0.1),
    "T2": (70, 420, 130, 300, 0.5),
    "T3": (90, 240, 70, 900, 8),
}


def made_up(per_class, seed):
    rng, lines = np.random.default_rng(seed), ["source,h2,ch4,c2h6,c2h4,c2h2,label"]
    for label, pattern in PATTERNS.items():
        for number in range(per_class * (2 if label == "T3" else 1)):
            ppm = ",".join(f"{value:.2f}" for value in pattern * rng.lognormal(0, 0.2, 5))
            widened = "T1|T2" if label == "T2" and number % 2 else label
            lines.append(f"{'abc'[number % 3]},{ppm},{widened}")
    return "\n".join(lines)


@pytest.fixture(scope="session")
def folder(tmp_path_factory):
    """Made-up labelled files, and untrained weights in place of ImageNet's."""
    folder = tmp_path_factory.mktemp("training")
    for name, per_class, seed in (("cases", 15, 0), ("few", 5, 1)):
        (folder / f"{name}.csv").write_text(made_up(per_class, seed))
    torch.manual_seed(0)
    torch.save(mobilenet_v2().state_dict(), folder / "weights.pth")
    return folder


@pytest.fixture(scope="session")
def cases(folder):
    return cases_from(read_file((folder / "cases.csv").read_bytes(), ReadOptions()))
