import torch

from faultgas.model.features import log_features
from faultgas_training.networks.dbn import GasDbn


def test_contrastive_divergence_learns_to_reconstruct(cases):
    torch.manual_seed(0)
    features = torch.from_numpy(log_features(cases.ppm))
    first, second = GasDbn(features, range(8), (12, 6)).pretrain(features, 150)
    assert first[-1] < 0.6 * first[0]
    assert second[-1] < second[0]
