"""A transformer's name and details, and its row while a transaction works on it."""

from dataclasses import dataclass, replace
from datetime import UTC, datetime
from typing import Annotated, Any, Self

import orjson
import sqlalchemy as sa
from pydantic import BaseModel, BeforeValidator, ConfigDict, Field
from sqlalchemy import Connection
from sqlalchemy.dialects import postgresql, sqlite

from faultgas.db.schema import EARLIEST, assets, to_ticks
from faultgas.domain.errors import InvalidInputError, NotFoundError
from faultgas.domain.faults import PRIORITIES
from faultgas.domain.samples import Sample, read_text, read_time, read_word

MAX_ID = 128
#: 0 is the most urgent, and an asset without a priority sorts last.
URGENCY: dict[str | None, int] = {name: n for n, name in enumerate((*reversed(PRIORITIES), None))}


def _line(value: object) -> str:
    text = read_text(value).strip()
    if not text or any(character < " " for character in text):
        raise ValueError("must be one line of text")
    return text


Line = Annotated[str, BeforeValidator(_line)]


class AssetDetails(BaseModel):
    """A PUT replaces all of them."""

    model_config = ConfigDict(extra="forbid")

    name: Line | None = None
    location: Line | None = None
    notes: Line | None = None
    year_built: int | None = Field(
        default=None, ge=1880, le=2200, description="Gives `age_years` to samples without one."
    )
    fluid: Annotated[str, BeforeValidator(read_word)] = "mineral"
    oil_treated_at: Annotated[datetime, BeforeValidator(read_time)] | None = Field(
        default=None, description="The last degassing or oil change. It starts a new baseline."
    )

    def describe(self, sample: Sample) -> Sample:
        """The sample with what these details add to it."""
        built, fluid = self.year_built, self.fluid
        if built and sample.age_years is None and sample.sampled_at:
            years = (sample.sampled_at - datetime(built, 7, 1, tzinfo=UTC)).days / 365.25
            sample = replace(sample, age_years=max(years, 0))
        return replace(sample, fluid=fluid) if fluid != "mineral" else sample


def check_id(asset_id: str) -> str:
    """Any name that a URL can reach: a file's `North/T1` is as good as `T1`."""
    unreachable = asset_id in ("", ".", "..") or asset_id.endswith("/samples")
    if (
        unreachable
        or len(asset_id) > MAX_ID
        or not asset_id.isprintable()
        or asset_id != asset_id.strip()
    ):
        raise InvalidInputError(
            f"An asset's id is 1 to {MAX_ID} printable characters, with no space at either end, "
            "and does not end in /samples."
        )
    return asset_id


def not_found(asset_id: str) -> NotFoundError:
    return NotFoundError(f"There is no asset {asset_id!r}.")


_OPENED = (assets.c.demo, assets.c.details, assets.c.series)
# Updating the row to itself takes its lock, whether or not it was there.
_OPEN_OR_CREATE = {
    name: insert(assets)
    .on_conflict_do_update(index_elements=["id"], set_={"demo": assets.c.demo})
    .returning(*_OPENED)
    for name, insert in (("sqlite", sqlite.insert), ("postgresql", postgresql.insert))
}


@dataclass
class Asset:
    """An asset that is locked until its transaction ends."""

    connection: Connection
    id: str
    demo: bool
    details: AssetDetails
    #: For each source, the state that `condition.refresh` keeps.
    series: dict[str, Any]

    @classmethod
    def open(cls, connection: Connection, asset_id: str, create: bool, demo: bool = False) -> Self:
        check_id(asset_id)
        if create:
            blank = {
                "urgency": URGENCY[None],
                "search": asset_id.casefold(),
                "details": "{}",
                "series": "{}",
            }
            statement = _OPEN_OR_CREATE[connection.dialect.name]
            row = connection.execute(statement, {"id": asset_id, "demo": demo, **blank}).first()
        else:
            query = sa.select(*_OPENED).where(assets.c.id == asset_id).with_for_update()
            row = connection.execute(query).first()
        if row is None:
            raise not_found(asset_id)
        details = AssetDetails.model_validate_json(row.details)
        return cls(connection, asset_id, row.demo, details, orjson.loads(row.series))

    @property
    def baseline(self) -> int:
        """Samples before this time are not history for those after it."""
        return to_ticks(self.details.oil_treated_at) if self.details.oil_treated_at else EARLIEST

    def update(self, **columns: object) -> None:
        self.connection.execute(_UPDATE, {"asset": self.id, **columns})

    def set_details(self, details: AssetDetails) -> None:
        self.details = details
        search = " ".join(filter(None, (self.id, details.name, details.location))).casefold()
        self.update(details=details.model_dump_json(exclude_defaults=True), search=search)


_UPDATE = assets.update().where(assets.c.id == sa.bindparam("asset"))
