"""The columns of the fleet's own export, which an import reads back."""

from faultgas.domain.gases import GASES
from faultgas.fleet.details import AssetDetails
from faultgas.fleet.events import Occurrence

SAMPLE_COLUMNS = ("sampled_at", "source", "id", *GASES, "age_years", "fluid", "compartment")
OUTLINE_COLUMNS = {
    f"diagnosis.{name}": name
    for name in ("priority", "fault", "status", "uncertainty", "model_version")
}
DETAIL_COLUMNS = {f"details.{name}": name for name in AssetDetails.model_fields}
#: They come after the details, so that no earlier column has moved.
FURTHER_COLUMNS = ("position", "water", "furfural", "tap_changer", "shared_oil")
CORRECTION_COLUMNS = ("excluded", "note", "first_reported")
EVENT_COLUMNS = {f"event.{name}": name for name in Occurrence._fields}

HEADER = (
    *("asset", *SAMPLE_COLUMNS, *OUTLINE_COLUMNS, *DETAIL_COLUMNS),
    *(*FURTHER_COLUMNS, *CORRECTION_COLUMNS, *EVENT_COLUMNS),
)
