"""A database of format 1. `format_1.jsonl` holds the rows that release 474b9ba wrote to one."""

from contextlib import closing
from pathlib import Path

import orjson
import pytest
import sqlalchemy as sa
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from faultgas.db import formats
from faultgas.db.engine import Database
from faultgas.db.schema import from_ticks, metadata
from faultgas.domain.gases import GASES
from faultgas.domain.values import write_time
from faultgas.settings import Settings
from tests.fleet.calls import condition, listed, path, post, samples
from tests.support import ARC, QUIET, client_for, codes, on

LINES = Path(__file__).with_name("format_1.jsonl").read_bytes().splitlines()
ROWS = {
    table: [line["row"] for line in map(orjson.loads, LINES) if line["table"] == table]
    for table in ("assets", "samples")
}


@pytest.fixture
def old_database(database_url):
    with closing(Database(Settings(database_url=database_url))) as database:
        database.backend.attach(create=True)
        with (
            database.backend.engine.connect() as connection,
            database.backend.transaction(connection),
        ):
            formats.migrate(connection, to=1)
            for name, rows in ROWS.items():
                connection.execute(
                    sa.Table(name, sa.MetaData(), autoload_with=connection).insert(), rows
                )
    return database_url


def test_it_opens_whole_and_its_conditions_are_worked_out_again(old_database):
    with client_for(database_url=old_database) as client:
        assets = {asset["id"]: asset for asset in listed(client, "/v1/assets")}
        stored = {name: samples(client, name) for name in assets}
        notes = [event["text"] for event in listed(client, "/v1/events?kind=note")]
        assert client.post("/v1/recompute").json() == {"recomputed": 0}

    assert sum(map(len, stored.values())) == len(ROWS["samples"])
    for row in ROWS["samples"]:
        at = write_time(from_ticks(row["sampled_at"]))
        # These state no source, and were a monitor's only by the spacing of other compartments.
        source = "lab" if row["asset_id"] == "words" else row["source"]
        (found,) = [
            s for s in stored[row["asset_id"]] if (s["sampled_at"], s["source"]) == (at, source)
        ]
        reading = orjson.loads(row["reading"])
        for name in (*GASES, "id", "age_years"):
            assert found.get(name) == reading.get(name)
        assert found["diagnosis"] == orjson.loads(row["diagnosis"])
    for row in ROWS["assets"]:
        details = orjson.loads(row["details"])
        details.pop("fluid", None)
        assert assets[row["id"]].items() >= details.items()

    assert {name: (a["condition"] or {}).get("priority") for name, a in assets.items()} == {
        **{"TX-9": "urgent", "words": "urgent", "ester": "urgent", "North/Süd 1": "watch"},
        **{"tx-9": "none", "monitor": "none", "unknown fluid": None, "empty": None},
    }
    assert assets["monitor"]["condition"]["channels"]["c2h2"]["state"] == "failed"
    fluids = [assets[name]["fluid"] for name in ("words", "ester", "unknown fluid")]
    assert (fluids, notes) == (
        ["mineral", "natural_ester", "other"],
        ["The fluid was given as 'castor oil'."],
    )
    assert [(s["compartment"], s.get("position")) for s in stored["words"]] == [
        *(("main_tank", None), ("main_tank", None), ("tap_changer", None)),
        *(("bushing", "H1"), ("other", "the odd box")),
    ]
    assert "blue stuff" in stored["words"][-1]["note"]


def test_a_post_may_come_first_and_old_samples_are_still_repeats(old_database):
    with client_for(database_url=old_database) as client:
        new = post(client, QUIET, 400, "tx-9", c2h2=9)
        assert (new.status_code, new.json()["priority"], codes(new.json())) == (201, "urgent", [])
        assert on(300)[:10] in new.json()["reason"]
        assert post(client, ARC, 200, "TX-9").status_code == 200
        again = post(client, ARC, 100, "words", fluid="OIL", compartment="Main tank bottom")
        assert again.status_code == 200
        assert condition(client, "TX-9")["findings"][0]["gas"] == "c2h2"
        assert client.delete(path("tx-9")).status_code == 204


def test_the_migrations_make_the_tables_that_the_code_describes(store):
    with store.reading() as connection:
        differences = compare_metadata(MigrationContext.configure(connection), metadata)
    # Other parts of the service describe their own tables, once they are imported.
    assert [d for d in differences if d[0] not in ("remove_table", "remove_index")] == []
