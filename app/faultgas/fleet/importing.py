"""Stores a file's rows, all or none, or says beforehand what would go where."""

from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import NotRequired

import orjson
from msgspec import Struct
from sqlalchemy import Connection
from typing_extensions import TypedDict

from faultgas.db.bulk import Bulk
from faultgas.db.schema import imported_assets, imports, ticks_now
from faultgas.diagnosis.diagnoser import Diagnoser
from faultgas.diagnosis.ranks import ALARMS
from faultgas.domain.diagnosis import Diagnosis
from faultgas.domain.errors import ConflictError
from faultgas.domain.names import fold
from faultgas.fleet.changes import note_treatment
from faultgas.fleet.details import AssetDetails
from faultgas.fleet.drafts import AssetDraft
from faultgas.fleet.edit import Edit
from faultgas.fleet.events import Place, StoredEvent
from faultgas.fleet.file_contents import Contents, Named, check_importable, contents_of
from faultgas.fleet.ids import matched
from faultgas.fleet.intake import take_in
from faultgas.fleet.past_imports import SentAgain
from faultgas.fleet.records import SampleRecord, Stated
from faultgas.fleet.store import Fleet, Manner
from faultgas.fleet.views import time_text
from faultgas.tables.messages import message, worded
from faultgas.tables.rows import FileRow, SampleFile
from faultgas.tables.summary import FileSummary, summary

#: These make an asset quieter, and their absence may be someone's decision. A file gives them
#: only to an asset that it creates.
_FOR_NEW_ASSETS = {"in_service", "shared_oil", "limits"}
_IMPORTED_ASSETS = Bulk.insert(imported_assets, ("asset_id", "import_id", "created", "details"))


class SkippedRow(TypedDict):
    row: int
    sheet: NotRequired[str]
    reason: str


class ImportedAsset(TypedDict):
    id: str
    new: bool
    #: The other spellings that the file has for it.
    matched: list[str]
    stored: int
    duplicates: int
    #: The times of its first and last rows.
    first: str | None
    last: str | None


class ImportReport(FileSummary):
    #: What undoes it. Null for a preview, and if nothing was new.
    id: int | None
    stored: int
    duplicates: int
    events: int
    skipped: list[SkippedRow]
    assets: list[ImportedAsset]


class _Share(Struct, gc=False):
    """One asset's part of an import."""

    draft: AssetDraft
    spellings: dict[str, Named] = {}
    #: The details that were filled in.
    filled: dict[str, object] = {}
    stored: int = 0
    duplicates: int = 0
    events: int = 0


@dataclass
class _Plan:
    id: int
    shares: dict[str, _Share]
    skipped: list[tuple[FileRow, str]]
    sent_again: SentAgain


def import_file(
    fleet: Fleet,
    file: SampleFile,
    actor: str,
    name: str | None = None,
    preview: bool = False,
    progress: Callable[[int], None] | None = None,
    use_up: bool = False,
) -> ImportReport:
    """`progress` is called with the number of rows just diagnosed.

    `use_up` saves memory, for a caller who will not read the file again.
    """
    check_importable(file, fleet.max_imported_assets)
    about_the_file, contents = summary(file), contents_of(file, use_up)
    work = partial(_draft_import, contents, name, fleet.diagnoser)
    if preview:
        with fleet.reading() as connection:
            plan = work(Edit(connection, actor, locked=False))
    else:
        plan = fleet.change(actor, work, Manner(progress=progress))
        plan.sent_again.keep_after_import(fleet, added_any=bool(plan.id))
    return _report(about_the_file, contents, plan, preview)


def _draft_import(contents: Contents, name: str | None, diagnoser: Diagnoser, edit: Edit) -> _Plan:
    plan = _Plan(ticks_now(), {}, list(contents.skipped), SentAgain())
    _find_assets(edit, contents, plan)
    described = [s for s in plan.shares.values() if any(n.details for n in s.spellings.values())]
    edit.history.load_events(share.draft for share in described)
    for share in described:
        _describe(edit, share, plan.id)

    rows = [
        (share, row, record)
        for share in plan.shares.values()
        for named in share.spellings.values()
        for row, record in named.samples
    ]
    # Of rows that clash the first is kept, unless its owner set it aside.
    rows.sort(key=lambda found: (found[2].excluded, found[1].number))
    _put_alarms_first(rows, diagnoser)
    outcomes = take_in(edit, [(share.draft, record) for share, _, record in rows])
    for (share, row, record), outcome in zip(rows, outcomes, strict=True):
        record.import_id = plan.id
        if isinstance(outcome, ConflictError):
            plan.skipped.append((row, str(outcome)))
        elif outcome.added:
            share.stored += 1
        else:
            share.duplicates += 1
            plan.sent_again.note(share.draft.id, outcome.record)

    changed = [share for share in plan.shares.values() if share.draft.changed]
    for share in changed:
        after = {"import": plan.id, "file": name, "samples": share.stored, "events": share.events}
        edit.record("import.stored", share.draft.id, None, after | {"details": share.filled})
    if changed:
        edit.afterwards.append(partial(_remember, plan.id, edit.actor, name, changed))
    else:
        plan.id = 0
    return plan


def _put_alarms_first(
    rows: list[tuple[_Share, FileRow, SampleRecord]], diagnoser: Diagnoser
) -> None:
    """Two bottles drawn on one day clash. The clean one must not hide the other."""
    first: dict[tuple[str, int, Stated, Place], int] = {}
    later = defaultdict(list)
    for index, (share, _, record) in enumerate(rows):
        key = share.draft.id, record.at, record.stated, record.sample.place
        earlier = first.setdefault(key, index)
        if not record.excluded and record.reading != rows[earlier][2].reading:
            later[earlier].append(index)
    clashes = [[earlier, *others] for earlier, others in later.items()]
    diagnoses = iter(diagnoser.diagnose([rows[i][2].sample for some in clashes for i in some]))
    for indices in clashes:
        gravity = {index: _gravity(next(diagnoses)) for index in indices}
        worst = max(indices, key=gravity.__getitem__)
        rows[indices[0]], rows[worst] = rows[worst], rows[indices[0]]


def _gravity(diagnosis: Diagnosis) -> tuple[bool, float]:
    """The same for all that are no alarm."""
    alarm = diagnosis["priority"] in ALARMS
    return diagnosis["priority"] == "urgent", 1 + diagnosis["severity"] if alarm else 0


def _find_assets(edit: Edit, contents: Contents, plan: _Plan) -> None:
    edit.read({*contents.assets, *(named.usual for named in contents.assets.values())})
    stored = set(edit.drafts)
    spellings = Counter(map(fold, contents.assets))
    for written, named in contents.assets.items():
        on_purpose = contents.exported and spellings[fold(written)] > 1
        try:
            draft = edit.for_data(written if written in stored else named.usual, on_purpose)
        except ConflictError as error:
            plan.skipped += [(row, str(error)) for row, _ in (*named.samples, *named.events)]
        else:
            plan.shares.setdefault(draft.id, _Share(draft)).spellings[written] = named


def _describe(edit: Edit, share: _Share, import_id: int) -> None:
    """An old export must not undo what has been recorded since, so stored details win."""
    draft = share.draft
    before = orjson.loads(draft.stored_details)
    for named in share.spellings.values():
        for _, what in named.events:
            event = StoredEvent(draft.id, what, edit.actor, import_id)
            share.events += draft.add_event(event) is event
        if named.details:
            given = named.details.model_dump(exclude=_FOR_NEW_ASSETS if draft.before else None)
            draft.set_details(AssetDetails(**given | orjson.loads(draft.stored_details)))
            share.events += bool(note_treatment(edit, draft, named.details, import_id))
    share.filled = {k: v for k, v in orjson.loads(draft.stored_details).items() if k not in before}


def _remember(
    import_id: int, actor: str, name: str | None, shares: list[_Share], connection: Connection
) -> None:
    stored = sum(share.stored for share in shares)
    row = {"id": import_id, "actor": actor, "name": name, "stored": stored, "assets": len(shares)}
    connection.execute(imports.insert(), row)
    _IMPORTED_ASSETS.run(
        connection,
        [
            (s.draft.id, import_id, not s.draft.before, orjson.dumps(s.filled).decode())
            for s in shares
        ],
    )


def _report(file: FileSummary, contents: Contents, plan: _Plan, preview: bool) -> ImportReport:
    shares = [share for _, share in sorted(plan.shares.items())]
    report = ImportReport(
        **file,
        id=None if preview else plan.id or None,
        stored=sum(share.stored for share in shares),
        duplicates=sum(share.duplicates for share in shares),
        events=sum(share.events for share in shares),
        skipped=[],
        assets=list(map(_asset_report, shares)),
    )
    for row, reason in sorted(
        plan.skipped, key=lambda s: (s[0].table.sheet.name or "", s[0].number)
    ):
        report["skipped"].append(SkippedRow(row=row.number, reason=reason))
        if row.table.sheet.name is not None:
            report["skipped"][-1]["sheet"] = row.table.sheet.name
    taken = [
        message(found["code"], found["message"])
        for asset in report["assets"]
        if not asset["new"]
        for spelling in asset["matched"]
        for found in matched(spelling, asset["id"])
    ]
    # The reader's own choice of a spelling may have been overruled by the stored ones.
    overruled = any(s.draft.id != n.usual for s in shares for n in s.spellings.values())
    read = [m for m in report["messages"] if not (overruled and m["code"] == "asset_spelling")]
    report["messages"] = [*read, *taken[:20], *contents.notes]
    report["notes"] = list(map(worded, report["messages"]))
    return report


def _asset_report(share: _Share) -> ImportedAsset:
    times = [record.at for named in share.spellings.values() for _, record in named.samples]
    return ImportedAsset(
        id=share.draft.id,
        new=not share.draft.before,
        matched=sorted(share.spellings.keys() - {share.draft.id}),
        stored=share.stored,
        duplicates=share.duplicates,
        first=time_text(min(times)) if times else None,
        last=time_text(max(times)) if times else None,
    )
