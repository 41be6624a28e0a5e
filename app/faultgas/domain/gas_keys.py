"""The JSON keys that name a gas, and the ones that were only meant to."""

import difflib
import re
from functools import lru_cache

from faultgas.domain.gases import ENGLISH_NAMES, GASES, KEY_GASES

_PUNCTUATION = re.compile(r"[\s_\-.:()\[\]]+")
_SUBSCRIPTS = str.maketrans("₀₁₂₃₄₅₆₇₈₉", "0123456789")

#: Reported beside the gases, and spelt much like one of them.
LOOK_ALIKES = frozenset(["h2o", "h2s", "c3h4", "c3h6", "c3h8", "methanol", "ethanol", "method"])


def squeeze(key: str) -> str:
    return _PUNCTUATION.sub("", key.lower().translate(_SUBSCRIPTS))


_NAMES = {gas: gas for gas in GASES} | {squeeze(name): gas for gas, name in ENGLISH_NAMES.items()}
_NAMES |= {"ethene": "c2h4", "ethyne": "c2h2"}
_KEY_GAS_NAMES = {name: gas for name, gas in _NAMES.items() if gas in KEY_GASES}
#: Squeezed. The suffix makes the names of IEC 61850's logical node SIML, such as H2ppm.
GAS_KEYS = {name + suffix: gas for name, gas in _NAMES.items() for suffix in ("", "ppm")}


def misspelt_gas(word: str, names: dict[str, str]) -> str | None:
    """The gas whose name a word resembles, or has the letters of in another order."""
    jumbled = [name for name in names if sorted(name) == sorted(word)]
    close = jumbled or difflib.get_close_matches(word, names, n=1, cutoff=0.74)
    return names[close[0]] if close and word not in LOOK_ALIKES else None


@lru_cache(maxsize=1024)
def resembled_gas(key: str) -> str | None:
    """The one of the five gases that an unknown key was probably meant to be."""
    words = (word.removesuffix("ppm") for word in (squeeze(key), *_PUNCTUATION.split(key.lower())))
    return next(filter(None, (misspelt_gas(word, _KEY_GAS_NAMES) for word in words)), None)
