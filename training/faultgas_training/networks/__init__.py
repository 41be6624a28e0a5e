"""The branches, how they are trained, and their export to ONNX."""
