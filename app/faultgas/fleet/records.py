"""A sample as it is stored."""

import sys
from typing import Literal, NamedTuple, Self, cast

import orjson
from msgspec import Struct
from msgspec.structs import replace

from faultgas.db.schema import from_ticks, to_ticks
from faultgas.domain.compartments import Compartment
from faultgas.domain.diagnosis import Diagnosis, Outline
from faultgas.domain.errors import InvalidInputError
from faultgas.domain.gases import GASES
from faultgas.domain.samples import Sample, parse_sample
from faultgas.domain.values import Source
from faultgas.fleet.fields import is_future

#: A sample's fields as they were reported, without its time and source.
Reading = dict[str, float | int | str]
#: Empty for a sample that states no source.
Stated = Source | Literal[""]
#: What tells a sample from the others of its compartment.
Key = tuple[int, Stated]

_OUTLINED = tuple(Outline.__annotations__)


class SampleRow(NamedTuple):
    """A row of `samples`, in the order of its columns."""

    asset_id: str
    sampled_at: int
    compartment: Compartment
    position: str
    source: Stated
    revision: int
    import_id: int | None
    excluded: bool
    note: str | None
    reading: str
    first_reported: str | None
    diagnosis: str | None


class SampleRecord(Struct, gc=False):
    at: int
    stated: Stated
    sample: Sample
    #: JSON.
    reading: str
    excluded: bool = False
    note: str | None = None
    first_reported: str | None = None
    import_id: int | None = None
    #: Whether it is still to be stored.
    new: bool = True
    #: What the findings engine said of it: in outline as JSON, and whole if that was asked for.
    outline: str | None = None
    diagnosis: Diagnosis | None = None

    @classmethod
    def of(cls, sample: Sample) -> Self:
        """Raises InvalidInputError if the sample cannot be stored."""
        if sample.sampled_at is None:
            raise InvalidInputError.at("sampled_at", "sampled_at is required to store a sample")
        # It would stay the latest sample, and hide every real one after it.
        if is_future(sample.sampled_at):
            raise InvalidInputError.at("sampled_at", "sampled_at is in the future")
        if sample.history:
            detail = "a stored sample's history is the asset's; post each sample"
            raise InvalidInputError.at("history", detail)
        if sample.position and not sample.position.isprintable():
            raise InvalidInputError.at("position", "position must be printable text")
        return cls(to_ticks(sample.sampled_at), sample.source or "", sample, reading_of(sample))

    @classmethod
    def stored(cls, row: SampleRow) -> Self:
        sample = stored_sample(row.reading, row.sampled_at, row.source or None)
        return cls(
            row.sampled_at,
            row.source,
            sample,
            row.reading,
            row.excluded,
            row.note,
            row.first_reported,
            row.import_id,
            new=False,
        )

    @property
    def key(self) -> Key:
        return self.at, self.stated

    def repeats(self, stored: "SampleRecord") -> bool:
        """Whether it adds nothing to a stored sample, or to what a correction replaced."""
        if self.reading == stored.reading:
            return True
        own, known = _values(self.reading), filter(None, (stored.reading, stored.first_reported))
        return any(_together(values, own) == values for values in map(_values, known))

    def completed_by(self, other: "SampleRecord") -> Self | None:
        """This sample with the other's values too, if they are results of one bottle of oil.

        Laboratories report water and furfural apart from the gases, often days later.
        """
        if self.excluded or other.excluded or self.first_reported:
            return None
        if _together(_values(self.reading), _values(other.reading)) is None:
            return None
        reading = orjson.dumps(orjson.loads(other.reading) | orjson.loads(self.reading)).decode()
        sample = stored_sample(reading, self.at, self.stated or None)
        return replace(self, sample=sample, reading=reading_of(sample), new=True)

    def take_answer(self, answer: Diagnosis | Outline) -> None:
        outline: object = answer
        if isinstance(status := answer["status"], dict):
            self.diagnosis = cast(Diagnosis, answer)
            outline = {name: answer.get(name) for name in _OUTLINED} | {"status": status["level"]}
        self.outline = sys.intern(orjson.dumps(outline).decode())  # Many samples share one.


def reading_of(sample: Sample) -> str:
    return orjson.dumps(replace(sample, sampled_at=None, source=None).fields()).decode()


def stored_sample(reading: str, at: int, source: Source | None) -> Sample:
    sample = parse_sample(orjson.loads(reading), source=source)
    sample.sampled_at = from_ticks(at)
    return sample


def _values(reading: str) -> Reading:
    """A sample is the same under another id, as when a report is numbered anew."""
    values: Reading = orjson.loads(reading)
    for name in ("id", "position"):
        values.pop(name, None)
    return {"fluid": "mineral"} | values


def _together(one: Reading, other: Reading) -> Reading | None:
    """The values of both, or None if they are different samples."""
    if any(one[name] != other[name] for name in one.keys() & other.keys()):
        return None
    differing = one.keys() ^ other.keys()
    both_have_gases = not (one.keys().isdisjoint(GASES) or other.keys().isdisjoint(GASES))
    return None if both_have_gases and differing - {"water", "furfural"} else one | other
