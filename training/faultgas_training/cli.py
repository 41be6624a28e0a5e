"""The `faultgas-train` command."""

import argparse
import importlib.util
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import get_args

from faultgas.cli.main import run_command
from faultgas.cli.reader_arguments import add_reader_arguments
from faultgas.domain.errors import InvalidInputError
from faultgas.model.images import ImageStyle
from faultgas.settings import Settings
from faultgas_training.data.corpus import build, download, local_copy, public_sources
from faultgas_training.recipe import PRESETS

GITHUB = "https://raw.githubusercontent.com"

_NEEDED = (
    "torch",
    "torchvision",
    "sklearn",
    "onnx",
    "matplotlib",
    "safetensors",
    "huggingface_hub",
)


def main(argv: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(
        prog="faultgas-train", description="Train and evaluate models."
    )
    commands = parser.add_subparsers(required=True, dest="command")

    corpus = commands.add_parser("corpus", help="rebuild the training cases from public files")
    corpus.add_argument("--out", type=Path, required=True, metavar="FILE", help="a CSV file")
    origin = corpus.add_mutually_exclusive_group().add_argument
    origin("--from", type=Path, dest="folder", metavar="DIR", help="local copies of the files")
    origin("--mirror", default=GITHUB, metavar="URL", help="default: %(default)s")

    fit = commands.add_parser("fit", help="train, and write a model store")
    fit.add_argument("--data", type=Path, required=True, metavar="FILE", help="labelled cases")
    fit.add_argument("--out", type=Path, required=True, metavar="DIR", help="the model store")
    fit.add_argument("--preset", choices=PRESETS, default="default")
    fit.add_argument("--image-size", type=int, metavar="PIXELS")
    fit.add_argument("--image-style", choices=get_args(ImageStyle))
    fit.add_argument("--depth", type=int, help="MobileNet-V2 blocks to keep; 18 is all of it")

    evaluate = commands.add_parser("evaluate", help="score a model beside its peers")
    evaluate.add_argument(
        "--data",
        type=Path,
        metavar="FILE",
        help="training cases: for the peers and cross-validation",
    )
    evaluate.add_argument(
        "--test", type=Path, action="append", default=[], metavar="FILE", help="cases to test on"
    )
    evaluate.add_argument("--model", type=Path, metavar="DIR", help="default: the one served")
    evaluate.add_argument("--no-cross-validation", action="store_true", help="score --test only")

    papers = commands.add_parser("papers", help="repeat the two papers' experiments")
    papers.add_argument("--data", type=Path, metavar="FILE", help="cases for the fusion paper")
    papers.add_argument("--rough-set-data", type=Path, metavar="FILE", help="and for the DBN paper")

    for command in (evaluate, papers):
        command.add_argument("--out", type=Path, default=Path("reports"), metavar="DIR")
    for command in (fit, evaluate, papers):
        add = command.add_argument
        add("--weights", type=Path, metavar="FILE", help="ImageNet weights, instead of a download")
        add("--epochs", type=int, help="for every network")
        add("--seed", type=int)
        add("--folds", type=int, help="merge the folds down to this many")
        add(
            "--set",
            action="append",
            default=[],
            metavar="NAME=JSON",
            help="any field of the recipe",
        )
        add_reader_arguments(command)

    arguments = parser.parse_args(argv)
    return run_command("faultgas-train", lambda: _dispatch(arguments))


def _dispatch(arguments: argparse.Namespace) -> int:
    if arguments.command == "corpus":  # The one command that needs no torch.
        fetch = (
            partial(local_copy, arguments.folder)
            if arguments.folder
            else partial(download, arguments.mirror)
        )
        print(f"Wrote {build(public_sources(), fetch, arguments.out):,} cases to {arguments.out}.")
        return 0
    if missing := [name for name in _NEEDED if importlib.util.find_spec(name) is None]:
        raise InvalidInputError(
            f"Training needs {', '.join(missing)}. Install the train extra: in a checkout, "
            "pip install '.[train]'; with a wheel, pip install 'FILE.whl[train]'."
        )
    from faultgas_training import commands

    getattr(commands, arguments.command)(arguments, Settings())
    return 0
