"""Decision tables whose conditions are linear, so that any number of them run in one pass.

Every limit on a ratio, a share, a level or a pentagon position is a half-plane over one vector of
inputs. Ratios are cross-multiplied and gases are counted in whole millionths of a ppm, so the
arithmetic is exact: a value on a boundary falls on the documented side, in a batch of any size.
x/0 comes out above every limit, and 0/0 meets no condition.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from faultgas.domain.arrays import Floats, Ints
from faultgas.domain.gases import FAULT_GASES
from faultgas.standards.centroid import DETECTION_FLOORS, pentagon_centroid

STEPS_PER_PPM = 1_000_000

# The input vector: each gas, whether each is missing, the centroid at each floor, and 1.
_MISSING = len(FAULT_GASES)
_CENTROID = 2 * _MISSING
_ONE = _CENTROID + 2 * len(DETECTION_FLOORS)
_AXES = np.eye(_ONE + 1)
_NOTHING_MEASURED = _AXES[_MISSING:_CENTROID].sum(axis=0) + _AXES[_ONE]
_FLOORS = np.array(DETECTION_FLOORS)[:, None]

#: Holds where the inputs, weighted by these coefficients, sum to zero or more.
HalfPlane = tuple[float, ...]
_ALWAYS: HalfPlane = (0.0,) * (_ONE + 1)


@dataclass(frozen=True)
class Region:
    """The samples that lie in all of some half-planes. `a & b` is where both hold."""

    planes: tuple[HalfPlane, ...]

    def __and__(self, other: "Region") -> "Region":
        return Region(self.planes + other.planes)


EVERYWHERE = Region(())
#: An answer, or None for "does not apply", and where it is given.
Rule = tuple[str | None, Region]


def all_of(regions: Iterable[Region]) -> Region:
    return Region(tuple(plane for region in regions for plane in region.planes))


def _at_least_zero(form: Floats) -> Region:
    return Region((tuple(form.tolist()),))


def _above_zero(form: Floats) -> Region:
    return _at_least_zero(form - _AXES[_ONE])


@dataclass(frozen=True, eq=False)
class Ratio:
    """A quotient of sums of gases. Comparing it with a number gives a Region."""

    top: Floats
    bottom: Floats

    def _excess(self, limit: float) -> Floats:
        exact = Fraction(str(limit))
        return exact.denominator * self.top - exact.numerator * self.bottom

    def _defined(self) -> Region:
        return _above_zero(np.sign(self.top + self.bottom))

    def __gt__(self, limit: float) -> Region:
        return _above_zero(self._excess(limit))

    def __lt__(self, limit: float) -> Region:
        return _above_zero(-self._excess(limit))

    def __ge__(self, limit: float) -> Region:
        return _at_least_zero(self._excess(limit)) & self._defined()

    def __le__(self, limit: float) -> Region:
        return _at_least_zero(-self._excess(limit)) & self._defined()

    def between(self, low: float, high: float) -> Region:
        """Both ends included."""
        return (self >= low) & (self <= high)


def ratio(top: int, bottom: int) -> Ratio:
    return Ratio(_AXES[top], _AXES[bottom])


def level(gas: int) -> Ratio:
    """A gas in ppm."""
    return Ratio(_AXES[gas], STEPS_PER_PPM * _AXES[_ONE])


def percentages(*gases: int) -> list[Ratio]:
    """Each gas as a percentage of their sum."""
    return [Ratio(100 * _AXES[gas], _AXES[list(gases)].sum(axis=0)) for gas in gases]


def measured(gas: int) -> Region:
    return _at_least_zero(-_AXES[_MISSING + gas])


def needs(*gases: int) -> list[Rule]:
    """Opening rules: the method does not apply if one of these gases is missing, or all are 0."""
    rules: list[Rule] = [(None, _above_zero(_AXES[_MISSING + gas])) for gas in gases]
    return [*rules, (None, _at_least_zero(-_AXES[list(gases)].sum(axis=0)))]


def centroid_left_of(start: Sequence[float], end: Sequence[float], floor: int) -> Region:
    """The pentagon centroid at DETECTION_FLOORS[floor] is left of a line, or within 1e-9 of it."""
    x, y = _AXES[_CENTROID + 2 * floor], _AXES[_CENTROID + 2 * floor + 1]
    dx, dy = end[0] - start[0], end[1] - start[1]
    return _at_least_zero(dx * y - dy * x + (dy * start[0] - dx * start[1] + 1e-9) * _AXES[_ONE])


@dataclass(frozen=True)
class Method:
    """A published method as a pure function of gases. The first rule that holds answers."""

    source: str
    rules: Sequence[Rule]
    otherwise: str | None = "none"

    @cached_property
    def _alone(self) -> "Rulebook":
        return Rulebook([self])

    def __call__(self, ppm: Floats) -> NDArray[np.object_]:
        """(n, 5 or more) gases in the order of GASES, NaN where missing, to n answers."""
        return self._alone(ppm)[:, 0]


class Rulebook:
    """Several methods compiled into one matrix product and two tables of indices."""

    def __init__(self, methods: Iterable[Method]) -> None:
        tables = [[*method.rules, (method.otherwise, EVERYWHERE)] for method in methods]
        rules = [rule for table in tables for rule in table]
        regions = [(_ALWAYS, *region.planes) for _, region in rules]
        planes = list(dict.fromkeys(plane for region in regions for plane in region))
        position = {plane: index for index, plane in enumerate(planes)}
        self.answers = np.array([answer for answer, _ in rules], dtype=object)
        self._planes = np.array(planes)
        self._has_a_pentagon = self._planes[:, _CENTROID:_ONE].any()
        self._starts = np.cumsum([0] + [len(table) for table in tables[:-1]])
        self._planes_of_rules = _columns([[position[p] for p in region] for region in regions])
        self._rules_of_methods = _columns(
            [range(at, at + len(table)) for at, table in zip(self._starts, tables, strict=True)]
        )

    def match(self, ppm: Floats) -> Ints:
        """(n, methods) indices into `answers`."""
        gases = ppm[:, :_MISSING]
        count, width = gases.shape
        known = np.fmax(gases, 0.0)
        inputs = np.empty((count, _ONE + 1))
        inputs[:] = _NOTHING_MEASURED
        inputs[:, :width] = np.rint(known * STEPS_PER_PPM)
        inputs[:, _MISSING : _MISSING + width] = np.isnan(gases)
        if self._has_a_pentagon:
            floored = np.maximum(known[:, None, :5], _FLOORS).reshape(-1, 5)
            inputs[:, _CENTROID:_ONE] = pentagon_centroid(floored).reshape(count, _ONE - _CENTROID)
        inside = self._planes.dot(inputs.T) >= 0  # (planes, n)
        holds = np.logical_and.reduce(inside.take(self._planes_of_rules, axis=0))  # (rules, n)
        first: Ints = holds.take(self._rules_of_methods, axis=0).argmax(axis=0).T + self._starts
        return first

    def __call__(self, ppm: Floats) -> NDArray[np.object_]:
        """(n, methods) answers."""
        return self.answers[self.match(ppm)]


def _columns(lists: Sequence[Sequence[int]]) -> Ints:
    """A column for each list. A short one starts again, which changes neither `all` nor `first`."""
    height = max(map(len, lists))
    return np.stack([np.resize(indices, height) for indices in lists], axis=1)
