"""Keeps Python's cycle collector from going over the same objects again and again."""

import gc


def collect_garbage_less_often() -> None:
    """Modules, rows and diagnoses are many, and hold few cycles.

    At Python's default thresholds, looking for cycles takes a tenth of start-up, and of a long
    file's time. What exists at the call is never looked at again.
    """
    gc.freeze()
    gc.set_threshold(50_000, 20, 20)
