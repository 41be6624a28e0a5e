"""Says when a file's rows cannot be each other's history, and what would let them."""

from faultgas.domain.samples import Sample
from faultgas.tables.look_alikes import ask_for_asset
from faultgas.tables.messages import message
from faultgas.tables.rows import FileRow, SampleFile


def has_history(row: FileRow) -> bool:
    return isinstance(row.sample, Sample) and bool(row.asset and row.sample.sampled_at)


def note_history(file: SampleFile, asset_given: bool) -> None:
    whole = set()
    for table in file.tables:
        if "sampled_at" not in table.columns:
            cause = "History is off, since no column holds the sample dates."
            file.notes.append(message("no_dates", cause, sheet=table.sheet.name))
        elif "asset" not in table.columns and not asset_given:
            cause = "History is off, since no column names the transformer."
            file.notes.append(ask_for_asset(table, cause, file.tables))
        else:
            whole.add(table)
    alone = sum(
        row.table in whole and isinstance(row.sample, Sample) and not has_history(row)
        for row in file.rows
    )
    if alone:
        rows = "1 row, which lacks" if alone == 1 else f"{alone:,} rows, which lack"
        file.notes.append(message("rows_alone", f"History is off for {rows} an asset or a date."))
