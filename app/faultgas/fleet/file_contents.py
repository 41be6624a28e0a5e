"""What a file holds for the fleet: samples, details and events, by the asset that it names."""

import re
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field

import orjson
from msgspec import Struct
from pydantic import BaseModel, ValidationError

from faultgas.db.schema import to_ticks
from faultgas.diagnosis.sources import infer_source
from faultgas.domain.errors import InvalidInputError, TooLargeError
from faultgas.domain.fluids import fluid_named
from faultgas.domain.samples import Sample, parse_sample
from faultgas.fleet.columns import DETAIL_COLUMNS, EVENT_COLUMNS
from faultgas.fleet.details import AssetDetails
from faultgas.fleet.events import NewEvent, Occurrence, Place
from faultgas.fleet.fields import Paragraph, PastTime, validated
from faultgas.fleet.ids import tidy_id
from faultgas.fleet.records import SampleRecord, reading_of
from faultgas.tables.messages import Message, message
from faultgas.tables.rows import FileRow, SampleFile

#: So many rows that state no source show by their own spacing which it is. A laboratory may
#: resample for days on end, so a monitor needs more.
_SELF_EVIDENT = {"lab": 3, "monitor": 20}
#: In every row of an export that has the column.
_ALWAYS_FILLED = "details.in_service"
#: A rating that a spreadsheet has saved with a decimal comma.
_DECIMAL_COMMA = re.compile(r"\d+,\d{1,2}")


class Named(Struct, gc=False):
    """What the file has under one spelling of an id."""

    #: The commonest spelling of it in the file.
    usual: str
    samples: list[tuple[FileRow, SampleRecord]] = []
    events: list[tuple[FileRow, Occurrence]] = []
    details: AssetDetails | None = None


@dataclass
class Contents:
    #: By the id as it is written.
    assets: dict[str, Named] = field(default_factory=dict)
    skipped: list[tuple[FileRow, str]] = field(default_factory=list)
    notes: list[Message] = field(default_factory=list)
    #: It is the fleet's own export, whose ids are exact.
    exported: bool = False


class _ExportedEvent(NewEvent):
    accepts_up_to: PastTime | None = None
    accepts_monitor_up_to: PastTime | None = None

    def occurrence(self) -> Occurrence:
        bounds = self.accepts_up_to, self.accepts_monitor_up_to
        lab, monitor = (to_ticks(time) if time else None for time in bounds)
        return super().occurrence()._replace(accepts_up_to=lab, accepts_monitor_up_to=monitor)


class _Remark(BaseModel):
    note: Paragraph


def check_importable(file: SampleFile, most_assets: int) -> None:
    file.require("sampled_at")
    file.require("asset")
    if (named := len({row.asset for row in file.rows} - {None})) > most_assets:
        raise TooLargeError(
            f"The file names {named:,} assets, and one import may have {most_assets:,}. Check that "
            "its asset column holds transformers and not sample numbers, or split the file."
        )


def contents_of(file: SampleFile, use_up: bool) -> Contents:
    """With `use_up` the file loses its cells, which take more memory than what is made of them."""
    own = {id(t) for t in file.tables if not DETAIL_COLUMNS.keys().isdisjoint(t.by_header)}
    contents = Contents(exported=bool(own))
    named: dict[str | None, Named] = {}
    for table in file.tables if use_up else ():
        table.rows, table.sheet.rows = [], []
    for row in file.rows:
        try:
            exported = id(row.table) in own
            if not (isinstance(row.sample, Sample) or (exported and _is_whole(row))):
                contents.skipped.append((row, str(row.sample)))
                continue
            if row.asset_as_written not in named:
                named[row.asset_as_written] = _begin(contents, file, row, exported)
            _add_row(contents, named[row.asset_as_written], row, exported)
        except InvalidInputError as error:
            contents.skipped.append((row, str(error)))
        if use_up:
            row.cells = ()
    if not contents.exported:  # A row that is refused creates no asset.
        contents.assets = {name: named for name, named in contents.assets.items() if named.samples}
    _settle_sources(contents)
    return contents


def _is_whole(row: FileRow) -> bool:
    """False for a line that was added to an export, such as a total."""
    marked = row.under(_ALWAYS_FILLED) or row.under("event.kind")
    return bool(marked) or _ALWAYS_FILLED not in row.table.by_header


def _begin(contents: Contents, file: SampleFile, row: FileRow, exported: bool) -> Named:
    if row.asset is None or row.asset_as_written is None:
        raise InvalidInputError("the row names no asset")
    named = Named(tidy_id(row.asset))
    texts = file.details.get(row.asset)
    if exported:
        texts = {name: text for key, name in DETAIL_COLUMNS.items() if (text := row.under(key))}
    if texts is not None:
        named.details = _details(contents, row, texts)
    return contents.assets.setdefault(tidy_id(row.asset_as_written), named)


def _details(contents: Contents, row: FileRow, texts: Mapping[str, str]) -> AssetDetails:
    """A detail that cannot be read is left out, with a note. It must not cost the samples."""
    fields: dict[str, object] = dict(texts)
    for name in ("rated_kv", "rated_mva", "oil_litres"):
        if _DECIMAL_COMMA.fullmatch(texts.get(name, "")):
            fields[name] = texts[name].replace(",", ".")
    if "fluid" in texts and fluid_named(texts["fluid"]) is None:
        # Left out, it would be taken for mineral oil.
        fields["fluid"] = "other"
        said = f"The fluid of {row.asset!r}, {texts['fluid'][:40]!r}, is unknown and is `other`."
        _note(contents, "unknown_fluid", said)
    if "limits" in texts:
        fields["limits"] = _json(texts["limits"])
    try:
        return AssetDetails.model_validate(fields)
    except ValidationError as error:
        wrong = {found["loc"][0] for found in error.errors()}
        cause = InvalidInputError.from_pydantic(error.errors())
        said = f"A detail of {row.asset!r} was left out ({cause})."
        _note(contents, "detail_left_out", said)
        return AssetDetails.model_validate({k: v for k, v in fields.items() if k not in wrong})


def _note(contents: Contents, code: str, said: str) -> None:
    if len(contents.notes) < 10:
        contents.notes.append(message(code, said))


def _add_row(contents: Contents, named: Named, row: FileRow, exported: bool) -> None:
    if isinstance(row.sample, Sample):
        record = SampleRecord.of(row.sample)
        record.excluded = row.excluded
        if exported:
            _add_correction(record, row)
        elif row.excluded:
            record.note = "Marked as excluded in the file."
        named.samples.append((row, record))
    elif row.under("event.kind"):
        fields = {name: text for key, name in EVENT_COLUMNS.items() if (text := row.under(key))}
        named.events.append((row, validated(_ExportedEvent, fields | {"asset": ""}).occurrence()))
    elif row.text("sampled_at") or not row.skipped:  # Else it stands for an asset without samples.
        contents.skipped.append((row, str(row.sample)))


def _add_correction(record: SampleRecord, row: FileRow) -> None:
    if note := row.under("note"):
        record.note = validated(_Remark, {"note": note}).note
    if first := row.under("first_reported"):
        record.first_reported = reading_of(parse_sample(_json(first), source=record.sample.source))


def _json(text: str) -> object:
    """Text that is not JSON stays text, for its reader to refuse."""
    try:
        return orjson.loads(text)
    except orjson.JSONDecodeError:
        return text


def _settle_sources(contents: Contents) -> None:
    """Else a laboratory's history would turn into a monitor's when a monitor's file follows it."""
    series: defaultdict[tuple[str, Place], list[SampleRecord]] = defaultdict(list)
    for named in contents.assets.values():
        for _, record in named.samples:
            if not record.stated:
                series[named.usual, record.sample.place].append(record)
    for records in series.values():
        times = {record.at / 1e6 for record in records if not record.excluded}
        if len(times) > 1 and len(times) >= _SELF_EVIDENT[source := infer_source(times)]:
            for record in records:
                record.stated = source
