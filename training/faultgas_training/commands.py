"""From each command's arguments to the work that it does."""

import argparse
import json
import os
from dataclasses import asdict, replace
from pathlib import Path

import torch
from pydantic import JsonValue, TypeAdapter, ValidationError

from faultgas.adaptation.cases import Cases
from faultgas.cli.reader_arguments import read_path
from faultgas.diagnosis.loading import load_diagnoser
from faultgas.domain.errors import InvalidInputError
from faultgas.settings import Settings
from faultgas_training import fit as fitting
from faultgas_training.data.checks import check_trainable, every_case
from faultgas_training.evaluation import report
from faultgas_training.evaluation.validation import CrossValidation
from faultgas_training.networks.cnn import imagenet_weights
from faultgas_training.papers import deep_parallel, rough_set
from faultgas_training.recipe import PRESETS, Recipe


def fit(arguments: argparse.Namespace, settings: Settings) -> None:
    preset = PRESETS[arguments.preset]
    given = {"size": arguments.image_size, "style": arguments.image_style}
    base = preset.settings()
    base["imaging"] = asdict(preset.imaging) | {k: v for k, v in given.items() if v is not None}
    if arguments.depth is not None:
        base["cnn_depth"] = arguments.depth
    recipe = _recipe(base, arguments)
    cases = _cases(arguments.data, arguments, settings)
    check_trainable(cases)
    manifest = fitting.fit(cases, recipe, imagenet_weights(arguments.weights), arguments.out)
    print(f"Wrote model {manifest.version} to {arguments.out}.")
    for protocol, scores in manifest.scores.items():
        low, high = scores["accuracy_interval"]
        print(
            f"Accuracy on held-out {protocol}: {scores['accuracy']:.3f} ({low:.3f} to {high:.3f})"
        )


def evaluate(arguments: argparse.Namespace, settings: Settings) -> None:
    validating = arguments.data and not arguments.no_cross_validation
    if not validating and not arguments.test:
        raise InvalidInputError("Give --data to cross-validate on, or --test, or both.")
    diagnoser, manifest = load_diagnoser(arguments.model or settings.model_dir)
    cases = _cases(arguments.data, arguments, settings) if arguments.data else None
    tests = {path.name: _cases(path, arguments, settings) for path in arguments.test}
    arguments.out.mkdir(parents=True, exist_ok=True)
    validation = None
    if cases is not None:
        check_trainable(cases)
        if validating:
            recipe = _recipe(manifest.settings, arguments)
            validation = CrossValidation(cases, recipe, imagenet_weights(arguments.weights))
    print(report.evaluate(diagnoser.model, cases, validation, tests, arguments.out))


def papers(arguments: argparse.Namespace, settings: Settings) -> None:
    if not arguments.data and not arguments.rough_set_data:
        raise InvalidInputError("Give --data, --rough-set-data or both.")
    arguments.out.mkdir(parents=True, exist_ok=True)
    recipe = _recipe(PRESETS["paper"].settings(), arguments)
    reports = {}
    if arguments.data:
        cases = _cases(arguments.data, arguments, settings)
        imagenet = imagenet_weights(arguments.weights)
        reports["paper-fusion.md"] = deep_parallel.reproduce(cases, recipe, imagenet)
    if arguments.rough_set_data:
        cases = _cases(arguments.rough_set_data, arguments, settings)
        torch.set_num_threads(1)  # Its networks are so small that threads only wait on each other.
        reports["paper-dbn.md"] = rough_set.reproduce(cases, recipe)
    for name, text in reports.items():
        (arguments.out / name).write_text(text, encoding="utf-8")
        print(text)


def _cases(path: Path, arguments: argparse.Namespace, settings: Settings) -> Cases:
    cases = every_case(read_path(path, arguments, settings))
    if arguments.folds is None:
        return cases
    if arguments.folds < 2:
        raise InvalidInputError("--folds must be at least 2.")
    return replace(cases, fold=cases.fold % arguments.folds)


def _recipe(base: dict[str, JsonValue], arguments: argparse.Namespace) -> Recipe:
    if arguments.seed is not None:
        base["seed"] = arguments.seed
    for change in arguments.set:
        path, _, value = change.partition("=")
        group, _, name = path.rpartition(".")
        target = base.get(group) if group else base
        if not isinstance(target, dict) or name not in target:
            raise InvalidInputError(f"The recipe has no field {path!r}; see recipe.py.")
        try:
            target[name] = json.loads(value)
        except ValueError:
            target[name] = value
    try:
        recipe = TypeAdapter(Recipe).validate_python(base)
    except ValidationError as error:
        raise InvalidInputError.from_pydantic(error.errors()) from None
    # With small images, further threads gain little and would make the model depend on their count.
    torch.set_num_threads(1 if recipe.imaging.size <= 64 else os.cpu_count() or 1)
    return recipe if arguments.epochs is None else recipe.with_epochs(arguments.epochs)
