"""Speed measurements: `make bench`. `docs/speed.md` has the method and the results."""

import faultgas  # noqa: F401  (It sets up numpy and ONNX Runtime before they are imported.)
