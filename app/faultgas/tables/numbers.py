"""Numbers as spreadsheets write them. What `1,234` means is settled from the whole file."""

import re
import unicodedata
from collections.abc import Callable, Iterable
from functools import cached_property, lru_cache

from faultgas.domain.gases import detection_limit
from faultgas.tables.cells import UNCALCULATED, Cell, text_of
from faultgas.tables.messages import FileError, message
from faultgas.tables.options import DecimalMark
from faultgas.tables.vocabulary import word_set

#: Cells that say a gas was not measured. A dash can mean "none found" too, but missing is safer.
MISSING = word_set("- -- --- – — / ? na n/a n.a. #n/a nt n/t nan null none н/д") | {""}

#: One or two digits after a mark are decimals in any locale.
SIMPLE = re.compile(r"[0-9]+(?:[.,][0-9]{1,2})?")
_NUMBER = re.compile(
    r"(?P<before>[^\d.,]{0,20}?)(?P<digits>[.,]?\d[\d.,' ’]{0,30}?)(?P<exponent>e[+-]?\d+)?"
    r" ?(?:ppmv?|[μu]l/l)?",
    re.ASCII | re.IGNORECASE,
)
_FORM = r"(?:\d*|[1-9]\d{0,2}(?:[G' ’]\d{3})+|[1-9]\d?(?:[G]\d\d)+[G]\d{3})(?:[P]\d*)?"
#: Digits in groups of three, or the Indian way, under each decimal mark.
_FORMS: dict[DecimalMark, re.Pattern[str]] = {
    "point": re.compile(_FORM.replace("G", ",").replace("P", ".")),
    "comma": re.compile(_FORM.replace("G", ".").replace("P", ",")),
}
_TO_PYTHON = {"point": str.maketrans("", "", ",' ’"), "comma": str.maketrans(",", ".", ".' ’")}
_NOT_DETECTED = re.compile(
    r"未检出|痕量|n\.?n\.?|no detectado|n\.r\.|non rilevato|assente|tespit edilmedi"
    r"|не обн\w*\.?|отс\w*\.?|следы",
    re.IGNORECASE,
)
_VALUE = re.compile(r"[<≤>+-]? ?[.,]?\d[\d.,' ’]*(?:e[+-]?\d+)? ?(?:%|ppmv?|[μu]l/l)?", re.I)
#: What laboratory systems put in a column of its own, beside a value.
SIGNS = frozenset(["<", "<=", "≤", "=", ">", "ND"])


def _normal(text: str) -> str:
    text = unicodedata.normalize("NFKC", text).replace("−", "-").strip().lstrip("'")
    # Laboratories put a star after a value that is over its limit.
    return text.rstrip("* ") if text[:1].isdigit() else text


def is_value(cell: Cell) -> bool:
    """Whether a cell looks like a concentration."""
    return _is_value(cell) if isinstance(cell, str) else type(cell) in (float, int)


@lru_cache(maxsize=4096)
def _is_value(cell: str) -> bool:
    text = _normal(cell[:60])
    number = bool(_VALUE.fullmatch(text)) and not re.fullmatch(r"\d+\.\d\d?\.\d+", text)
    not_detected = bool(_NOT_DETECTED.fullmatch(text)) or detection_limit(text) is not None
    return number or not_detected or cell == UNCALCULATED


def signed(sign: Cell, cell: Cell) -> Cell:
    """A value with the sign that stands in another column."""
    if text_of(sign) not in SIGNS - {"=", ">"} or not text_of(cell)[:1].isdigit():
        return cell
    # An exponent keeps a number's point from being taken for a thousands separator.
    return (
        f"<{cell}e0" if isinstance(cell, float) and not cell.is_integer() else f"<{text_of(cell)}"
    )


def _readings(found: re.Match[str]) -> dict[DecimalMark, str]:
    """The number in Python's spelling, under each decimal mark that it could be using."""
    digits = found["digits"].strip()
    forms = _FORMS.items()
    readings = {m: digits.translate(_TO_PYTHON[m]) for m, form in forms if form.fullmatch(digits)}
    if found["exponent"] and len(set(readings.values())) == 2:  # A mantissa has no thousands.
        del readings["comma" if "." in digits else "point"]
    return readings


class NumberReader:
    """Turns cells into what `parse_sample` takes: a float, text such as `<0.5`, or None."""

    def __init__(
        self,
        evidence: Iterable[Callable[[], Iterable[Cell]]],
        given: DecimalMark | None,
        comma_delimited: bool,
    ) -> None:
        """`evidence` lists groups of the file's cells, the most telling group first."""
        self._evidence, self._given, self._comma_delimited = evidence, given, comma_delimited

    def __call__(self, cell: Cell) -> Cell:
        if not isinstance(cell, str):
            return cell
        if SIMPLE.fullmatch(cell):
            return float(cell.replace(",", "."))
        text = _normal(cell)
        if text.lower() in MISSING:
            return None
        found = _NUMBER.fullmatch(text)
        readings = _readings(found) if found else {}
        if not found or not readings:
            return "ND" if _NOT_DETECTED.fullmatch(text) else text
        if len(set(readings.values())) > 1:
            number = readings[self._settle(text)]
        else:
            number = next(iter(readings.values()))
        number += found["exponent"] or ""
        return found["before"] + number if found["before"] else float(number)

    def _settle(self, text: str) -> DecimalMark:
        if self._given:
            return self._given
        if len(self._marks) == 1:
            return next(iter(self._marks))
        # Files with decimal commas are not saved with commas between their cells.
        if not self._marks and self._comma_delimited and "." in text:
            return "point"
        why = "uses both a comma and a point for decimals" if self._marks else "does not show which"
        cause = f"{text!r} could hold a decimal mark or a thousands separator, and the file {why}."
        choices = {"point": "as in 1,234.5", "comma": "as in 1.234,5"}
        raise FileError(message("decimal_mark", cause, "decimal", choices))

    @cached_property
    def _marks(self) -> set[DecimalMark]:
        return next(filter(None, (marks_in(cells()) for cells in self._evidence)), set())


def marks_in(cells: Iterable[Cell]) -> set[DecimalMark]:
    """The decimal marks that some cell could not be read without."""
    marks: set[DecimalMark] = set()
    for cell in set(cells):
        if isinstance(cell, str) and (found := _NUMBER.fullmatch(_normal(cell))):
            readings = _readings(found)
            if len(readings) == 1 and found["before"].strip() in ("", "<", "-"):
                marks.update(readings)
    return marks
