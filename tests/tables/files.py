"""Makes files to read, and reads them."""

import io
import zipfile
from datetime import date, datetime

import pytest
import xlsxwriter
import xlwt

from faultgas.domain.samples import Sample
from faultgas.tables.messages import FileError
from faultgas.tables.options import ReadOptions
from faultgas.tables.reader import read_file

HEADER = "H2,CH4,C2H6,C2H4,C2H2"
ROW = "420,95,18,140,260"
NAMES = HEADER.split(",")
VALUES = [420, 95, 18, 140, 260]


def read(data, **options):
    return read_file(data.encode() if isinstance(data, str) else data, ReadOptions(**options))


def fields(data, **options):
    """Each row's sample or, where it has none, the cause. Skipped rows are left out."""
    return [
        row.sample.fields() if isinstance(row.sample, Sample) else str(row.sample)
        for row in read(data, **options).rows
        if not row.skipped
    ]


def assets(data, **options):
    return [row.asset for row in read(data, **options).rows if not row.skipped]


def notes(data, **options):
    return {note["code"]: note for note in read(data, **options).notes}


def stop(data, **options):
    """The message that stops a file."""
    with pytest.raises(FileError) as raised:
        read(data, **options)
    return raised.value.message


def taking(said, choice=0):
    """The options that take one of a message's choices."""
    return {said["option"]: said["choices"][choice]["value"]}


def read_on(monkeypatch, *day):
    """Which two digits can be a past year depends on the day that the file is read."""

    class ThatDay(datetime):
        @classmethod
        def now(cls, tz=None):
            return cls(*day, tzinfo=tz)

    monkeypatch.setattr("faultgas.tables.dates.datetime", ThatDay)


def xlsx(*, merged=(), hidden=(), options=None, **sheets):
    """A cell may be a value and its number format. `merged` is of the first sheet, from 0."""
    saved = io.BytesIO()
    with xlsxwriter.Workbook(saved, {"in_memory": True, **(options or {})}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for top, bottom, left, right in merged if sheet.index == 0 else ():
                sheet.merge_range(top, left, bottom, right, None)
            for row, column, value, code in _cells(rows):
                sheet.write(row, column, value, code and book.add_format({"num_format": code}))
            if name in hidden:
                sheet.hide()
    return saved.getvalue()


def xls(*, merged=(), hidden=(), **sheets):
    book, saved = xlwt.Workbook(), io.BytesIO()
    for index, (name, rows) in enumerate(sheets.items()):
        sheet = book.add_sheet(name, cell_overwrite_ok=True)
        for block in merged if index == 0 else ():
            sheet.merge(*block)
        for row, column, value, code in _cells(rows):
            sheet.write(row, column, value, _xls_style(code))
        sheet.visibility = int(name in hidden)
    book.save(saved)
    return saved.getvalue()


def _xls_style(code):
    return xlwt.easyxf(num_format_str=code) if code else xlwt.Style.default_style


def _cells(rows):
    for row, cells in rows.items() if isinstance(rows, dict) else enumerate(rows):
        for column, cell in cells.items() if isinstance(cells, dict) else enumerate(cells):
            value, code = cell if isinstance(cell, tuple) else (cell, None)
            if value is not None:
                yield (
                    row,
                    column,
                    value,
                    code or ("yyyy-mm-dd" if isinstance(value, date) else None),
                )


def zipped(members):
    saved = io.BytesIO()
    with zipfile.ZipFile(saved, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return saved.getvalue()


def rewritten(data, member, old, new):
    """A workbook with a piece of one part replaced."""
    archive = zipfile.ZipFile(io.BytesIO(data))
    members = {name: archive.read(name) for name in archive.namelist()}
    assert old.encode() in members[member]
    return zipped(members | {member: members[member].replace(old.encode(), new.encode())})


def ods_cell(shown, attributes="", **value):
    """Text, or with `float=`, `percentage=` or `date=` a value and the text that it shows."""
    ((kind, stored),) = value.items() or [("string", None)]
    name = "date-value" if kind == "date" else "value"
    typed = f'office:value-type="{kind}"' + (f' office:{name}="{stored}"' if value else "")
    return f"<table:table-cell {typed} {attributes}><text:p>{shown}</text:p></table:table-cell>"


def ods_row(cells, attributes=""):
    """Of cells as XML, or of plain values."""

    def xml(cell):
        if not isinstance(cell, str):
            return ods_cell(cell, float=cell)
        return cell if cell.startswith("<") else ods_cell(cell)

    return f"<table:table-row {attributes}>{''.join(map(xml, cells))}</table:table-row>"


def ods(hidden=(), **sheets):
    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "table", "text", "style")
    )
    tables = "".join(
        f'<table:table table:name="{name}" table:style-name="{"off" if name in hidden else "on"}">'
        f"{''.join(row if isinstance(row, str) else ods_row(row) for row in rows)}</table:table>"
        for name, rows in sheets.items()
    )
    content = (
        f"<office:document-content {spaces}><office:automatic-styles>"
        '<style:style style:name="off" style:family="table">'
        '<style:table-properties table:display="false"/></style:style></office:automatic-styles>'
        f"<office:body><office:spreadsheet>{tables}</office:spreadsheet></office:body>"
        "</office:document-content>"
    )
    kind = "application/vnd.oasis.opendocument.spreadsheet"
    return zipped(
        {"mimetype": kind, "META-INF/manifest.xml": "<manifest/>", "content.xml": content}
    )
