"""The numbers that the branches are given. Training and serving both call these."""

import numpy as np

from faultgas.domain.arrays import Floats, Floats32
from faultgas.domain.gases import KEY_GASES

#: Added to every gas before a logarithm or a ratio, so that a non-detect is finite and differs
#: little from a trace that a better laboratory would have reported.
OFFSET_PPM = 0.3

_SUMS = {
    **{gas.upper(): (gas,) for gas in KEY_GASES},
    "C2": ("c2h6", "c2h4", "c2h2"),
    "C": ("ch4", "c2h6", "c2h4", "c2h2"),
    "HCC": KEY_GASES,
    "HC1": ("h2", "ch4"),
    "HC2": ("h2", "c2h6", "c2h4", "c2h2"),
}

#: The rough-set paper's Table 4, in its order. It prints C2H2/H2 twice; the first is CH4/H2.
RATIOS = (
    *(f"{top}/H2" for top in ("CH4", "C2H6", "C2H4", "C2H2")),
    *(f"{top}/CH4" for top in ("C2H6", "C2H4", "C2H2")),
    *("C2H4/C2H6", "C2H2/C2H6", "C2H2/C2H4"),
    *(f"{top}/C2" for top in ("H2", "CH4", "C2H6", "C2H4", "C2H2")),
    *(f"{top}/C" for top in ("H2", "CH4", "C2H6", "C2H2", "C2H4")),
    *(f"{top}/HCC" for top in ("C2H2", "C2H4", "C2H6", "CH4", "H2")),
    *(f"{top}/HC1" for top in ("CH4", "H2", "C2H4", "C2H6", "C2H2")),
    *(f"{top}/HC2" for top in ("C2H2", "C2H4", "C2H6", "CH4", "H2")),
)
#: Ratios cannot see how much gas there is, so the total and the five levels follow them.
FEATURES = (*RATIOS, "HCC", *(gas.upper() for gas in KEY_GASES))
TOTAL_GAS = FEATURES.index("HCC")

_MEMBERS = np.array([[gas in members for members in _SUMS.values()] for gas in KEY_GASES], float)
_EXPONENTS = np.array(
    [
        [(name == f.partition("/")[0]) - (name == f.partition("/")[2]) for f in FEATURES]
        for name in _SUMS
    ],
    dtype=np.float64,
)


def log_features(ppm: Floats) -> Floats32:
    """(n, 5) gases to the (n, 41) decimal logarithms of FEATURES."""
    logs: Floats = np.log10((ppm + OFFSET_PPM).dot(_MEMBERS)).dot(_EXPONENTS)
    return logs.astype(np.float32)


# Each view of a gas is a feature scaled to about 0..1.
_VIEWS = ("{}", "{}/HCC", "{}/HCC")
_VIEW_COLUMNS = np.array([[FEATURES.index(v.format(g.upper())) for v in _VIEWS] for g in KEY_GASES])
_VIEW_SCALE = np.array([1 / 5.5, 1, 1 / 4], dtype=np.float32)
_VIEW_SHIFT = np.array([0.1, 0, 1], dtype=np.float32)


def gas_sequence(features: Floats32) -> Floats32:
    """(n, 5, 3): for each gas in turn, its log level, its share of the total and its log share."""
    views: Floats32 = features.take(_VIEW_COLUMNS, axis=1) * _VIEW_SCALE + _VIEW_SHIFT
    views[:, :, 1] = 10 ** views[:, :, 1]
    return views
