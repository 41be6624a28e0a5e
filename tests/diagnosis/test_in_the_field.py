"""A real fleet beside a commercial tool's verdicts, and two real monitors."""

from collections import Counter
from itertools import pairwise

import pytest

from faultgas.diagnosis.brief import Brief
from faultgas.diagnosis.course import Course, Unit, in_order
from faultgas.diagnosis.ranks import ALARMS
from faultgas.tables.options import ReadOptions
from faultgas.tables.reader import read_file
from faultgas.tables.results import diagnose_rows
from tests.support import shared


def test_the_main_tanks_of_a_real_fleet(diagnoser):
    """`pytest -s` prints the table in docs/watching.md."""
    file = read_file(shared("field/toa-fleet.csv").read_bytes(), ReadOptions())
    table = Counter(
        (row.under("dga_result"), found.priority)
        for row, found in diagnose_rows(file, diagnoser, whole=False)
        if row.under("apprtype") == "XFMR" and isinstance(found, Brief)
    )

    def share(levels, priorities):
        rows = {key: count for key, count in table.items() if key[0] in levels}
        return sum(count for key, count in rows.items() if key[1] in priorities) / sum(
            rows.values()
        )

    for level in ("1", "2", "3", "4", ""):
        print(level, [table[level, p] for p in (None, "none", "watch", *ALARMS)])
    assert share({"1"}, ALARMS) <= 0.05
    assert share({"3", "4"}, ALARMS) >= 0.85
    assert share({"1", "2", "3", "4", ""}, ["urgent"]) <= 0.045


def follow(diagnoser, name):
    """Each reading with the condition after it."""
    options = ReadOptions(source="monitor", dates="dmy")
    rows = read_file(shared(f"field/{name}").read_bytes(), options).rows
    readings = sorted((row.sample for row in rows if not row.skipped), key=in_order)
    state, conditions = None, []
    for start in range(0, len(readings), 500):
        (progress,) = diagnoser.outline(
            [Course(Unit(), state, readings[start:][:500], keep=range(500))]
        )
        then = diagnoser.outline([Course(Unit(), kept, []) for kept in progress.checkpoints])
        state, conditions = progress.state, conditions + [step.condition for step in then]
    return list(zip(readings, conditions, strict=True))


@pytest.mark.parametrize("name", ["monitor-uk.csv", "monitor-es.csv"])
def test_a_real_monitor(diagnoser, name):
    followed = follow(diagnoser, name)
    priorities = [condition["priority"] for _, condition in followed]
    changes = {
        field: sum(a[field] != b[field] for (_, a), (_, b) in pairwise(followed))
        for field in ("priority", "fault", "quality")
    }
    in_alarm = sum(priority in ALARMS for priority in priorities) / len(followed)
    print(name, len(followed), in_alarm, changes)
    assert max(changes.values()) < len(followed) / 100, changes
    if name == "monitor-es.csv":
        assert set(priorities) == {"none", "watch"}
    else:
        assert in_alarm <= 0.35
        burst = next(n for n, (reading, _) in enumerate(followed) if reading.ppm[0] > 1000)
        assert priorities[burst + 1] == "urgent"
