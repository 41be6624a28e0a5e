"""What holds for any life of a transformer. The lives are random, and seeded."""

import json
import random
from datetime import timedelta
from typing import get_args

import pytest

from faultgas.diagnosis.course import Course, Event, EventKind, Unit, in_order
from faultgas.diagnosis.ranks import RANK
from faultgas.diagnosis.state import read_state, write_state
from faultgas.domain.compartments import COMPARTMENTS, TAP_CHANGERS
from faultgas.domain.fluids import FLUIDS
from faultgas.domain.gases import FAULT_GASES, KEY_GASES
from faultgas.domain.samples import parse_sample
from tests.diagnosis.lives import ARC, CLEAN, ago, random_life


def samples_of(life):
    return [parse_sample(fields) for fields in life]


def last_priority(diagnose, life):
    return diagnose(life[-1], history=life[:-1])["priority"]


def between(first, second, share):
    gases = {gas: first[gas] + share * (second[gas] - first[gas]) for gas in FAULT_GASES}
    at = first["sampled_at"] + share * (second["sampled_at"] - first["sampled_at"])
    return first | gases | {"sampled_at": at}


@pytest.mark.parametrize("source", ["lab", "monitor"])
def test_history_a_file_and_the_stored_steps_agree(diagnoser, diagnose, source):
    rng = random.Random(1)
    for _ in range(15):
        life = random_life(rng, source, 25)
        shuffled = rng.sample(life, len(life))
        briefs = diagnoser.diagnose_series(samples_of(shuffled), ["T1"] * len(life))
        in_file = [brief.diagnosis for brief in briefs]
        by_time = {s["sampled_at"]: found for s, found in zip(shuffled, in_file, strict=True)}
        state = None
        for index, fields in enumerate(life):
            (progress,) = diagnoser.advance([Course(Unit(), state, samples_of([fields]))])
            state = progress.state
            with_history = diagnose(fields, history=rng.sample(life[:index], index))
            for field in ("priority", "reason", "status", "fault", "resample_by", "quality"):
                assert progress.answers[0][field] == with_history[field], (field, index)
                assert by_time[fields["sampled_at"]][field] == with_history[field], (field, index)
            if source == "lab" and with_history["priority"]:
                assert progress.condition["priority"] == with_history["priority"]


def test_the_state_is_the_same_in_any_number_of_steps_and_at_any_detail(diagnoser):
    rng = random.Random(2)
    for _ in range(15):
        samples = samples_of(random_life(rng, "lab", 10) + random_life(rng, "monitor", 40))
        kinds = ["oil_treatment", "baseline", "monitor_removed"]
        events = [Event(rng.choice(kinds), rng.choice(samples).sampled_at) for _ in range(3)]
        items = sorted(samples + events, key=in_order)
        cut = rng.randrange(len(items))
        whole = Course(Unit(), None, items, keep=[cut])
        (full,), (outline,) = diagnoser.advance([whole]), diagnoser.outline([whole])
        (resumed,) = diagnoser.outline([Course(Unit(), full.checkpoints[0], items[cut + 1 :])])
        assert full.state == outline.state == resumed.state
        for field in ("priority", "reason", "since", "findings", "channels", "fault"):
            assert full.condition[field] == resumed.condition[field], field
        assert [(o["priority"], o["fault"]) for o in outline.answers] == [
            (d["priority"], d["fault"]) for d in full.answers
        ]


@pytest.mark.parametrize("source", ["lab", "monitor"])
def test_a_sample_that_lacks_a_gas_never_lowers_its_finding(diagnoser, source):
    def held(progress, gas):
        found = [f["priority"] for f in progress.condition["findings"] if f["gas"] == gas]
        return RANK[found[0]] if found else 0

    rng = random.Random(3)
    checked = 0
    for _ in range(150):
        life = random_life(rng, source, rng.randint(1, 12))
        gas, start = rng.choice(KEY_GASES), life[-1]["sampled_at"]
        later = [
            rng.choice([CLEAN, ARC, life[-1]])
            | {gas: None, "co": 200, "source": rng.choice(["lab", "monitor"])}
            | {"sampled_at": start + timedelta(days=days)}
            for days in sorted(rng.sample(range(1, 900), 4))
        ]
        (before,) = diagnoser.outline([Course(Unit(), None, samples_of(life))])
        (after,) = diagnoser.outline([Course(Unit(), before.state, samples_of(later))])
        assert held(after, gas) >= held(before, gas), (gas, life, later)
        checked += held(before, gas) > 1
    assert checked > 20


def test_rising_samples_between_two_never_lower_the_priority_at_the_second(diagnoser):
    rng = random.Random(4)
    sparse, dense = [], []
    for _ in range(1500):
        life = random_life(rng, "lab", rng.randint(1, 8), complete=True)
        first = life[-1]
        second = first | {"sampled_at": first["sampled_at"] + timedelta(days=rng.uniform(1, 90))}
        size = rng.choice([0.05, 0.2, 1, 5])
        for gas in rng.sample(FAULT_GASES, rng.randint(1, 7)):
            second[gas] += rng.uniform(0, size) * (first[gas] + (3 if gas == "c2h2" else 40))
        shares = sorted(rng.random() for _ in range(rng.randint(1, 8)))
        sparse.append(second | {"history": life})
        dense.append(second | {"history": life + [between(first, second, s) for s in shares]})
    answers = [diagnoser.diagnose(samples_of(group)) for group in (sparse, dense)]
    lowered = [
        (sample, few["reason"], many["reason"])
        for sample, few, many in zip(dense, *answers, strict=True)
        if RANK[many["priority"]] < RANK[few["priority"]]
    ]
    assert not lowered


def test_a_sample_alone_is_a_first_step(diagnoser):
    rng = random.Random(5)
    samples = samples_of(random_life(rng, rng.choice(["lab", "monitor"]), 1)[0] for _ in range(300))
    stepped = diagnoser.advance([Course(Unit(), None, [sample]) for sample in samples])
    for alone, progress in zip(diagnoser.diagnose(samples), stepped, strict=True):
        for field in ("priority", "reason", "advice", "severity", "quality", "resample_by"):
            assert alone[field] == progress.answers[0][field], field


def test_each_diagnosis_has_its_own_list_of_warnings(diagnoser):
    odd = samples_of([ARC | {"colour": "red"}, ARC | {"fluid": "silicone"}, {"h2": 0}, {"h2": 9}])
    before = repr(diagnoser.diagnose(odd * 2))
    for diagnosis in diagnoser.diagnose(odd * 2):
        diagnosis["warnings"].clear()
    assert repr(diagnoser.diagnose(odd * 2)) == before


@pytest.mark.parametrize("source", ["lab", "monitor"])
def test_every_answer_is_worded(diagnoser, source):
    rng = random.Random(7)
    courses = [Course(Unit(), None, samples_of(random_life(rng, source, 30))) for _ in range(40)]
    for progress in diagnoser.advance(courses):
        for found in (*progress.answers, progress.condition):
            for sentence in (found["reason"], found["advice"]):
                assert sentence.endswith("."), sentence
                assert not {"nan", "inf", "None"} & set(sentence.replace(",", " ").split())
            assert found["severity"] >= 0


@pytest.mark.parametrize("year", [1, 1969, 9999])
def test_any_date(diagnose, year):
    first = ago(0).replace(year=year, month=12, day=30)
    history = [CLEAN | {"sampled_at": first}]
    found = diagnose(ARC, sampled_at=first + timedelta(days=1), history=history)
    assert (found["priority"], found["resample_by"][:4] >= f"{year:04}") == ("urgent", True)


def test_any_equipment_with_any_events_gives_answers_that_can_be_stored(diagnoser):
    rng = random.Random(8)
    courses = []
    for _ in range(150):
        compartment = rng.choice(COMPARTMENTS)
        odd = [{}, {}, {"furfural": 2000}, {"c2h2": 0}, {"c2h4": 10**6}, {"fluid": "other"}]
        life = random_life(rng, "lab", rng.randrange(8)) + random_life(rng, "monitor", 20)
        samples = samples_of(s | rng.choice(odd) | {"compartment": compartment} for s in life)
        events = [Event(kind, rng.choice(samples).sampled_at) for kind in get_args(EventKind)]
        unit = Unit(1990, rng.choice(FLUIDS), rng.choice([None, *TAP_CHANGERS]), rng.random() < 0.3)
        courses.append(Course(unit, None, sorted(samples + rng.sample(events, 3), key=in_order)))
    for progress in diagnoser.advance(courses):
        assert write_state(*read_state(progress.state)) == progress.state
        for found in (*progress.answers, progress.condition):
            assert json.dumps(found, allow_nan=False).encode("latin-1")
            assert not {"nan", "inf"} & set(found["reason"].split()), found["reason"]
            assert found["reason"] or not found["priority"]


@pytest.mark.parametrize("source", ["lab", "monitor"])
def test_the_state_stays_small_however_many_samples_it_has_seen(diagnoser, source):
    rising = [
        {gas: ppm + n / 100 for gas, ppm in CLEAN.items()}
        | {"sampled_at": ago(500 - n / 10), "source": source}
        for n in range(1500)
    ]
    (progress,) = diagnoser.outline([Course(Unit(), None, samples_of(rising))])
    assert len(progress.state) < (60_000 if source == "lab" else 8_000)
