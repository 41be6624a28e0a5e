"""Gases down the rows and a sample to each column, as on a laboratory's certificate."""

from itertools import pairwise

from faultgas.tables.cells import MAX_COLUMNS, Cell, Row, Sheet, check_cells, check_columns, text_of
from faultgas.tables.dates import is_date
from faultgas.tables.headers import gas_named, is_unit
from faultgas.tables.layouts.across import check_tables
from faultgas.tables.layouts.titles import field_labelled, stated_in
from faultgas.tables.numbers import is_value
from faultgas.tables.table import Table
from faultgas.tables.vocabulary import NOT_A_SAMPLE, words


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
    headings = [row for i, row in rows.items() if i < gas_rows[0] and not _is_form(row, at)]
    asides = _not_samples(headings, numeric)
    samples = [column for column in numeric if column not in asides]
    side = _first_side_label(rows, samples, gas_rows)
    for column in (column for column in samples if column > side):
        if not any(is_date(row[column]) for row in headings):
            asides[column] = "the column belongs to another list, beside the gases"
    samples = [column for column in samples if column not in asides]

    table = Table(sheet, [], numbers=[column + 1 for column in numeric], turned=True)
    table.asides = {column + 1: cause for column, cause in asides.items()}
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
    later = [text for text in map(text_of, row[at + 1 : MAX_COLUMNS]) if text]
    labelled = any(text.endswith(":") or field_labelled(text) for text in later[1:-1])
    return labelled and bool(field_labelled(text_of(row[at])) or text_of(row[at]).endswith(":"))


def _not_samples(headings: list[list[Cell]], numeric: list[int]) -> dict[int, str]:
    """The columns of numbers that are limits, methods and the like, each with the reason."""
    dates = max(headings, key=lambda row: sum(is_date(row[c]) for c in numeric), default=None)
    dated = [column for column in numeric if dates and is_date(dates[column])]
    asides = {}
    for column in numeric:
        above = [text for row in headings if (text := text_of(row[column]))]
        telling = [text for text in above if NOT_A_SAMPLE & set(words(text))]
        if column in dated and len(dated) > 1:
            continue
        if telling and not (dates and column in dated and telling == [text_of(dates[column])]):
            asides[column] = f"the column is headed {telling[-1][:40]!r}, and is no sample"
        elif dates and dated and column not in dated:
            heading = text_of(dates[column])
            # One with a digit may be a mistyped date, which should be an error.
            if not heading[:1].isdigit() and (heading or len(dated) > 1):
                asides[column] = "the column has no date, unlike the samples beside it"
    return asides
