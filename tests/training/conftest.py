import pytest
import torch
from torchvision.models import mobilenet_v2

from faultgas_training.cli import main
from tests.adaptation.made_up import HEADER, PATTERNS, around, cases_in


def made_up(per_class, seed):
    """T3 is twice as common as the others, and half of T2 is labelled with a set."""
    lines = [HEADER]
    for fault in PATTERNS:
        for number, ppm in enumerate(around(fault, per_class * (2 if fault == "T3" else 1), seed)):
            label = "T1|T2" if fault == "T2" and number % 2 else fault
            lines.append(f"{'abc'[number % 3]},{','.join(map(str, ppm))},{label}")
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
    return cases_in((folder / "cases.csv").read_text())


@pytest.fixture(scope="session")
def train(folder):
    """Runs `faultgas-train`, with options given as one string and paths by name."""

    def run(command, options="", **paths):
        named = [f"--{name.replace('_', '-')}={path}" for name, path in paths.items()]
        return main([command, f"--weights={folder / 'weights.pth'}", *options.split(), *named])

    return run


@pytest.fixture(scope="session")
def store(folder, train):
    brief = "--folds 2 --epochs 40 --set trees=10"
    assert train("fit", brief, data=folder / "cases.csv", out=folder / "store") == 0
    return folder / "store"
