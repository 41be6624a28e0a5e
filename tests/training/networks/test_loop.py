import numpy as np
import pytest
import torch

from faultgas_training.networks.loop import set_loss


def test_a_set_label_is_met_by_any_of_its_members():
    logits, label = (
        torch.tensor([[0.3, 0.5, 0.2], [0.8, 1e-9, 0.2]]).log(),
        torch.tensor([1.0, 1, 0]),
    )
    assert set_loss(logits, label, 0).tolist() == pytest.approx([-np.log(0.8)] * 2)
