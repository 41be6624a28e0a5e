import numpy as np
import pytest

from faultgas.model.features import FEATURES, RATIOS, log_features


def test_the_35_ratios():
    found = dict(
        zip(FEATURES, 10 ** log_features(np.array([[1e3, 2e3, 3e3, 4e3, 5e3]]))[0], strict=True)
    )
    expected = {
        "CH4/H2": 2,
        "H2/C2": 1 / 12,
        "C2H4/C": 4 / 14,
        "CH4/HC1": 2 / 3,
        "C2H2/HC2": 5 / 13,
        "HCC": 15e3,
    }
    assert {name: found[name] for name in expected} == pytest.approx(expected, rel=1e-3)
    assert (len(set(RATIOS)), RATIOS[6], RATIOS[16], RATIOS[24]) == (
        35,
        "C2H2/CH4",
        "CH4/C",
        "H2/HCC",
    )
