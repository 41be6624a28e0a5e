"""Keeps Python's cycle collector from going over the same objects again and again."""

import gc


def collect_garbage_less_often() -> None:
    """Call once a process has loaded. Rows and diagnoses are many, and hold no cycles.

    At Python's default thresholds, looking for cycles takes over a tenth of a long file's time.
    """
    gc.freeze()
    gc.set_threshold(50_000, 20, 20)
