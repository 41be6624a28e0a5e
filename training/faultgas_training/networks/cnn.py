"""The CNN branch: torchvision's MobileNet-V2 on gas images, cut after a chosen block."""

import re
from pathlib import Path
from typing import Self

import torch
from huggingface_hub import hf_hub_download
from safetensors.torch import load_file
from torch import Tensor, nn
from torchvision.models import mobilenet_v2

from faultgas.domain.errors import InvalidInputError
from faultgas.domain.faults import FAULTS
from faultgas_training.recipe import WHOLE_DEPTH

IMAGENET_REPOSITORY = "timm/mobilenetv2_100.ra_in1k"

Tensors = dict[str, Tensor]


def imagenet_weights(file: Path | None) -> Tensors:
    """The feature layers' weights, from a timm or torchvision file or else from Hugging Face."""
    try:
        path = file or Path(hf_hub_download(IMAGENET_REPOSITORY, "model.safetensors"))
    except Exception as cause:  # The hub client raises its HTTP library's errors as they are.
        raise InvalidInputError(
            f"Could not download {IMAGENET_REPOSITORY} ({cause}). Fetch its model.safetensors on "
            "a connected machine and pass it with --weights."
        ) from cause
    features = mobilenet_v2().features
    try:
        if path.suffix == ".safetensors":
            weights = load_file(path)
        else:
            weights = torch.load(path, map_location="cpu", weights_only=True)
        if "conv_stem.weight" in weights:
            weights = _from_timm(weights, list(features.state_dict()))
        features.load_state_dict({key: weights[f"features.{key}"] for key in features.state_dict()})
    except Exception as cause:  # Each format fails in its own way on a wrong file.
        raise InvalidInputError(f"{path} does not hold MobileNet-V2 weights: {cause}") from cause
    return dict(features.state_dict())


def _from_timm(weights: Tensors, keys: list[str]) -> Tensors:
    """Both libraries have the same layers in the same order, under other names."""
    blocks = sorted(
        {match[0] for key in weights if (match := re.match(r"blocks\.\d\.\d", key))},
    )
    layers = ["conv_stem", "bn1"]
    for block in blocks:
        expands = f"{block}.conv_pwl.weight" in weights
        convolutions = ("conv_pw", "conv_dw", "conv_pwl") if expands else ("conv_dw", "conv_pw")
        for number, convolution in enumerate(convolutions, 1):
            layers += [f"{block}.{convolution}", f"{block}.bn{number}"]
    layers += ["conv_head", "bn2"]
    parts = [key.rpartition(".") for key in keys]
    theirs = dict(zip(dict.fromkeys(layer for layer, _, _ in parts), layers, strict=True))
    return {f"features.{ours}.{name}": weights[f"{theirs[ours]}.{name}"] for ours, _, name in parts}


class GasCnn(nn.Module):
    def __init__(self, weights: Tensors, size: int, depth: int, frozen: int) -> None:
        super().__init__()
        features = mobilenet_v2().features
        features.load_state_dict(weights)
        self.frozen = features[:frozen].requires_grad_(False)
        self.tuned = features[frozen : depth + 1]
        # Which bar is tall matters, so a cut network's small feature map is kept unpooled.
        if depth == WHOLE_DEPTH:
            self.tuned.add_module("pool", nn.AdaptiveAvgPool2d(1))
        with torch.no_grad():
            width = features[: depth + 1].eval()(torch.zeros(1, 3, size, size)).shape
        inputs = width[1] if depth == WHOLE_DEPTH else width.numel()
        self.head = nn.Sequential(nn.Flatten(), nn.Dropout(0.2), nn.Linear(inputs, len(FAULTS)))

    def train(self, mode: bool = True) -> Self:
        super().train(mode)
        self.frozen.eval()  # Frozen layers keep ImageNet's batch statistics too.
        return self

    def forward(self, images: Tensor) -> Tensor:
        standardised = images * 4 - 2  # (n, 3, size, size), about as ImageNet's were
        if self.training:  # Depthwise convolutions train much faster in this layout.
            standardised = standardised.contiguous(memory_format=torch.channels_last)
        logits: Tensor = self.head(self.tuned(self.frozen(standardised)))
        return logits
