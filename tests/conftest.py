import os

import pytest
from hypothesis import HealthCheck, settings

from faultgas.diagnosis.loading import load_diagnoser
from faultgas.domain.samples import parse_sample
from faultgas.settings import BUNDLED_MODELS
from tests.support import client_for, running_postgres

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")

# A developer's own settings, above all a real database, must never reach a test.
for name in [name for name in os.environ if name.startswith("FAULTGAS_")]:
    del os.environ[name]


@pytest.fixture(scope="session")
def diagnoser():
    return load_diagnoser(BUNDLED_MODELS)[0]


@pytest.fixture(scope="session")
def diagnose(diagnoser):
    return lambda *fields, **more: diagnoser.diagnose([parse_sample(dict(*fields, **more))])[0]


@pytest.fixture(scope="session")
def client(tmp_path_factory):
    """For tests that store nothing."""
    with client_for(data_dir=tmp_path_factory.mktemp("data")) as client:
        yield client


@pytest.fixture(scope="session")
def postgres():
    with running_postgres() as server:
        yield server


@pytest.fixture(params=["sqlite", "postgresql"])
def database_url(request, tmp_path):
    if request.param == "sqlite":
        return f"sqlite:///{tmp_path}/faultgas.db"
    return request.getfixturevalue("postgres").new_database()


@pytest.fixture
def fleet(database_url):
    """A client of a service with an empty database, of each kind in turn."""
    with client_for(database_url=database_url) as client:
        yield client
