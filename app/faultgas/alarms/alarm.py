"""An alarm, as it is stored and as users see it."""

from datetime import datetime
from typing import Literal, get_args

import msgspec
from typing_extensions import TypedDict

from faultgas.domain.compartments import Compartment
from faultgas.domain.errors import NotFoundError
from faultgas.domain.faults import Fault, Priority

Kind = Literal["gas", "monitor", "overdue"]
State = Literal["open", "acknowledged", "shelved", "closed"]
#: What a message announces, after `alarm.`
Transition = Literal["raised", "escalated", "acknowledged", "cleared"]

KINDS: tuple[Kind, ...] = get_args(Kind)
STATES: tuple[State, ...] = get_args(State)


class Alarm(TypedDict):
    id: int
    asset: str
    kind: Kind
    #: The highest since it was last acknowledged. The fields down to `sampled_at` go with it.
    priority: Priority
    fault: Fault | None
    compartment: Compartment | None
    position: str | None
    reason: str
    advice: str
    sampled_at: datetime | None
    #: Null once it has ended.
    present_priority: Priority | None
    #: What last happened to it, in a sentence or two.
    change: str
    #: Its cause is still there.
    active: bool
    state: State
    #: Its asset is made up or out of service, so nobody is notified.
    silent: bool
    raised_at: datetime
    #: How often it has asked again for an acknowledgement, and when it last did.
    escalations: int
    escalated_at: datetime | None
    ended_at: datetime | None
    acknowledged_at: datetime | None
    acknowledged_by: str | None
    shelved_until: datetime | None
    shelved_by: str | None
    note: str | None
    closed_at: datetime | None


class Headline(msgspec.Struct, frozen=True, gc=False):
    """What is wrong, and what to do."""

    priority: Priority
    reason: str
    advice: str
    fault: Fault | None = None
    compartment: Compartment | None = None
    position: str | None = None
    sampled_at: datetime | None = None


class Mark(msgspec.Struct, gc=False):
    """What an alarm remembers of one of its causes, so as to tell news from repetition."""

    #: The lowest level since it was last announced.
    lowest: float
    announced: float
    announced_at: datetime


class AlarmRecord(msgspec.Struct, gc=False):
    """Stored as JSON, so a new field needs a default."""

    asset: str
    kind: Kind
    raised_at: datetime
    headline: Headline
    #: None once it has ended.
    present: Headline | None
    change: str = ""
    #: 0 until it is stored.
    id: int = 0
    silent: bool = False
    #: Receivers have been told that it is active, and not yet that it has ended.
    announced: bool = False
    marks: dict[str, Mark] = {}
    #: When its cause last came, and came the times before, in this alarm or earlier ones.
    onsets: list[datetime] = []
    #: Its cause has gone, but keeps coming back, so it stays active until then.
    held_until: datetime | None = None
    escalations: int = 0
    escalated_at: datetime | None = None
    ended_at: datetime | None = None
    acknowledged_at: datetime | None = None
    acknowledged_by: str | None = None
    shelved_until: datetime | None = None
    shelved_by: str | None = None
    note: str | None = None
    closed_at: datetime | None = None

    def state(self, now: datetime) -> State:
        if self.closed_at:
            return "closed"
        if self.shelved_until and self.shelved_until > now:
            return "shelved"
        return "acknowledged" if self.acknowledged_at else "open"

    def view(self, now: datetime) -> Alarm:
        headline = self.headline
        return Alarm(
            id=self.id,
            asset=self.asset,
            kind=self.kind,
            priority=headline.priority,
            fault=headline.fault,
            compartment=headline.compartment,
            position=headline.position,
            reason=headline.reason,
            advice=headline.advice,
            sampled_at=headline.sampled_at,
            present_priority=self.present.priority if self.present else None,
            change=self.change,
            active=self.present is not None,
            state=self.state(now),
            silent=self.silent,
            raised_at=self.raised_at,
            escalations=self.escalations,
            escalated_at=self.escalated_at,
            ended_at=self.ended_at,
            acknowledged_at=self.acknowledged_at,
            acknowledged_by=self.acknowledged_by,
            shelved_until=self.shelved_until,
            shelved_by=self.shelved_by,
            note=self.note,
            closed_at=self.closed_at,
        )


read_record = msgspec.json.Decoder(AlarmRecord).decode


def no_such_alarm(alarm_id: int) -> NotFoundError:
    return NotFoundError(f"There is no alarm {alarm_id}.")
