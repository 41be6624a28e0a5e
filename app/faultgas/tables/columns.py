"""Works out from a table's headers which column holds what."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import dropwhile

from faultgas.domain.errors import InvalidInputError
from faultgas.domain.gas_keys import misspelt_gas
from faultgas.domain.gases import FAULT_GASES, GASES, KEY_GASES
from faultgas.tables.options import option
from faultgas.tables.vocabulary import (
    FIELD_FILLERS,
    FIELD_WORDS,
    GAS_NAMES,
    LATER_DATES,
    NOT_A_CONCENTRATION,
    plain,
    words,
)

IGNORE = "ignore"
FIELDS = (*GASES, *FIELD_WORDS, "time", "unit", IGNORE)

_PPM = re.compile(
    r"ppmv?(?:\W*v/v)?|[μu]l ?(?:/ ?l|\W?l\W?1)|ml/m3|parts per million|(?<!\d)10\W*6"
)
_OTHER_UNIT = re.compile(
    r"%|‰|(?<![a-z])(?:pp[bt]v?|ppm[wm]|percent|pct|vol|kpa|mbar"
    r"|[μumnk]?(?:g|l|mol) ?/ ?\w+|[μum][gl])(?![a-z])"
)
_PER_TIME = re.compile(
    r"/ ?(?:\d+ ?)?(?:[dhyaj]|day|dia|jour|tag|hr"
    r"|week|month|mo|yr|year|ano|an|jahr|天|日|月|年)(?![a-z0-9])"
)
#: Ordinary words that come close to the name of a gas in one of the languages.
_NOT_MISSPELT = {"metanol", "etanol", "metodo", "methode", "acetyl", "methyl", "ethyl", "metal"}
_NOT_MISSPELT |= {"ano", "than", "mean", "ethernet"}


@lru_cache(maxsize=4096)
def gas_named(header: str) -> str | None:
    """The gas whose concentration a header names, in whatever unit."""
    if len(header) > 120:
        return None
    found = words(header)
    gases = {GAS_NAMES[word] for word in found if word in GAS_NAMES}
    text = plain(header)
    # A slash after the gas makes a ratio or a rate, unless a unit or another name for it follows.
    # Before the gas it is a path, as in a historian's tag.
    sides = [words(side) for side in _OTHER_UNIT.sub("", _PPM.sub("", text)).split("/")]
    from_gas = dropwhile(GAS_NAMES.keys().isdisjoint, sides)
    divided = any(
        GAS_NAMES.keys().isdisjoint(side) and side not in ([], ["value"]) for side in from_gas
    )
    if "parts per million" in text:
        found.remove("per")
    if len(gases) != 1 or divided or _PER_TIME.search(text) or NOT_A_CONCENTRATION & set(found):
        return None
    return gases.pop()


def count_gases(cells: Sequence[object]) -> int:
    """How many different fault gases a row names: what makes it a header."""
    return len({gas_named(cell) for cell in cells if isinstance(cell, str)} & set(FAULT_GASES))


def other_unit(text: str) -> str | None:
    """The unit in a header or cell, if it names one that is not ppm or µL/L."""
    text = plain(text)
    found = _OTHER_UNIT.search(text) if re.search("ppm[wm]", text) else None
    found = found or (None if _PPM.search(text) else _OTHER_UNIT.search(text))
    return found[0] if found else None


def is_unit(text: str) -> bool:
    """Whether a cell holds a unit and nothing else."""
    bare = plain(text).strip("()[] ")
    return bool(_PPM.fullmatch(bare) or _OTHER_UNIT.fullmatch(bare))


def parse_map(entries: Sequence[str]) -> dict[str, str]:
    """`COLUMN=FIELD` entries as a dict. `FIELD=COLUMN` is understood too."""
    mapping = {}
    for entry in entries:
        column, _, field = (part.strip() for part in entry.rpartition("="))
        if field.lower() not in (*FIELDS, "date"):
            field, _, column = (part.strip() for part in entry.partition("="))
        if not column or field.lower() not in (*FIELDS, "date"):
            raise InvalidInputError(
                f"Cannot read the mapping {entry!r}. Write COLUMN=FIELD, where FIELD is one of "
                f"{', '.join(FIELDS)}."
            )
        mapping[column] = "sampled_at" if field.lower() == "date" else field.lower()
    return mapping


def mapped_columns(headers: Sequence[str], mapping: dict[str, str]) -> dict[int, str]:
    """The positions that a mapping names, each with its key in the mapping."""
    keys = {" ".join(plain(key).split()): key for key in mapping}
    return {
        index: keys[name]
        for index, header in enumerate(headers)
        for name in (" ".join(plain(header).split()), f"#{index + 1}")
        if name in keys
    }


def find_columns(headers: Sequence[str], mapping: dict[str, str]) -> dict[str, int]:
    """Each field's position. Where the headers leave a gas in doubt, the error says why."""
    mapped = {index: mapping[key] for index, key in mapped_columns(headers, mapping).items()}
    free = {index: header for index, header in enumerate(headers) if index not in mapped}
    claims: dict[str, list[int]] = {}
    for index, field in mapped.items():
        claims.setdefault(field, []).append(index)
    claims.pop(IGNORE, None)

    for gas in (gas for gas in GASES if gas not in claims):
        named = [index for index, header in free.items() if gas_named(header) == gas]
        if in_ppm := [index for index in named if not other_unit(free[index])]:
            claims[gas] = in_ppm
        elif named:
            header = free[named[0]]
            raise InvalidInputError(
                f"The column {header!r} is in {other_unit(header)}, and gases must be in ppm or "
                f"µL/L. Convert it. If it is in ppm, use {option('map', f'{header}={gas}')}; "
                f"or leave it out with {option('map', f'{header}={IGNORE}')}."
            )
    for field, indices in claims.items():
        if len(indices) > 1:
            listed = " and ".join(f"{headers[i]!r} (column {i + 1})" for i in indices)
            fix = option("map", f"#{indices[-1] + 1}={IGNORE}")
            raise InvalidInputError(f"{listed} are both read as {field}. Leave one out: {fix}.")
    columns = {field: indices[0] for field, indices in claims.items()}
    free = {index: header for index, header in free.items() if not gas_named(header)}
    _refuse_misspelling(free, [gas for gas in KEY_GASES if gas not in columns])

    for field in (field for field in FIELD_WORDS if field not in columns):
        ranked = sorted((r, i) for i, header in free.items() if (r := _rank(header, field)))
        if ranked:
            columns[field] = ranked[0][1]
            del free[columns[field]]
    if "sampled_at" in columns and "time" not in columns:
        clock = FIELD_WORDS["sampled_at"][2]
        for index, header in free.items():
            found = set(words(header))
            if _rank(header, "sampled_at") and found & clock and not found & LATER_DATES:
                columns.setdefault("time", index)
    return columns


def _rank(header: str, field: str) -> tuple[bool | int, ...] | None:
    """How well a header names a field, lowest first; None if it does not."""
    found, tiers = set(words(header)), FIELD_WORDS[field]
    later = LATER_DATES if field == "sampled_at" else frozenset()
    telling = [tier for tier, names in enumerate(tiers) if found & names]
    if not telling or not found <= FIELD_FILLERS[field].union(later, *tiers):
        return None
    if field == "sampled_at":
        only_clock = 2 in telling and 1 not in telling
        return (bool(found & later), only_clock, 0 not in telling and "sample" not in found)
    return (telling[0], "id" not in found, len(found))


def _refuse_misspelling(free: dict[int, str], missing: Sequence[str]) -> None:
    """A header that looks like one of the absent key gases was probably meant to be that gas."""
    names = {name: gas for name, gas in GAS_NAMES.items() if gas in missing}
    for header in free.values() if names else ():
        found = words(header[:120])
        if NOT_A_CONCENTRATION & set(found) or any(word in GAS_NAMES for word in found):
            continue
        for word in {*found, "".join(found)} - _NOT_MISSPELT:
            if gas := misspelt_gas(word, names):
                raise InvalidInputError(
                    f"There is no column for {gas}, and {header!r} looks like a misspelling of it. "
                    f"If it is, use {option('map', f'{header}={gas}')}; if not, "
                    f"{option('map', f'{header}={IGNORE}')}."
                )
