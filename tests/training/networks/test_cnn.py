import pytest
import torch
from safetensors.torch import save_file

from faultgas.domain.errors import InvalidInputError
from faultgas_training.networks.cnn import GasCnn, imagenet_weights


def test_frozen_layers_keep_their_weights_and_statistics(folder):
    weights = imagenet_weights(folder / "weights.pth")
    network = GasCnn(weights, 32, depth=3, frozen=2).train()
    network(torch.rand(4, 3, 32, 32)).sum().backward()
    assert all(
        torch.equal(value, weights[key]) for key, value in network.frozen.state_dict().items()
    )
    assert all(parameter.grad is None for parameter in network.frozen.parameters())
    assert all(parameter.grad is not None for parameter in network.tuned.parameters())


def test_timms_weights_land_in_the_same_layers(folder, tmp_path):
    ours = imagenet_weights(folder / "weights.pth")
    layers = {"0.0": "conv_stem", "0.1": "bn1", "18.0": "conv_head", "18.1": "bn2"}
    layers |= {
        f"1.conv.{a}": f"blocks.0.0.{b}"
        for a, b in {"0.0": "conv_dw", "0.1": "bn1", "1": "conv_pw", "2": "bn2"}.items()
    }
    inner = {
        "0.0": "conv_pw",
        "0.1": "bn1",
        "1.0": "conv_dw",
        "1.1": "bn2",
        "2": "conv_pwl",
        "3": "bn3",
    }
    blocks = [
        f"blocks.{stage}.{n}"
        for stage, count in enumerate((2, 3, 4, 3, 3, 1), 1)
        for n in range(count)
    ]
    layers |= {
        f"{n}.conv.{a}": f"{block}.{b}"
        for n, block in enumerate(blocks, 2)
        for a, b in inner.items()
    }
    theirs = {
        f"{layers[key.rpartition('.')[0]]}.{key.rpartition('.')[2]}": v for key, v in ours.items()
    }
    save_file(theirs, tmp_path / "model.safetensors")
    loaded = imagenet_weights(tmp_path / "model.safetensors")
    assert all(torch.equal(loaded[key], value) for key, value in ours.items())
    with pytest.raises(InvalidInputError, match="MobileNet-V2"):
        imagenet_weights(folder / "cases.csv")
