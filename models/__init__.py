"""The shipped networks, run with ONNX Runtime."""
