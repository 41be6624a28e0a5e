"""What people send to answer an alarm."""

from datetime import UTC, datetime, timedelta
from typing import Annotated

from pydantic import AfterValidator, BaseModel, Field

from faultgas.fleet.fields import Paragraph, Time

LONGEST_SHELVING = timedelta(days=366)

AlarmId = Annotated[int, Field(ge=0, lt=2**63)]
Escalations = Annotated[
    int | None,
    Field(description="As the person saw it. If the alarm has escalated since, the answer is 409."),
]


def _said(note: str) -> str:
    if not note:
        raise ValueError("must say why")
    return note


def _ahead(until: datetime) -> datetime:
    now = datetime.now(UTC)
    if until <= now:
        raise ValueError("must be in the future")
    return min(until, now + LONGEST_SHELVING)


class Acknowledgement(BaseModel, extra="forbid"):
    note: Paragraph | None = None
    escalations: Escalations = None


class Seen(BaseModel, extra="forbid"):
    id: AlarmId
    escalations: Escalations = None


class Acknowledgements(BaseModel, extra="forbid"):
    alarms: list[Seen] = Field(min_length=1, max_length=1000)
    note: Paragraph | None = None


class Shelving(BaseModel, extra="forbid"):
    note: Annotated[Paragraph, AfterValidator(_said)]
    until: Annotated[Time, AfterValidator(_ahead)] = Field(
        description="A time more than a year ahead means a year."
    )
    escalations: Escalations = None
