"""Keeps users' text from being run, as a formula in a spreadsheet or as a terminal's commands."""

import re

_SPECIAL = frozenset("=+-@\t\r'")
_NUMBER = re.compile(r"[+-]?[\d.,]*(?:[eE][+-]?\d+)?", re.ASCII)


def escape(text: str) -> str:
    """A leading apostrophe makes a spreadsheet take the cell as text."""
    return "'" + text if text[:1] in _SPECIAL and not _NUMBER.fullmatch(text) else text


def unescape(text: str) -> str:
    return text[1:] if text[:1] == "'" and text[1:2] in _SPECIAL else text


def printable(text: str) -> str:
    """Control characters in a user's text could drive the terminal."""
    return text if text.isprintable() else "".join(c if c.isprintable() else " " for c in text)
