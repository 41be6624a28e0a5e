"""What a diagnosis says of a winding's paper."""

from typing_extensions import TypedDict


class Paper(TypedDict):
    """From furfural. New paper has a degree of polymerisation of 1000-1200, and spent paper 200."""

    #: The latest value in ppb, and its date.
    furfural: float
    sampled_on: str | None
    #: Null where no furfural was detected.
    degree_of_polymerisation: float | None
    relation: str
    #: Its change in a year, by least squares. Null until the samples span six months.
    trend_per_year: float | None
    #: The lowest that the latest sample or any two samples show. Treating the oil removes
    #: furfural, but does not restore the paper.
    lowest: float | None
