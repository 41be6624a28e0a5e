"""One course in the engine: its steps first, and its standing once they are judged."""

from collections.abc import Sequence

import msgspec

from faultgas.diagnosis.case import Case
from faultgas.diagnosis.course import Change, Course, Event, Unit
from faultgas.diagnosis.standing import note_calm_priority, update_priority
from faultgas.diagnosis.state import (
    NEVER,
    Described,
    OpenFinding,
    Record,
    freeze,
    read_state,
    write_state,
)
from faultgas.diagnosis.step import open_findings, take_event, take_sample
from faultgas.domain.faults import Priority
from faultgas.domain.samples import Sample
from faultgas.domain.values import Source
from faultgas.standards.profiles import Profile, Profiles


class Follower:
    """A compartment's record, with the profile that its unit and its samples call for."""

    def __init__(self, profiles: Profiles, unit: Unit, record: Record | None = None) -> None:
        self._profiles, self._unit = profiles, unit
        self.record = record or Record()
        self.profile = choose_profile(profiles, unit, self.record.described)

    def take(self, sample: Sample, source: Source, at: float) -> Case:
        known = self.record.described
        if says_more(sample, known):
            self.record.described = describe(sample, known)
            self.profile = choose_profile(self._profiles, self._unit, self.record.described)
        return take_sample(self.record, sample, source, at, self.profile, self._unit)


def says_more(sample: Sample, known: Described) -> bool:
    """False for most samples, which name nothing but their gases."""
    return bool(
        sample.fluid_given
        or sample.fluid != "mineral"
        or sample.compartment != known.compartment
        or sample.position
        or sample.tap_changer
        or sample.shared_oil
        or known.fluid == "other"
    )


def describe(sample: Sample, known: Described) -> Described:
    """What a sample states of the equipment stands until another states otherwise.

    But `other` stands for its own sample only, since it switches most limits off.
    """
    fluid = None if known.fluid == "other" else known.fluid
    stated = sample.fluid_given or sample.fluid != "mineral"
    return Described(
        sample.compartment,
        known.position or sample.position,
        sample.fluid if stated else fluid,
        sample.tap_changer or known.tap_changer,
        sample.shared_oil or known.shared_oil,
    )


def choose_profile(profiles: Profiles, unit: Unit, known: Described) -> Profile:
    return profiles.choose(
        known.fluid or unit.fluid,
        known.compartment,
        unit.tap_changer or known.tap_changer,
        unit.shared_oil or known.shared_oil,
        unit.limits,
    )


class Run:
    """Takes a course's steps, and adds their cases to those of the batch."""

    def __init__(self, profiles: Profiles, course: Course, cases: list[Case]) -> None:
        record, self.standing = read_state(course.state)
        self.follower = Follower(profiles, course.unit, record)
        #: The rows of the samples to answer.
        self.answered: list[int] = []
        self.changes: list[Change] = []
        self.checkpoints: list[bytes] = []
        #: For each item: its time, its row or None for an event, and the findings after it.
        self._steps: list[tuple[float, int | None, tuple[OpenFinding, ...]]] = []
        self._frozen: dict[int, msgspec.Raw] = {}
        answer = None if course.answer is None else set(course.answer)
        keep = set(course.keep)
        for index, item in enumerate(course.items):
            if isinstance(item, Event):
                take_event(record, item)
                self._steps.append((item.at.timestamp(), None, open_findings(record)))
            else:
                assert item.sampled_at is not None
                assert item.source is not None
                at = item.sampled_at.timestamp()
                case = self.follower.take(item, item.source, at)
                if answer is None or index in answer:
                    self.answered.append(len(cases))
                self._steps.append((at, len(cases), case.confirmed))
                cases.append(case)
            if index in keep:
                self._frozen[index] = freeze(record)

    def settle(self, cases: Sequence[Case], calm_priorities: Sequence[Priority | None]) -> None:
        """Work out the standing after each step, from what each sample's status calls for."""
        standing = self.standing
        for index, (at, row, findings) in enumerate(self._steps):
            before = standing.priority
            if row is not None and (calm := calm_priorities[row]):
                note_calm_priority(standing, cases[row].source or "lab", calm, at)
            if row is not None or standing.since != NEVER:
                update_priority(standing, findings, at)
            if standing.priority != before:
                self.changes.append(Change(index, before, standing.priority))
            if index in self._frozen:
                self.checkpoints.append(write_state(self._frozen[index], standing))
