"""Columns that no header names, and whose cells look like dates or assets.

Leaving one out would change the answers in silence. It is used, with a note, or stops the file.
"""

import re
from collections import Counter
from difflib import get_close_matches

from faultgas.domain.gases import GASES
from faultgas.tables.cells import Cell, text_of
from faultgas.tables.dates import is_date, is_day_count
from faultgas.tables.fields import FIELD_NAMES, IGNORE, SHEET_KEY, spelling
from faultgas.tables.headers import rank
from faultgas.tables.messages import FileError, Message, listed, message
from faultgas.tables.numbers import is_value
from faultgas.tables.table import Table
from faultgas.tables.vocabulary import FIELD_WORDS, OTHER_DATES, PROPERTIES, word_set, words

_ASSET_WORDS = frozenset().union(*FIELD_WORDS["asset"][:4])
_DATE_WORDS = FIELD_WORDS["sampled_at"][1]
_DATE_PARTS = (
    word_set("year ano annee jahr anno yil год 年"),
    word_set("month mes mois monat mese ay месяц 月"),
    word_set("day dia jour giorno gun день 日"),
)
_LIKE_A_NAME = re.compile(r"(?=.*\d)(?=.*[^\W\d]).{2,40}")
_FAULT_CODES = frozenset(["d1", "d2", "pd", "dt", "normal"])


def use_column(table: Table, index: int, field: str, because: str) -> None:
    table.columns[field] = index
    cause = f"{table.title_of(index)!r} was read as the {FIELD_NAMES[field]}, since {because}."
    table.notes.append(table.about(index, "inferred_column", cause, {IGNORE: "leave it out"}))


def _which(table: Table, indices: list[int], field: str) -> FileError:
    names = [table.title_of(index) for index in indices]
    cause = f"No header names the {FIELD_NAMES[field]}, and it could be in {listed(names)}."
    spelt = "date" if field == "sampled_at" else field
    choices = {f"{table.key(i)}={spelt}": f"it is {table.title_of(i)!r}" for i in indices[:8]}
    choices[f"{table.key(indices[0])}={IGNORE}"] = f"leave out {names[0]!r}"
    return FileError(message("doubtful_column", cause, "map", choices, sheet=table.sheet.name))


def find_date(table: Table) -> None:
    if "sampled_at" in table.columns:
        return
    _join_date_parts(table)
    found = []
    for index in table.unused():
        said = set(words(table.headers[index]))
        is_kind = (lambda c: is_date(c) or is_day_count(c)) if said & _DATE_WORDS else is_date
        if not said & OTHER_DATES and table.holds(index, is_kind):
            found.append(index)
    if table.turned and not found:  # The heading of a certificate, whose dates lost their format.
        above = min((table.columns[gas] for gas in GASES if gas in table.columns), default=0) - 1
        found = [above] if above in table.unused() and table.holds(above, is_day_count) else []
    if len(found) > 1 or (found and _is_constant_for_each_asset(table, found[0])):
        raise _which(table, found, "sampled_at")
    if found:
        use_column(table, found[0], "sampled_at", "it holds the only dates")
        for index in table.unused():
            if rank(table.headers[index], "sampled_at") and "time" not in table.columns:
                table.columns["time"] = index


def _join_date_parts(table: Table) -> None:
    """Columns of year, month and day become one of dates."""
    said = {spelling(table.headers[index]): index for index in table.unused()}
    parts = [next((said[word] for word in names & said.keys()), None) for names in _DATE_PARTS]
    indices = [index for index in parts if index is not None]
    if len(indices) == len(parts):
        rows = ([text_of(row[index]) for index in indices] for row in table.rows)
        dates: list[Cell] = ["-".join(row) if any(row) else None for row in rows]
        table.add_column("-".join(table.headers[index] for index in indices), dates)
        table.helping |= dict.fromkeys(indices, "sampled_at")


def _is_constant_for_each_asset(table: Table, index: int) -> bool:
    """As a date of manufacture is."""
    assets = [asset for asset in table.cells("asset") if text_of(asset)]
    pairs = {
        pair for pair in zip(table.cells("asset"), table.column(index), strict=True) if pair[0]
    }
    return "compartment" not in table.columns and len(pairs) == len(set(assets)) < len(assets)


def _rows_share_times(table: Table, apart: int | None = None) -> bool:
    """Whether many rows have the time of another, as the samples of one transformer do not.

    Rows that differ in the column `apart` do not count.
    """
    names = ("sampled_at", "time", "compartment", "position")
    indices = [table.columns[name] for name in names if name in table.columns]
    rows = [row for row in table.rows if text_of(row[indices[0]])]
    columns = [[row[i] for row in rows] for i in (*indices, apart) if i is not None]
    return len(set(zip(*columns, strict=True))) < 0.9 * len(rows)


def _asset_candidates(table: Table) -> list[int]:
    """The columns that could tell the transformers of a dated table apart."""
    indices = [*table.unused(), *([table.columns["id"]] if "id" in table.columns else [])]
    return [
        index
        for index in indices
        if not set(words(table.headers[index])) & PROPERTIES - {"code", "location"}
        and (index not in table.unused() or not table.holds(index, _is_measurement))
        and not table.holds(index, is_date)
        and 10 * sum(map(bool, map(text_of, table.column(index)))) >= 9 * len(table.rows)
        and not _FAULT_CODES & {value.lower() for value in table.values(index)}
        and not _rows_share_times(table, index)
    ]


def _is_measurement(cell: Cell) -> bool:
    return is_value(cell) and not text_of(cell).isdigit()


def find_asset(table: Table, given: str | None) -> None:
    if "asset" in table.columns or "sampled_at" not in table.columns or not table.rows:
        return
    candidates = _asset_candidates(table)
    found = [index for index in candidates if _is_headed_like_an_asset(table.headers[index])]
    if not found and (not given or _rows_share_times(table)):
        found = [index for index in candidates if _holds_names(table, index)]
    if given:
        for index in (index for index in found if len(table.values(index)) > 1):
            cause = (
                f"The asset {given!r} was given, but {table.title_of(index)!r} seems to name "
                f"several: {listed(table.values(index), 3)}."
            )
            choices = {IGNORE: f"they are all {given!r}"}
            raise FileError(table.about(index, "several_assets", cause, choices))
    elif len(found) > 1:
        raise _which(table, found, "asset")
    elif found:
        if table.columns.get("id") == found[0]:
            del table.columns["id"]
        use_column(table, found[0], "asset", "no other column names one")


def ask_for_asset(table: Table, cause: str, tables: list[Table]) -> Message:
    """The advice depends on whether the rows can be those of one transformer."""
    if "sampled_at" in table.columns and _rows_share_times(table):
        found = [i for i in _asset_candidates(table) if len(table.values(i)) < len(table.rows)]
        choices = {f"{table.key(i)}=asset": f"it is {table.title_of(i)!r}" for i in found[:5]}
        cause += " Rows share dates, so they seem to be of several transformers."
        return message("no_asset", cause, "map", choices, sheet=table.sheet.name)
    if any(other.sheet is not table.sheet for other in tables):
        choices = {f"{SHEET_KEY}=asset": "each sheet is named for its transformer"}
        return message("no_asset", cause, "map", choices)
    return message("no_asset", f"{cause} The rows could all be of one.", "asset")


def _is_headed_like_an_asset(header: str) -> bool:
    long_names = [name for name in _ASSET_WORDS if len(name) > 4]
    return any(
        word in _ASSET_WORDS
        or word.startswith(tuple(long_names))
        or get_close_matches(word, long_names, 1, 0.85)
        for word in words(header)
    )


def _holds_names(table: Table, index: int) -> bool:
    """Names such as TX-9, or anything under "ID", that come back on other dates."""
    counts = Counter(map(text_of, table.filled(index)))
    is_id = table.columns.get("id") == index
    named = is_id or table.holds(index, lambda cell: bool(_LIKE_A_NAME.fullmatch(text_of(cell))))
    dates = len(set(zip(table.column(index), table.cells("sampled_at"), strict=True)))
    return named and len(counts) > 1 - is_id and len(counts) <= 0.8 * dates
