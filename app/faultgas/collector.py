"""Keeps Python's cycle collector from going over the same objects again and again."""

import gc


def spare_the_collector() -> None:
    """Call once a process has loaded. Rows and diagnoses are many, and hold no cycles."""
    gc.freeze()
    gc.set_threshold(50_000, 20, 20)
