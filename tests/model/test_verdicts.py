import math

import numpy as np
import pytest
from msgspec.structs import replace

from faultgas.diagnosis.levels import gas_levels
from faultgas.domain.faults import FAMILIES, GasLevel
from faultgas.model.evidence import FRAME, Weights, weigh
from faultgas.standards.ieee import TABLE_1, UNKNOWN

ARC, NAN = [420, 95, 18, 140, 260], math.nan


def test_healthy_oil_is_called_healthy_whatever_its_pattern(diagnoser):
    rng = np.random.default_rng(0)
    ppm = TABLE_1[UNKNOWN, :5] * rng.random((500, 5)) * rng.integers(2, size=(500, 5))
    ppm[:, 4] = 0
    table = diagnoser.model.judge(ppm, gas_levels(ppm))
    assert table.probabilities[:, 0].min() >= 0.97
    assert table.candidates() == [["normal"]] * 500


def test_a_family_has_the_sum_of_its_classes(diagnoser):
    ppm = 10 ** np.random.default_rng(0).uniform(0, 3, (50, 5))
    for verdict in diagnoser.model.judge(ppm, gas_levels(ppm)).rows():
        for family, chance in verdict.family_probabilities.items():
            members = [p for fault, p in verdict.probabilities.items() if FAMILIES[fault] == family]
            assert chance == pytest.approx(sum(members), abs=3e-4)


def test_whole_partial_and_empty_samples_get_in_a_batch_what_they_get_alone(diagnoser):
    ppm = np.array([[NAN, *ARC[1:]], ARC, [NAN] * 5, [NAN, 1, 1, 1, 0], [12, 6, 4, 3, 0]])
    level = np.array([GasLevel.HIGH] * 2 + [GasLevel.LOW] * 2 + [GasLevel.HEALTHY])
    over = level == GasLevel.HIGH
    table = diagnoser.model.judge(ppm, level, over)
    alone = [diagnoser.model.judge(ppm[[n]], level[[n]], over[[n]]).rows()[0] for n in range(5)]
    for together, own in zip(table.rows(), alone, strict=True):
        assert together.branches() == own.branches()
        assert replace(together, branches=own.branches) == own
    assert [FAMILIES.get(f) for f in table.faults()] == [*["discharge"] * 2, None, None, "normal"]
    assert [list(v.branches())[:1] for v in alone] == [
        ["duval_triangle_1"],
        ["lstm"],
        [],
        [],
        ["lstm"],
    ]
    assert diagnoser.model.judge(ppm[:0], level[:0]).rows() == []


def test_the_branches_fuse_by_dempsters_rule():
    votes = np.random.default_rng(0).dirichlet(np.ones(7), (20, 3))
    weights = Weights({"a": 1, "b": 2, "c": 5}, dict.fromkeys("abc", 1), 0, 1, 1, 0.1)
    fused = weigh(votes, np.ones(20), np.full(20, GasLevel.BETWEEN), weights)
    committed = np.array([1 / 2, 2 / 3, 5 / 6])
    masses = np.zeros((20, 3, len(FRAME.sets)))
    masses[:, :, :7], masses[:, :, -1] = votes * committed[:, None], 1 - committed
    expected, conflict = FRAME.combine(masses)
    assert fused.probabilities == pytest.approx(FRAME.pignistic(expected))
    assert fused.uncertainty == pytest.approx(expected[:, -1])
    assert fused.conflict == pytest.approx(conflict)
