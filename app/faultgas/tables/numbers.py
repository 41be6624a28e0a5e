"""Numbers as spreadsheets write them. What `1,234` means is settled from the whole file."""

import re
import unicodedata
from collections.abc import Callable, Iterable
from functools import cached_property

from faultgas.domain.errors import InvalidInputError
from faultgas.tables.options import DecimalMark, option
from faultgas.tables.sheets import Cell

#: Cells that say a gas was not measured. A dash can mean "none found" too, but missing is safer.
MISSING = frozenset(
    [
        "",
        "-",
        "--",
        "---",
        "–",
        "—",
        "/",
        "?",
        "na",
        "n/a",
        "n.a.",
        "#n/a",
        "nt",
        "n/t",
        "nan",
        "null",
        "none",
    ]
)

_SIMPLE = re.compile(r"[0-9]+(?:\.[0-9]{1,2})?")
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
_NOT_DETECTED = {"未检出": "ND", "痕量": "ND", "n.n.": "ND", "nn": "ND", "no detectado": "ND"}


def _normal(text: str) -> str:
    return unicodedata.normalize("NFKC", text).replace("−", "-").strip().lstrip("'")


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

    def __call__(self, cell: Cell) -> object:
        if not isinstance(cell, str):
            return cell
        if _SIMPLE.fullmatch(cell):
            return float(cell)
        text = _normal(cell)
        if text.lower() in MISSING:
            return None
        found = _NUMBER.fullmatch(text)
        readings = _readings(found) if found else {}
        if not found or not readings:
            return _NOT_DETECTED.get(text.lower(), text)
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
        raise InvalidInputError(
            f"{text!r} could hold a decimal mark or a thousands separator, and the file {why}. "
            f"Give the decimal mark: {option('decimal', 'point')} or {option('decimal', 'comma')}."
        )

    @cached_property
    def _marks(self) -> set[DecimalMark]:
        """The decimal marks that some cell could not be read without."""
        marks: set[DecimalMark] = set()
        for cells in self._evidence:
            for cell in set(cells()):
                if isinstance(cell, str) and (found := _NUMBER.fullmatch(_normal(cell))):
                    readings = _readings(found)
                    if len(readings) == 1 and found["before"].strip() in ("", "<", "-"):
                        marks.update(readings)
            if marks:
                break
        return marks
