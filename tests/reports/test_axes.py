from datetime import UTC, datetime

from hypothesis import given
from hypothesis import strategies as st

from faultgas.reports.axes import time_ticks, value_ticks


@given(st.floats(0, 1e6).map(lambda value: round(value, 6)))
def test_the_value_axis_starts_at_zero_and_holds_the_highest(highest):
    ticks = value_ticks(highest)
    assert ticks[0] == 0
    assert ticks[-1] >= highest * (1 - 1e-9) and ticks[-1] > 0  # noqa: PT018
    assert 2 <= len(ticks) <= 6


@given(st.floats(-2e9, 2e9), st.floats(1, 4e9))
def test_time_ticks_lie_on_the_axis_and_there_is_always_one(first, length):
    ticks = time_ticks(first, first + length, 4)
    assert 1 <= len(ticks) <= 7
    assert all(first <= time <= first + length for time, _ in ticks)


def test_time_ticks_are_round_dates():
    def labels(first, last):
        ends = (datetime(*time, tzinfo=UTC).timestamp() for time in (first, last))
        return [label for _, label in time_ticks(*ends, 4)]

    assert labels((1994, 6, 1), (2011, 1, 1)) == ["1995", "2000", "2005", "2010"]
    assert labels((2024, 2, 10), (2024, 12, 1)) == ["Apr 2024", "Jul 2024", "Oct 2024"]
    assert labels((2024, 3, 1, 13), (2024, 3, 2, 9)) == ["18:00", "2 Mar", "06:00"]
