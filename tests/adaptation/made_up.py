"""Made-up labelled cases, scattered around one pattern for each class."""

import numpy as np

from faultgas.adaptation.reading import read_cases, records_of
from faultgas.tables.options import ReadOptions
from faultgas.tables.reader import read_file

HEADER = "source,h2,ch4,c2h6,c2h4,c2h2,label"
PATTERNS = {
    "normal": (12, 6, 4, 3, 0.1),
    "PD": (1500, 80, 12, 1, 0.1),
    "D1": (150, 20, 3, 15, 110),
    "D2": (800, 300, 40, 500, 600),
    "T1": (40, 140, 70, 12, 0.1),
    "T2": (70, 420, 130, 230, 0.5),
    "T3": (90, 240, 70, 900, 8),
}


def around(fault, count, seed=0, spread=0.2):
    rng = np.random.default_rng([seed, list(PATTERNS).index(fault)])
    return (PATTERNS[fault] * rng.lognormal(0, spread, (count, 5))).round(2)


def labelled(count, seed=0, **labels):
    """CSV text with `count` cases of each named pattern, under the label given for it."""
    lines = [
        f"{'abc'[number % 3]},{','.join(map(str, ppm))},{label}"
        for fault, label in labels.items()
        for number, ppm in enumerate(around(fault, count, seed))
    ]
    return "\n".join([HEADER, *lines])


def cases_in(text):
    return read_cases(records_of(read_file(text.encode(), ReadOptions())))[0]


AS_THEY_ARE = {fault: fault for fault in PATTERNS}
