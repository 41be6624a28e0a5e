"""What every interface says about a file as a whole."""

from typing_extensions import TypedDict

from faultgas.tables.messages import Column, Message, worded
from faultgas.tables.rows import SampleFile


class FileSummary(TypedDict):
    columns: list[Column]
    skipped_rows: int
    #: `messages` as sentences.
    notes: list[str]
    messages: list[Message]


def summary(file: SampleFile) -> FileSummary:
    return FileSummary(
        columns=file.columns(),
        skipped_rows=sum(row.skipped for row in file.rows),
        notes=list(map(worded, file.notes)),
        messages=file.notes,
    )
