"""Bare FastAPI: validates a sample and sends it back. No service built on it can do less."""

from fastapi import FastAPI
from pydantic import BaseModel

app = FastAPI()


class Sample(BaseModel):
    h2: float
    ch4: float
    c2h6: float
    c2h4: float
    c2h2: float


@app.post("/v1/diagnose")
async def echo(sample: Sample) -> Sample:
    return sample
