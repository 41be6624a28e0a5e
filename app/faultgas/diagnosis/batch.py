"""Many cases judged together: the IEEE status and the networks each run once for all of them."""

import math
from collections.abc import Container, Sequence
from functools import lru_cache
from itertools import chain

import numpy as np
from msgspec import Struct

from faultgas.diagnosis import unmodelled
from faultgas.diagnosis.case import Case
from faultgas.diagnosis.changes import NO_PAST, Past, find_trends
from faultgas.diagnosis.checks import resting
from faultgas.diagnosis.levels import (
    BETWEEN,
    HEALTHY,
    HIGH,
    LOW,
    gas_level,
    is_over_a_limit,
    rising_gases,
)
from faultgas.diagnosis.ranks import ALARMS, RANK
from faultgas.diagnosis.state import Gases, OpenFinding
from faultgas.diagnosis.stepping_down import SURVEILLANCE
from faultgas.diagnosis.unmodelled import Question
from faultgas.domain.arrays import as_array
from faultgas.domain.diagnosis import Basis, Level
from faultgas.domain.faults import Priority
from faultgas.domain.gases import C2H2, C2H6, CH4, GASES, KEY_GASES
from faultgas.model.verdict_table import NO_VERDICT, Verdict
from faultgas.model.verdicts import Model
from faultgas.standards.ieee import (
    TABLE_1,
    Status,
    Trends,
    add_trend_tests,
    status_by_levels,
    table_column,
)
from faultgas.standards.profiles import Profile

#: Less new gas than this, in all, is too little to name a fault from.
ENOUGH_NEW_GAS = 15

_FIVE = len(KEY_GASES)
_BLANK = [math.nan] * len(GASES)


class Naming(Struct, gc=False):
    """The gases that name a case's fault, while a finding is in alarm."""

    rests_on: Basis
    gases: Gases
    finding: OpenFinding


class Judgement(Struct, gc=False):
    """One case's priority and fault. The rest of its diagnosis is wording."""

    priority: Priority | None
    #: IEEE's; None where it does not apply.
    level: Level | None
    verdict: Verdict
    #: The verdict on this sample's own gases, where it was asked for.
    totals: Verdict | None
    naming: Naming | None


class Batch:
    """Every case gets its `calm_priorities`. Those `answered` get a fault too, and those `whole`
    also get the verdict on the totals, where the fault is named from other gases."""

    def __init__(
        self, model: Model, cases: Sequence[Case], answered: Sequence[int], whole: Container[int]
    ) -> None:
        self.cases, self.whole = cases, whole
        self.modelled: list[bool] = []
        self.statuses: list[Status] = []
        rows, has_history = [], False
        for case in cases:
            modelled = case.profile.networks and case.sample.has_signal
            ppm, past = case.sample.ppm if modelled else _BLANK, case.past or NO_PAST
            self.modelled.append(modelled)
            self.statuses.append(_status(ppm, case, past))
            rows.append(ppm)
            if past.points:
                has_history = True
        self.ppm = as_array(rows, len(GASES))
        self.trends: Trends | None = None
        if has_history:
            self.trends = find_trends(self.ppm, [case.past or NO_PAST for case in cases])
            rising = rising_gases(self.trends, *add_trend_tests(self.statuses, self.trends))
            self._gas_levels = list(map(gas_level, rows, self.statuses, rising))
        else:
            self._gas_levels = list(map(gas_level, rows, self.statuses))
        self._namings: dict[int, Naming] = {}
        self._run_networks(model, answered)
        self._run_standards(answered)
        #: What each case calls for if it has no finding.
        self.calm_priorities = list(map(self._calm_priority, range(len(cases))))
        if has_history:
            self._look_past_resamples()

    def _run_networks(self, model: Model, answered: Sequence[int]) -> None:
        levels, statuses = self._gas_levels, self.statuses
        # Five gases, their GasLevel and whether they are over a limit. A finding's gases are the
        # same from sample to sample, and a condition's are its last sample's: each is judged once.
        questions: dict[tuple[float, ...], int] = {}
        #: By a case's row, the row of the verdict on its totals, and on the gases that it names.
        self._totals: dict[int, int] = {}
        self._named: dict[int, int] = {}
        # At status 1 a fault still calls for `watch`, and only the networks can name one.
        in_total = [r for r, g in enumerate(levels) if g == BETWEEN and statuses[r].level == 1]
        for row in answered:
            case = self.cases[row]
            naming = _naming(case) if case.findings else None
            if naming:
                self._namings[row] = naming
            if not self.modelled[row]:
                continue
            if levels[row] == HEALTHY and case.sample.non_detects:
                # Acetylene is known to be absent only if its detection limit is low.
                limit = TABLE_1[statuses[row].column, C2H2]
                levels[row] = LOW if case.sample.upper_bounds()[C2H2] > limit else HEALTHY
            if naming:
                # A finding rules out `normal`.
                question = (*naming.gases, HIGH, True)
                self._named[row] = questions.setdefault(question, len(questions))
            if not naming or (naming.rests_on == "increase" and row in self.whole):
                in_total.append(row)
        for row in in_total:
            five = self.cases[row].sample.ppm[:_FIVE]
            question = (*five, levels[row], is_over_a_limit(statuses[row]))
            self._totals[row] = questions.setdefault(question, len(questions))
        self._verdicts: list[Verdict] = []
        if questions:
            asked = as_array(list(questions), _FIVE + 2)
            level, over_a_limit = asked[:, _FIVE].astype(np.intp), asked[:, -1].astype(bool)
            self._verdicts = model.judge(asked[:, :_FIVE], level, over_a_limit).rows()

    def _run_standards(self, answered: Sequence[int]) -> None:
        #: By a row, the question on its totals, and that on the other gases which name its fault.
        self._for_standards: dict[int, tuple[Question, Question | None]] = {}
        for row in answered:
            if not self.modelled[row] and (case := self.cases[row]).sample.has_signal:
                methods, naming = case.profile.methods, self._namings.get(row)
                faulty = any(map(_shows_a_fault, case.findings))
                on_totals = Question(methods, tuple(case.sample.ppm[:_FIVE]), faulty)
                on_named = None
                if naming and naming.rests_on != "totals":
                    on_named = Question(methods, naming.gases, True)
                self._for_standards[row] = on_totals, on_named
        questions = filter(None, chain.from_iterable(self._for_standards.values()))
        self._by_standards = unmodelled.verdicts(questions)

    def _calm_priority(self, row: int) -> Priority | None:
        case = self.cases[row]
        if not self.modelled[row]:
            return resting(case.profile, case.sample)[0] if case.sample.has_signal else None
        if self.statuses[row].level > 1:
            return "watch"
        if self._gas_levels[row] == BETWEEN and self._verdicts[self._totals[row]].is_a_fault:
            return "watch"
        if has_own_watch_limits(case.profile):
            return resting(case.profile, case.sample)[0]
        return "none"

    def _look_past_resamples(self) -> None:
        """A rise that fails IEEE's change or rate test calls for `watch`, in however many steps."""
        pairs = [
            (row, past)
            for row, case in enumerate(self.cases)
            if case.other_pasts and self.modelled[row] and self.calm_priorities[row] == "none"
            for past in case.other_pasts
        ]
        if pairs:
            statuses = [_status(self.cases[r].sample.ppm, self.cases[r], past) for r, past in pairs]
            rows, pasts = zip(*pairs, strict=True)
            add_trend_tests(statuses, find_trends(self.ppm[list(rows)], pasts))
            for row, status in zip(rows, statuses, strict=True):
                if status.level > 1:
                    self.calm_priorities[row] = "watch"

    def judgement(self, row: int) -> Judgement:
        case, priority = self.cases[row], self.calm_priorities[row]
        sample, naming = case.sample, self._namings.get(row)
        # A reading of zeros says nothing, whatever is open. Furfural alone does say something.
        if case.findings and (sample.has_signal or sample.furfural is not None):
            found = case.findings[0].priority
            priority = found if RANK[found] > RANK[priority] else priority
        if self.modelled[row]:
            verdicts, totals = self._verdicts, None
            verdict = verdicts[(self._named if naming else self._totals)[row]]
            if naming and naming.rests_on == "increase" and row in self.whole:
                totals = verdicts[self._totals[row]]
            return Judgement(priority, self.statuses[row].level, verdict, totals, naming)
        if not sample.has_signal:
            return Judgement(priority, None, NO_VERDICT, None, None)
        on_totals, on_named = self._for_standards[row]
        verdict, totals = self._by_standards[on_named or on_totals], self._by_standards[on_totals]
        return Judgement(priority, None, verdict, totals, naming if on_named else None)


def _status(ppm: Sequence[float], case: Case, past: Past) -> Status:
    return status_by_levels(ppm, table_column(ppm, case.age_years, past.was_breathing))


def _naming(case: Case) -> Naming | None:
    """The worst finding names the fault: from its new gas if there is enough, or else in total."""
    for finding in case.findings:
        if finding.gas in KEY_GASES and finding.priority in ALARMS:
            break
    else:
        return _naming_by_check(case)
    if finding.increase and _can_name_a_fault(finding.gas, finding.increase):
        return Naming("increase", finding.increase, finding)
    five = tuple(case.sample.ppm[:_FIVE])
    if five == finding.totals:
        return Naming("totals", five, finding)
    still_there = five[KEY_GASES.index(finding.gas)] >= finding.level / 2
    if still_there and (not math.isnan(sum(five)) or math.isnan(sum(finding.totals))):
        return Naming("totals", five, finding)
    return Naming("earlier_sample", finding.totals, finding)


def _naming_by_check(case: Case) -> Naming | None:
    """A check in alarm keeps its fault through a partial sample."""
    if math.isnan(sum(case.sample.ppm[:_FIVE])):
        for finding in case.findings:
            if finding.kind == "check" and finding.priority in ALARMS and sum(finding.totals) > 0:
                return Naming("earlier_sample", finding.totals, finding)
    return None


def _can_name_a_fault(gas: str, increase: Gases) -> bool:
    """Heat makes methane with its ethane. New ethane without it is no pattern that a fault has."""
    return sum(increase) >= ENOUGH_NEW_GAS and (
        gas != "c2h6" or increase[CH4] >= increase[C2H6] / 10
    )


def _shows_a_fault(finding: OpenFinding) -> bool:
    """Ageing is no fault, and neither is gas that has gone or a ratio that is only watched."""
    if finding.priority in ALARMS:
        return finding.gas != "furfural"
    is_over = finding.kind in SURVEILLANCE or finding.gone_at is not None
    return finding.gas in KEY_GASES and not is_over


@lru_cache(maxsize=256)
def has_own_watch_limits(profile: Profile) -> bool:
    return any(map(math.isfinite, profile.watch))
