"""Gases down the rows and a sample to each column, as on a laboratory's certificate."""

from itertools import pairwise

from faultgas.tables.cells import MAX_COLUMNS, Cell, Row, Sheet, check_cells, check_columns, text_of
from faultgas.tables.dates import is_date
from faultgas.tables.headers import gas_named, is_unit
from faultgas.tables.layouts.across import check_tables
from faultgas.tables.layouts.titles import field_labelled, stated_in, stated_in_all
from faultgas.tables.numbers import is_value
from faultgas.tables.table import Table
from faultgas.tables.vocabulary import CURRENT_WORDS, EARLIER, NOT_A_SAMPLE, words


def tables_down(sheet: Sheet, at: int, gas_rows: list[int]) -> list[Table]:
    """`at` is the column of names. A sheet may hold several certificates, one under another."""
    width = max(map(len, sheet.rows))
    check_cells(width * len(sheet.rows))
    rows: list[list[Cell]] = [[*row, *[None] * (width - len(row))] for row in sheet.rows]
    for top, bottom, left, right in sheet.merged:
        if left > at:  # One heading over several samples. A title starts further left.
            for row in rows[top:bottom]:
                row[left:right] = [row[left]] * (right - left)

    blocks: list[list[int]] = [[]]
    for index in gas_rows:
        if any(rows[index][at] == rows[earlier][at] for earlier in blocks[-1]):
            blocks.append([])
            check_tables(len(blocks))
        blocks[-1].append(index)
        check_columns(len(blocks[-1]))
    starts = [_start(rows, range(a[-1] + 1, b[0])) for a, b in pairwise(blocks)]
    spans = pairwise([0, *starts, len(rows)])
    return [
        _turn(sheet, {i: rows[i] for i in range(*span) if any(map(text_of, rows[i]))}, at, block)
        for block, span in zip(blocks, spans, strict=True)
    ]


def _start(rows: list[list[Cell]], between: range) -> int:
    """Where the next certificate starts: after a gap, or with its transformer or dates."""
    for index in between:
        if not any(map(text_of, rows[index])) or stated_in(rows[index]):
            return index
        if any(map(is_date, rows[index][:MAX_COLUMNS])):
            return index
    return between.stop


def _turn(sheet: Sheet, rows: dict[int, list[Cell]], at: int, gas_rows: list[int]) -> Table:
    after = range(at + 1, len(rows[gas_rows[0]]))
    gas_rows = [*gas_rows, *_stack_side_lists(rows, at, gas_rows, len(sheet.rows))]
    numeric = [column for column in after if any(is_value(rows[i][column]) for i in gas_rows)]
    unit_columns = [c for c in after if any(is_unit(text_of(rows[i][c])) for i in gas_rows)]
    above = [row for index, row in rows.items() if index < gas_rows[0]]
    headings = [row for row in above if not _is_form(row, at)]
    blank: list[Cell] = [None] * after.stop
    dates = max(headings[::-1], key=lambda r: sum(is_date(r[c]) for c in numeric), default=blank)
    asides = _not_samples(headings, at, numeric, dates)
    samples = [column for column in numeric if column not in asides]
    side = _first_side_label(rows, samples, gas_rows)
    for column in (column for column in samples if column > side):
        if not any(is_date(row[column]) for row in headings):
            asides[column] = "the column belongs to another list, beside the gases"
    samples = [column for column in samples if column not in asides]

    table = Table(sheet, [], numbers=[column + 1 for column in numeric], turned=True)
    table.asides = {column + 1: cause for column, cause in asides.items()}
    for column in _settle_undated(list(rows.values()), len(above), headings, dates, samples):
        table.faults[column + 1] = "the column has no date; if it is a sample, give it one"
    kept = []
    for index, row in rows.items():
        values = sum(bool(text_of(row[column])) for column in samples)
        # A transformer or a fluid that is named once holds for every sample.
        once = values < len(samples) and values == 1 and stated_in(row).keys() - {"sampled_at"}
        if index not in gas_rows and (not values or once or _is_form(row, at)):
            table.titles.append(row)
            continue
        name = next(filter(None, map(text_of, row[at::-1])), "")
        units = [text for c in (*range(at), *unit_columns) if is_unit(text := text_of(row[c]))]
        table.headers.append(" ".join([name, *units]))
        table.positions.append(index + 1)
        kept.append(row)
    check_columns(len(kept))
    table.rows = [[row[column] for row in kept] for column in numeric]
    return table


def _stack_side_lists(
    rows: dict[int, list[Cell]], at: int, gas_rows: list[int], end: int
) -> list[int]:
    """Move gases that are listed beside the others to rows of their own, numbered from `end`."""
    added: list[int] = []
    for index in gas_rows:
        row = rows[index]
        seen = {gas_named(text_of(row[at]))}
        for column in range(at + 1, len(row) - 1):
            gas = gas_named(cell) if isinstance(cell := row[column], str) else None
            if gas and gas not in seen and any(map(is_value, row[column + 1 :])):
                moved: list[Cell] = [*[None] * at, *row[column:], *[None] * (column - at)]
                row[column:] = [None] * (len(row) - column)
                added.append(end + len(added))
                rows[added[-1]] = moved
                break
    return added


def _first_side_label(rows: dict[int, list[Cell]], samples: list[int], gas_rows: list[int]) -> int:
    """The first column of words past the values. What follows may be another list, as of ratios."""
    width = len(rows[gas_rows[0]])
    for column in range(samples[0] + 1 if samples else width, width):
        cells = [text_of(rows[index][column]) for index in gas_rows]
        labels = [text for text in set(cells) - {""} if not is_value(text) and not is_unit(text)]
        # Labels all differ, unlike a column of methods or of "OK".
        if labels and len(labels) == sum(map(bool, cells)):
            return column
    return width


def _is_form(row: Row, at: int) -> bool:
    """Whether a row has further labels, as in "Transformer:, T1, Serial:, 123"."""
    texts = list(map(text_of, row[:MAX_COLUMNS]))
    first = next((index for index, text in enumerate(texts[: at + 1]) if _is_label(text)), None)
    return first is not None and any(map(_is_label, list(filter(None, texts[first:]))[2:-1]))


def _is_label(text: str) -> bool:
    return text.endswith(":") or bool(field_labelled(text))


def _is_statement(row: Row, at: int) -> bool:
    """Whether a row is a label and its value, as in "Method, IEC 60567", and heads no column."""
    return bool(text_of(row[at])) and not any(map(text_of, row[at + 2 :]))


def _not_samples(
    headings: list[list[Cell]], at: int, numeric: list[int], dates: Row
) -> dict[int, str]:
    """The columns of numbers that are limits, methods and the like, each with the reason."""
    dated = [column for column in numeric if is_date(dates[column])]
    asides = {}
    for column in (column for column in numeric if column not in dated or len(dated) == 1):
        against = NOT_A_SAMPLE - EARLIER if column in dated else NOT_A_SAMPLE
        for row in (row for row in headings if not _is_statement(row, at)):
            text = text_of(row[column])
            if against & set(words(text)) and not (row is dates and column in dated):
                asides[column] = f"the column is headed {text[:40]!r}, and is no sample"
    return asides


def _settle_undated(
    rows: list[list[Cell]],
    first_gas: int,
    headings: list[list[Cell]],
    dates: list[Cell],
    samples: list[int],
) -> list[int]:
    """Date the current sample, and return the columns that could be limits or samples."""
    undated = [column for column in samples if not is_date(dates[column])]
    dated = len(samples) - len(undated)
    current = [c for c in samples if any(_says_current(row[c]) for row in headings)]
    # With no dates, one column headed "Result" shows that the others are something else.
    alone = len(current) == 1 and _says_current(headings[-1][current[0]])
    doubtful = []
    for column in undated if dated or alone else ():
        if any(is_date(row[column]) for row in rows[first_gas:]):
            continue
        if current == [column]:
            if dated:
                dates[column] = _take_date([row for row in rows[:first_gas] if row is not dates])
        elif text_of(dates[column]) or dated > 1 or alone:
            doubtful.append(column)
            dates[column] = None
    return doubtful


def _says_current(heading: Cell) -> bool:
    return bool(CURRENT_WORDS.intersection(words(text_of(heading))))


def _take_date(titles: list[list[Cell]]) -> Cell:
    """The date that the certificate states, for the "Result" beside dated earlier samples."""
    stated = stated_in_all(titles).get("sampled_at", ("", None))
    for row in titles:  # Left in place, it would be taken for the row of every sample's date.
        if stated_in(row) == {"sampled_at": stated}:
            row[:] = [None] * len(row)
    return stated[1]
