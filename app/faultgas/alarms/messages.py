"""The messages that announce an alarm: JSON for programs, and words for people."""

import secrets
from collections import Counter
from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple
from urllib.parse import quote

import msgspec

from faultgas.alarms.alarm import Alarm, AlarmRecord, Headline, Transition
from faultgas.domain.compartments import COMPARTMENT_NAMES
from faultgas.domain.faults import DESCRIPTIONS, PRIORITIES

#: A digest lists this many messages, and counts the rest.
DIGEST_LINES = 40

_SUBJECTS = {"gas": "gas alarm", "monitor": "monitor alarm", "overdue": "sample overdue"}
_ASKING = ("alarm.raised", "alarm.escalated")


class Message(NamedTuple):
    #: The same at every attempt and every destination, so that a receiver can drop repeats.
    id: str
    asset: str
    #: A `Payload` as JSON.
    body: bytes


class Payload(msgspec.Struct):
    type: str
    timestamp: datetime
    data: Alarm


class Wording(NamedTuple):
    title: str
    text: str
    #: The priority, if it asks for an acknowledgement.
    asking: str | None


_read_payload = msgspec.json.Decoder(Payload).decode


def announcement(alarm: AlarmRecord, transition: Transition, now: datetime) -> Message:
    return _message(Payload(f"alarm.{transition}", now, alarm.view(now)))


def trial_message(now: datetime) -> Message:
    """Shaped like any other, so that a receiver's parsing is tried too."""
    headline = Headline("none", "This is a test of faultgas's messages.", "Nothing needs doing.")
    alarm = AlarmRecord("TEST", "gas", now, headline, None, "Sent by hand.", closed_at=now)
    return _message(Payload("alarm.test", now, alarm.view(now)))


def worded(messages: Sequence[Message], public_url: str) -> Wording:
    """One message in full, or several as a digest."""
    payloads = [_read_payload(message.body) for message in messages]
    return (
        _in_full(payloads[0], public_url) if len(payloads) == 1 else _digest(payloads, public_url)
    )


def _message(payload: Payload) -> Message:
    body = msgspec.json.encode(payload)
    return Message(f"msg_{secrets.token_hex(16)}", payload.data["asset"], body)


def _title(payload: Payload) -> str:
    alarm, transition = payload.data, payload.type.removeprefix("alarm.")
    if transition == "test":
        return "Test message from faultgas"
    if payload.type not in _ASKING:
        return f"{transition.capitalize()}: {alarm['asset']}, {_SUBJECTS[alarm['kind']]}"
    what = _SUBJECTS[alarm["kind"]]
    if alarm["fault"] not in (None, "normal"):
        what = f"{what}, {DESCRIPTIONS[alarm['fault']].lower().replace('°c', '°C')}"
    escalated = " (escalated)" if transition == "escalated" else ""
    return f"{alarm['priority'].upper()}{escalated}: {alarm['asset']}, {what}"


def _in_full(payload: Payload, public_url: str) -> Wording:
    alarm, asking = payload.data, payload.type in _ASKING
    place = [alarm["compartment"] and COMPARTMENT_NAMES[alarm["compartment"]], alarm["position"]]
    lines = {
        "Unit": ", ".join(filter(None, [alarm["asset"], *place])),
        "Now": alarm["change"] if alarm["escalations"] or not asking else None,
        "Note": alarm["note"] if payload.type == "alarm.acknowledged" else None,
        "Why" if alarm["active"] or not alarm["id"] else "It was": alarm["reason"],
        "What to do": alarm["advice"] if asking or not alarm["id"] else None,
        "Sampled": alarm["sampled_at"] and _minute(alarm["sampled_at"]),
        "Alarm": alarm["id"] and f"{alarm['id']}, raised {_minute(alarm['raised_at'])}",
        "Page": public_url and f"{public_url}/#/asset/{quote(alarm['asset'], safe='')}",
    }
    text = "\n".join(f"{label}: {' '.join(line.split())}" for label, line in lines.items() if line)
    return Wording(_title(payload), text, alarm["priority"] if asking else None)


def _digest(payloads: list[Payload], public_url: str) -> Wording:
    """Each alarm once, as it last stood: first those that wait for a person, worst first."""
    latest: dict[int, Payload] = {}
    for payload in payloads:
        latest[payload.data["id"]] = payload
    waiting = [payload for payload in latest.values() if payload.data["state"] == "open"]
    waiting.sort(key=lambda p: (-PRIORITIES.index(p.data["priority"]), p.data["kind"]))
    others = [payload for payload in latest.values() if payload.data["state"] != "open"]
    # However many there are, no gas alarm is left as a mere count.
    gas = sum(payload.data["kind"] == "gas" for payload in waiting)
    listed = (waiting + others)[: max(DIGEST_LINES, gas)]
    lines = [_digest_line(payload) for payload in listed]
    if left_out := len(latest) - len(listed):
        lines.append(f"And {left_out:,} more, none of them an open gas alarm.")
    lines.append(f"All alarms: {public_url}/#/alarms" if public_url else "The page has them all.")
    counts: Counter[str] = Counter(
        p.data["priority"] if p.data["kind"] == "gas" else p.data["kind"] for p in waiting
    )
    counts["acknowledged or closed"] = len(others)
    summary = ", ".join(f"{count:,} {what}" for what, count in counts.items() if count)
    worst = waiting[0].data["priority"] if waiting else None
    title = f"{worst.upper()}: alarms" if worst else "Alarms"
    return Wording(f"{title} in brief: {summary}", "\n\n".join(lines), worst)


def _digest_line(payload: Payload) -> str:
    alarm = payload.data
    if alarm["state"] != "open":
        return _title(payload)
    change = alarm["change"] if alarm["escalations"] or not alarm["active"] else None
    return " ".join(filter(None, [f"{_title(payload)}.", change, alarm["reason"], alarm["advice"]]))


def _minute(time: datetime) -> str:
    return f"{time:%Y-%m-%d %H:%M} UTC"
