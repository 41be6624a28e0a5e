"""Finds the terms of a vocabulary in a phrase that somebody typed."""

import re
import unicodedata
from collections.abc import Mapping
from typing import Generic, TypeVar

Meaning = TypeVar("Meaning")

# Letters and digits part, so that FR3, FR-3 and FR 3 are one term. Chinese has no spaces.
_TOKEN = re.compile(r"[0-9]+|[\u4e00-\u9fff]|[^\W0-9_\u4e00-\u9fff]+")
CAMEL_CASE = re.compile(r"(?<=[a-z]{3})(?=[A-Z])")


def tokens(text: str) -> tuple[str, ...]:
    """The words and numbers of a text, in lower case and without accents."""
    plain = unicodedata.normalize("NFKD", CAMEL_CASE.sub(" ", text.replace("™", " ")).casefold())
    return tuple(_TOKEN.findall("".join(c for c in plain if not unicodedata.combining(c))))


class Vocabulary(Generic[Meaning]):
    """Terms of one or more words, given for each meaning as a list with commas."""

    def __init__(self, terms: Mapping[Meaning, str]) -> None:
        self._meanings = {
            tokens(term): meaning for meaning, listed in terms.items() for term in listed.split(",")
        }
        self._longest = max(map(len, self._meanings))

    def read(self, text: str) -> tuple[set[Meaning], list[str]]:
        """The meanings of the terms in a text, longest term first, and the words left over."""
        words = tokens(text)
        found: set[Meaning] = set()
        left: list[str] = []
        start = 0
        while start < len(words):
            for end in range(min(start + self._longest, len(words)), start, -1):
                if words[start:end] in self._meanings:
                    found.add(self._meanings[words[start:end]])
                    start = end
                    break
            else:
                left.append(words[start])
                start += 1
        return found, left
