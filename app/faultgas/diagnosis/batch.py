"""Many cases judged together: the IEEE status and the networks each run once for all of them."""

import math
from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from msgspec import Struct

from faultgas.diagnosis import unmodelled
from faultgas.diagnosis.case import Case
from faultgas.diagnosis.changes import NO_PAST, find_trends
from faultgas.diagnosis.checks import resting
from faultgas.diagnosis.levels import assess_levels
from faultgas.diagnosis.ranks import ALARMS, RANK
from faultgas.diagnosis.state import Gases, OpenFinding
from faultgas.diagnosis.status_report import status_levels
from faultgas.diagnosis.stepping_down import SURVEILLANCE
from faultgas.domain.diagnosis import Basis, Level
from faultgas.domain.faults import GasLevel, Priority
from faultgas.domain.gases import C2H2, C2H6, CH4, GASES, KEY_GASES
from faultgas.model.verdict_table import Verdict, VerdictTable
from faultgas.model.verdicts import Model
from faultgas.standards.ieee import OVER_TABLE_1, dga_status
from faultgas.standards.profiles import Profile

#: Less new gas than this, in all, is too little to name a fault from.
ENOUGH_NEW_GAS = 15

_FIVE = len(KEY_GASES)
_BLANK = [math.nan] * len(GASES)
_LOW, _BETWEEN, _HIGH = int(GasLevel.LOW), int(GasLevel.BETWEEN), int(GasLevel.HIGH)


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
    get the branches, and the verdict on the totals where the fault is named from other gases."""

    def __init__(
        self, model: Model, cases: Sequence[Case], answered: Sequence[int], whole: Sequence[int]
    ) -> None:
        self.cases, self._branches = cases, bool(whole)
        self.modelled: list[bool] = []
        rows, ages, self._has_history = [], [], False
        for case in cases:
            modelled = case.profile.networks and case.sample.has_signal
            self.modelled.append(modelled)
            rows.append(case.sample.ppm if modelled else _BLANK)
            ages.append(math.nan if case.age_years is None else case.age_years)
            self._has_history = self._has_history or case.past is not None
        self.ppm, self._ages = np.array(rows or np.empty((0, len(GASES)))), np.array(ages)
        trends = None
        if self._has_history and any(case.past and case.past.points for case in cases):
            trends = find_trends(self.ppm, [case.past or NO_PAST for case in cases])
        self.status = dga_status(self.ppm, self._ages, trends)
        self.levels = status_levels(self.status)
        self._gas_levels, self._over_a_limit = assess_levels(self.status, trends)
        self._namings: dict[int, Naming] = {}
        for row in answered:
            case = cases[row]
            if case.findings and (naming := _naming(case)):
                self._namings[row] = naming
            if case.sample.non_detects and self._gas_levels[row] == GasLevel.HEALTHY:
                # Acetylene is known to be absent only if its detection limit is low.
                limit = self.status.limits[row, OVER_TABLE_1, C2H2]
                if case.sample.upper_bounds()[C2H2] > limit:
                    self._gas_levels[row] = _LOW
        self._run_networks(model, answered, whole)
        #: What each case calls for if it has no finding.
        self.calm_priorities = list(map(self._calm_priority, range(len(cases))))
        if trends is not None:
            self._look_past_resamples()

    def _run_networks(self, model: Model, answered: Sequence[int], whole: Sequence[int]) -> None:
        levels, over_a_limit = self._gas_levels, self._over_a_limit
        # A finding rules out `normal`. The totals' own verdict serves if it does so too.
        named = {
            row: naming.gases
            for row, naming in self._namings.items()
            if self.modelled[row] and (naming.rests_on != "totals" or levels[row] != _HIGH)
        }
        rows, ppm = whole, self.ppm[:, :_FIVE]
        twins: dict[int, int] = {}
        if len(whole) < len(self.cases) or self._has_history:
            # At status 1 a fault still calls for `watch`, and only the networks can name one.
            undecided = [r for r, g in enumerate(levels) if g == _BETWEEN and self.levels[r] == 1]
            # A laboratory's condition rests on the very gases of its last sample.
            first: dict[tuple[int, int, bool], int] = {}
            for row in sorted({*whole, *undecided, *(set(answered) - named.keys())}):
                key = id(self.cases[row].sample.ppm), levels[row], over_a_limit[row]
                if self.modelled[row] and first.setdefault(key, row) != row:
                    twins[row] = first[key]
            rows = list(first.values())
            ppm = ppm[rows]
            levels, over_a_limit = [levels[r] for r in rows], [over_a_limit[r] for r in rows]
        # A finding's gases are the same from sample to sample, so each is judged once.
        places: dict[Gases, int] = {}
        if named:
            places = {gases: len(rows) + n for n, gases in enumerate(dict.fromkeys(named.values()))}
            ppm = np.concatenate([ppm, list(places)])
            levels = levels + [_HIGH] * len(places)
            over_a_limit = over_a_limit + [True] * len(places)
        verdicts = []
        if levels:
            table = model.judge(ppm, np.array(levels), np.array(over_a_limit))
            verdicts = table.rows(self._branches)
        self._totals = dict(zip(rows, verdicts, strict=False))
        for row, twin in twins.items():
            self._totals[row] = _copy(self._totals[twin])
        self._named = {row: _copy(verdicts[places[gases]]) for row, gases in named.items()}

    def _calm_priority(self, row: int) -> Priority | None:
        case = self.cases[row]
        if not self.modelled[row]:
            return resting(case.profile, case.sample)[0] if case.sample.has_signal else None
        if self.levels[row] > 1:
            return "watch"
        if (totals := self._totals.get(row)) and totals.fault not in (None, "normal"):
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
            rows = [row for row, _ in pairs]
            ppm = self.ppm[rows]
            trends = find_trends(ppm, [past for _, past in pairs])
            levels = status_levels(dga_status(ppm, self._ages[rows], trends))
            for row, level in zip(rows, levels, strict=True):
                if level > 1:
                    self.calm_priorities[row] = "watch"

    def judgement(self, row: int) -> Judgement:
        case, priority = self.cases[row], self.calm_priorities[row]
        sample, naming = case.sample, self._namings.get(row)
        # A reading of zeros says nothing, whatever is open. Furfural alone does say something.
        if case.findings and (sample.has_signal or sample.furfural is not None):
            found = case.findings[0].priority
            priority = found if RANK[found] > RANK[priority] else priority
        if self.modelled[row]:
            verdict = self._named.get(row) or self._totals[row]
            return Judgement(priority, self.levels[row], verdict, self._totals.get(row), naming)
        if not sample.has_signal:
            blank = VerdictTable.blank(1).rows()[0]
            return Judgement(priority, None, blank, blank, None)
        five = sample.ppm[:_FIVE]
        faulty = any(map(_shows_a_fault, case.findings))
        verdict = totals = unmodelled.verdict(case.profile, five, faulty, self._branches)
        if naming and naming.rests_on != "totals":
            verdict = unmodelled.verdict(case.profile, naming.gases, True, self._branches)
        else:
            naming = None
        return Judgement(priority, None, verdict, totals, naming)


def _naming(case: Case) -> Naming | None:
    """The worst finding names the fault: from its new gas if there is enough, or else in total."""
    for finding in case.findings:
        if finding.gas in KEY_GASES and finding.priority in ALARMS:
            break
    else:
        return None
    if finding.increase and _can_name_a_fault(finding.gas, finding.increase):
        return Naming("increase", finding.increase, finding)
    five = tuple(case.sample.ppm[:_FIVE])
    if five == finding.totals:
        return Naming("totals", five, finding)
    still_there = five[KEY_GASES.index(finding.gas)] >= finding.level / 2
    if still_there and (not math.isnan(sum(five)) or math.isnan(sum(finding.totals))):
        return Naming("totals", five, finding)
    return Naming("earlier_sample", finding.totals, finding)


def _can_name_a_fault(gas: str, increase: Gases) -> bool:
    """Heat makes methane with its ethane. New ethane without it is no pattern that a fault has."""
    return sum(increase) >= ENOUGH_NEW_GAS and (
        gas != "c2h6" or increase[CH4] >= increase[C2H6] / 10
    )


def _copy(verdict: Verdict) -> Verdict:
    return Verdict(
        verdict.fault,
        verdict.probabilities.copy(),
        verdict.family_probabilities.copy(),
        verdict.uncertainty,
        verdict.conflict,
        verdict.candidates.copy(),
        {
            name: {"probabilities": branch["probabilities"].copy(), "weight": branch["weight"]}
            for name, branch in verdict.branches.items()
        },
        verdict.atypical,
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
