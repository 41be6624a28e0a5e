"""What is known of a transformer apart from its samples."""

from functools import lru_cache
from typing import Annotated, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field

from faultgas.diagnosis.course import Unit
from faultgas.domain.compartments import TapChanger
from faultgas.domain.fluids import Fluid
from faultgas.domain.values import read_fluid, read_tap_changer
from faultgas.fleet.fields import Line, PastTime
from faultgas.standards.overrides import AssetLimits

Rating = Annotated[float, Field(gt=0, le=1_000_000, allow_inf_nan=False)]


class AssetDetails(BaseModel):
    """A PUT replaces all of them. A PATCH changes those that it gives, and null clears one."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    name: Line | None = None
    location: Line | None = None
    notes: Line | None = None
    year_built: int | None = Field(
        default=None, ge=1880, le=2200, description="Gives `age_years` to samples without one."
    )
    fluid: Annotated[
        Fluid, BeforeValidator(lambda word: "mineral" if word is None else read_fluid(word))
    ] = "mineral"
    oil_treated_at: PastTime | None = Field(
        default=None,
        description="The main tank's latest `oil_treatment` event. Giving a time adds that event.",
    )
    serial: Line | None = None
    manufacturer: Line | None = None
    rated_kv: Rating | None = None
    rated_mva: Rating | None = None
    oil_litres: Rating | None = None
    tap_changer: Annotated[TapChanger, BeforeValidator(read_tap_changer)] | None = None
    in_service: bool = True
    shared_oil: bool = Field(
        default=False, description="The main tank shares oil or gas with a tap changer that arcs."
    )
    limits: AssetLimits | None = None

    def unit(self) -> Unit:
        """What the findings depend on."""
        return Unit(
            year_built=self.year_built,
            fluid=self.fluid,
            tap_changer=self.tap_changer,
            shared_oil=self.shared_oil,
            limits=self.limits,
        )

    def with_those_of(self, other: "AssetDetails") -> Self:
        """These details, changed by the ones that `other` was given."""
        return self.model_copy(update={n: getattr(other, n) for n in other.model_fields_set})

    def stored(self) -> str:
        """As JSON. `oil_treated_at` is kept as an event."""
        return self.model_dump_json(exclude_defaults=True, exclude={"oil_treated_at"})


@lru_cache(maxsize=8192)
def stored_details(text: str) -> tuple[AssetDetails, Unit]:
    """Every post needs them. The key is the stored text, so the cache cannot be out of date."""
    details = AssetDetails.model_validate_json(text)
    return details, details.unit()
