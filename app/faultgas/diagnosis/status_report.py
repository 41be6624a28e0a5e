"""The IEEE status of each sample in words: its reasons, the tests left out and what to do."""

from functools import lru_cache
from itertools import compress

import numpy as np

from faultgas.domain.diagnosis import DgaStatus, Level, Reason, SkippedTest
from faultgas.domain.gases import FAULT_GASES
from faultgas.standards.ieee import (
    OVER_CHANGE,
    OVER_RATE,
    OVER_TABLE_1,
    OVER_TABLE_2,
    TESTS,
    Status,
)

_COLUMNS = [
    f"O2/N2 {ratio}, age {age}"
    for ratio in ("<= 0.2", "> 0.2 or unknown")
    for age in ("unknown", "under 10 years", "10 to 30 years", "over 30 years")
]
_ACTIONS = {
    1: "Continue routine sampling.",
    2: "Sample more often and watch the trend.",
    3: "Identify the fault, watch the unit closely and run other tests.",
}
_CONFIRM = "Confirm the rise by resampling within a month."
_CARBON_OXIDES = "Only carbon oxides are high: check the paper's condition and watch the trend."
_NEEDS_EARLIER = "needs an earlier sample"
_NEEDS_THREE = "needs three or more samples that span 4 to 24 months"

_GIVES = np.array([level for _, _, level in TESTS])
_NONE_RAN = [False] * len(FAULT_GASES)


def no_status(action: str) -> DgaStatus:
    return {
        "level": None,
        "reasons": [],
        "not_tested": [],
        "confirm_by_resampling": False,
        "column": None,
        "action": action,
    }


def status_levels(status: Status) -> list[Level]:
    """The highest status that a failed test gives, or else 1."""
    failed = np.logical_or.reduce(status.over, axis=2)  # (n, tests)
    levels: list[Level] = np.maximum.reduce(
        failed * _GIVES[: failed.shape[1]], axis=1, initial=1
    ).tolist()
    return levels


def report_status(status: Status, levels: list[Level]) -> list[DgaStatus]:
    ran = (status.values == status.values).tolist()
    return [
        {
            "level": level,
            "reasons": reasons,
            "not_tested": _not_tested(tests),
            "confirm_by_resampling": (action := _action(level, reasons)) is _CONFIRM,
            "column": _COLUMNS[column],
            "action": action,
        }
        for level, reasons, tests, column in zip(
            levels, _reasons(status), ran, status.column.tolist(), strict=True
        )
    ]


def _reasons(status: Status) -> list[list[Reason]]:
    """Each sample's failed tests, gas by gas."""
    rows, gases, tests = status.over.swapaxes(1, 2).nonzero()
    reasons: list[list[Reason]] = [[] for _ in range(len(status.over))]
    if not len(rows):
        return reasons
    for row, gas, test, value, limit in zip(
        rows.tolist(),
        gases.tolist(),
        tests.tolist(),
        status.values[rows, tests, gases].tolist(),
        status.limits[rows, tests, gases].tolist(),
        strict=True,
    ):
        if test == OVER_TABLE_2:
            # Whatever is over Table 2 is over Table 1 too, and only the higher is named.
            reasons[row].pop()
        name, table, _ = TESTS[test]
        reasons[row].append(
            {"gas": FAULT_GASES[gas], "test": name, "value": value, "limit": limit, "table": table}
        )
    return reasons


def _action(level: Level, reasons: list[Reason]) -> str:
    # Reasons come in the order of the gases, so the carbon oxides are last.
    for reason in reasons:
        if reason["test"] == "level":
            return _CARBON_OXIDES if reasons[0]["gas"] in ("co", "co2") else _ACTIONS[level]
    return _CONFIRM if reasons else _ACTIONS[level]


def _not_tested(ran: list[list[bool]]) -> list[SkippedTest]:
    """`ran` says, for each test and gas, whether there was a value to test."""
    trends = len(ran) > OVER_CHANGE
    missing, no_change, no_rate = _untested_gases(
        tuple(ran[OVER_TABLE_1]),
        tuple(ran[OVER_CHANGE] if trends else _NONE_RAN),
        tuple(ran[OVER_RATE] if trends else _NONE_RAN),
    )
    skipped: list[SkippedTest] = []
    if missing:
        skipped.append({"test": "level", "gases": [*missing], "reason": "not reported"})
    if no_change:
        skipped.append({"test": "change", "gases": [*no_change], "reason": _NEEDS_EARLIER})
    if no_rate:
        skipped.append({"test": "rate", "gases": [*no_rate], "reason": _NEEDS_THREE})
    return skipped


@lru_cache(maxsize=1024)
def _untested_gases(
    reported: tuple[bool, ...], change: tuple[bool, ...], rate: tuple[bool, ...]
) -> tuple[tuple[str, ...], ...]:
    present = list(compress(FAULT_GASES, reported))
    return (
        tuple(gas for gas in FAULT_GASES if gas not in present),
        tuple(gas for gas in present if not change[FAULT_GASES.index(gas)]),
        tuple(gas for gas in present if not rate[FAULT_GASES.index(gas)]),
    )
