from collections import defaultdict
from itertools import product
from math import prod

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from faultgas.model.fusion import Frame

CLASSES = "abcde"


def dempster(sources):
    """The rule as it is defined: every choice of one set from each source."""
    joint = defaultdict(float)
    for choice in product(*(source.items() for source in sources)):
        joint[frozenset.intersection(*(s for s, _ in choice))] += prod(mass for _, mass in choice)
    conflict = joint.pop(frozenset(), 0)
    return {s: mass / (1 - conflict) for s, mass in joint.items()}, conflict


SOURCE = st.dictionaries(
    st.frozensets(st.sampled_from(CLASSES), min_size=1), st.floats(0.01, 1), max_size=4
).map(lambda masses: masses | {frozenset(CLASSES): 0.05})


@given(st.lists(SOURCE, min_size=1, max_size=4))
def test_any_sources_on_any_sets_fuse_as_by_brute_force(raw):
    sources = [{s: mass / sum(source.values()) for s, mass in source.items()} for source in raw]
    frame = Frame(CLASSES, [s for source in sources for s in source])
    fused, conflict = frame.combine(
        np.array([[[m.get(s, 0) for s in frame.sets] for m in sources]])
    )
    expected, discarded = dempster(sources)
    assert fused[0] == pytest.approx([expected.get(s, 0) for s in frame.sets], abs=1e-9)
    assert conflict[0] == pytest.approx(discarded, abs=1e-9)
    shared_out = [sum(m / len(s) for s, m in expected.items() if name in s) for name in CLASSES]
    assert frame.pignistic(fused)[0] == pytest.approx(shared_out, abs=1e-9)
    assert frame.uncommitted(fused)[0] == pytest.approx(
        sum(mass for s, mass in expected.items() if len(s) > 1), abs=1e-9
    )


@pytest.mark.parametrize("seed", range(5))
def test_single_classes_fuse_as_in_the_papers_equations_12_to_15(seed):
    rng = np.random.default_rng(seed)
    weight, support = rng.uniform(0.1, 0.9, (2, 1)), rng.dirichlet(np.ones(7), 2)[:, :6]
    m, tilde, bar = weight * support, weight * (1 - support.sum(axis=1, keepdims=True)), 1 - weight
    k = 1 / ((m + bar + tilde).prod(axis=0).sum() - 5 * (bar + tilde).prod())
    on_frame = k * ((bar + tilde).prod() - bar.prod()) + k * bar.prod()
    on_classes = k * ((m + bar + tilde).prod(axis=0) - (bar + tilde).prod())

    fused, conflict = Frame("abcdef").combine(np.hstack([m, bar + tilde])[None])
    assert fused[0] == pytest.approx([*on_classes, on_frame])
    assert conflict[0] == pytest.approx(1 - 1 / k)


def test_total_conflict_gives_total_ignorance():
    fused, conflict = Frame("ab").combine(np.array([[[1.0, 0, 0], [0, 1.0, 0]]]))
    assert (fused.tolist(), conflict.tolist()) == ([[0, 0, 1]], [1])
