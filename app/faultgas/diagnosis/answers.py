"""From a judged batch to briefs and diagnoses.

Diagnoses share their inner parts. Only a diagnosis itself and its list of warnings may be changed.
"""

import math
from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from faultgas.diagnosis import notices, wording
from faultgas.diagnosis.batch import Batch, Judgement
from faultgas.diagnosis.brief import Brief
from faultgas.diagnosis.case import Case
from faultgas.diagnosis.checks import check_size
from faultgas.diagnosis.memory import thousandths
from faultgas.diagnosis.new_gas import is_modest
from faultgas.diagnosis.paper import paper_of
from faultgas.diagnosis.periods import DAY, write_date, write_instant
from faultgas.diagnosis.ranks import ALARMS
from faultgas.diagnosis.state import Loss, OpenFinding
from faultgas.diagnosis.status_report import (
    action_of,
    no_status,
    reasons_of,
    report_status,
    tests_run,
)
from faultgas.diagnosis.stepping_down import SURVEILLANCE
from faultgas.diagnosis.unmodelled import scope_notices
from faultgas.domain.channels import GAS_INDEX
from faultgas.domain.diagnosis import Diagnosis, Increase, Outline, Quality
from faultgas.domain.faults import DESCRIPTIONS, FAMILIES, Priority
from faultgas.domain.gases import KEY_GASES
from faultgas.domain.samples import Notice
from faultgas.standards.ieee import TABLE_1
from faultgas.standards.limits import MethodSet
from faultgas.standards.methods import Answers, apply_methods
from faultgas.standards.profiles import Profile

#: A unit under surveillance is sampled at least this often, in days.
SURVEILLANCE_DAYS = 90

_FIVE = len(KEY_GASES)
_OTHER_EQUIPMENT = "IEEE C57.104 covers only mineral oil in a main tank."


class Answerer:
    """Diagnoses for `rows`, which must be among the batch's answered cases."""

    def __init__(self, batch: Batch, rows: Sequence[int], model_version: str) -> None:
        self._batch, self._version = batch, model_version
        self._tests_run = tests_run(batch.ppm, batch.trends) if batch.whole else []
        self._methods = _methods(batch, rows)

    def brief(self, row: int, judgement: Judgement) -> Brief:
        case, answers = self._batch.cases[row], self._methods[row]
        sample, findings = case.sample, case.findings
        priority, fault = judgement.priority, judgement.verdict.fault
        lead = findings[0] if findings and findings[0].priority == priority else None
        complete = not math.isnan(sum(sample.ppm[:_FIVE]))

        status, warnings = self._batch.statuses[row], [*sample.warnings]
        if judgement.level is not None:
            action = action_of(status)
            if sample.non_detects:
                warnings += notices.coarse_non_detects(sample, TABLE_1[status.column].tolist())
            _add_gas_notices(warnings, case, judgement, answers, complete)
        elif sample.has_signal:
            action = _OTHER_EQUIPMENT
            warnings += scope_notices(case.profile)
        else:
            action = wording.NO_SIGNAL_ADVICE
            if 0 in sample.ppm:
                warnings.append(notices.NO_SIGNAL)
        if findings or case.losses or case.bad_channels:
            _add_history_notices(warnings, case, answers)
        if lead:
            reason = wording.finding_reason(lead, case.profile)
        else:
            reason = wording.calm_reason(case, priority, judgement.level, reasons_of(status), fault)
        return Brief(
            priority,
            fault,
            DESCRIPTIONS[fault] if fault else "No diagnosis is possible",
            reason,
            wording.advice(case, priority, lead, fault),
            _severity(case, priority),
            _quality(case, complete),
            None if case.due_from is None else _resample_by(case, priority, lead),
            judgement.level,
            action,
            judgement.verdict,
            answers.methods,
            paper_of(case.paper) if case.paper else None,
            warnings,
            self._version,
        )

    def diagnosis(self, row: int, judgement: Judgement, brief: Brief | None = None) -> Diagnosis:
        """For a row that the batch judged whole. `brief` is the row's, if it has been made."""
        brief = brief or self.brief(row, judgement)
        case, verdict, naming = self._batch.cases[row], judgement.verdict, judgement.naming
        if brief.level is None:
            status = no_status(brief.action)
        else:
            status = report_status(self._batch.statuses[row], brief.action, self._tests_run[row])
        return {
            "id": case.sample.id,
            "priority": brief.priority,
            "reason": brief.reason,
            "advice": brief.advice,
            "severity": brief.severity,
            "quality": brief.quality,
            "resample_by": brief.resample_by,
            "fault": brief.fault,
            "family": FAMILIES[brief.fault] if brief.fault else None,
            "description": brief.description,
            "rests_on": naming.rests_on if naming else "totals",
            "increase": _increase(judgement) if naming and verdict.fault else None,
            "family_probabilities": verdict.family_probabilities,
            "probabilities": verdict.probabilities,
            "uncertainty": verdict.uncertainty,
            "conflict": verdict.conflict,
            "candidates": verdict.candidates,
            "branches": verdict.branches(),
            "status": status,
            "methods": brief.methods,
            "paper": brief.paper,
            "source": case.source,
            "warnings": brief.warnings,
            "model_version": self._version,
        }

    def outline(self, row: int, judgement: Judgement) -> Outline:
        case = self._batch.cases[row]
        return {
            "priority": judgement.priority,
            "fault": judgement.verdict.fault,
            "status": judgement.level,
            "uncertainty": judgement.verdict.uncertainty,
            "model_version": self._version,
            "quality": _quality(case, not math.isnan(sum(case.sample.ppm[:_FIVE]))),
        }


def _methods(batch: Batch, rows: Sequence[int]) -> dict[int, Answers]:
    if rows and len(rows) == len(batch.cases) and all(batch.modelled):
        return dict(enumerate(apply_methods(batch.ppm)))
    groups: dict[MethodSet, list[int]] = defaultdict(list)
    for row in rows:
        case = batch.cases[row]
        groups[case.profile.methods if case.sample.has_signal else "none"].append(row)
    methods: dict[int, Answers] = {}
    for method_set, group in groups.items():
        ppm = np.array([batch.cases[row].sample.ppm for row in group])
        methods.update(zip(group, apply_methods(ppm, method_set), strict=True))
    return methods


def _add_gas_notices(
    warnings: list[Notice], case: Case, judgement: Judgement, answers: Answers, complete: bool
) -> None:
    naming = judgement.naming
    if not complete:
        warnings.append(notices.missing_gases(case.sample.ppm[:_FIVE]))
    elif judgement.verdict.atypical and (not naming or naming.rests_on == "totals"):
        warnings.append(notices.ATYPICAL)
    faulty = judgement.verdict.is_a_fault
    if faulty and answers.depends_on_floor:
        warnings.append(notices.PENTAGON_FLOOR)
    paper = answers.methods["co2_co"]
    involved = paper == "paper_overheating" or (faulty and paper == "paper_involved")
    if paper and involved and not _is_paper_burning(case):
        warnings.append(notices.PAPER[paper])
    if answers.methods["c2h2_h2"] == "tap_changer" and not case.profile.shared_oil:
        warnings.append(notices.TAP_CHANGER)


def _is_paper_burning(case: Case) -> bool:
    for finding in case.findings:  # noqa: SIM110  A generator would take three times as long.
        if finding.kind == "paper" and finding.priority in ALARMS:
            return True
    return False


def _add_history_notices(warnings: list[Notice], case: Case, answers: Answers) -> None:
    if case.past and _is_paper_burning(case):
        warnings.append(notices.BURNING_PAPER)
    if case.findings and (lead := case.findings[0]).priority == "investigate":
        in_zone = lead.kind == "level" and answers.methods["duval_pentagon_1"] == "S"
        if lead.kind == "stray_gassing" or (in_zone and is_modest(lead.totals, case.profile)):
            warnings.append(notices.STRAY_GASSING)
    losses = {loss.gas: loss for loss in case.losses} if case.losses else {}
    for finding in case.findings:
        if finding.vanished:
            losses[finding.gas] = Loss(finding.gas, finding.level, finding.value)
    if losses:
        warnings.append(notices.gas_loss(list(losses.values())))
    if case.bad_channels:
        warnings.append(notices.monitor_channels(case.bad_channels))


def _quality(case: Case, complete: bool) -> Quality:
    sample = case.sample
    if sample.failed or case.bad_channels or (not sample.has_signal and 0 in sample.ppm):
        return "suspect"
    return "good" if complete else "partial"


def _severity(case: Case, priority: Priority | None) -> float:
    """The gas that is in alarm, or else all of it, in multiples of each gas's urgent rise."""
    total = 0.0
    if priority in ALARMS:
        # Where both sources have a finding on a gas, the graver one comes first, and counts.
        counted = set()
        for finding in case.findings:
            if finding.priority in ALARMS and finding.gas not in counted:
                counted.add(finding.gas)
                total += _amount(finding, case.profile.urgent_rise)
    else:
        ppm = case.sample.ppm
        for gas, unit in _severity_units(case.profile):
            if ppm[gas] > 0:
                total += ppm[gas] / unit
    return thousandths(total)


@lru_cache(maxsize=256)
def _severity_units(profile: Profile) -> list[tuple[int, float]]:
    """Each of the five gases with its urgent rise, or its `watch` level if it has none."""
    rises = enumerate(profile.urgent_rise[:_FIVE])
    return [(gas, rise if rise < math.inf else profile.watch[gas]) for gas, rise in rises]


def _amount(finding: OpenFinding, urgent_rise: Sequence[float]) -> float:
    if finding.kind == "check":
        return check_size(finding.gas, finding.level)
    unit = urgent_rise[GAS_INDEX[finding.gas]]
    level = finding.level if finding.level > finding.value else finding.value
    new = level - finding.baseline if finding.baseline > 0 else level
    return new / unit if unit < math.inf else 1.0


def _resample_by(case: Case, priority: Priority | None, lead: OpenFinding | None) -> str | None:
    if priority is None or case.due_from is None:
        return None
    intervals = case.profile.intervals
    days: int = getattr(intervals, priority)
    if lead and lead.gas == "c2h2" and priority == "urgent" and case.due_from <= lead.grew_at:
        days = intervals.new_arc
    elif days > SURVEILLANCE_DAYS:
        for finding in case.findings:
            if finding.kind in SURVEILLANCE:
                days = SURVEILLANCE_DAYS
    return write_date(case.due_from + days * DAY)


def _increase(judgement: Judgement) -> Increase | None:
    naming, totals = judgement.naming, judgement.totals
    if totals is None or naming is None or naming.rests_on != "increase":
        return None
    return {
        "since": write_instant(naming.finding.increase_since),
        "gases": dict(zip(KEY_GASES, map(thousandths, naming.gases), strict=True)),
        "totals": {
            "fault": totals.fault,
            "family": FAMILIES[totals.fault] if totals.fault else None,
            "probabilities": totals.probabilities,
        },
    }
