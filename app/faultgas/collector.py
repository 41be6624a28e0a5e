"""The former name of `garbage_collection`, until its last callers have moved."""

from faultgas.garbage_collection import collect_garbage_less_often as spare_the_collector

__all__ = ["spare_the_collector"]
