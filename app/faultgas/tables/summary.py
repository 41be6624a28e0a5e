"""What every interface says about a file as a whole."""

from typing_extensions import TypedDict

from faultgas.tables.history import has_history
from faultgas.tables.messages import Column, Message, worded
from faultgas.tables.rows import SampleFile


class FileSummary(TypedDict):
    columns: list[Column]
    #: The headers of the columns that were not used.
    unread: list[str]
    sheets: list[str]
    #: Whether any row has both an asset and a date. Where some lack one, a note says so.
    history: bool
    skipped_rows: int
    #: `messages` as sentences.
    notes: list[str]
    messages: list[Message]


def unread_columns(file: SampleFile) -> list[str]:
    titles = (
        table.title_of(index)
        for table in file.tables
        for index in table.unused()
        if table.headers[index] or any(True for _ in table.filled(index))
    )
    return list(dict.fromkeys(titles))


def summary(file: SampleFile) -> FileSummary:
    return FileSummary(
        columns=file.columns(),
        unread=unread_columns(file),
        sheets=file.sheets,
        history=any(map(has_history, file.rows)),
        skipped_rows=sum(row.skipped or row.excluded for row in file.rows),
        notes=list(dict.fromkeys(map(worded, file.notes))),
        messages=file.notes,
    )
