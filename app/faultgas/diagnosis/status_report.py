"""The IEEE status of each sample in words: its reasons, the tests left out and what to do."""

from functools import lru_cache

import numpy as np

from faultgas.domain.diagnosis import DgaStatus, Level, SkippedTest, Test
from faultgas.domain.gases import FAULT_GASES
from faultgas.standards.ieee import OVER_TABLE_1, OVER_TABLE_2, TESTS, Status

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
_WHY_SKIPPED = {
    "change": "needs an earlier sample",
    "rate": "needs three or more samples that span 4 to 24 months",
}


def no_status(action: str) -> DgaStatus:
    return {
        "level": None,
        "reasons": [],
        "not_tested": [],
        "confirm_by_resampling": False,
        "column": None,
        "action": action,
    }


def report_status(status: Status) -> list[DgaStatus]:
    """Statuses with the same pattern of tests share lists, which must not be changed."""
    count, tests, gases = status.over.shape
    width = tests * gases
    # 0: within the limit, 1: over it, 2: not tested.
    patterns = (status.over + 2 * np.isnan(status.values).view(np.uint8)).tobytes()
    values = status.values.reshape(count, width).tolist()
    limits = status.limits.reshape(count, width).tolist()
    reports = []
    for row, column in enumerate(status.column.tolist()):
        template, failed = _template(patterns[row * width : (row + 1) * width], column)
        report = template.copy()
        if failed:
            value, limit = values[row], limits[row]
            report["reasons"] = [
                {"gas": gas, "test": test, "value": value[at], "limit": limit[at], "table": table}
                for at, gas, test, table in failed
            ]
        reports.append(report)
    return reports


_Failed = tuple[int, str, Test, int]


@lru_cache(maxsize=16384)
def _template(pattern: bytes, column: int) -> tuple[DgaStatus, list[_Failed]]:
    gases = len(FAULT_GASES)
    outcome = pattern.ljust(len(TESTS) * gases, b"\2")
    failed: list[_Failed] = []
    level: Level = 1
    for number, gas in enumerate(FAULT_GASES):
        for index, (test, table, gives) in enumerate(TESTS):
            # Of the two level tables, name only the higher one that is exceeded.
            outranked = index == OVER_TABLE_1 and outcome[OVER_TABLE_2 * gases + number] == 1
            if outcome[index * gases + number] == 1 and not outranked:
                failed.append((index * gases + number, gas, test, table))
                level = max(level, gives)

    missing = [gas for number, gas in enumerate(FAULT_GASES) if outcome[number] == 2]
    skipped = [SkippedTest(test="level", gases=missing, reason="not reported")] if missing else []
    for index, (test, _, _) in enumerate(TESTS):
        results = zip(FAULT_GASES, outcome[index * gases :], strict=False)
        if untested := [gas for gas, result in results if result == 2 and gas not in missing]:
            skipped.append(SkippedTest(test=test, gases=untested, reason=_WHY_SKIPPED[test]))

    confirm = bool(failed) and all(test != "level" for _, _, test, _ in failed)
    action = _ACTIONS[level]
    if confirm:
        action = _CONFIRM
    elif failed and all(gas in ("co", "co2") for _, gas, _, _ in failed):
        action = _CARBON_OXIDES
    report = no_status(action)
    report.update(
        {
            "level": level,
            "not_tested": skipped,
            "confirm_by_resampling": confirm,
            "column": _COLUMNS[column],
        }
    )
    return report, failed
