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
        return next(self.diagnoser.advance(self.courses())).answers

    def priorities(self):
        """Each priority that the condition has had, in order."""
        return [change.after for change in next(self.diagnoser.outline(self.courses())).changes]

    @property
    def condition(self):
        conditions = [progress.condition for progress in self.diagnoser.outline(self.courses())]
        return at_time(worst_of(conditions), NOW, timedelta(hours=72))

    def expect(self, priority=None, warning=None, **fields):
        """Each text lists the values that will do."""
        condition = self.condition
        for field, allowed in (({"priority": priority} if priority else {}) | fields).items():
            assert str(condition[field]) in str(allowed).split(), (field, condition["reason"])
        assert not warning or warning in codes(condition), codes(condition)
        return condition


def random_life(rng, source, count, complete=False):
    """Samples' fields, in order of time: gas that rests, creeps, jumps and vanishes."""
    gaps = [1, 7, 30, 80, 200, 400] if source == "lab" else [1 / 24, 0.25, 0.25, 1, 5, 40]
    at, life = ago(9000) + timedelta(seconds=rng.randrange(10**7)), []
    scale = rng.choice([0.5, 2, 6, 30])
    levels = {gas: (ppm or 0.2) * rng.uniform(0, scale) for gas, ppm in CLEAN.items()}
    levels |= {"co": rng.uniform(50, 900), "co2": rng.uniform(500, 6000)}
    for _ in range(count):
        at += timedelta(days=rng.choice(gaps))
        factor = rng.choice([1, 1, 1, 1, 1.05, 1.15, 1.4, 0.8, 0.1])
        levels = {gas: ppm * factor for gas, ppm in levels.items()}
        if rng.random() < 0.2:
            gas = rng.choice(KEY_GASES)
            levels[gas] += rng.choice([0.5, 2, 10]) * (3 if gas == "c2h2" else 40)
        values = {gas: round(ppm * rng.gauss(1, 0.05), 1) for gas, ppm in levels.items()}
        values["co2"] += 1
        if not complete and rng.random() < 0.25:
            gas = rng.choice(KEY_GASES)
            values |= rng.choice([{gas: None}, {gas: "<1"}, {gas: "<20"}, {gas: 65535}])
        elif not complete and rng.random() < 0.05:
            values = dict.fromkeys(values, 0)
        life.append(values | {"sampled_at": at, "source": source})
    return life
