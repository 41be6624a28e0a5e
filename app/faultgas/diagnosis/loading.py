"""From a model store to a diagnoser that has shown it works."""

from pathlib import Path

from faultgas.diagnosis.diagnoser import Diagnoser
from faultgas.domain.errors import ModelStoreError
from faultgas.domain.samples import parse_sample
from faultgas.model.manifest import Manifest, Probe
from faultgas.model.store import read_model
from faultgas.settings import Settings
from faultgas.standards.profiles import Profiles, load_profiles

#: Processors round differently, by far less than this.
PROBE_TOLERANCE = 0.005


def load_diagnoser(folder: Path, profiles: Profiles | None = None) -> tuple[Diagnoser, Manifest]:
    model, manifest = read_model(folder)
    diagnoser = Diagnoser(model, profiles)
    if not answers_probe(diagnoser, manifest.probe):
        raise ModelStoreError(f"The model in {folder} does not give the answer that it recorded.")
    return diagnoser, manifest


def configured_diagnoser(settings: Settings) -> tuple[Diagnoser, Manifest]:
    """With the model and the utility's own limits that the settings name."""
    return load_diagnoser(settings.model_dir, load_profiles(settings.limits))


def answers_probe(diagnoser: Diagnoser, probe: Probe) -> bool:
    found = diagnoser.diagnose([parse_sample(probe.sample)])[0]["probabilities"]
    return all(abs(found[fault] - p) <= PROBE_TOLERANCE for fault, p in probe.probabilities.items())
