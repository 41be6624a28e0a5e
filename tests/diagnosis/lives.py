"""A made-up transformer whose samples and events go straight to the engine."""

import random
from collections import defaultdict
from dataclasses import replace
from datetime import UTC, datetime, timedelta

from faultgas.diagnosis.conditions import at_time, worst_of
from faultgas.diagnosis.course import Course, Event, Unit, in_order
from faultgas.domain.gases import KEY_GASES
from faultgas.domain.samples import parse_sample
from tests.support import codes

NOW = datetime(2026, 3, 14, 9, tzinfo=UTC)
CALM, ALARM = "none watch", "investigate urgent"


def gases(*five, **more):
    return dict(zip(KEY_GASES, five, strict=True)) | more


CLEAN = gases(15, 8, 6, 4, 0, co=250, co2=2500)
ARC = gases(420, 95, 18, 140, 260, co=260, co2=2500)
SMALL_ARC = gases(60, 15, 6, 14, 25, co=260, co2=2500)


def ago(days):
    return NOW - timedelta(days=days)


def day(days_ago):
    return ago(days_ago).date().isoformat()


class Life:
    """Times are in days before NOW. Items may be given in any order."""

    def __init__(self, diagnoser, seed=1):
        self.diagnoser, self.unit, self.random = diagnoser, Unit(), random.Random(seed)
        self.items = defaultdict(list)

    def details(self, **details):
        self.unit = replace(self.unit, **details)

    def lab(self, days, values, source="lab", **more):
        sample = parse_sample(values | more | {"sampled_at": ago(days), "source": source})
        self.items[sample.place].append(sample)

    def reading(self, days, values):
        self.lab(days, values, "monitor")

    def monitor(self, start, end, values, a_day=4, jitter=0.03):
        """Readings from `start` up to `end`. `values` may be a function of the days ago."""
        for step in range(round((start - end) * a_day)):
            days = start - step / a_day
            row = values(days) if callable(values) else values
            self.reading(days, self.noisy(row, jitter))

    def noisy(self, values, jitter):
        return {
            gas: round(max(ppm * self.random.gauss(1, jitter), 0), 2)
            if isinstance(ppm, int | float) and ppm != 65535
            else ppm
            for gas, ppm in values.items()
        }

    def event(self, days, kind):
        self.items["main_tank", ""].append(Event(kind, ago(days)))

    def courses(self):
        return [Course(self.unit, None, sorted(i, key=in_order)) for i in self.items.values()]

    def answers(self):
        return self.diagnoser.advance(self.courses())[0].answers

    def priorities(self):
        """Each priority that the condition has had, in order."""
        return [change.after for change in self.diagnoser.replay(self.courses())[0].changes]

    @property
    def condition(self):
        conditions = [progress.condition for progress in self.diagnoser.replay(self.courses())]
        return at_time(worst_of(conditions), NOW, timedelta(hours=72))

    def expect(self, priority=None, warning=None, **fields):
        """Each text lists the values that will do."""
        condition = self.condition
        for field, allowed in (({"priority": priority} if priority else {}) | fields).items():
            assert str(condition[field]) in str(allowed).split(), (field, condition["reason"])
        assert not warning or warning in codes(condition), codes(condition)
        return condition
