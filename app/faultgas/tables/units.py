"""The units of a table's gases and furfural. Nothing is converted on a guess."""

import re
from collections.abc import Sequence

from faultgas.domain.gases import FAULT_GASES, GASES, KEY_GASES, detection_limit
from faultgas.tables.cells import Cell, text_of
from faultgas.tables.fields import Mapping
from faultgas.tables.headers import (
    is_about_another_quantity,
    is_unit,
    other_unit,
    states_percent,
    states_percent_by_volume,
    states_ppm,
)
from faultgas.tables.messages import FileError, Message, listed, message
from faultgas.tables.options import ReadOptions
from faultgas.tables.table import Table
from faultgas.tables.vocabulary import UNIT_WORDS, plain

PPM_IN_A_PERCENT = 10_000
_PPB_IN_A_PPM = 1000
#: Oil holds about a tenth of its volume in gas, so percentages that add up to more are shares.
_MOST_PERCENT = 20
#: Paper is long dead before its oil has this many ppm of furfural.
_MOST_FURFURAL_PPM = 20
_UNIT_CHOICES = {"percent": "they are in percent by volume", "ppm": "they are in ppm"}

_UNIT_IS_PERCENT = re.compile(
    rf"\b(?:{'|'.join(UNIT_WORDS)}|gases|values|results)(?: are)?(?: in)?[ :=(]+(?:%|per ?cent)"
)
#: The rows at a table's end that may be footnotes.
_FOOTNOTES = 5

# A litre of oil is taken for a kilogram, as laboratories do for furfural.
_PPB = re.compile(r"ppb|[μu]g ?/ ?(?:kg|l)|ng ?/ ?(?:g|ml)|мкг ?/ ?(?:кг|л)")
_PPM_BY_MASS = re.compile(r"ppm|mg ?/ ?(?:kg|l)|[μu]g ?/ ?(?:g|ml)|мг ?/ ?(?:кг|л)|г ?/ ?т")

Columns = dict[str, list[Cell]]


def scaled(cell: Cell, factor: int) -> Cell:
    """A value, or the limit of a non-detect, in another unit."""
    if isinstance(cell, str):
        limit = detection_limit(cell)
        return f"<{limit * factor:.12g}" if limit else cell
    if isinstance(cell, float | int) and not isinstance(cell, bool):
        return float(f"{cell * factor:.12g}")
    return cell


def gases_in_percent(table: Table, mapping: Mapping, options: ReadOptions) -> set[str]:
    """The gases whose columns are in percent by volume. Any other unit but ppm stops the file."""
    mapped = table.mapped(mapping)
    headers = {gas: table.headers[table.columns[gas]] for gas in GASES if gas in table.columns}
    key_gases = [gas for gas in KEY_GASES if gas in headers]
    # Beside gases in ppm, "C2H2 %" is more likely a share of their sum.
    throughout = all(states_percent(headers[gas]) for gas in key_gases) and any(
        table.columns[gas] not in mapped for gas in key_gases
    )
    titles = _remarks(table)
    titled = any(states_percent_by_volume(t) or _UNIT_IS_PERCENT.search(plain(t)) for t in titles)
    if options.unit is None and not any(map(states_ppm, [*titles, *headers.values()])):
        for title in (
            t for t in titles if other_unit(t) == "ppb" and "furfural" not in table.columns
        ):
            cause = f"The title {title[:60]!r} says ppb, and gases must be in ppm or percent."
            choices = {"ppm": _UNIT_CHOICES["ppm"]}
            raise FileError(message("unit", cause, "unit", choices, sheet=table.sheet.name))
    unstated = options.unit == "percent" or (titled and options.unit is None)
    found = set()
    for gas, header in headers.items():
        index, unit = table.columns[gas], other_unit(header)
        bare = states_percent(header) and (
            throughout or unstated or (gas in ("o2", "n2") and index not in mapped)
        )
        if bare or states_percent_by_volume(header):
            found.add(gas)
        elif unit and index not in mapped:
            cause = f"{header!r} is in {unit}, and gases must be in ppm or percent by volume."
            raise table.doubt(index, "unit", cause, gas, "it is in ppm")
        elif unstated and not states_ppm(header):
            found.add(gas)
    if found:
        names = listed([table.header(gas) for gas in GASES if gas in found], 9)
        cause = f"Converted from percent by volume to ppm: {names}."
        table.notes.append(message("converted", cause, sheet=table.sheet.name))
    return found


def _remarks(table: Table) -> list[str]:
    """The titles and footnotes that could state the unit of the gases."""
    last = () if table.turned else table.rows[-_FOOTNOTES:]
    rows = [*table.titles, *(row for row in last if sum(map(bool, map(text_of, row))) < 3)]
    texts = (" ".join(filter(None, map(text_of, row))) for row in rows)
    return [text for text in texts if not is_about_another_quantity(text)]


def row_unit(cell: Cell) -> int:
    """What a row's gases are multiplied by, given its cell in a column of units."""
    text = text_of(cell)
    if states_percent(text) and is_unit(text):
        return PPM_IN_A_PERCENT
    if unit := other_unit(text) or (None if is_unit(text) else text[:20]):
        raise ValueError(f"the unit is {unit!r}, not ppm or percent by volume")
    return 1


def _numbers(cells: Sequence[Cell]) -> list[float]:
    return [cell for cell in cells if isinstance(cell, float | int) and cell > 0]


def is_far_too_small(key_gases: Sequence[Cell], carbon_oxides: Sequence[Cell]) -> bool:
    """Whether a sample is under any detection limit throughout, as percentages would be.

    New oil can have a few tenths of a ppm of each key gas, but never so little CO or CO2.
    """
    oxides = _numbers(carbon_oxides)
    found = _numbers(key_gases) + oxides
    if len(found) < 2:
        return False
    if oxides:
        return max(found) < 5 and min(oxides) < 1 and (len(oxides) > 1 or min(found) < 0.05)
    return max(found) < 0.1 or (max(found) < 1 and min(found) < 0.05)


def too_small(table: Table, number: int | None = None) -> Message:
    cause = "Every gas is far under any detection limit, as it would be in percent."
    return message("unit", cause, "unit", _UNIT_CHOICES, sheet=table.sheet.name, row=number)


def check_magnitudes(table: Table, ppm: Columns, percent: set[str], options: ReadOptions) -> None:
    """Stop where most of the first rows cannot be concentrations in the unit they were read in."""
    names = [gas for gas in FAULT_GASES if gas in ppm]
    keys = sum(gas in KEY_GASES for gas in names)
    rows = [row for row in zip(*(ppm[gas][:200] for gas in names), strict=True) if any(row)]

    def most(count: int) -> bool:
        return 2 * count > len(rows)

    def stop(cause: str, choices: dict[str, str]) -> FileError:
        option = "unit" if choices else None
        return FileError(message("unit", cause, option, choices, sheet=table.sheet.name))

    if most(sum(any(isinstance(c, str) and c.endswith("%") for c in row) for row in rows)):
        raise stop("The gases are shown as percentages.", {"percent": _UNIT_CHOICES["percent"]})
    shares = "The gases look like shares of their sum, which say nothing of how much gas there is."
    totals = [sum(_numbers(row[:keys])) for row in rows]
    if percent & set(KEY_GASES):
        if most(sum(total > _MOST_PERCENT * PPM_IN_A_PERCENT for total in totals)):
            raise stop(shares, {})
    elif options.unit is None:
        if most(sum(is_far_too_small(row[:keys], row[keys:]) for row in rows)):
            raise FileError(too_small(table))
        if len(set(rows)) > 2 and keys > 2 and all(abs(total - 100) < 0.5 for total in totals):
            raise stop(shares, {"ppm": _UNIT_CHOICES["ppm"]})


def furfural_factor(table: Table, values: Sequence[Cell], options: ReadOptions) -> int | None:
    """What turns the table's furfural into ppb, or None: a guess would misjudge the paper."""
    header = table.header("furfural")
    if _PPB.search(plain(header)) or table.is_own_export:
        return 1
    if _PPM_BY_MASS.search(plain(header)):
        return _PPB_IN_A_PPM
    if options.furfural_unit:
        return 1 if options.furfural_unit == "ppb" else _PPB_IN_A_PPM
    found = _numbers(values)
    if not found or "apprtype" in table.by_header:  # TOA4 exports ppb.
        return 1
    sheet, column = table.sheet.name, table.positions[table.columns["furfural"]]
    choices = {"ppb": "it is in ppb or µg/kg", "ppm": "it is in ppm or mg/kg"}
    if other_unit(header) or max(found) <= _MOST_FURFURAL_PPM:
        cause = f"{header!r} was left out, since it could be in ppb or in ppm."
        said = message("furfural_unit", cause, "furfural_unit", choices, sheet=sheet, column=column)
        table.notes.append(said)
        return None
    cause = f"{header!r} states no unit. It was read as ppb, since it reaches {max(found):g}."
    table.notes.append(message("furfural_unit", cause, sheet=sheet, column=column))
    return 1
