"""The IEEE status of each sample in words: its reasons, the tests left out and what to do."""

from functools import lru_cache
from itertools import compress

import numpy as np

from faultgas.domain.diagnosis import DgaStatus, Level, Reason, SkippedTest, Test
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
    count = len(levels)
    # One row of booleans for each sample: whether each test had a value for each gas.
    ran = (status.values == status.values).reshape(count, -1).tolist() if count else []
    reports: list[DgaStatus] = []
    for level, reasons, tests, column in zip(
        levels, _reasons(status), ran, status.column.tolist(), strict=True
    ):
        action = _action(level, reasons)
        skipped: list[SkippedTest] = []
        for test, gases, why in _not_tested(*tests):
            skipped.append({"test": test, "gases": [*gases], "reason": why})
        reports.append(
            {
                "level": level,
                "reasons": reasons,
                "not_tested": skipped,
                "confirm_by_resampling": action is _CONFIRM,
                "column": _COLUMNS[column],
                "action": action,
            }
        )
    return reports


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


@lru_cache(maxsize=1024)
def _not_tested(*ran: bool) -> tuple[tuple[Test, tuple[str, ...], str], ...]:
    """Each test that could not run, for which gases, and why. Few samples differ in this."""

    def tested(test: int) -> set[str]:
        return set(compress(FAULT_GASES, ran[test * len(FAULT_GASES) :]))

    reported = tested(OVER_TABLE_1)
    skipped: list[tuple[Test, set[str], str]] = [
        ("level", set(FAULT_GASES) - reported, "not reported"),
        ("change", reported - tested(OVER_CHANGE), _NEEDS_EARLIER),
        ("rate", reported - tested(OVER_RATE), _NEEDS_THREE),
    ]
    return tuple(
        (test, tuple(gas for gas in FAULT_GASES if gas in gases), why)
        for test, gases, why in skipped
        if gases
    )
