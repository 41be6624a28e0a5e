"""The trained model: features, gas images, ONNX branches, their fusion, and the store."""
