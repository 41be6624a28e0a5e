from contextlib import closing
from datetime import timedelta

import pytest

from faultgas.db import bulk
from faultgas.db.engine import Database
from faultgas.fleet.store import Fleet
from faultgas.settings import Settings
from tests.support import client_for


@pytest.fixture
def store(database_url, diagnoser, monkeypatch):
    """An empty fleet with no service around it, on each kind of database in turn."""
    monkeypatch.setattr(bulk, "WORTH_STAGING", 10)  # So that small imports go as large ones do.
    with closing(Database(Settings(database_url=database_url))) as database:
        yield Fleet(database, diagnoser, timedelta(hours=72))


@pytest.fixture
def replica(store, database_url):
    """Another service on the same database."""
    with closing(Database(Settings(database_url=database_url))) as database:
        yield Fleet(database, store.diagnoser, store.stale_after)


@pytest.fixture
def lite(tmp_path):
    """A client of a service on SQLite alone, for what involves no SQL of its own."""
    with client_for(data_dir=tmp_path / "lite") as client:
        yield client
