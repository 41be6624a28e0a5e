"""What one header says: its gas or other field, and its unit."""

import re
from functools import lru_cache
from itertools import dropwhile

from faultgas.domain.gas_keys import misspelt_gas
from faultgas.domain.gases import FAULT_GASES, KEY_GASES
from faultgas.tables.cells import MAX_COLUMNS, Row, text_of
from faultgas.tables.fields import Mapping, mapped_keys
from faultgas.tables.vocabulary import (
    FIELD_FILLERS,
    FIELD_WORDS,
    GAS_NAMES,
    LATER_DATES,
    NOT_A_CONCENTRATION,
    OTHER_QUANTITIES,
    plain,
    words,
)

_PPM = re.compile(
    r"ppmv?(?:\W*v/v)?|[μu]l ?(?:/ ?l|\W?l\W?1)|ml/m3|parts per million|(?<!\d)10\W*6|мкл ?/ ?л"
    r"|(?<!\d)10[-−^ ]+4 ?%"
)
_BY_VOLUME = r"(?:by )?vol(?:ume|umen)?\.?|v/v|об(?:ъем\w*)?\.?|hacim\w*|体积"
_PERCENT = r"%|percent|per cent|pct"
_PERCENT_BY_VOLUME = re.compile(
    rf"(?:{_PERCENT})[ (]*(?:{_BY_VOLUME})\)?|(?:{_BY_VOLUME})[ -]*(?:{_PERCENT})"
)
_OTHER_UNIT = re.compile(
    rf"{_PERCENT_BY_VOLUME.pattern}|%|‰|(?<![a-zа-я])(?:pp[bt][vw]?|ppm[wm]|percent|pct|vol|kpa"
    r"|mbar|[μumnk]?(?:g|l|mol) ?/ ?\w+|[μum][gl]|(?:мк|м)?г ?/ ?\w+)(?![a-zа-я])"
)
_PER_TIME = re.compile(
    r"/ ?(?:\d+ ?)?(?:[dhyaj]|day|dia|jour|tag|hr|giorno|gun|сут|мес|год"
    r"|week|month|mo|yr|year|ano|an|jahr|天|日|月|年)(?![a-z0-9])"
)
#: Ordinary words that come close to the name of a gas in one of the languages.
_NOT_MISSPELT = {"metanol", "etanol", "metodo", "methode", "acetyl", "methyl", "ethyl", "metal"}
_NOT_MISSPELT |= {"ano", "than", "mean", "ethernet", "origen", "carbon", "eta", "tan", "meta"}
_NOT_MISSPELT |= {"метанол", "этанол", "этап", "etat", "etapa", "metin"}
#: The short formulas are too like other words to be matched loosely.
_SLIPS = {"c0": "co", "c02": "co2", "02": "o2", "monoxide": "co", "dioxide": "co2"}


@lru_cache(maxsize=4096)
def gas_named(header: str) -> str | None:
    """The gas whose concentration a header names, in whatever unit."""
    if len(header) > 120:
        return None
    found = words(header)
    gases = {GAS_NAMES[word] for word in found if word in GAS_NAMES}
    if len(gases) != 1:
        return None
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
    if divided or _PER_TIME.search(text) or NOT_A_CONCENTRATION & set(found):
        return None
    return gases.pop()


def gas_misspelt(header: str, missing: frozenset[str]) -> str | None:
    """The one of the missing gases that a header was probably meant to name."""
    found = words(header)
    if NOT_A_CONCENTRATION & set(found) or any(word in GAS_NAMES for word in found):
        return None
    names = {
        name: gas
        for name, gas in GAS_NAMES.items()
        if gas in missing and (gas in KEY_GASES or len(name) > 4)
    }
    bare = [word for word in found if not word.startswith("ppm")]
    if _SLIPS.get("".join(bare)) in missing:
        return _SLIPS["".join(bare)]
    tried = [word for word in ("".join(bare), *bare) if word not in _NOT_MISSPELT]
    return next(filter(None, (misspelt_gas(word, names) for word in tried if names)), None)


def header_score(row: Row, mapping: Mapping) -> int:
    """How many different fault gases a row names, itself or through the user's mapping."""
    texts = [cell if isinstance(cell, str) else "" for cell in row[:MAX_COLUMNS]]
    gases = set(map(gas_named, texts))
    for index, key in mapped_keys(enumerate(texts, 1), mapping).items():
        # A position is in every row, so it counts only where a name stands in it.
        if key[0] != "#" or text_of(row[index])[:1].isalpha():
            gases.add(mapping[key])
    return len(gases & set(FAULT_GASES))


@lru_cache(maxsize=4096)
def rank(header: str, field: str) -> tuple[int, ...] | None:
    """How well a header names a field, lowest first; None if it does not."""
    found, tiers = set(_words(header)), FIELD_WORDS[field]
    later = LATER_DATES if field == "sampled_at" else frozenset()
    telling = [tier for tier, names in enumerate(tiers) if found & names]
    if not telling or not found <= FIELD_FILLERS[field].union(later, *tiers):
        return None
    if field == "sampled_at":
        if telling == [0] and found & FIELD_WORDS["id"][0]:
            return None
        only_clock = 2 in telling and 1 not in telling
        return (bool(found & later), only_clock, 0 not in telling and "sample" not in found)
    if field == "water" and "%" in header:  # saturation, or the paper's moisture
        return None
    return (telling[0], "id" not in found, len(found))


_words = lru_cache(maxsize=1024)(words)


def other_unit(text: str) -> str | None:
    """The unit in a header or cell, if it names one that is not ppm or µL/L."""
    text = plain(text)
    found = _OTHER_UNIT.search(text) if re.search("ppm[wm]", text) else None
    found = found or (None if _PPM.search(text) else _OTHER_UNIT.search(text))
    return found[0] if found else None


def states_ppm(text: str) -> bool:
    return bool(_PPM.search(plain(text)))


def states_percent(text: str) -> bool:
    return bool(re.search(_PERCENT, other_unit(text) or ""))


def states_percent_by_volume(text: str) -> bool:
    return bool(_PERCENT_BY_VOLUME.search(plain(text))) and not states_ppm(text)


def is_about_another_quantity(title: str) -> bool:
    """Whether a unit in a title is that of a total, a load or the like, and not of each gas."""
    return bool(OTHER_QUANTITIES.intersection(words(title)))


def is_unit(text: str) -> bool:
    """Whether a cell holds a unit and nothing else."""
    bare = plain(text[:40]).strip("()[] ")
    return bool(_PPM.fullmatch(bare) or _OTHER_UNIT.fullmatch(bare))
