"""Tables for the reports."""

import math
from collections.abc import Iterable, Sequence


def _cell(value: object) -> str:
    if isinstance(value, list):
        return "–".join(map(_cell, value))
    if isinstance(value, float):
        return "" if math.isnan(value) else f"{value:.3f}"
    return "" if value is None else str(value).replace("|", "\\|")


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "".join(f"| {' | '.join(map(_cell, line))} |\n" for line in lines)
