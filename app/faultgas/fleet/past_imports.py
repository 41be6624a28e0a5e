"""The imports that have been made, and undoing one."""

from collections import Counter, defaultdict

import orjson
import sqlalchemy as sa
from typing_extensions import TypedDict

from faultgas.db.bulk import Bulk, in_batches
from faultgas.db.schema import imported_assets, imports, samples
from faultgas.domain.errors import NotFoundError
from faultgas.fleet.details import AssetDetails
from faultgas.fleet.edit import Edit
from faultgas.fleet.paging import Page, Paging, count, read_page
from faultgas.fleet.records import SampleRecord
from faultgas.fleet.store import Fleet
from faultgas.fleet.views import time_text

_NOT_OF_AN_IMPORT = Bulk.set_null(samples, "import_id")
_KEPT_AT_ONCE = 5000


class PastImport(TypedDict):
    id: int
    at: str
    actor: str
    #: The file's, if it was given.
    name: str | None
    #: How many samples it stored, and how many assets it changed.
    stored: int
    assets: int


def past_imports(fleet: Fleet, wanted: Paging) -> Page[PastImport]:
    """Newest first."""
    with fleet.reading() as connection:
        rows, after = read_page(connection, sa.select(imports), [imports.c.id], wanted, True)
        total = count(connection, imports, [])
    items = [
        PastImport(id=id, at=time_text(id), actor=actor, name=name, stored=stored, assets=assets)
        for id, actor, name, stored, assets, *_ in rows
    ]
    return Page(items=items, next=after, total=total)


class SentAgain:
    """Imported samples that came a second time. Whoever sent them was told that they are stored,
    so undoing the import that first brought them must leave them."""

    def __init__(self) -> None:
        self._keys: defaultdict[int, list[tuple[object, ...]]] = defaultdict(list)

    def note(self, asset_id: str, record: SampleRecord) -> None:
        if record.import_id is not None and not record.new:
            key = asset_id, record.at, *record.sample.place, record.stated
            self._keys[record.import_id].append(key)

    def keep(self, connection: sa.Connection) -> None:
        for keys in self._keys.values():
            _NOT_OF_AN_IMPORT.run(connection, keys)

    def keep_after_import(self, fleet: Fleet, added_any: bool) -> None:
        """In short transactions, so that posts do not wait. The same file twice counts as once."""
        for import_id, keys in self._keys.items():
            with fleet.database.reading() as connection:
                stored = sa.select(imports.c.stored).where(imports.c.id == import_id)
                if not added_any and connection.scalar(stored) == len(set(keys)):
                    continue
            for some in in_batches(sorted(keys), _KEPT_AT_ONCE):
                with fleet.database.writing() as connection:
                    _NOT_OF_AN_IMPORT.run(connection, some)


def undo_import(import_id: int, edit: Edit) -> None:
    """Remove its samples and events, the details that it filled in and that nobody has changed
    since, and the assets that it created and that hold nothing else. Work for `Fleet.change`."""
    connection = edit.connection
    found = connection.execute(sa.select(imports).where(imports.c.id == import_id)).first()
    if found is None:
        raise NotFoundError(f"There is no import {import_id}.")
    own = imported_assets.c.import_id == import_id
    shares = {
        row.asset_id: row for row in connection.execute(sa.select(imported_assets).where(own))
    }
    drafts = edit.exactly(shares)
    edit.history.load_events(drafts)

    removed: Counter[str] = Counter()
    for some in in_batches(drafts, 32):
        query = sa.select(*samples.primary_key).where(samples.c.import_id == import_id)
        query = query.where(samples.c.asset_id.in_([draft.id for draft in some]))
        for row in connection.execute(query).all():
            part = edit.drafts[row.asset_id].part((row.compartment, row.position))
            part.remove((row.sampled_at, row.source))
            removed[row.asset_id] += 1

    for draft in drafts:
        draft.changed = True
        for event in [event for event in draft.events or () if event.import_id == import_id]:
            draft.remove_event(event)
        filled, details = orjson.loads(shares[draft.id].details), orjson.loads(draft.stored_details)
        kept = {name: value for name, value in details.items() if filled.get(name) != value}
        draft.set_details(AssetDetails(**kept))
        empty = removed[draft.id] == draft.sample_count and not (draft.events or kept)
        draft.deleted = shares[draft.id].created and empty
        before = {"import": import_id, "file": found.name, "samples": removed[draft.id]}
        edit.record("import.undone", draft.id, before | {"details": details}, None)

    def forget(connection: sa.Connection) -> None:
        connection.execute(imported_assets.delete().where(own))
        connection.execute(imports.delete().where(imports.c.id == import_id))

    edit.afterwards.append(forget)
