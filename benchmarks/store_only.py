"""A plain FastAPI service that commits each reading to SQLite, and diagnoses nothing.

Its file is as durable as faultgas's: the same journal mode, and a sync before each answer.
"""

import sqlite3

from fastapi import FastAPI
from pydantic import BaseModel

from faultgas.db.sqlite import wal_is_safe

app = FastAPI()
database = sqlite3.connect("readings.db", isolation_level=None, check_same_thread=False)
database.executescript(
    f"""PRAGMA journal_mode={"WAL" if wal_is_safe(sqlite3.sqlite_version_info) else "TRUNCATE"};
    PRAGMA synchronous=FULL;
    CREATE TABLE readings (asset, at, reading, PRIMARY KEY (asset, at)) WITHOUT ROWID"""
)


class Reading(BaseModel):
    sampled_at: str
    source: str
    h2: float
    ch4: float
    c2h6: float
    c2h4: float
    c2h2: float
    co: float
    co2: float


@app.post("/v1/assets/{asset}/samples", status_code=201)
async def store(asset: str, reading: Reading) -> None:
    row = asset, reading.sampled_at, reading.model_dump_json()
    database.execute("INSERT INTO readings VALUES (?, ?, ?)", row)


@app.get("/health/ready")
async def ready() -> None:
    pass
