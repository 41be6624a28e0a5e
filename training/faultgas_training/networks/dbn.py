"""The deep belief network: stacked RBMs over chosen gas ratios, under a softmax."""

from collections.abc import Sequence
from itertools import pairwise

import torch
from torch import Tensor, nn

from faultgas.domain.faults import FAULTS

RBM_RATE = 0.01
RBM_BATCH = 64


class GasDbn(nn.Module):
    columns: Tensor
    mean: Tensor
    scale: Tensor

    def __init__(self, features: Tensor, columns: Sequence[int], hidden: Sequence[int]) -> None:
        """`features` are the training cases', from which the chosen columns are standardised."""
        super().__init__()
        chosen = features[:, list(columns)]
        self.register_buffer("columns", torch.tensor(columns))
        self.register_buffer("mean", chosen.mean(dim=0))
        self.register_buffer("scale", chosen.std(dim=0) + 1e-6)
        self.layers = [nn.Linear(*pair) for pair in pairwise([len(columns), *hidden])]
        self.stack = nn.Sequential(*(part for rbm in self.layers for part in (rbm, nn.Sigmoid())))
        self.head = nn.Linear(hidden[-1], len(FAULTS))

    def visible(self, features: Tensor) -> Tensor:
        return (features.index_select(1, self.columns) - self.mean) / self.scale

    @torch.no_grad()
    def pretrain(self, features: Tensor, epochs: int) -> list[list[float]]:
        """Train each layer as an RBM on the one below. Returns each one's errors by epoch."""
        visible = self.visible(features)
        errors = []
        for depth, layer in enumerate(self.layers):
            errors.append(_contrastive_divergence(layer, visible, epochs, gaussian=depth == 0))
            visible = layer(visible).sigmoid()
        return errors

    def forward(self, features: Tensor) -> Tensor:
        logits: Tensor = self.head(self.stack(self.visible(features)))
        return logits


def _contrastive_divergence(
    layer: nn.Linear, data: Tensor, epochs: int, gaussian: bool
) -> list[float]:
    """CD-1. The first layer's inputs are real numbers, so its visible units are Gaussian."""
    visible_bias = torch.zeros(data.shape[1])
    errors = []
    for _ in range(epochs):
        squared = 0.0
        for seen in data[torch.randperm(len(data))].split(RBM_BATCH):
            hidden = layer(seen).sigmoid()
            reconstructed = torch.bernoulli(hidden) @ layer.weight + visible_bias
            reconstructed = reconstructed if gaussian else reconstructed.sigmoid()
            hidden_again = layer(reconstructed).sigmoid()
            layer.weight.add_(
                RBM_RATE * (hidden.T @ seen - hidden_again.T @ reconstructed) / len(seen)
            )
            layer.bias.add_(RBM_RATE * (hidden - hidden_again).mean(dim=0))
            visible_bias += RBM_RATE * (seen - reconstructed).mean(dim=0)
            squared += float((seen - reconstructed).square().sum())
        errors.append(squared / data.numel())
    return errors
