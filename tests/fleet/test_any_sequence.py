"""After any sequence of changes, an asset is as if it had been given what survives, in order.

A plain ledger keeps what was acknowledged. Changes come from two services on one database, and
often land while another change is between its draft and its transaction.
"""

import random
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial

import pytest
import sqlalchemy as sa

from faultgas.db.schema import assets, compartments
from faultgas.domain.errors import ConflictError, NotFoundError
from faultgas.domain.gases import KEY_GASES
from faultgas.domain.values import read_time
from faultgas.fleet import changes, following, history
from faultgas.fleet import store as store_module
from faultgas.fleet.details import AssetDetails
from faultgas.fleet.events import NewEvent
from faultgas.fleet.filters import SampleFilter
from faultgas.fleet.past_imports import undo_import
from faultgas.fleet.queries import Queries
from faultgas.fleet.standing import Standing
from tests.fleet.calls import import_samples, store_samples
from tests.fleet.test_following import FROM_THE_NETWORKS
from tests.support import ARC, HOT, QUIET, on

PLACES = [("main_tank", None)] * 6 + [("tap_changer", None), ("bushing", "A"), ("bushing", "B")]
KINDS = ["oil_treatment", "repair", "baseline", "monitor_removed", "note"]
DETAILS = [{}, {"fluid": "natural_ester"}, {"year_built": 1970}, {"in_service": False}]
IDENTITY = ("sampled_at", "source", "compartment", "position")
MEASURED = (*KEY_GASES, "furfural")


@dataclass
class Kept:
    fields: dict
    imported: int | None = None
    excluded: bool = False


@dataclass
class Ledger:
    details: dict = field(default_factory=dict)
    samples: dict = field(default_factory=dict)
    events: dict = field(default_factory=dict)


class Sequence:
    """Each step changes the asset, and notes in the ledger what it was told was done."""

    def __init__(self, seed, services):
        self.rng, self.services = random.Random(seed), services
        self.name, self.ledger, self.imports = f"Tx {seed}", Ledger(), []
        self.sources = [["monitor"] * 5 + ["lab"], ["lab"], [None], [None, "lab", "monitor"]][
            seed % 4
        ]
        self.hours = 0
        self.change(changes.put_asset, self.name, AssetDetails(), True)

    def change(self, work, *arguments):
        return self.rng.choice(self.services).change("tester", partial(work, *arguments))

    def step(self):
        steps = [self.post] * 6 + [self.load, self.correct, self.event] * 2
        steps += [self.repeat, self.undo, self.delete, self.forget_event, self.describe, self.join]
        with suppress(NotFoundError):  # The other service removed it first.
            self.rng.choice(steps)()

    def spelled(self):
        return self.rng.choice([self.name, self.name.upper(), self.name.lower()])

    def time(self):
        if self.rng.random() < 0.3:
            return self.rng.randint(-200, self.hours)
        self.hours += self.rng.choice([1, 1, 9, 60, 60, 400])
        return self.hours

    def values(self, hours):
        level = (QUIET, QUIET, ARC, QUIET, HOT)[hours // 1500 % 5]
        if self.rng.random() < 0.1:
            return self.rng.choice([ARC, {"h2": 9}, {"furfural": 900}, QUIET | {"c2h2": 65535}])
        return {gas: round(ppm * self.rng.uniform(0.9, 1.1), 1) for gas, ppm in level.items()}

    def new_samples(self, count):
        found = {}
        for _ in range(count):
            hours, source = self.time(), self.rng.choice(self.sources)
            # One without a source is half an hour off, or its identity would depend on the others.
            key = on(hours=hours + 0.5 * (source is None)), source, *self.rng.choice(PLACES)
            if key not in self.ledger.samples:
                named = {name: part for name, part in zip(IDENTITY, key, strict=True) if part}
                found[key] = named | self.values(hours)
        return found

    def send(self, given):
        posts = [(self.spelled(), fields) for fields in given]
        return store_samples(self.rng.choice(self.services), *posts)

    def post(self):
        new = self.new_samples(self.rng.choice([1, 1, 3, 12]))
        for (key, fields), posted in zip(new.items(), self.send(new.values()), strict=True):
            assert (posted.asset, posted.stored) == (self.name, True)
            self.ledger.samples[key] = Kept(fields)

    def stored(self):
        if not self.ledger.samples:
            raise NotFoundError("")
        key = self.rng.choice(list(self.ledger.samples))
        named = zip(IDENTITY, key, strict=True)
        return key, self.ledger.samples[key], changes.WhichSample(**dict(named))

    def repeat(self):
        _, kept, _ = self.stored()
        same, other = self.send([kept.fields, kept.fields | {"h2": 7777, "furfural": 1}])
        assert same.stored is False
        kept.imported = None
        assert isinstance(other, ConflictError) or "h2" not in kept.fields

    def join(self):
        """The other half of a bottle's results, which no undo of the first half may take."""
        for kept in self.ledger.samples.values():
            if kept.imported and kept.fields.keys().isdisjoint(KEY_GASES) and not kept.excluded:
                half = {name: kept.fields[name] for name in IDENTITY if name in kept.fields} | ARC
                if not isinstance(self.send([half])[0], ConflictError):
                    kept.fields, kept.imported = kept.fields | half, None

    def load(self):
        new = self.new_samples(self.rng.choice([2, 25]))
        new = {key: fields for key, fields in new.items() if key[1] or len(new) < 3}
        if new:
            rows = [(self.name.lower(), fields) for fields in new.values()]
            report = import_samples(self.rng.choice(self.services), rows)
            skipped = {row["row"] for row in report["skipped"]}
            for row, (key, fields) in enumerate(new.items(), 2):
                assert row not in skipped or key in self.ledger.samples, report["skipped"]
                self.ledger.samples.setdefault(key, Kept(fields, report["id"]))
            self.imports += filter(None, [report["id"]])

    def undo(self):
        if self.imports:
            number = self.imports.pop(self.rng.randrange(len(self.imports)))
            self.change(undo_import, number)
            samples = self.ledger.samples.items()
            self.ledger.samples = {key: kept for key, kept in samples if kept.imported != number}

    def correct(self):
        key, kept, which = self.stored()
        given = self.rng.choice([{"excluded": not kept.excluded}, {"c2h2": 55}, {"h2": 3}])
        correction = changes.Correction(**given, note=str(self.rng.random()))
        self.change(changes.correct_sample, self.spelled(), which, correction)
        kept = self.ledger.samples[key]
        kept.excluded = given.pop("excluded", kept.excluded)
        kept.fields = kept.fields | given

    def delete(self):
        key, _, which = self.stored()
        self.change(changes.delete_sample, self.name, which)
        del self.ledger.samples[key]

    def event(self):
        compartment, position = self.rng.choice(PLACES)
        fields = {"kind": self.rng.choice(KINDS), "at": on(hours=self.time())}
        fields |= {"compartment": compartment, "position": self.rng.choice([position, None])}
        event, _ = self.change(changes.add_event, NewEvent(asset=self.spelled(), **fields))
        self.ledger.events[event.id] = fields

    def forget_event(self):
        if self.ledger.events:
            number = self.rng.choice(list(self.ledger.events))
            self.change(changes.delete_event, number)
            del self.ledger.events[number]

    def describe(self):
        given = self.rng.choice(DETAILS) | {"notes": str(self.rng.random())}
        if self.rng.random() < 0.5:
            self.change(changes.patch_asset, self.spelled(), AssetDetails(**given))
            self.ledger.details = self.ledger.details | given
        else:
            self.change(changes.put_asset, self.name, AssetDetails(**given), False)
            self.ledger.details = given

    def check(self):
        store, ledger = self.services[0], self.ledger
        listed = Queries(store).samples(self.name, SampleFilter(limit=1000))["items"]
        expected = [kept.fields | {"excluded": kept.excluded} for kept in ledger.samples.values()]
        assert sorted(map(outline, listed)) == sorted(map(outline, expected))

        self.change(changes.put_asset, "afresh", AssetDetails(**ledger.details), True)
        for fields in ledger.events.values():
            self.change(changes.add_event, NewEvent(asset="afresh", **fields))
        counted = [kept.fields for kept in ledger.samples.values() if not kept.excluded]
        counted.sort(key=lambda fields: fields["sampled_at"])
        store_samples(store, *(("afresh", fields) for fields in counted))
        assert worked_out(store, self.name) == worked_out(store, "afresh")
        self.change(changes.delete_asset, "afresh")


def outline(sample):
    values = [float(sample.get(name, -1)) for name in MEASURED]
    place = sample["compartment"], sample.get("position", "")
    return read_time(sample["sampled_at"]), place, values, sample["excluded"]


def worked_out(store, asset):
    queries = Queries(store)
    with store.reading() as connection:
        columns = sa.select(*assets.c[*Standing._fields, "oil_treated_at"])
        row = connection.execute(columns.where(assets.c.id == asset)).one()
        own = compartments.c.asset_id == asset, compartments.c.condition.is_not(None)
        states = set(connection.scalars(sa.select(compartments.c.state).where(*own)))
    return {
        "columns": row._asdict(),
        "conditions": [
            {name: value for name, value in found.items() if name not in FROM_THE_NETWORKS}
            for found in queries.asset(asset)["compartments"]
        ],
        "changes": [c | {"asset": ""} for c in queries.priority_changes(None, None, asset)],
        "states": states,
    }


@pytest.mark.parametrize("seed", range(4))
def test_an_asset_is_as_if_given_what_survives(store, replica, seed, monkeypatch):
    # So that short histories go every way that long ones do.
    monkeypatch.setattr(following, "CHECKPOINT_INTERVAL", 3)
    monkeypatch.setattr(following, "_FIRST_ROUND", 5)
    monkeypatch.setattr(store_module, "QUICK_REPLAY", 40)
    monkeypatch.setattr(history, "FIRST_PAGE", 8)
    monkeypatch.setattr(history, "SMALL_ASSET", 12)
    sequence, waiting = Sequence(seed, [store, replica]), []
    follow = store_module.Fleet._follow

    def overtaken(fleet, edit, manner):
        """The other change comes before the history is read, or after."""
        changing = edit.actor == "tester" and any(d.changed for d in edit.drafts.values())
        other, early = waiting.pop() if waiting and changing else (None, False)
        if other and early:
            other()
        drafts = follow(fleet, edit, manner)
        if other and not early:
            other()
        return drafts

    monkeypatch.setattr(store_module.Fleet, "_follow", overtaken)
    for number in range(1, 61):
        other = sequence.rng.choice([None, sequence.post, sequence.post, sequence.step])
        waiting.append((other, sequence.rng.random() < 0.5))
        sequence.step()
        waiting.clear()
        if number % 15 == 0:
            sequence.check()
