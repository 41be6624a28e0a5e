"""A plain FastAPI service that commits each reading to SQLite, and diagnoses nothing.

Its file is opened as faultgas's is, and so is as durable: a sync comes before each answer.
"""

from fastapi import FastAPI
from pydantic import BaseModel
from sqlalchemy import URL

from faultgas.db.sqlite import Sqlite

app = FastAPI()
backend = Sqlite(URL.create("sqlite", database="readings.db"), wait_seconds=5)
backend.attach(create=True)
database = backend.engine.raw_connection()
database.execute(
    "CREATE TABLE readings (asset, at, reading, PRIMARY KEY (asset, at)) WITHOUT ROWID"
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
