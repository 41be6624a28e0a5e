"""One change to the fleet while it is being drafted."""

from collections import defaultdict
from collections.abc import Callable, Collection

from sqlalchemy import Connection

from faultgas.access.audit import Entry
from faultgas.domain.errors import ConflictError
from faultgas.domain.names import fold
from faultgas.fleet.drafts import AssetDraft, read_drafts
from faultgas.fleet.history import History
from faultgas.fleet.ids import check_id, meant, not_found, tidy_id


class Edit:
    """Work reads through it and changes its drafts. `Fleet.change` then stores them, or none."""

    def __init__(self, connection: Connection, actor: str, locked: bool) -> None:
        self.connection, self.actor = connection, actor
        self.history = History(connection)
        self.drafts: dict[str, AssetDraft] = {}
        self.audit: list[Entry] = []
        #: Run last, inside the transaction.
        self.afterwards: list[Callable[[Connection], None]] = []
        self._locked = locked
        self._alike: defaultdict[str, dict[str, AssetDraft]] = defaultdict(dict)

    def read(self, ids: Collection[str]) -> None:
        """Load every asset that these ids might mean. Locks are taken in order, so call it once."""
        folded = sorted(set(map(fold, ids)))
        for draft in read_drafts(self.connection, "folded", folded, self._locked).values():
            self._hold(draft)

    def exactly(self, ids: Collection[str]) -> list[AssetDraft]:
        """Those of the assets that exist."""
        found = read_drafts(self.connection, "id", sorted(map(check_id, ids)), self._locked)
        return list(map(self._hold, found.values()))

    def existing(self, asset_id: str, exact: bool = False) -> AssetDraft:
        asset_id = asset_id if exact else tidy_id(asset_id)
        if exact:
            self.exactly([asset_id])
        else:
            self.read([asset_id])
        found = meant(asset_id, self._alike[fold(asset_id)])
        if found is None:
            raise not_found(asset_id)
        return self.drafts[found]

    def for_data(self, asset_id: str, exact: bool = False) -> AssetDraft:
        """The asset that an id means, among those read. It is created if there is none."""
        draft = self.drafts.get(asset_id)
        if draft is None:
            folded = fold(asset_id)
            real = [name for name, other in self._alike[folded].items() if not other.demo]
            found = None if exact else meant(asset_id, real)
            claim = None if exact or real else folded
            draft = self.drafts[found] if found else self._hold(AssetDraft.new(asset_id, claim))
        if draft.demo:  # Real data would be removed with it.
            raise ConflictError(
                f"{asset_id!r} is made up for the demonstration, and takes no data."
            )
        return draft

    def record(self, action: str, asset: str | None, before: object, after: object) -> None:
        self.audit.append(Entry(self.actor, action, asset, before, after))

    def _hold(self, draft: AssetDraft) -> AssetDraft:
        self.drafts[draft.id] = self._alike[fold(draft.id)][draft.id] = draft
        return draft
