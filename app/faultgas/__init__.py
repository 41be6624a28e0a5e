"""Diagnoses power-transformer faults from the gases dissolved in their oil.

The names in `__all__` are the public API. Everything else may change in any release.
"""

import os
from importlib import import_module
from typing import TYPE_CHECKING

from faultgas.domain.errors import FaultgasError, InvalidInputError

# Both are read when their library is first imported.
# ONNX Runtime would otherwise keep a device id and report its use to its maker.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
# The matrices are small, so more threads would only spin.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

__all__ = [
    "Diagnosis",
    "Failure",
    "FaultgasError",
    "FileResponse",
    "InvalidInputError",
    "diagnose",
    "diagnose_file",
    "diagnose_many",
]

if TYPE_CHECKING:
    from faultgas.domain.diagnosis import Diagnosis, Failure
    from faultgas.library import diagnose, diagnose_file, diagnose_many
    from faultgas.tables.results import FileResponse
else:

    def __getattr__(name: str) -> object:
        # Imported on first use, so that a command such as `faultgas ready` loads no model code.
        if name not in __all__:
            raise AttributeError(f"module 'faultgas' has no attribute {name!r}")
        return getattr(import_module("faultgas.library"), name)
