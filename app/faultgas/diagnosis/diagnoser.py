"""The one path from samples to diagnoses. HTTP, the commands and evaluation all call it."""

import math
from collections.abc import Hashable, Iterator, Sequence

import numpy as np

from faultgas.diagnosis import notices
from faultgas.diagnosis.severity import Severity, assess, priority
from faultgas.diagnosis.status_report import no_status, report_status
from faultgas.diagnosis.trends import Timeline, with_own_histories
from faultgas.domain.arrays import Floats
from faultgas.domain.diagnosis import Diagnosis
from faultgas.domain.faults import DESCRIPTIONS, FAMILIES, GasLevel
from faultgas.domain.gases import GASES
from faultgas.domain.samples import Notice, Sample
from faultgas.model.verdicts import NO_VERDICT, Model, Verdict
from faultgas.standards.ieee import OVER_TABLE_1, Trends, dga_status
from faultgas.standards.methods import Answers, apply_methods
from faultgas.standards.triangles import TRIANGLE_1_GASES

#: Samples diagnosed together. Their arrays stay in the processor's cache.
CHUNK = 256

_BLANK = [math.nan] * len(GASES)
_NO_SIGNAL = no_status("Check the monitor, or take a laboratory sample.")
_OUT_OF_SCOPE = no_status("Use the guide for this fluid or compartment.")


class Diagnoser:
    """Diagnoses may share their constant parts, so callers copy before they change one."""

    def __init__(self, model: Model) -> None:
        self.model = model

    def diagnose(self, samples: Sequence[Sample]) -> list[Diagnosis]:
        """Each sample with its own `history`."""
        diagnoses = []
        for start in range(0, len(samples), CHUNK):
            chunk = samples[start : start + CHUNK]
            timeline = with_own_histories(chunk) if any(s.history for s in chunk) else None
            diagnoses += self._diagnose(chunk, timeline, slice(len(chunk)), True)
        return diagnoses

    def diagnose_series(
        self,
        samples: Sequence[Sample],
        series: Sequence[Hashable],
        rows: Sequence[int] | None = None,
        branches: bool = True,
    ) -> Iterator[Diagnosis]:
        """Each sample, or those at `rows`, with the earlier samples of its series as history.

        A series of None has no history. `branches=False` leaves that field empty.
        """
        dated = any(
            s.sampled_at and name is not None for s, name in zip(samples, series, strict=True)
        )
        timeline = Timeline(samples, series) if dated else None
        rows = range(len(samples)) if rows is None else rows
        for start in range(0, len(rows), CHUNK):
            chunk = rows[start : start + CHUNK]
            yield from self._diagnose([samples[row] for row in chunk], timeline, chunk, branches)

    def _diagnose(
        self,
        samples: Sequence[Sample],
        timeline: Timeline | None,
        rows: Sequence[int] | slice,
        branches: bool,
    ) -> list[Diagnosis]:
        refusals = [_refusal(sample) for sample in samples]
        ppm = np.array([_BLANK if no else s.ppm for s, no in zip(samples, refusals, strict=True)])
        ages = np.array([sample.age_years for sample in samples], dtype=np.float64)
        trends: Trends | None = None
        sources = [sample.source for sample in samples]
        if timeline is not None:
            trends = timeline.trends(rows)
            sources = timeline.sources(rows)
        status = dga_status(ppm, ages, trends)
        severity = assess(status, trends)

        diagnoses: list[Diagnosis] = []
        version = self.model.version
        for row, (sample, refusal, source, verdict, report, answers, findings) in enumerate(
            zip(
                samples,
                refusals,
                sources,
                self._verdicts(ppm[:, :5], severity, branches),
                report_status(status),
                apply_methods(ppm),
                severity.findings(),
                strict=True,
            )
        ):
            fault = verdict.fault
            warnings = [*sample.warnings]
            if refusal:
                report = _NO_SIGNAL if refusal is notices.NO_SIGNAL else _OUT_OF_SCOPE
                warnings.append(refusal)
            else:
                if source != sample.source and source == "monitor":
                    warnings.append(notices.INFERRED_MONITOR)
                if sample.non_detects:
                    limits = status.limits[row, OVER_TABLE_1].tolist()
                    warnings += notices.coarse_non_detects(sample, limits)
                _add_notes(warnings, sample, verdict, answers)
            level = report["level"]
            diagnoses.append(
                {
                    "id": sample.id,
                    "priority": None if level is None else priority(level, fault, *findings),
                    "fault": fault,
                    "family": FAMILIES[fault] if fault else None,
                    "description": DESCRIPTIONS[fault] if fault else "No diagnosis is possible",
                    "probabilities": verdict.probabilities,
                    "uncertainty": verdict.uncertainty,
                    "conflict": verdict.conflict,
                    "candidates": verdict.candidates,
                    "branches": verdict.branches,
                    "status": report,
                    "methods": answers.methods,
                    "source": source,
                    "warnings": warnings,
                    "model_version": version,
                }
            )
        return diagnoses

    def _verdicts(self, ppm: Floats, severity: Severity, branches: bool) -> list[Verdict]:
        if not math.isnan(ppm.sum()):
            return self.model.verdicts(ppm, severity.level, branches)
        complete = ~np.isnan(ppm).any(axis=1)
        partial = ~complete & severity.over_a_limit & (ppm[:, TRIANGLE_1_GASES].sum(axis=1) > 0)
        # A partial sample cannot show that all is well, so it is never called normal.
        level = np.where(complete, severity.level, GasLevel.HIGH)
        verdicts = [NO_VERDICT] * len(ppm)
        for chosen, judge in (
            (complete, self.model.verdicts),
            (partial, self.model.partial_verdicts),
        ):
            if chosen.any():
                found = judge(ppm[chosen], level[chosen], branches)
                for row, verdict in zip(np.flatnonzero(chosen).tolist(), found, strict=True):
                    verdicts[row] = verdict
        return verdicts


def _refusal(sample: Sample) -> Notice | None:
    if not sample.has_signal:
        return notices.NO_SIGNAL
    return None if sample.in_scope else notices.OUT_OF_SCOPE


def _add_notes(warnings: list[Notice], sample: Sample, verdict: Verdict, answers: Answers) -> None:
    key_gases = sample.ppm[:5]
    if math.isnan(sum(key_gases)):
        warnings.append(notices.missing_gases(tuple(map(math.isnan, key_gases))))
    elif verdict.atypical:
        warnings.append(notices.ATYPICAL)
    faulty = verdict.fault not in (None, "normal")
    if faulty and answers.depends_on_floor:
        warnings.append(notices.PENTAGON_FLOOR)
    paper = answers.methods["co2_co"]
    if paper == "paper_overheating" or (faulty and paper == "paper_involved"):
        warnings.append(notices.PAPER[paper])
    if answers.methods["c2h2_h2"] == "tap_changer":
        warnings.append(notices.TAP_CHANGER)
