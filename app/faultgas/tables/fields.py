"""What a column can be read as, and the user's own mapping of columns to those fields."""

from collections.abc import Iterable, Sequence

from faultgas.domain.gases import ENGLISH_NAMES
from faultgas.tables.messages import FileError, message
from faultgas.tables.options import entries
from faultgas.tables.vocabulary import plain

IGNORE = "ignore"
#: In a mapping, stands for the name of each sheet.
SHEET_KEY = "#sheet"

#: What a file can say of an asset rather than of one sample.
DETAIL_NAMES = {
    "serial": "serial number",
    "manufacturer": "manufacturer",
    "year_built": "year built",
    "rated_kv": "rated kV",
    "rated_mva": "rated MVA",
    "oil_litres": "litres of oil",
}
#: Every field, with its name for people.
FIELD_NAMES = {
    **ENGLISH_NAMES,
    "water": "water",
    "furfural": "furfural",
    "asset": "transformer",
    "site": "substation",
    "sampled_at": "sample date",
    "time": "time of day",
    "id": "sample number",
    "compartment": "compartment",
    "position": "position or phase",
    "fluid": "fluid",
    "tap_changer": "type of tap changer",
    "shared_oil": "shares oil with its tap changer",
    "source": "laboratory or monitor",
    "exclude": "set aside",
    "age_years": "age in years",
    "label": "known fault",
    "unit": "unit of the gases",
    "value": "value, with one gas to a row",
    **DETAIL_NAMES,
    IGNORE: "leave out",
}

#: From a column's header, or `#` and its position, to a field.
Mapping = dict[str, str]


def parse_map(given: Sequence[str]) -> Mapping:
    """`COLUMN=FIELD` entries. `FIELD=COLUMN` is understood too."""
    known = {*FIELD_NAMES, "date"}
    mapping = {}
    for entry in entries(given):
        column, _, field = (part.strip() for part in entry.rpartition("="))
        if field.lower() not in known:
            field, _, column = (part.strip() for part in entry.partition("="))
        if not column or field.lower() not in known:
            fields = ", ".join(FIELD_NAMES).replace("sampled_at", "date")
            cause = f"Cannot read the mapping {entry!r}. A field is one of {fields}."
            raise FileError(message("mapping", cause, "map"))
        mapping[column] = "sampled_at" if field.lower() == "date" else field.lower()
    return mapping


def spelling(text: str) -> str:
    """What is left of a header or a name when case, accents and spacing are ignored."""
    return " ".join(plain(text).split())


def mapped_keys(headers: Iterable[tuple[int, str]], mapping: Mapping) -> dict[int, str]:
    """Given each column's position and header, the mapping's key for each index that it names."""
    keys = {spelling(key): key for key in mapping}
    return {
        index: keys[name]
        for index, (position, header) in enumerate(headers if keys else ())
        for name in (spelling(header), f"#{position}")
        if name in keys
    }
