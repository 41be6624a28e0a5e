"""Whether samples that do not say so are a laboratory's or a monitor's."""

from collections.abc import Collection, Iterable
from itertools import pairwise

from faultgas.diagnosis.periods import DAY
from faultgas.domain.values import Source

#: Only this many of the newest times count.
SPACING_SAMPLES = 50
#: Samples whose median spacing is under this are a monitor's.
MONITOR_SPACING = 2 * DAY
#: Two samples alone must be closer, because a laboratory resamples an arc the next day.
MONITOR_PAIR_SPACING = DAY / 2


def infer_source(seconds: Iterable[float], stated: Collection[Source] = ()) -> Source:
    """The one source of a compartment's samples that state none, from their times.

    A lone sample goes with the compartment's other samples, if they all state the same source.
    """
    times = sorted(set(seconds))[-SPACING_SAMPLES:]
    if len(times) < 2:
        return "monitor" if set(stated) == {"monitor"} else "lab"
    spacing = MONITOR_SPACING if len(times) > 2 else MONITOR_PAIR_SPACING
    short_gaps = sum(later - earlier < spacing for earlier, later in pairwise(times))
    return "monitor" if 2 * short_gaps > len(times) - 1 else "lab"
