"""A historian's tags, such as NORTH.TX1.H2.PV, which name the transformer along with the gas."""

import re

from faultgas.tables.cells import Cell, text_of
from faultgas.tables.headers import gas_named
from faultgas.tables.messages import listed, message
from faultgas.tables.table import Table

_SEPARATORS = "._:|/\\ -"
_BREAK = re.compile(f"(?<=[{re.escape(_SEPARATORS)}])")


def split_tags(results: Table, at: int) -> None:
    """Where one gas has several tags, what stands before it goes to a column of assets."""
    tags = [tag for tag in results.values(at) if gas_named(tag)]
    found = {(_stem(tag), gas_named(tag)) for tag in tags}
    stems = {stem for stem, _ in found}
    numbered = any(map(str.isdigit, "".join(stems)))  # unlike "Dissolved" and "Free"
    if "" in stems or not numbered or len(found) == len({gas for _, gas in found}):
        return
    split = {tag: _split(tag, stems) for tag in results.values(at)}
    assets: list[Cell] = []
    for index, row in enumerate(results.rows):
        stem, rest = split.get(text_of(row[at]), ("", ""))
        assets.append(stem.strip(_SEPARATORS))
        results.rows[index] = [*row[:at], rest, *row[at + 1 :]]
    names = listed(results.values(results.add_column("Asset", assets)), 3)
    cause = f"The transformer is taken from the start of {results.title_of(at)!r}: {names}."
    results.notes.append(message("from_tag", cause, sheet=results.sheet.name))


def _stem(tag: str) -> str:
    parts = _BREAK.split(tag)
    return "".join(parts[: next((at for at, part in enumerate(parts) if gas_named(part)), 0)])


def _split(tag: str, stems: set[str]) -> tuple[str, str]:
    """The longest of the stems that a tag starts with, and the rest."""
    end = next((end for end in range(min(len(tag), 120), 0, -1) if tag[:end] in stems), 0)
    return tag[:end], tag[end:]
