"""Surveys the sheets of an XLSX workbook."""

import posixpath
from functools import lru_cache
from math import inf
from zipfile import ZipFile

from faultgas.tables.cells import Block
from faultgas.tables.formats.survey import Survey, Tally, changes_meaning, scan

#: The formats that every workbook has without listing them. Only these two matter here.
_BUILT_IN = {"9": "0%", "10": "0.00%"}
_DIGITS = "0123456789"
_MAX_STYLES = 200_000
_LAST_ROW, _LAST_COLUMN = 2**20, 2**14
#: An empty cell that only carries a style costs time and no memory, so more are put up with.
_STYLED_PER_BLANK = 5


@lru_cache(maxsize=20_000)
def _column(letters: str) -> int:
    """From 0."""
    number = 0
    for letter in letters[:8].upper():
        number = number * 26 + ord(letter) - ord("A") + 1
    return number - 1


def _position(reference: str) -> tuple[int, int]:
    letters = reference.rstrip(_DIGITS)
    return int(reference[len(letters) :]) - 1, _column(letters)


class XlsxParts:
    """The parts that a workbook's sheets share."""

    def __init__(self, archive: ZipFile, tally: Tally) -> None:
        self._archive, self._tally = archive, tally
        self._members = {name.lower().replace("\\", "/"): name for name in archive.namelist()}
        self._elements_seen = 0
        book = self._elements("xl/workbook.xml", "sheet", "calcPr")
        links = self._elements("xl/_rels/workbook.xml.rels", "Relationship")
        targets = {link["Id"]: posixpath.join("/xl", link["Target"]) for _, link in links}
        self._paths = {
            sheet["name"]: posixpath.normpath(targets[link]).lstrip("/").replace("xl/xl/", "xl/")
            for tag, sheet in book
            if tag == "sheet"
            for key, link in sheet.items()
            if key.endswith(":id")
        }
        # Programs that cannot calculate set this, and store 0 as the result of every formula.
        self._never_calculated = any(e.get("fullCalcOnLoad") in ("1", "true") for _, e in book)
        self._formats = self._read_formats()
        self._lengths = self._read_lengths()

    def _elements(self, path: str, *tags: str) -> list[tuple[str, dict[str, str]]]:
        found: list[tuple[str, dict[str, str]]] = []
        seen = 0

        def start(tag: str, attributes: dict[str, str]) -> None:
            nonlocal seen
            if (seen := seen + 1) > 10 * _MAX_STYLES or len(found) > _MAX_STYLES:
                raise ValueError(f"{path} is too large")
            if (tag := tag.rpartition(":")[2]) in tags:
                found.append((tag, attributes))

        if path in self._members:
            scan(self._archive.open(self._members[path]), start)
        return found

    def _read_formats(self) -> dict[str, str]:
        """The formats that change a number's meaning, by the index of the cells' style."""
        codes = dict(_BUILT_IN)
        styles: list[str] = []
        for tag, element in self._elements("xl/styles.xml", "numFmt", "cellXfs", "xf"):
            if tag == "numFmt" and not styles:  # Later ones belong to conditional formats.
                codes[element["numFmtId"]] = element.get("formatCode", "")
            elif tag == "cellXfs":  # The styles before it are named ones, which no cell indexes.
                styles.clear()
            elif tag == "xf":
                styles.append(codes.get(element.get("numFmtId", "0"), ""))
        return {str(index): code for index, code in enumerate(styles) if changes_meaning(code)}

    def _read_lengths(self) -> list[int]:
        """Of the shared strings. Loading a sheet copies one for each cell that shows it."""
        lengths = [0]
        blanks = 0

        def start(tag: str, _: dict[str, str]) -> None:
            nonlocal blanks
            if tag == "si" or tag.endswith(":si"):
                blanks += not lengths[-1]
                self._tally.check_blanks(blanks, "of text")
                lengths.append(0)

        def text(piece: str) -> None:
            lengths[-1] += len(piece)

        if member := self._members.get("xl/sharedstrings.xml"):
            scan(self._archive.open(member), start, text)
        return lengths[1:]

    def survey(self, name: str) -> Survey:
        survey, tally, formats, lengths = Survey(), self._tally, self._formats, self._lengths
        row = column = -1
        cell: dict[str, str] = {}
        reading = False
        zeros: list[tuple[int, int]] = []
        results = 0

        def start(tag: str, attributes: dict[str, str]) -> None:
            nonlocal row, column, cell, reading
            if ":" in tag:
                tag = tag.rpartition(":")[2]
            reading = tag == "v"
            self._elements_seen += 1
            if not self._elements_seen % 4096:
                # No spreadsheet has room for more, so there is no need to count on.
                beyond = column >= _LAST_COLUMN or row >= _LAST_ROW
                tally.check_blanks(
                    inf if beyond else self._elements_seen / _STYLED_PER_BLANK, "in its rows"
                )
            if tag == "c":
                cell = attributes
                row, column = _position(cell["r"]) if "r" in cell else (row, column + 1)
            elif reading or tag == "is" or tag == "f":
                if column >= survey.width or row >= survey.height:
                    survey.width = max(survey.width, column + 1)
                    survey.height = max(survey.height, row + 1)
                    tally.check_size(survey)
                if tag == "f":
                    if cell.get("t", "n") == "n":
                        survey.uncalculated.append((row, column))  # until its result is seen
                elif formats and (code := formats.get(cell.get("s", "0"))):
                    survey.formats[row, column] = code
            elif tag == "row":
                row, column = int(attributes["r"]) - 1 if "r" in attributes else row + 1, -1
            elif tag == "mergeCell":
                first, _, last = attributes["ref"].partition(":")
                (top, left), (bottom, right) = _position(first), _position(last or first)
                survey.merged.append(Block(top, bottom + 1, left, right + 1))

        def text(value: str) -> None:
            nonlocal reading, results
            if value.isspace():
                return
            tally.values += 1
            if reading:
                reading = False
                if cell.get("t") == "s":
                    tally.characters += lengths[int(value)]
                elif survey.uncalculated[-1:] == [(row, column)]:
                    results += 1
                    place = survey.uncalculated.pop()
                    if self._never_calculated and float(value) == 0:
                        zeros.append(place)

        scan(self._archive.open(self._members[self._paths[name].lower()]), start, text)
        if 2 * len(zeros) >= results:  # Otherwise the program did calculate.
            survey.uncalculated += zeros
        tally.add(survey)
        return survey
