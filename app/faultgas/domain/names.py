"""When two spellings name the same asset."""

import unicodedata
from functools import lru_cache


@lru_cache(maxsize=8192)
def fold(asset_id: str) -> str:
    """What is left of an id without its case and spacing."""
    return "".join(unicodedata.normalize("NFKC", asset_id).casefold().split())
