import pytest

from tests.diagnosis.lives import Life


@pytest.fixture
def unit(diagnoser):
    return Life(diagnoser)
