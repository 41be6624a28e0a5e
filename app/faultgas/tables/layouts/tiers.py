"""A header that is spread over several rows becomes one text for each column."""

from collections import Counter
from itertools import pairwise

from faultgas.tables.cells import MAX_COLUMNS, Row, check_columns, text_of
from faultgas.tables.dates import is_date
from faultgas.tables.headers import (
    gas_named,
    is_unit,
    other_unit,
    rank,
    states_ppm,
)
from faultgas.tables.numbers import is_value
from faultgas.tables.vocabulary import CURRENT_WORDS, FIELD_WORDS, words


def read_headers(rows: list[Row], start: int) -> tuple[list[str], int, bool]:
    """The headers, where the data starts, and whether the row above gave some of the headers."""
    headers = [text_of(cell) for cell in rows[start]]
    check_columns(max(index for index, header in enumerate(headers, 1) if header))
    del headers[MAX_COLUMNS:]
    body = start + 1
    for row in rows[start + 1 : start + 3]:
        under = _texts(row, len(headers))
        if _divides_gases(headers, row):
            spread = zip(headers, _spread(headers), under, strict=True)
            headers = [wide if text and gas_named(wide) else own for own, wide, text in spread]
        elif not _describes_gases(headers, under):
            break
        headers = list(map(_with_lower, headers, under))
        body += 1
    # Where the gases sit under one merged heading, the other headers are a row higher.
    above = _texts(rows[start - 1] if start else (), len(headers))
    if sum(map(bool, above)) < 2 or any(text.endswith(":") for text in above):
        return headers, body, False
    borrowed = any(up and own in ("", up) for own, up in zip(headers, above, strict=True))
    gases = Counter(map(gas_named, headers))
    merged, unit = [], None
    for own, up, heading in zip(headers, above, _spread(above), strict=True):
        gas = gas_named(own)
        if up:  # A heading that starts over another test has that test's unit.
            unit = other_unit(up) if gas and borrowed else None
        if gas:
            own = f"{heading} {own}".strip() if gases[gas] > 1 else _with_unit(own, unit)
        elif own and not _names_a_field(own) and _names_a_field(f"{heading} {own}"):
            own = f"{heading} {own}"
        merged.append(own or up)
    return merged, body, borrowed


def _texts(row: Row, width: int) -> list[str]:
    return [*map(text_of, row[:width]), *[""] * (width - len(row))]


def _spread(headings: list[str]) -> list[str]:
    """A heading over several columns is saved in the first of them."""
    spread = [""]
    for heading in headings:
        spread.append(heading or spread[-1])
    return spread[1:]


def _describes_gases(headers: list[str], under: list[str]) -> bool:
    """Whether a row has the gases' units, or other names for them."""
    gases = [(gas_named(h), t) for h, t in zip(headers, under, strict=True) if t and gas_named(h)]
    fitting = all(is_unit(text) or gas_named(text) == gas for gas, text in gases)
    return bool(gases) and fitting and under != headers


def _divides_gases(headers: list[str], row: Row) -> bool:
    """Whether a gas heads several columns, such as its limit and its result."""
    cells = row[: len(headers)]
    texts = _texts(cells, len(headers))
    return not any(is_value(cell) or is_date(cell) for cell in cells) and any(
        gas_named(header) and not beside and all(under) and any(map(_heads_a_result, under))
        for (header, beside), under in zip(pairwise(headers), pairwise(texts), strict=True)
    )


def _heads_a_result(text: str) -> bool:
    return is_unit(text) or not CURRENT_WORDS.isdisjoint(words(text))


def _with_lower(header: str, under: str) -> str:
    measured = gas_named(header) or rank(header, "furfural") or rank(header, "water")
    return f"{header} {under}".strip() if under != header and (measured or not header) else header


def _with_unit(header: str, unit: str | None) -> str:
    has_its_own = other_unit(header) or states_ppm(header)
    return f"{header} {unit.rstrip(')')}" if unit and not has_its_own else header


def _names_a_field(header: str) -> bool:
    return any(rank(header, field) for field in FIELD_WORDS)
