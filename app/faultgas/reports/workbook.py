"""The fleet's report as XLSX: a row for each transformer, and sheets of what happened."""

import io
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime

from faultgas.domain.gases import GASES
from faultgas.domain.labels import (
    ALARM_KIND_NAMES,
    ALARM_STATE_NAMES,
    EVENT_NAMES,
    QUALITY_NAMES,
)
from faultgas.domain.values import read_time
from faultgas.reports.fleet import FleetReport, Row
from faultgas.reports.wording import Grade, fault_name, last_day, moment, place_name, trouble

Cell = str | float | bool | datetime | None
Record = dict[str, Cell]

_WIDE = dict.fromkeys(("Reason", "Advice", "Text", "Value"), 70.0)
_WIDE |= dict.fromkeys(("Name", "Location", "Fault", "Doubt", "Note", "Item"), 30.0)
_DIRECTIONS = {"worse": "Worse", "passing": "Rose and fell back", "better": "Better", None: None}


def fleet_workbook(report: FleetReport) -> bytes:
    from rustpy_xlsxwriter import write_worksheets  # Only workbooks should wait for it.

    sheets: dict[str, Sequence[Record]] = {
        "Transformers": list(map(_transformer, report.rows)),
        "Changes": list(_changes(report)),
        "Alarms": list(_alarms(report)),
        "Events": list(_events(report)),
        "About": list(_about(report)),
    }
    sheets = {
        name: records for name, records in sheets.items() if records or name == "Transformers"
    }
    book = io.BytesIO()
    write_worksheets(
        list(sheets.items()),
        book,
        freeze_panes={"general": {"row": 1, "col": 1}},
        datetime_format="yyyy-mm-dd hh:mm",
        bold_headers=True,
        column_width={"general": 18},
        column_widths={name: _widths(records[:1]) for name, records in sheets.items()},
        autofilter={name: bool(records) for name, records in sheets.items()},
        page_setup={"general": {"landscape": True, "repeat_rows": 0}},
    )
    return book.getvalue()


def _widths(records: Iterable[Record]) -> dict[str, float]:
    return {name: _WIDE[name] for record in records for name in record if name in _WIDE}


def _time(time: str | datetime | None) -> datetime | None:
    """A workbook has no time zones, and no dates before 1900."""
    naive = None if time is None else read_time(time).replace(tzinfo=None, microsecond=0)
    return naive if naive and naive.year >= 1900 else None


def _transformer(row: Row) -> Record:
    asset, worst, moved, quality = row.asset, row.worst, row.movement, row.doubt.quality
    return {
        "Asset": asset["id"],
        "Name": asset["name"],
        "Location": asset["location"],
        "Priority": row.grade.label,
        "Fault": (worst and trouble(worst)) or None,
        "Compartment": worst and place_name(worst["compartment"], worst["position"]),
        "Since": _time(worst and worst["since"]),
        "Reason": worst and worst["reason"],
        "Advice": row.advice or None,
        "Severity": worst and worst["severity"],
        "Data": quality and QUALITY_NAMES[quality],
        "Doubt": row.doubt.cause or None,
        "Last sample": _time(row.last_sampled_at),
        "Next sample by": _time(row.resample_by),
        "Overdue": row.overdue,
        "Open alarms": row.open_alarms,
        "In the period": _DIRECTIONS[moved.direction],
        "At its start": Grade.of(moved.first).label,
        "At its end": Grade.of(moved.last).label,
        "Gases sampled": _time(worst and worst["as_of"]),
        **{f"{gas.upper()} (ppm)": row.gases.get(gas) for gas in GASES},
        "Serial": asset["serial"],
        "Manufacturer": asset["manufacturer"],
        "Year built": asset["year_built"],
        "kV": asset["rated_kv"],
        "MVA": asset["rated_mva"],
        "In service": asset["in_service"],
        "Demonstration": asset["demo"],
    }


def _changes(report: FleetReport) -> Iterator[Record]:
    for change in report.changes:
        yield {
            "Asset": change["asset"],
            "Compartment": place_name(change["compartment"], change["position"]),
            "At": _time(change["at"]),
            "From": Grade.of(change["before"]).label,
            "To": Grade.of(change["after"]).label,
        }


def _alarms(report: FleetReport) -> Iterator[Record]:
    for alarm in report.alarms:
        yield {
            "Asset": alarm["asset"],
            "Kind": ALARM_KIND_NAMES[alarm["kind"]],
            "Priority": Grade.of(alarm["priority"]).label,
            "State": ALARM_STATE_NAMES[alarm["state"]],
            "Raised": _time(alarm["raised_at"]),
            "Escalated": _time(alarm["escalated_at"]),
            "Ended": _time(alarm["ended_at"]),
            "Acknowledged": _time(alarm["acknowledged_at"]),
            "By": alarm["acknowledged_by"] or alarm["shelved_by"],
            "Note": alarm["note"],
            "Reason": alarm["reason"],
        }


def _events(report: FleetReport) -> Iterator[Record]:
    for event in report.events:
        yield {
            "Asset": event["asset"],
            "Compartment": place_name(event["compartment"], event["position"]),
            "At": _time(event["at"]),
            "Kind": EVENT_NAMES[event["kind"]],
            "Fault": event["fault"] and fault_name(event["fault"]),
            "Text": event["text"] or None,
            "By": event["actor"],
        }


def _about(report: FleetReport) -> Iterator[Record]:
    start, end, now = report.span
    yield {"Item": "Conditions as of", "Value": f"{moment(now)}. All times are UTC."}
    yield {"Item": "Period", "Value": f"{moment(start)} to {last_day(end)}"}
    yield {"Item": "Gases", "Value": "Those of the compartment named in the same row."}
