"""Every change to the fleet, each as one transaction."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import datetime

import sqlalchemy as sa
from sqlalchemy import Connection

from faultgas.db.engine import Database
from faultgas.db.schema import assets, samples, to_ticks
from faultgas.diagnosis.diagnoser import Diagnoser
from faultgas.domain.diagnosis import Diagnosis
from faultgas.domain.errors import ConflictError, InvalidInputError, NotFoundError
from faultgas.domain.samples import Sample, Source
from faultgas.fleet.assets import Asset, AssetDetails
from faultgas.fleet.condition import refresh
from faultgas.fleet.demo import demonstration_fleet
from faultgas.fleet.intake import add_samples, check_storable


def open_real(connection: Connection, asset_id: str) -> Asset:
    """The asset, created if it is new. Real data in a made-up asset would be removed with it."""
    asset = Asset.open(connection, asset_id, create=True)
    if asset.demo:
        raise ConflictError(f"{asset_id!r} is made up for the demonstration, and takes no data.")
    return asset


class Fleet:
    def __init__(self, database: Database, diagnoser: Diagnoser) -> None:
        self.database, self.diagnoser = database, diagnoser

    @contextmanager
    def _existing(self, asset_id: str) -> Iterator[Asset]:
        with self.database.writing() as connection:
            yield Asset.open(connection, asset_id, create=False)

    def put_asset(self, asset_id: str, details: AssetDetails) -> None:
        with self.database.writing() as connection:
            asset = open_real(connection, asset_id)
            asset.set_details(details)
            refresh(asset, self.diagnoser)

    def delete_asset(self, asset_id: str) -> None:
        with self._existing(asset_id) as asset:
            asset.connection.execute(assets.delete().where(assets.c.id == asset_id))

    def add_sample(self, asset_id: str, sample: Sample) -> tuple[Diagnosis, bool]:
        """The sample's diagnosis with the asset's history, and whether the sample was new."""
        check_storable(sample)
        with self.database.writing() as connection:
            asset = open_real(connection, asset_id)
            (outcome,) = add_samples(asset, [sample], self.diagnoser, answer=True)
            if outcome.error:
                raise outcome.error
        assert outcome.diagnosis is not None
        return outcome.diagnosis, outcome.stored

    def delete_sample(self, asset_id: str, sampled_at: datetime, source: Source | None) -> None:
        which = [samples.c.asset_id == asset_id, samples.c.sampled_at == to_ticks(sampled_at)]
        which += [samples.c.source == source] if source else []
        with self._existing(asset_id) as asset:
            deleted = asset.connection.execute(samples.delete().where(*which)).rowcount
            if not deleted:
                raise NotFoundError(f"{asset_id!r} has no such sample.")
            if deleted > 1:
                raise InvalidInputError(
                    "The lab and the monitor both have a sample then. Give source."
                )
            refresh(asset, self.diagnoser)

    def recompute(self) -> int:
        """Work out again each condition that another model gave. Returns how many there were."""
        outdated = sa.select(assets.c.id).where(
            assets.c.model_version != self.diagnoser.model.version
        )
        with self.database.reading() as connection:
            names = connection.scalars(outdated).all()
        for name in names:  # A transaction each, so that posts get their turn.
            with suppress(NotFoundError), self._existing(name) as asset:
                refresh(asset, self.diagnoser)
        return len(names)

    def add_demonstration(self) -> None:
        with self.database.writing() as connection:
            connection.execute(assets.delete().where(assets.c.demo))
            for name, details, made_up in demonstration_fleet():
                asset = Asset.open(connection, name, create=True, demo=True)
                if not asset.demo:
                    raise ConflictError(
                        f"The demonstration needs the id {name!r}, which is in use."
                    )
                asset.set_details(details)
                add_samples(asset, made_up, self.diagnoser)

    def remove_demonstration(self) -> None:
        with self.database.writing() as connection:
            connection.execute(assets.delete().where(assets.c.demo))
