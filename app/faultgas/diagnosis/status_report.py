"""The IEEE status of each sample in words: its reasons, the tests left out and what to do."""

from functools import lru_cache
from itertools import compress, starmap

import numpy as np

from faultgas.domain.diagnosis import DgaStatus, Level, Reason, SkippedTest, Test
from faultgas.domain.gases import FAULT_GASES
from faultgas.standards.ieee import OVER_CHANGE, OVER_TABLE_2, TESTS, Statuses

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


def no_status(action: str) -> DgaStatus:
    return {
        "level": None,
        "reasons": [],
        "not_tested": [],
        "confirm_by_resampling": False,
        "column": None,
        "action": action,
    }


def report_status(
    level: Level, column: int, action: str, reasons: list[Reason], skipped: list[SkippedTest]
) -> DgaStatus:
    return {
        "level": level,
        "reasons": reasons,
        "not_tested": skipped,
        "confirm_by_resampling": action is _CONFIRM,
        "column": _COLUMNS[column],
        "action": action,
    }


def reasons_of(statuses: Statuses, rows: list[int]) -> dict[int, list[Reason]]:
    """The failed tests of each of these rows, gas by gas."""
    reasons: dict[int, list[Reason]] = {row: [] for row in rows}
    failed = statuses.failed
    if len(rows) < len(failed):
        failed = np.zeros_like(failed)
        failed[rows] = statuses.failed[rows]
    columns = (*failed.nonzero(), statuses.values[failed], statuses.limits[failed])
    for row, gas, test, value, limit in zip(*[column.tolist() for column in columns], strict=True):
        name, table, _ = TESTS[test]
        reasons[row].append(
            {"gas": FAULT_GASES[gas], "test": name, "value": value, "limit": limit, "table": table}
        )
    return reasons


def actions_of(statuses: Statuses) -> list[str]:
    is_high = np.logical_or.reduce(statuses.failed[:, :, :OVER_CHANGE], (1, 2))
    columns = (statuses.level, is_high, statuses.key_gas_failed)
    return list(map(_action, *[column.tolist() for column in columns]))


def _action(level: Level, is_high: bool, key_gas_failed: bool) -> str:
    if is_high:
        return _ACTIONS[level] if key_gas_failed else _CARBON_OXIDES
    return _CONFIRM if level > 1 else _ACTIONS[level]


def skipped_tests(statuses: Statuses) -> list[list[SkippedTest]]:
    values = statuses.values[:, :, OVER_TABLE_2:].swapaxes(1, 2).reshape(len(statuses.level), -1)
    return list(starmap(_not_tested, (values == values).tolist()))


@lru_cache(maxsize=1024)
def _not_tested(*ran: bool) -> list[SkippedTest]:
    """From the gases that have a level, and then a change, and a rate. Few samples differ."""
    reported, changed, rated = (
        set(compress(FAULT_GASES, ran[part * len(FAULT_GASES) :])) for part in range(3)
    )
    skipped: list[tuple[Test, set[str], str]] = [
        ("level", set(FAULT_GASES) - reported, "not reported"),
        ("change", reported - changed, _NEEDS_EARLIER),
        ("rate", reported - rated, _NEEDS_THREE),
    ]
    return [
        {"test": test, "gases": [gas for gas in FAULT_GASES if gas in gases], "reason": why}
        for test, gases, why in skipped
        if gases
    ]
