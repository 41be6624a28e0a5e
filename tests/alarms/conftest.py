import pytest

from faultgas.services import alarms, delivery
from tests.alarms.support import Receiver
from tests.support import client_for


@pytest.fixture(autouse=True)
def _quick(monkeypatch):
    monkeypatch.setattr(alarms, "SWEEP_SECONDS", 0.2)
    monkeypatch.setattr(delivery, "POLL_SECONDS", 0.05)


@pytest.fixture
def receiver():
    with Receiver().listening() as receiver:
        yield receiver


@pytest.fixture
def service(database_url, receiver):
    """With each kind of database in turn, and a webhook to `receiver`."""
    with client_for(database_url=database_url, **receiver.settings) as client:
        yield client
