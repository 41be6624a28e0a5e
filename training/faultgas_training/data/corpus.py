"""`faultgas-train corpus`: rebuilds the training cases from their public sources.

Most sources state no licence, so the project holds only `corpus.toml`: where each file is, its
hash, which of its rows are used, and the repairs.
"""

import csv
import hashlib
import io
import tomllib
from collections.abc import Callable, Iterator, Sequence
from importlib.resources import files
from pathlib import Path
from urllib.parse import quote

import httpx2
import numpy as np
from pydantic import BaseModel, ConfigDict
from python_calamine import CalamineWorkbook

from faultgas.adaptation.cases import label_names
from faultgas.adaptation.labels import read_label
from faultgas.domain.errors import InvalidInputError
from faultgas.domain.gases import C2H4, C2H6, KEY_GASES

#: The sources write 0.001, -1 and the like for a gas that was not detected.
NON_DETECT_PPM = 0.01
COLUMNS = ("source", "source_row", *KEY_GASES, "label", "published_label", "fold", "note")

Range = tuple[int, int]


class Widening(BaseModel):
    """In these rows, a label that is one of the set's classes becomes the whole set."""

    rows: Range
    to: str


class Source(BaseModel):
    model_config = ConfigDict(extra="forbid")

    #: The name of a local copy. Without its extension, it names the source.
    file: str
    repository: str
    commit: str
    path: str
    size: int
    sha256: str
    #: The first of five columns, in the order of KEY_GASES.
    gas_column: int
    label_column: int
    #: Characters of the labels that stand for others.
    misprints: dict[str, str] = {}
    #: The rows where those two gases are in each other's column.
    ethane_for_ethylene: list[Range] = []
    widened: list[Widening] = []
    folds: list[list[int]]


def public_sources() -> list[Source]:
    recipe = files(__package__).joinpath("corpus.toml").read_text(encoding="utf-8")
    return [Source.model_validate(source) for source in tomllib.loads(recipe)["sources"]]


def download(mirror: str, source: Source) -> bytes:
    url = f"{mirror.rstrip('/')}/{source.repository}/{source.commit}/{quote(source.path)}"
    content = b""
    try:
        with httpx2.stream("GET", url, follow_redirects=True, timeout=30) as response:
            response.raise_for_status()
            for piece in response.iter_bytes():
                content += piece
                if len(content) > source.size:  # It is the wrong file, however long it goes on.
                    break
    except (httpx2.HTTPError, httpx2.InvalidURL) as cause:
        raise InvalidInputError(
            f"Could not download {url}: {str(cause).splitlines()[0] if str(cause) else 'no answer'}"
            f". Save it as {source.file}, with the other sources, in a folder for --from."
        ) from cause
    return content


def local_copy(folder: Path, source: Source) -> bytes:
    try:
        return (folder / source.file).read_bytes()
    except OSError as cause:
        raise InvalidInputError(
            f"Cannot read {folder / source.file}: {cause.strerror}. It should be a copy of "
            f"{source.path} from {source.repository}, at commit {source.commit[:8]}."
        ) from cause


def build(sources: Sequence[Source], fetch: Callable[[Source], bytes], out: Path) -> int:
    """Write the cases as CSV and return their number. A failure writes nothing."""
    cases = [case for source in sources for case in _cases(source, _checked(source, fetch(source)))]
    out.parent.mkdir(parents=True, exist_ok=True)
    with out.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, lineterminator="\n").writerows([COLUMNS, *cases])
    return len(cases)


def _checked(source: Source, content: bytes) -> bytes:
    if (found := hashlib.sha256(content).hexdigest()) != source.sha256:
        raise InvalidInputError(
            f"{source.file} is not {source.path} of {source.repository} at {source.commit[:8]}: "
            f"its SHA-256 is {found}, and should be {source.sha256}."
        )
    return content


def _cells(source: Source, content: bytes) -> Sequence[Sequence[object]]:
    if source.file.endswith(".csv"):
        return list(csv.reader(io.StringIO(content.decode())))
    book = CalamineWorkbook.from_filelike(io.BytesIO(content))
    return book.get_sheet_by_index(0, load_merged_cells=False).to_python(skip_empty_area=False)


def _cases(source: Source, content: bytes) -> Iterator[list[object]]:
    cells = _cells(source, content)
    for row, fold in sorted((row, fold) for fold, rows in enumerate(source.folds) for row in rows):
        gases = cells[row - 1][source.gas_column - 1 :][: len(KEY_GASES)]
        ppm = [value if value > NON_DETECT_PPM else 0 for value in map(float, map(str, gases))]
        text = str(cells[row - 1][source.label_column - 1])
        (published,) = label_names(np.array([read_label(_corrected(text, source))]))
        label, repairs = published, []
        if any(first <= row <= last for first, last in source.ethane_for_ethylene):
            ppm[C2H6], ppm[C2H4] = ppm[C2H4], ppm[C2H6]
            repairs.append("swapped")
        for widening in source.widened:
            if widening.rows[0] <= row <= widening.rows[1] and label in widening.to.split("|"):
                label = widening.to
                repairs.append("widened")
        values = [f"{value:.10g}" for value in ppm]
        yield [Path(source.file).stem, row, *values, label, published, fold, " ".join(repairs)]


def _corrected(label: str, source: Source) -> str:
    return label.translate(str.maketrans(source.misprints))
