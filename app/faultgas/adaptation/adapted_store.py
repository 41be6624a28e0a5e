"""From a model store and a utility's cases to that utility's model store."""

from dataclasses import replace
from pathlib import Path

from faultgas.adaptation.cases import Cases, hits, interval, share
from faultgas.adaptation.fitting import Trial, try_correction
from faultgas.domain.errors import InvalidInputError
from faultgas.model.manifest import Adaptation, Manifest
from faultgas.model.store import MANIFEST, model_of, probe_of, read_store, write_store
from faultgas.settings import BUNDLED_MODELS


def adapt_store(general: Path, cases: Cases, folder: Path) -> tuple[Trial, Manifest]:
    """Write the corrected model to `folder`, or the general one if the cases bring no gain."""
    if folder.resolve() == BUNDLED_MODELS.resolve():
        raise InvalidInputError(f"{folder} holds the bundled model. Choose another folder.")
    manifest, graphs = read_store(general)
    if (folder / MANIFEST).exists():
        there, _ = read_store(folder)
        if there.files != manifest.files and there.adaptation is None:
            raise InvalidInputError(f"{folder} holds another trained model. Choose another folder.")
    model = model_of(manifest, graphs)
    trial = try_correction(model, cases)
    changes: dict[str, object] = {
        "correction": trial.correction,
        "adaptation": summary_of(trial) if trial.correction else None,
    }
    # An unchanged model keeps its probe, and so its version.
    if trial.correction or manifest.correction:
        changes["probe"] = probe_of(replace(model, correction=trial.correction))
    write_store(folder, manifest.model_copy(update=changes), graphs)
    return trial, read_store(folder)[0]


def summary_of(trial: Trial) -> Adaptation:
    before, after = (hits(answers, trial.cases.labels) for answers in (trial.before, trial.after))
    return Adaptation(
        data=trial.cases.describe(),
        accuracy_before=share(before),
        interval_before=interval(before),
        accuracy_after=share(after),
        interval_after=interval(after),
    )
