import numpy as np
import pytest
import torch

from faultgas.domain.errors import ModelStoreError
from faultgas_training.networks.export import check_parity, export
from faultgas_training.networks.lstm import GasLstm


def test_an_export_that_differs_is_caught():
    examples = torch.rand(40, 5, 3)
    graph = export(GasLstm(4), examples)
    with pytest.raises(ModelStoreError, match="off by"):
        check_parity(graph, examples.numpy(), lambda rows: np.full((40, 7), 1 / 7)[rows])
