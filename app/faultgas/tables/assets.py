"""Which transformer each row belongs to, and what the file says of each."""

import re
from collections import Counter
from collections.abc import Sequence
from datetime import UTC, datetime

from faultgas.domain.names import fold
from faultgas.domain.samples import Sample
from faultgas.tables.cells import text_of
from faultgas.tables.fields import DETAIL_NAMES, IGNORE
from faultgas.tables.messages import FileError, listed, message
from faultgas.tables.plain_text import printable, unescape
from faultgas.tables.rows import FileRow, SampleFile
from faultgas.tables.table import Table

_NEVER = datetime.min.replace(tzinfo=UTC)
_NO_NAME = re.compile(r"\W+|#?n/a|null|nan|unknown", re.IGNORECASE)
_YEAR = re.compile(r"(?<!\d)(?:19|20)\d\d(?!\d)")
#: Three digits after the mark could be thousands, and a detail is not worth stopping for.
_PLAIN_NUMBER = re.compile(r"\d+(?:[.,]\d\d?)?")


def assets_as_written(table: Table, given: str | None) -> list[str | None]:
    """Each row's asset. A blank is never filled, from above or from `given`."""
    if "asset" not in table.columns:
        return [given] * len(table.rows)
    pairs = list(zip(table.cells("site"), table.cells("asset"), strict=True))
    names = {}
    for pair in dict.fromkeys(pairs):
        site, name = (unescape(text_of(cell)) for cell in pair)
        # Under one such word, the samples of many transformers would be each other's history.
        unnamed = not table.is_own_export and _NO_NAME.fullmatch(name)
        names[pair] = f"{site} {name}".strip() if name and not unnamed else None
    if given and set(names.values()) != {given}:
        cause = f"The asset {given!r} was given, but {table.header('asset')!r} names the assets."
        choices = {IGNORE: f"every row is of {given!r}"}
        raise FileError(table.about(table.columns["asset"], "several_assets", cause, choices))
    return list(map(names.__getitem__, pairs))


def unify_spellings(file: SampleFile) -> None:
    """Names that differ only in case, spacing or a last full stop become the commonest of them.

    They would split one transformer's history in two.
    """
    if file.tables[0].is_own_export:
        return
    usual: dict[str, str] = {}
    changed: dict[str | None, str] = {}
    for name, _ in Counter([row.asset for row in file.rows]).most_common():
        if name:
            key = fold(printable(name)).rstrip(".")
            if usual.setdefault(key, " ".join(printable(name).split())) != name:
                changed[name] = usual[key]
    if changed:
        for row in file.rows:
            if row.asset in changed:
                row.asset, row.respelt_from = changed[row.asset], row.asset
        said = [f"{was!r} was read as {now!r}" for was, now in changed.items()]
        cause = f"The asset {'; '.join(said[:5])}{'; and so on' * (len(said) > 5)}."
        file.notes.append(message("asset_spelling", cause))


def gather_details(file: SampleFile) -> None:
    """The latest word on each detail. A bushing's serial number is not its transformer's."""
    described = {*DETAIL_NAMES, "fluid", "tap_changer"}
    tables = {t for t in file.tables if described & t.columns.keys() and not t.is_own_export}
    serials: dict[str, set[str]] = {}
    fluids: dict[str, set[str]] = {}
    for row, sample, asset in _dated_samples([r for r in file.rows if r.table in tables]):
        details = file.details.setdefault(asset, {})
        if sample.tap_changer:
            details["tap_changer"] = sample.tap_changer
        if sample.compartment != "main_tank":
            continue
        if sample.fluid_given:
            fluids.setdefault(asset, set()).add(sample.fluid)
        for name in DETAIL_NAMES.keys() & row.table.columns.keys():
            if value := _detail(name, row.text(name)):
                details[name] = value
        if serial := row.text("serial"):
            serials.setdefault(f"{asset} {sample.position or ''}".strip(), set()).add(serial)
    for asset, named in fluids.items():
        if len(named) == 1:  # Otherwise it was refilled, and no one fluid holds for every row.
            file.details[asset]["fluid"] = named.pop()
    if replaced := [asset for asset, found in serials.items() if len(found) > 1]:
        cause = (
            f"More than one serial number is given for {listed(replaced, 5)}. Each name was taken "
            "for one transformer."
        )
        table = next(table for table in file.tables if "serial" in table.columns)
        choices = {"asset": "follow each serial number apart"}
        file.notes.append(table.about(table.columns["serial"], "two_serials", cause, choices))


def _dated_samples(rows: Sequence[FileRow]) -> list[tuple[FileRow, Sample, str]]:
    found = [(r, r.sample, r.asset) for r in rows if isinstance(r.sample, Sample) and r.asset]
    return sorted(found, key=lambda item: item[1].sampled_at or _NEVER)


def _detail(name: str, text: str) -> str | None:
    if name in ("serial", "manufacturer"):
        return text
    found = _YEAR.search(text) if name == "year_built" else _PLAIN_NUMBER.fullmatch(text)
    return found[0].replace(",", ".") if found else None
