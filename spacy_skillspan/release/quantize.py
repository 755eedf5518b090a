"""Turning a float32 graph into an int8 one."""

import logging
from pathlib import Path

import numpy as np
import onnx
from onnx.helper import make_node
from onnxruntime.quantization import QuantType, quantize_dynamic

_SMALLEST_SCALE = "smallest_piece_scale"


def _quantize(path: Path, piece_scales: bool) -> None:
    model = onnx.load(path)
    head = [node.name for node in model.graph.node if "/head/" in node.name]
    if piece_scales:
        _scale_each_piece(model.graph, head)
    logging.disable(logging.WARNING)
    try:
        # Without VNNI, full-range weights overflow and one scale per tensor costs 1.2 F1.
        quantize_dynamic(
            model,
            path,
            weight_type=QuantType.QInt8,
            per_channel=True,
            reduce_range=True,
            op_types_to_quantize=["MatMul", "Gather"],
            nodes_to_exclude=head,
        )
    finally:
        logging.disable(logging.NOTSET)


def _scale_each_piece(graph: onnx.GraphProto, skipped: list[str]) -> None:
    """Gives each wordpiece a scale of its own in the last product of every feed-forward block.

    ONNX Runtime rounds a whole window with one scale. There, roberta has huge values on a few
    pieces, so the others would be rounded to almost nothing.
    """
    narrowing = {w.name for w in graph.initializer if len(w.dims) == 2 and w.dims[0] > w.dims[1]}
    nodes = []
    for node in graph.node:
        if node.op_type == "MatMul" and node.input[1] in narrowing and node.name not in skipped:
            nodes += _scaled_product(node)
        else:
            nodes.append(node)
    graph.ClearField("node")
    graph.node.extend(nodes)
    graph.initializer.append(onnx.numpy_helper.from_array(np.array(1e-6, "f"), _SMALLEST_SCALE))


def _scaled_product(product: onnx.NodeProto) -> list[onnx.NodeProto]:
    (values, weights), (result,) = product.input, product.output
    sizes, largest, scale, scaled, partial = (
        f"{result}/{step}" for step in ("sizes", "largest", "scale", "scaled", "partial")
    )
    return [
        make_node("Abs", [values], [sizes]),
        make_node("ReduceMax", [sizes], [largest], axes=[-1]),
        make_node("Max", [largest, _SMALLEST_SCALE], [scale]),
        make_node("Div", [values, scale], [scaled]),
        make_node("MatMul", [scaled, weights], [partial], product.name),
        make_node("Mul", [partial, scale], [result]),
    ]
