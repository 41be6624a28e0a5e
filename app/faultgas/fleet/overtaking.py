"""What happened to assets between the drafting of a change and its transaction."""

from collections.abc import Sequence

import sqlalchemy as sa

from faultgas.db.bulk import in_batches
from faultgas.db.schema import EARLIEST, LATEST, assets, samples
from faultgas.fleet.drafts import AssetDraft, CompartmentDraft, read_drafts
from faultgas.fleet.records import Stated


class OvertakenError(Exception):
    """The change must be drafted again."""


def lock_and_catch_up(connection: sa.Connection, drafts: Sequence[AssetDraft]) -> list[AssetDraft]:
    """Lock the assets. Returns those that got posts, as drafts to follow once these are saved.

    Drafting again for every post would never end on an asset with a busy monitor.
    """
    stored = {draft.id: draft for draft in drafts if draft.before}
    revisions: dict[str, int] = {}
    for ids in in_batches(sorted(stored)):
        query = sa.select(assets.c.id, assets.c.revision, assets.c.edition)
        query = query.where(assets.c.id.in_(ids)).order_by(assets.c.id)
        for name, revision, edition in connection.execute(query.with_for_update(key_share=True)):
            if edition == stored[name].edition:
                revisions[name] = revision
    if len(revisions) < len(stored):
        raise OvertakenError
    posted_to = [name for name, revision in revisions.items() if revision != stored[name].revision]
    behind = []
    for name, current in sorted(read_drafts(connection, "id", posted_to).items()):
        draft = stored[name]
        draft.before = current.before
        if draft.deleted or current.rules != draft.rules:  # Replicas may differ during a restart.
            raise OvertakenError
        _take_in_posts(connection, draft, current)
        behind.append(draft)
    return behind


def _take_in_posts(connection: sa.Connection, draft: AssetDraft, current: AssetDraft) -> None:
    """Turn the draft into the one that follows the posts, on top of its own changes."""
    drafted = draft.parts
    draft.parts = {place: part.saved() for place, part in drafted.items()}
    for place, now in current.parts.items():
        then, part = drafted.get(place) or CompartmentDraft(place), draft.part(place)
        count, latest = then.as_read
        if now.tally.count == count:
            continue
        posted = _posted(connection, draft, part, latest)
        if len(posted) < now.tally.count - count:  # Some came late.
            posted = _posted(connection, draft, part, EARLIEST)
        drafted_times = {at for at, _ in then.records}
        for at, stated, excluded in posted:
            if at in drafted_times:
                raise OvertakenError
            part.tally.note(at, stated, excluded)
        # The posts' own checkpoints are of a history without the change, so none is rejoined.
        part.touch(min(at for at, _, _ in posted), LATEST)
        if then.inferred_source not in (None, now.inferred_source):
            part.touch(EARLIEST)  # The posts relabelled every sample, which the change may undo.
        part.state = None
    draft.revision, draft.events, draft.removed_events = current.revision, None, []


def _posted(
    connection: sa.Connection, draft: AssetDraft, part: CompartmentDraft, after: int
) -> Sequence[tuple[int, Stated, bool]]:
    query = sa.select(*samples.c["sampled_at", "source", "excluded"]).where(
        samples.c.asset_id == draft.id,
        samples.c.sampled_at > after,
        sa.tuple_(*samples.c["compartment", "position"]) == part.place,
        samples.c.revision > draft.revision,
    )
    return [(at, stated, excluded) for at, stated, excluded in connection.execute(query)]
