"""Whether a file's rows are a laboratory's or a monitor's."""

from collections.abc import Mapping, Sequence
from datetime import datetime

from faultgas.diagnosis.sources import infer_source
from faultgas.domain.values import Source, read_time
from faultgas.tables.cells import Cell, text_of
from faultgas.tables.vocabulary import word_set, words

_SOURCES: dict[Source, frozenset[str]] = {
    "lab": word_set("lab laboratory laboratorio laboratoire labor manual offline лаборатория"),
    "monitor": word_set("monitor online монитор"),
}


def source_named(cell: Cell) -> Source | None:
    """Another word, such as a laboratory's name, leaves it to the spacing of the samples."""
    found = words(text_of(cell))
    return next((source for source, names in _SOURCES.items() if names.intersection(found)), None)


def monitored_rows(
    assets: Sequence[str | None], fields: Mapping[str, Sequence[object]]
) -> set[int]:
    """The rows that state no source, and are spaced as a monitor's readings."""
    apart = [fields[name] for name in ("compartment", "position") if name in fields]
    sources = fields.get("source")
    series: dict[tuple[object, ...], dict[int, float]] = {}
    for at, moment in enumerate(fields.get("sampled_at", ())):
        if isinstance(moment, datetime) and moment.year < 9999 and not (sources and sources[at]):
            key = (assets[at], *(column[at] for column in apart))
            series.setdefault(key, {})[at] = read_time(moment).timestamp()
    return {
        at
        for times in series.values()
        # Rows that share their times are a laboratory's day of many transformers.
        if len(set(times.values())) >= 0.9 * len(times)
        and infer_source(times.values()) == "monitor"
        for at in times
    }
