"""The engine's stories, told to the service over HTTP."""

import random
from datetime import UTC, datetime

import pytest

from tests.diagnosis import lives
from tests.diagnosis.lives import ARC, CLEAN, Life, ago
from tests.diagnosis.test_stories import *  # noqa: F403
from tests.fleet import calls
from tests.support import client_for


class StoredLife(Life):
    def __init__(self, client, name):
        self.client, self.name, self.random = client, name, random.Random(1)

    def send(self, method, path, **body):
        response = self.client.request(method, path, **body)
        assert response.is_success, response.text

    def details(self, **details):
        self.send("PUT", calls.path(self.name), json=details)

    def lab(self, days, values, source="lab", **more):
        sample = values | more | {"sampled_at": ago(days).isoformat(), "source": source}
        self.send("POST", f"{calls.path(self.name)}/samples", json=sample)

    def monitor(self, start, end, values, a_day=4, jitter=0.03):
        rows = []
        for step in range(round((start - end) * a_day)):
            days = start - step / a_day
            row = self.noisy(values(days) if callable(values) else values, jitter)
            cells = {gas: "" if ppm is None else ppm for gas, ppm in row.items()}
            rows.append((self.name, cells | {"date": ago(days).isoformat()}))
        self.send("POST", "/v1/import?source=monitor&decimal=point", content=calls.as_csv(rows))

    def event(self, days, kind):
        event = {"asset": self.name, "kind": kind, "at": ago(days).isoformat()}
        self.send("POST", "/v1/events", json=event)

    @property
    def condition(self):
        return calls.condition(self.client, self.name)


@pytest.fixture(scope="module")
def service(tmp_path_factory):
    with client_for(data_dir=tmp_path_factory.mktemp("stories")) as client:
        yield client


@pytest.fixture
def unit(service, request, monkeypatch):
    monkeypatch.setattr(lives, "NOW", datetime.now(UTC).replace(minute=0, second=0, microsecond=0))
    return StoredLife(service, request.node.name)


def test_id_in_another_case(unit):
    unit.lab(200, CLEAN)
    StoredLife(unit.client, unit.name.upper()).lab(1, ARC)
    unit.expect("urgent")
