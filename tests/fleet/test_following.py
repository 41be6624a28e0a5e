"""Whatever way samples come and go, what is stored equals one pass of the engine over them."""

import random
from datetime import UTC, datetime
from functools import partial

import orjson
import pytest

from faultgas.diagnosis.conditions import at_time
from faultgas.diagnosis.course import Course, Event, Unit, in_order
from faultgas.diagnosis.sources import infer_source
from faultgas.domain.samples import parse_sample
from faultgas.domain.values import read_time
from faultgas.fleet import changes, history
from faultgas.fleet import store as store_module
from faultgas.fleet.events import NewEvent
from faultgas.fleet.intake import Post, add_samples
from faultgas.fleet.queries import Queries
from tests.fleet.calls import conditions, import_samples, store_samples
from tests.support import ARC, HOT, QUIET, on

#: Their last digits depend on the size of the batch.
FROM_THE_NETWORKS = {
    *("probabilities", "family_probabilities", "branches", "uncertainty", "conflict", "increase")
}


def life(rng, count):
    """A monitor and a laboratory on one tank, through an arc, a treatment and a hot spot."""
    samples, hours = [], 0
    for number in range(count):
        hours += rng.choice([1, 2, 9, 30, 200])
        level = (QUIET, ARC, QUIET, QUIET, HOT)[5 * number // count]
        values = {gas: round(ppm * rng.uniform(0.9, 1.1), 2) for gas, ppm in level.items()}
        values |= {"c2h2": 65535} if number % 37 == 5 else {}
        samples.append(values | {"sampled_at": on(hours=hours), "source": "monitor"})
        if number % 19 == 0:
            samples.append(level | {"sampled_at": on(hours=hours), "source": "lab"})
    return samples


def assert_as_in_one_pass(store, asset, samples, events=()):
    items = [parse_sample(fields) for fields in samples]
    unstated = [sample for sample in items if not sample.source]
    stated = {sample.source for sample in items} - {None}
    source = infer_source([sample.sampled_at.timestamp() for sample in unstated], stated)
    for sample in unstated:
        sample.source = source
    items += [Event(kind, read_time(at)) for kind, at in events]
    items.sort(key=in_order)
    (expected,) = store.diagnoser.outline([Course(Unit(), None, items)])

    (stored,) = conditions(store, asset)
    condition = at_time(expected.condition, datetime.now(UTC), store.stale_after)
    for name, value in orjson.loads(orjson.dumps(condition)).items():
        assert stored[name] == value or name in FROM_THE_NETWORKS, name
    by_time = {}
    for index, before, after in expected.changes:
        at = in_order(items[index])[0]
        by_time[at] = by_time.get(at, (before,))[0], after
    moved = [(at, *m) for at, m in by_time.items() if m[0] != m[1] and m != (None, "none")]
    found = Queries(store).priority_changes(None, None, asset)[::-1]
    assert [(read_time(c["at"]).timestamp(), c["before"], c["after"]) for c in found] == moved


@pytest.mark.parametrize("seed", range(2))
def test_the_order_of_arrival_never_matters(store, seed, monkeypatch):
    monkeypatch.setattr(history, "SMALL_ASSET", 100)
    rng = random.Random(seed)
    samples = life(rng, 260)
    events = [
        ("oil_treatment", samples[115]["sampled_at"]),
        ("baseline", samples[250]["sampled_at"]),
    ]
    waiting, pending = rng.sample(samples, len(samples)), events.copy()
    while waiting:
        size = rng.choice([1, 1, 5, 30])
        some, waiting = [("T1", fields) for fields in waiting[:size]], waiting[size:]
        if size > 1 and rng.random() < 0.5:
            import_samples(store, some)
        else:
            store_samples(store, *some)
        if pending and (rng.random() < 0.2 or not waiting):
            for kind, at in pending:
                store.change("", partial(changes.add_event, NewEvent(asset="T1", kind=kind, at=at)))
            pending = []
    assert_as_in_one_pass(store, "T1", samples, events)

    for fields in rng.sample(samples, 6):
        which = changes.WhichSample(sampled_at=fields["sampled_at"], source=fields["source"])
        samples.remove(fields)
        if rng.random() < 0.5:
            store.change("", partial(changes.delete_sample, "T1", which))
        else:
            excluded = changes.Correction(excluded=True, note="Air in the syringe.")
            store.change("", partial(changes.correct_sample, "T1", which, excluded))
        assert_as_in_one_pass(store, "T1", samples, events)


def test_samples_without_a_source_end_the_same_in_any_order(store):
    days = [0, 0.1, 0.2, 100, 200, 300, 400, 401]
    samples = [(ARC if day == 401 else QUIET) | {"sampled_at": on(day)} for day in days]
    for asset, order in (("A", samples), ("B", samples[::-1])):
        for count, fields in enumerate(order, 1):
            store_samples(store, (asset, fields))
            assert_as_in_one_pass(store, asset, order[:count])


def test_each_answer_is_that_of_the_sample_with_its_history(store, diagnose):
    samples = [s for s in life(random.Random(3), 70) if s["source"] == "monitor"]
    answers = [store_samples(store, ("T1", fields))[0].diagnosis for fields in samples]
    repeats = [posted.diagnosis for posted in store_samples(store, *(("T1", s) for s in samples))]
    for at, fields in enumerate(samples):
        expected = diagnose(fields, history=samples[:at])
        for name in ("priority", "fault", "reason", "status"):
            assert answers[at][name] == repeats[at][name] == expected[name], (at, name)


def steady_readings(count):
    rng = random.Random(0)
    return [
        {gas: round(ppm * rng.gauss(1, 0.03), 2) for gas, ppm in QUIET.items()}
        | {"sampled_at": on(hours=minute / 60), "source": "monitor"}
        for minute in range(count)
    ]


def test_a_post_loads_no_history_and_a_late_one_only_a_little(store, monkeypatch):
    *readings, newest = steady_readings(1500)
    late = readings.pop(300)
    import_samples(store, [("T1", fields) for fields in readings])
    advance, steps = store.diagnoser.advance, []

    def counted(courses):
        steps.extend(item for course in courses for item in course.items)
        return advance(courses)

    monkeypatch.setattr(store.diagnoser, "advance", counted)
    store_samples(store, ("T1", newest))
    assert len(steps) == 1
    store_samples(store, ("T1", late))
    assert 2 < len(steps) < 200
    assert_as_in_one_pass(store, "T1", [*readings, late, newest])


def test_a_post_with_much_to_replay_leaves_the_shared_transaction(store, monkeypatch):
    monkeypatch.setattr(store_module, "QUICK_REPLAY", 50)
    readings = steady_readings(400)
    import_samples(store, [("T1", fields) for fields in readings])
    arc = ARC | {"sampled_at": on(-1), "source": "lab"}
    slow, quick = add_samples(store, [Post.of(name, parse_sample(arc)) for name in ("T1", "T2")])
    assert (slow, quick.stored, conditions(store, "T1")[0]["priority"]) == (None, True, "none")
    assert store_samples(store, ("T1", arc))[0].stored
    assert_as_in_one_pass(store, "T1", [*readings, arc])


def test_a_lone_sample_without_a_source_goes_with_the_samples_that_survive(store):
    readings, lone = steady_readings(300), ARC | {"sampled_at": on(1)}
    bottle = QUIET | {"sampled_at": on(-1), "source": "lab"}
    store_samples(store, *(("T1", fields) for fields in (bottle, *readings)))
    store.change("", partial(changes.delete_sample, "T1", changes.WhichSample(sampled_at=on(-1))))
    store_samples(store, ("T1", lone))
    assert_as_in_one_pass(store, "T1", [*readings, lone])
