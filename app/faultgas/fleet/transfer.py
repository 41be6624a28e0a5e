"""The fleet from a user's file, and out again as a CSV that imports to the same fleet."""

from collections.abc import Iterator, Sequence
from typing import Any, NotRequired

import orjson
import sqlalchemy as sa
from pydantic import ValidationError
from typing_extensions import TypedDict

from faultgas.db.schema import assets
from faultgas.domain.errors import ConflictError, InvalidInputError
from faultgas.domain.gases import GASES
from faultgas.domain.samples import Sample
from faultgas.fleet.assets import Asset, AssetDetails, check_id
from faultgas.fleet.condition import refresh
from faultgas.fleet.intake import add_samples, check_storable
from faultgas.fleet.queries import Queries, SampleFilter
from faultgas.fleet.store import Fleet, open_real
from faultgas.tables.asset_names import DETAIL_PREFIX
from faultgas.tables.options import option
from faultgas.tables.plain_text import escape
from faultgas.tables.reader import Entry, Reading
from faultgas.tables.results import Column, summary

_SAMPLE_COLUMNS = ("sampled_at", "source", "id", *GASES, "age_years", "fluid", "compartment")
_OUTLINE_COLUMNS = ("priority", "fault", "status", "uncertainty", "model_version")
_DETAIL_COLUMNS = {DETAIL_PREFIX + name: name for name in AssetDetails.model_fields}


class SkippedRow(TypedDict):
    row: int
    sheet: NotRequired[str]
    reason: str


class ImportReport(TypedDict):
    stored: int
    duplicates: int
    skipped: list[SkippedRow]
    columns: list[Column]


def import_rows(fleet: Fleet, reading: Reading, asset_given: bool) -> ImportReport:
    """Store every row but those reported as skipped, or else none."""
    for table in reading.tables:
        where = "The file" if table.sheet.name is None else f"Sheet {table.sheet.name!r}"
        if "sampled_at" not in table.columns:
            raise InvalidInputError(
                f"{where} has no sample dates, so its rows cannot be put in order. If a column "
                f"holds them, name it: {option('map', 'COLUMN=date')}."
            )
        if "asset" not in table.columns and not asset_given:
            raise InvalidInputError(f"{where} has no asset column. Give {option('asset', 'NAME')}.")

    skipped: list[tuple[Entry, Exception]] = []
    by_asset: dict[str, list[tuple[Entry, Sample]]] = {}
    described: dict[str, AssetDetails] = {}
    with_details = {id(t) for t in reading.tables if _DETAIL_COLUMNS.keys() <= set(t.headers)}
    for entry in reading.entries + reading.skipped:
        try:
            if entry.asset is None:
                raise InvalidInputError("the row names no asset")
            if id(entry.table) in with_details and entry.asset not in described:
                described[check_id(entry.asset)] = _details(entry)
                by_asset.setdefault(entry.asset, [])
                if not entry.text(entry.table.columns["sampled_at"]):
                    continue  # The export's row for an asset without samples.
            if not isinstance(entry.sample, Sample):
                skipped.append((entry, entry.sample))
                continue
            check_storable(entry.sample)
            by_asset.setdefault(check_id(entry.asset), []).append((entry, entry.sample))
        except InvalidInputError as error:
            skipped.append((entry, error.with_traceback(None)))

    report = ImportReport(stored=0, duplicates=0, skipped=[], columns=summary(reading)["columns"])
    with fleet.database.writing() as connection:
        for name in sorted(by_asset):  # Locking in one order, two imports cannot deadlock.
            rows = by_asset[name]
            try:
                asset = open_real(connection, name)
            except ConflictError as error:
                skipped += [(entry, error) for entry, _ in rows]
                continue
            if name in described:
                _fill_in_details(asset, described[name], fleet)
            outcomes = (
                add_samples(asset, [sample for _, sample in rows], fleet.diagnoser) if rows else []
            )
            for (entry, _), outcome in zip(rows, outcomes, strict=True):
                if outcome.error:
                    skipped.append((entry, outcome.error))
                else:
                    report["stored" if outcome.stored else "duplicates"] += 1

    for entry, reason in sorted(skipped, key=lambda s: (s[0].table.sheet.name or "", s[0].number)):
        report["skipped"].append(SkippedRow(row=entry.number, reason=str(reason)))
        if entry.table.sheet.name is not None:
            report["skipped"][-1]["sheet"] = entry.table.sheet.name
    return report


def _details(entry: Entry) -> AssetDetails:
    index = entry.table.headers.index
    texts = {name: entry.text(index(header)) for header, name in _DETAIL_COLUMNS.items()}
    try:
        return AssetDetails.model_validate({name: text for name, text in texts.items() if text})
    except ValidationError as error:
        raise InvalidInputError.from_pydantic(error.errors()) from None


def _fill_in_details(asset: Asset, details: AssetDetails, fleet: Fleet) -> None:
    """An old export must not undo what has been recorded since, so stored details win."""
    merged = details.model_copy(update=asset.details.model_dump(exclude_defaults=True))
    if merged.model_dump() != asset.details.model_dump():
        asset.set_details(merged)
        refresh(asset, fleet.diagnoser)


def export_rows(
    fleet: Fleet, queries: Queries, asset_id: str | None, wanted: SampleFilter
) -> Iterator[Sequence[object]]:
    """A header, then a row for each sample, and one for each asset that has none.

    Each page is a query of its own, so a slow download holds no lock. The made-up demonstration
    fleet is left out.
    """
    query = sa.select(assets.c.id, assets.c.details).where(~assets.c.demo).order_by(assets.c.id)
    if asset_id is not None:
        query = query.where(assets.c.id == queries.asset(asset_id)["id"])
    with fleet.database.reading() as connection:
        found = connection.execute(query).all()
    outline = [f"diagnosis.{name}" for name in _OUTLINE_COLUMNS]
    yield ["asset", *_SAMPLE_COLUMNS, *outline, *_DETAIL_COLUMNS]
    for name, text in found:
        details = list(map(orjson.loads(text).get, _DETAIL_COLUMNS.values()))
        for item in _items(queries, name, wanted):
            verdict = map(item.get("diagnosis", {}).get, _OUTLINE_COLUMNS)
            cells = [name, *map(item.get, _SAMPLE_COLUMNS), *verdict, *details]
            yield [escape(cell) if isinstance(cell, str) else cell for cell in cells]


def _items(queries: Queries, asset_id: str, wanted: SampleFilter) -> Iterator[dict[str, Any]]:
    while True:
        page = queries.samples(asset_id, wanted, count=False)
        yield from page["items"] or [{}]
        if page["next"] is None:
            return
        wanted = wanted.model_copy(update={"after": page["next"]})
