"""The IEEE status of each sample in words: its reasons, the tests left out and what to do."""

from functools import lru_cache
from itertools import compress

import numpy as np

from faultgas.diagnosis.levels import is_over_a_limit
from faultgas.domain.arrays import Floats
from faultgas.domain.diagnosis import DgaStatus, Reason, SkippedTest, Test
from faultgas.domain.gases import FAULT_GASES
from faultgas.standards.ieee import OVER_CHANGE, TESTS, Status, Trends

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


def report_status(status: Status, action: str, ran: list[bool]) -> DgaStatus:
    """`ran` is the sample's row of `tests_run`."""
    return {
        "level": status.level,
        "reasons": reasons_of(status),
        "not_tested": _not_tested(*ran),
        "confirm_by_resampling": action is _CONFIRM,
        "column": _COLUMNS[status.column],
        "action": action,
    }


def reasons_of(status: Status) -> list[Reason]:
    reasons: list[Reason] = []
    for gas, test, value, limit in status.failed:
        name, table, _ = TESTS[test]
        reasons.append(
            {"gas": FAULT_GASES[gas], "test": name, "value": value, "limit": limit, "table": table}
        )
    return reasons


def action_of(status: Status) -> str:
    for _, test, _, _ in status.failed:
        if test < OVER_CHANGE:
            return _ACTIONS[status.level] if is_over_a_limit(status) else _CARBON_OXIDES
    return _CONFIRM if status.failed else _ACTIONS[status.level]


def tests_run(ppm: Floats, trends: Trends | None) -> list[list[bool]]:
    """For each sample, which gases have a level; and then which have a change, and a rate."""
    values = ppm[:, : len(FAULT_GASES)]
    if trends is not None:
        values = np.concatenate([values, trends.change, trends.rate], axis=1)
    ran: list[list[bool]] = (values == values).tolist()
    return ran


@lru_cache(maxsize=1024)
def _not_tested(*ran: bool) -> list[SkippedTest]:
    """Each test that could not run, for which gases, and why. Few samples differ in this."""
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
