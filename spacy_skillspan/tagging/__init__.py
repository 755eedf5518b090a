"""From words to spans, with numpy and ONNX Runtime."""
