"""`faultgas adapt`: a model store fitted to a utility's own labelled cases."""

import argparse
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

import numpy as np
from rich import box
from rich.console import Console
from rich.table import Table

from faultgas.adaptation.adapted_store import adapt_store, summary_of
from faultgas.adaptation.cases import hits, label_names
from faultgas.adaptation.fitting import MIN_CASES, Trial
from faultgas.adaptation.reading import SHOWN, Record, read_cases, records_of
from faultgas.cli.reader_arguments import add_reader_arguments, read_path
from faultgas.domain.errors import InvalidInputError
from faultgas.settings import Settings
from faultgas.tables.plain_text import printable


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("file", type=Path, nargs="?", metavar="FILE", help="five gases and a label for each case")
    add("--from-fleet", action="store_true", help="use the stored inspections, as well as any FILE")
    add("--out", type=Path, required=True, metavar="DIR", help="the new store")
    add("--model", type=Path, metavar="DIR", help="default: the one served")
    add_reader_arguments(parser)


def run(arguments: argparse.Namespace, settings: Settings) -> int:
    if not arguments.file and not arguments.from_fleet:
        raise InvalidInputError("Give a FILE of labelled cases, or --from-fleet, or both.")
    records = records_of(read_path(arguments.file, arguments, settings)) if arguments.file else []
    if arguments.from_fleet:
        records += _inspections(settings)
    cases, left_out = read_cases(records)
    trial, manifest = adapt_store(arguments.model or settings.model_dir, cases, arguments.out)

    console = Console(markup=False, highlight=False, emoji=False, soft_wrap=True)
    repeats = len(cases) - len(trial.cases)
    console.print(
        f"Cases: {len(trial.cases):,}. Repeats: {repeats:,}. Left out: {len(left_out):,}."
    )
    for cause in left_out[:SHOWN]:
        console.print(f"  {printable(cause)}")
    console.print(_by_label(trial))
    for line in _outcome(trial):
        console.print(line)
    console.print(f"Wrote model {manifest.version} to {arguments.out}.")
    if trial.correction:
        console.print(f"To serve it, set FAULTGAS_MODEL_DIR={arguments.out.resolve()} and restart.")
    return 0


def _inspections(settings: Settings) -> list[Record]:
    # Only this option needs the database's libraries, which take a while to import.
    from faultgas.adaptation.inspections import inspection_records
    from faultgas.fleet.inspections import inspected_samples
    from faultgas.services.container import Services

    with closing(Services(settings)) as services:
        found = inspected_samples(services.fleet.store) if services.database.exists() else []
    if not found:
        raise InvalidInputError(
            "No stored inspection names a fault and follows a sample. Post an `inspection` with "
            "its `fault` to /v1/events, or check FAULTGAS_DATA_DIR and FAULTGAS_DATABASE_URL."
        )
    return inspection_records(found)


def _by_label(trial: Trial) -> Table:
    table = Table("Label", box=box.SIMPLE_HEAD)
    for title in ("Cases", "Right before", "Right after"):
        table.add_column(title, justify="right")
    names = np.array(label_names(trial.cases.labels))
    before, after = (hits(answers, trial.cases.labels) for answers in (trial.before, trial.after))
    for name in np.unique(names):
        rows = names == name
        table.add_row(name, *(f"{flags.sum():,}" for flags in (rows, before[rows], after[rows])))
    return table


def _outcome(trial: Trial) -> Iterator[str]:
    found = summary_of(trial)
    figure = "{:.2f} (95 % interval {:.2f} to {:.2f})".format
    yield f"Accuracy before: {figure(found['accuracy_before'], *found['interval_before'])}"
    if not trial.validated:
        yield (
            f"The general model is kept: cross-validation needs {MIN_CASES} cases, "
            "from more than one transformer."
        )
        return
    after = figure(found["accuracy_after"], *found["interval_after"])
    yield f"Accuracy after, cross-validated: {after}"
    if not trial.plausible:
        yield (
            "The general model is kept, since half or more of the labels are of another family "
            "than their gases. Check that labels and gases are in the right rows and columns."
        )
    elif trial.correction is None:
        yield "The general model is kept, since these cases bring no gain."
    elif trial.correction.untouched:
        names = ", ".join(trial.correction.untouched)
        yield f"No case speaks for {names}, so the general model still decides there."
