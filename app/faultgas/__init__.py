"""The faultgas service. Nothing here imports torch or the training package."""

import os

# Both are read when their library is first imported.
# ONNX Runtime would otherwise keep a device id and report its use to its maker.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
# The matrices are small, so more threads would only spin.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
