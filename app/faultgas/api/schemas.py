"""The types of request bodies that hold samples.

They describe a body and do not check it. `parse_sample` does that for every way in, with
spellings and warnings that no schema can state.
"""

from datetime import datetime
from typing import Annotated, Required

from fastapi import Body, Depends, Query, Request
from fastapi.openapi.models import Example
from pydantic import Field, SkipValidation
from typing_extensions import TypedDict

from faultgas.domain.compartments import Compartment, TapChanger
from faultgas.domain.fluids import Fluid
from faultgas.domain.gases import MAX_PPM
from faultgas.domain.samples import MAX_HISTORY, Sample, parse_sample
from faultgas.domain.values import MAX_AGE_YEARS, Source
from faultgas.services.json_text import as_object

Concentration = Annotated[float, Field(ge=0, le=MAX_PPM)] | str | None


class _Fields(TypedDict, total=False):
    h2: Concentration
    ch4: Concentration
    c2h6: Concentration
    c2h4: Concentration
    c2h2: Concentration
    co: Concentration
    co2: Concentration
    o2: Concentration
    n2: Concentration
    id: Annotated[str | int, Field(description="Echoed in the diagnosis.")]
    age_years: Annotated[float, Field(ge=0, le=MAX_AGE_YEARS)]
    water: Concentration
    furfural: Annotated[Concentration, Field(description="In ppb.")]
    fluid: Annotated[Fluid | str, Field(description="Ordinary words work too, such as `FR3`.")]
    compartment: Annotated[Compartment | str, Field(description="Or a word such as `LTC`.")]
    position: Annotated[str, Field(description="Tells like compartments apart, such as `H1`.")]
    tap_changer: Annotated[TapChanger | str, Field(description="Its type.")]
    shared_oil: Annotated[bool, Field(description="The tap changer's oil reaches the main tank.")]
    source: Source


class DatedSample(_Fields):
    """A sample with its time."""

    sampled_at: Required[datetime]


class SampleFields(_Fields, total=False):
    """Gases in ppm: a number, a non-detect such as `<0.5` or `ND`, or null if not measured.
    Keys ignore case, and names such as `Hydrogen` and `H2ppm` work."""

    sampled_at: datetime
    history: Annotated[list[DatedSample], Field(max_length=MAX_HISTORY)]


class Batch(TypedDict):
    samples: list[SkipValidation[SampleFields]]


def _examples(**bodies: object) -> dict[str, Example]:
    return {name.replace("_", " "): Example(value=body) for name, body in bodies.items()}


_ARC = {"h2": 420, "ch4": 95, "c2h6": 18, "c2h4": 140, "c2h2": 260}
_QUIET = {"h2": 12, "ch4": 6, "c2h6": 4, "c2h4": 3, "c2h2": "<0.5"}
_SAMPLES = _examples(
    A_discharge={"id": "T-17", **_ARC},
    A_healthy_unit={**_QUIET, "co": 210, "co2": 1900, "o2": 3000, "n2": 60000, "age_years": 14},
    A_monitor_of_three_gases={"ch4": 210, "c2h4": 480, "c2h2": 6, "source": "monitor"},
    With_history={
        **_QUIET,
        "c2h2": 9,
        "sampled_at": "2026-03-14",
        "history": [{**_QUIET, "sampled_at": "2025-09-10"}],
    },
)

SampleBody = Annotated[SampleFields, SkipValidation, Body(openapi_examples=_SAMPLES)]
DatedSampleBody = Annotated[
    DatedSample,
    SkipValidation,
    Body(openapi_examples=_examples(A_sample={**_ARC, "sampled_at": "2026-03-14T09:30:00Z"})),
]
BatchBody = Annotated[
    Batch, Body(openapi_examples=_examples(Two_samples={"samples": [_ARC, _QUIET]}))
]

_Gas = Annotated[str | None, Query(description="In ppm.")]


async def _sample_in_query(
    request: Request,
    h2: _Gas = None,
    ch4: _Gas = None,
    c2h6: _Gas = None,
    c2h4: _Gas = None,
    c2h2: _Gas = None,
) -> Sample | None:
    # The parameters are for the reference. A gas may be spelt in any way that a body may spell it.
    pairs = request.query_params.multi_items()
    return parse_sample(as_object(pairs)) if pairs else None


#: None for an empty query.
SampleQuery = Annotated[Sample | None, Depends(_sample_in_query)]
