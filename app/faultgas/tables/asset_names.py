"""Which transformer each row belongs to."""

import unicodedata
from collections import Counter
from collections.abc import Sequence
from itertools import chain

from faultgas.domain.errors import InvalidInputError
from faultgas.tables.layout import Table, text_of
from faultgas.tables.messages import Message, message
from faultgas.tables.options import option
from faultgas.tables.plain_text import unescape

#: Starts the columns that only the fleet's own export has. Its ids are exact, not typed.
DETAIL_PREFIX = "details."


def asset_names(
    tables: Sequence[Table], given: str | None, notes: list[Message]
) -> list[list[str | None]]:
    """For each table, each row's asset. A blank is never filled, from above or from `given`.

    Names that differ only in case, spacing or a last full stop would split one transformer's
    history in two, so they become the commonest of them, with a note.
    """
    columns = [_as_written(table, given) for table in tables]
    if any(header.startswith(DETAIL_PREFIX) for header in tables[0].headers):
        return columns
    usual: dict[str, str] = {}
    names: dict[str | None, str] = {}
    for name, _ in Counter(chain.from_iterable(columns)).most_common():
        if name:
            key = " ".join(unicodedata.normalize("NFKC", name).casefold().split()).rstrip(".")
            names[name] = usual.setdefault(key, " ".join(name.split()))
    if changed := [f"{was!r} was read as {now!r}" for was, now in names.items() if was != now]:
        notes.append(message("asset_spelling", f"The asset {'; '.join(changed[:5])}."))
    return [list(map(names.get, column)) for column in columns]


def _as_written(table: Table, given: str | None) -> list[str | None]:
    if "asset" not in table.columns:
        return [given] * len(table.rows)
    pairs = list(zip(table.cells("site"), table.cells("asset"), strict=True))
    names = {}
    for pair in dict.fromkeys(pairs):
        site, name = (unescape(text_of(cell)) for cell in pair)
        names[pair] = f"{site} {name}".strip() if name else None
    if given and set(names.values()) != {given}:
        header = table.headers[table.columns["asset"]]
        raise InvalidInputError(
            f"The asset {given!r} was given, but the column {header!r} names the assets. "
            f"Drop the option, or override the column with {option('map', f'{header}=ignore')}."
        )
    return [names[pair] for pair in pairs]
