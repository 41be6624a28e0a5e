import pytest

from faultgas.diagnosis.periods import DAY
from faultgas.diagnosis.sources import infer_source


@pytest.mark.parametrize(
    ("days", "stated", "source"),
    [
        ([0], [], "lab"),
        ([0], ["monitor"], "monitor"),
        ([0], ["monitor", "lab"], "lab"),
        ([0, 1], [], "lab"),
        ([0, 0.25], [], "monitor"),
        ([2, 0, 1], ["lab"], "monitor"),
        ([0, 2, 4], ["monitor"], "lab"),
        ([0, 0, 0, 300], [], "lab"),
        ([0, 180, 360, 361, 362], [], "lab"),
        ([*range(100), 400, 800, 1200], [], "monitor"),
    ],
)
def test_spacing_tells_a_monitor_from_a_laboratory(days, stated, source):
    assert infer_source([day * DAY for day in days], stated) == source
