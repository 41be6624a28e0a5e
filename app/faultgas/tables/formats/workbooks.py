"""XLSX, ODS and XLS workbooks."""

import io
from collections.abc import Callable
from zipfile import ZipFile

from python_calamine import CalamineWorkbook, CellError, SheetTypeEnum, SheetVisibleEnum

from faultgas.domain.errors import FaultgasError
from faultgas.tables.cells import Cell, Sheet
from faultgas.tables.formats.ods import survey_ods
from faultgas.tables.formats.survey import Survey, Tally, as_shown, too_large_unpacked
from faultgas.tables.formats.xlsx import XlsxParts
from faultgas.tables.messages import FileError, message, wrong_format
from faultgas.tables.options import ReadOptions

_OTHER_ARCHIVES = {
    "word/document.xml": "a Word document",
    "ppt/presentation.xml": "a presentation",
    "xl/workbook.bin": "a binary workbook (XLSB)",
    "index/document.iwa": "an Apple Numbers document",
}
_ENCRYPTED = "EncryptedPackage".encode("utf-16-le")


def read_workbook(data: bytes, options: ReadOptions) -> list[Sheet]:
    """Every sheet. Only the one asked for, or else the visible ones, are opened."""

    def wanted(name: str, visible: bool) -> bool:
        asked = options.sheet
        return visible if asked is None else name.strip().casefold() == asked.strip().casefold()

    try:
        if data.startswith(b"PK"):
            return _read_archive(data, Tally(options), wanted)
        if _ENCRYPTED in data:
            raise wrong_format("a workbook with a password")
        from faultgas.tables.formats.xls import read_xls

        return read_xls(data, Tally(options), wanted)
    except (FaultgasError, KeyboardInterrupt, SystemExit):
        raise
    except BaseException as cause:  # Damage shows anywhere, and a Rust panic is no Exception.
        why = f"The file is not a readable workbook ({str(cause)[:200]}). Open it and save it anew."
        raise FileError(message("damaged", why)) from cause


def _read_archive(data: bytes, tally: Tally, wanted: Callable[[str, bool], bool]) -> list[Sheet]:
    archive = ZipFile(io.BytesIO(data))
    # zipfile never unpacks more of a member than its stated size.
    if sum(member.file_size for member in archive.infolist()) > tally.options.max_unpacked_bytes:
        raise too_large_unpacked(tally.options)
    names = {name.lower().replace("\\", "/") for name in archive.namelist()}
    survey: Callable[[str], Survey]
    if "xl/workbook.xml" in names and "content.xml" not in names:
        survey = XlsxParts(archive, tally).survey
    elif {"content.xml", "mimetype"} <= names and b"spreadsheet" in archive.read("mimetype"):
        survey = survey_ods(archive, tally).__getitem__
    else:
        kinds = (kind for member, kind in _OTHER_ARCHIVES.items() if member in names)
        raise wrong_format(next(kinds, "a ZIP archive"))

    sheets = []
    with CalamineWorkbook.from_filelike(io.BytesIO(data)) as book:
        for about in book.sheets_metadata:
            if about.typ != SheetTypeEnum.WorkSheet:
                continue
            if wanted(about.name, about.visible == SheetVisibleEnum.Visible):
                found = survey(about.name)
                sheets.append(as_shown(about.name, _values(book, about.name), found))
            else:
                sheets.append(Sheet(about.name, unopened=True))
    return sheets


def _values(book: CalamineWorkbook, name: str) -> list[list[Cell]]:
    rows = book.get_sheet_by_name(name, load_merged_cells=False).to_python(
        skip_empty_area=False, preserve_errors=True, empty_as_none=True
    )
    return [[c.value if isinstance(c, CellError) else c for c in row] for row in rows]
