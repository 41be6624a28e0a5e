"""The one path from samples to diagnoses. HTTP, files, the fleet and evaluation call it."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from typing import TypeVar

from msgspec.structs import replace

from faultgas.diagnosis import notices
from faultgas.diagnosis.answers import Answerer
from faultgas.diagnosis.batch import Batch, Judgement
from faultgas.diagnosis.brief import Brief, whole_diagnosis
from faultgas.diagnosis.case import Case
from faultgas.diagnosis.conditions import as_condition, choose_case, condition_cases
from faultgas.diagnosis.course import Course, Progress, Unit
from faultgas.diagnosis.run import Follower, Run, choose_profile, describe, says_more
from faultgas.diagnosis.sources import infer_source
from faultgas.diagnosis.state import Described, write_state
from faultgas.diagnosis.step import take_alone
from faultgas.domain.diagnosis import Diagnosis, Outline
from faultgas.domain.gases import KEY_GASES
from faultgas.domain.samples import Sample
from faultgas.domain.values import Source
from faultgas.model.verdicts import Model
from faultgas.standards.profiles import Profiles

#: Samples diagnosed together. Each call costs a millisecond, and each sample in it 15 kB.
CHUNK = 2048

_NO_DETAILS, _NOTHING_KNOWN = Unit(), Described()
_Answer = TypeVar("_Answer")


class Diagnoser:
    def __init__(self, model: Model, profiles: Profiles | None = None) -> None:
        self.model = model
        self.profiles = profiles or Profiles()
        self._usual_profile = self.profiles.choose()

    def diagnose(self, samples: Sequence[Sample]) -> list[Diagnosis]:
        """Each sample with its own `history`."""
        return list(self.diagnoses(samples))

    def diagnoses(self, samples: Sequence[Sample]) -> Iterator[Diagnosis]:
        """As `diagnose`, but each is built only when it is asked for."""
        for start in range(0, len(samples), CHUNK):
            cases = [
                self._after_history(sample) if sample.history else self._alone(sample, _NO_DETAILS)
                for sample in samples[start : start + CHUNK]
            ]
            yield from map(whole_diagnosis, self._briefs(cases, True))

    def diagnose_series(
        self,
        samples: Sequence[Sample],
        series: Sequence[Hashable],
        units: Mapping[Hashable, Unit] | None = None,
        whole: bool = True,
    ) -> Iterator[Brief]:
        """Each sample, with the earlier samples of its series and compartment as its history.

        A sample stands alone if it has no date, or its series is None. A table does not need the
        `whole` diagnosis in each brief.
        """
        groups: dict[Hashable, list[int]] = defaultdict(list)
        for row, (sample, name) in enumerate(zip(samples, series, strict=True)):
            if name is not None and sample.sampled_at:
                groups[name, sample.place].append(row)
        details = units or {}
        # A compartment takes its steps only as far as the rows that have been asked for.
        steps: list[Iterator[tuple[int, Case]] | None] = [None] * len(samples)
        for rows in groups.values():
            if len(rows) > 1:
                follow = self._follow(samples, rows, details.get(series[rows[0]], _NO_DETAILS))
                for row in rows:
                    steps[row] = follow
        groups.clear()
        ready: dict[int, Case] = {}
        for start in range(0, len(samples), CHUNK):
            cases = []
            for row in range(start, min(start + CHUNK, len(samples))):
                if (coming := steps[row]) is None:
                    cases.append(self._alone(samples[row], details.get(series[row], _NO_DETAILS)))
                    continue
                while row not in ready:
                    taken, case = next(coming)
                    ready[taken] = case
                cases.append(ready.pop(row))
                steps[row] = None
            yield from self._briefs(cases, whole)

    def advance(self, courses: Sequence[Course]) -> Iterator[Progress[Diagnosis]]:
        """Take many compartments' next steps, with a diagnosis for each sample to answer."""
        return self._advance(courses, Answerer.diagnosis, whole=True)

    def outline(self, courses: Sequence[Course]) -> Iterator[Progress[Outline]]:
        """As `advance`, with only the outline of each diagnosis."""
        return self._advance(courses, Answerer.outline, whole=False)

    def _alone(self, sample: Sample, unit: Unit) -> Case:
        profile = self._usual_profile
        if unit is not _NO_DETAILS or says_more(sample, _NOTHING_KNOWN):
            profile = choose_profile(self.profiles, unit, describe(sample, _NOTHING_KNOWN))
        return take_alone(sample, profile, unit.age_of(sample))

    def _after_history(self, sample: Sample) -> Case:
        samples = [*sample.history, sample]
        # An entry that states no source goes with the sample, which is the last in time.
        *_, (_, case) = self._follow(samples, range(len(samples)), _NO_DETAILS, sample.source)
        return case

    def _follow(
        self,
        samples: Sequence[Sample],
        rows: Sequence[int],
        unit: Unit,
        unstated: Source | None = None,
    ) -> Iterator[tuple[int, Case]]:
        """The rows of one compartment's dated samples, with their cases, in order of time."""
        dated = [
            (s.sampled_at.timestamp(), s.source, r) for r in rows if (s := samples[r]).sampled_at
        ]
        if unstated is None:
            stated = {source for _, source, _ in dated if source}
            unstated = infer_source([at for at, source, _ in dated if not source], stated)
        follower = Follower(self.profiles, unit)
        steps = sorted([(at, source or unstated, row) for at, source, row in dated])
        if len({at for at, _, _ in steps}) < len(steps):
            # Of samples with one time, the one with most gas comes last, and so stands.
            steps.sort(key=lambda step: (step[:2], _amounts(samples[step[2]])))
        case, last_at = None, None
        for at, source, row in steps:
            sample = samples[row]
            if case and at == last_at and source == case.source and _repeats(sample, case.sample):
                # A row that is given twice is one sample, and confirms nothing.
                yield row, replace(case, sample=sample)
            else:
                case, last_at = follower.take(sample, source, at), at
                yield row, case

    def _briefs(self, cases: Sequence[Case], whole: bool) -> Iterator[Brief]:
        """One at a time, so that a file's can be written and freed while still in the cache."""
        rows = range(len(cases))
        batch = Batch(self.model, cases, rows, rows if whole else ())
        answerer = Answerer(batch, rows, self.model.version)
        for row, case in enumerate(cases):
            judgement = batch.judgement(row)
            brief = answerer.brief(row, judgement)
            if case.source == "monitor" and case.sample.source is None:
                brief.warnings.append(notices.INFERRED_MONITOR)
            if whole:
                brief.diagnosis = answerer.diagnosis(row, judgement, brief)
            yield brief

    def _advance(
        self,
        courses: Sequence[Course],
        answer: Callable[[Answerer, int, Judgement], _Answer],
        whole: bool,
    ) -> Iterator[Progress[_Answer]]:
        """One at a time, as with `_briefs`."""
        cases: list[Case] = []
        runs = [Run(self.profiles, course, cases) for course in courses]
        answered = [row for run in runs for row in run.answered]
        candidates = []
        first_candidate = len(cases)
        for run in runs:
            found = condition_cases(run.follower.record, run.follower.profile)
            candidates.append(range(len(cases), len(cases) + len(found)))
            cases += found
        judged = [*answered, *range(first_candidate, len(cases))]
        worded = judged if whole else judged[len(answered) :]
        batch = Batch(self.model, cases, judged, set(worded))
        answerer = Answerer(batch, worded, self.model.version)

        for course, run, rows in zip(courses, runs, candidates, strict=True):
            record, standing = run.follower.record, run.standing
            run.settle(cases, batch.calm_priorities)
            condition = None
            if rows:
                row = rows[choose_case([cases[row] for row in rows], record, standing)]
                judgement = batch.judgement(row)
                judgement.priority = standing.priority
                diagnosis = answerer.diagnosis(row, judgement)
                condition = as_condition(diagnosis, cases[row], record, standing)
            answers = [answer(answerer, row, batch.judgement(row)) for row in run.answered]
            unchanged = None if course.items else course.state
            state = unchanged or write_state(record, standing)
            yield Progress(state, answers, condition, run.checkpoints, run.changes)


def _amounts(sample: Sample) -> list[float]:
    """The gases from acetylene back to hydrogen."""
    return [max(0.0, ppm) for ppm in reversed(sample.ppm[: len(KEY_GASES)])]


def _repeats(sample: Sample, other: Sample) -> bool:
    return sample.reported() == other.reported()
