"""The training loop that the three networks share."""

from collections.abc import Callable

import numpy as np
import torch
from torch import Tensor, nn

from faultgas.adaptation.cases import Cases
from faultgas.domain.arrays import Floats
from faultgas.domain.faults import FAULTS
from faultgas_training.recipe import Recipe, Schedule

#: Made-up cases that the teacher labels for one network.
MADE_UP_CASES = 30_000


def with_noise(ppm: Floats, rng: np.random.Generator, sigma: float) -> Floats:
    """Log-normal noise on each gas."""
    return ppm * rng.lognormal(0, sigma, ppm.shape)


def set_loss(logits: Tensor, labels: Tensor, label_noise: float) -> Tensor:
    """Minus the log of the probability of each label's set, allowing for wrong labels."""
    probabilities = (1 - label_noise) * logits.softmax(dim=1) + label_noise / len(FAULTS)
    return -((probabilities * labels).sum(dim=1) + 1e-12).log()


def train(
    network: nn.Module,
    inputs: Callable[[Floats], Tensor],
    cases: Cases,
    schedule: Schedule,
    recipe: Recipe,
    teacher: Callable[[Floats], Floats] | None = None,
    on_progress: Callable[[float], object] = lambda fraction: None,
) -> None:
    """`on_progress` is told each step's fraction of the whole."""
    rng = np.random.default_rng(recipe.seed)
    steps = schedule.steps(len(cases))
    distilled = round(schedule.batch * recipe.distilled) if teacher else 0
    real = schedule.batch - distilled
    passes = [rng.permutation(len(cases)) for _ in range(steps * real // len(cases) + 1)]
    batches = np.concatenate(passes)[: steps * real].reshape(steps, real)
    labels = torch.from_numpy(cases.labels).float()
    made_up, answers = cases.ppm, labels
    if teacher and distilled:
        parents = cases.ppm[rng.integers(len(cases), size=MADE_UP_CASES)]
        made_up = with_noise(parents, rng, recipe.distilled_noise)
        answers = torch.from_numpy(teacher(made_up)).float()

    parameters = [parameter for parameter in network.parameters() if parameter.requires_grad]
    optimiser = torch.optim.AdamW(
        parameters, schedule.rate, weight_decay=schedule.weight_decay, fused=True
    )
    warm_up = max(1, round(0.15 * steps))
    rates = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda step: min((step + 1) / warm_up, (1 + np.cos(np.pi * step / steps)) / 2)
    )
    network.train()
    for rows in batches:
        picked = rng.integers(len(made_up), size=distilled)
        logits = network(inputs(np.concatenate([cases.ppm[rows], made_up[picked]])))
        loss = set_loss(logits[:real], labels[rows], recipe.label_noise).sum()
        loss -= (answers[picked] * logits[real:].log_softmax(dim=1)).sum()
        optimiser.zero_grad()
        (loss / schedule.batch).backward()
        nn.utils.clip_grad_norm_(parameters, schedule.max_gradient)
        optimiser.step()
        rates.step()
        on_progress(1 / steps)
    network.eval()
