"""Assets' ids, and which stored asset an id in another case or spacing means."""

from collections.abc import Collection

import sqlalchemy as sa

from faultgas.db.schema import assets
from faultgas.domain.errors import InvalidInputError, NotFoundError
from faultgas.domain.names import fold
from faultgas.domain.samples import Notice

MAX_ID = 128

_BAD_ID = (
    f"An asset's id is 1 to {MAX_ID} printable characters, with no space at either end, "
    "and does not end in /samples."
)
_ALIKE = sa.select(assets.c.id).where(assets.c.folded == sa.bindparam("folded"))


def check_id(asset_id: str) -> str:
    """Any name that a URL can reach: a file's `North/T1` is as good as `T1`."""
    unreachable = asset_id in ("", ".", "..") or asset_id.endswith("/samples")
    if (
        unreachable
        or len(asset_id) > MAX_ID
        or not asset_id.isprintable()
        or asset_id != asset_id.strip()
    ):
        raise InvalidInputError(_BAD_ID)
    return asset_id


def tidy_id(asset_id: str) -> str:
    """An id as it was typed, in a form that can be stored. A valid id stays as it is."""
    if not asset_id.isprintable():
        asset_id = " ".join(asset_id.split())
    return check_id(asset_id.strip())


def meant(asset_id: str, alike: Collection[str]) -> str | None:
    """Which it means of the stored ids that fold as it does. An exact match always wins."""
    if asset_id in alike:
        return asset_id
    return next(iter(alike)) if len(alike) == 1 else None


def stored_id(connection: sa.Connection, asset_id: str) -> str:
    """The id that an asset is stored under, given in any case or spacing."""
    if (found := _look_up(connection, asset_id)) is None:
        raise not_found(asset_id)
    return found


def meant_among_stored(connection: sa.Connection, asset_id: str) -> str:
    """As `stored_id`, but an unknown id stands for itself, since records outlive their asset."""
    return _look_up(connection, asset_id) or asset_id


def _look_up(connection: sa.Connection, asset_id: str) -> str | None:
    asset_id = tidy_id(asset_id)
    return meant(asset_id, connection.scalars(_ALIKE, {"folded": fold(asset_id)}).all())


def matched(given: str, stored: str) -> list[Notice]:
    """The warning, if an id was taken for another."""
    if given == stored:
        return []
    message = f"{given!r} was taken to mean {stored!r}, which differs only in case or spacing."
    return [Notice(code="asset_matched", message=message)]


def not_found(asset_id: str) -> NotFoundError:
    return NotFoundError(f"There is no asset {asset_id!r}.")
