import numpy as np
import onnx
import pytest

from spacy_skillspan.release.quantize import _quantize
from spacy_skillspan.tagging.onnx_session import Session

PRODUCT = """
<ir_version: 8, opset_import: ["" : 17]>
product (float[1, pieces, 64] values) => (float[1, pieces, 16] result) {
    result = MatMul(values, weights)
}
"""


@pytest.mark.parametrize("piece_scales", [True, False])
def test_piece_scales_keep_one_huge_piece_from_blurring_the_others(tmp_path, piece_scales):
    rng = np.random.default_rng(0)
    weights, values = rng.normal(size=(64, 16)).astype("f"), rng.random((1, 5, 64), "f")
    values[0, 0] *= 1000
    values[0, 1] = 0
    model = onnx.parser.parse_model(PRODUCT)
    model.graph.initializer.append(onnx.numpy_helper.from_array(weights, "weights"))
    onnx.save(model, path := tmp_path / "product.onnx")
    _quantize(path, piece_scales)
    assert "MatMulInteger" in {node.op_type for node in onnx.load(path).graph.node}
    found, expected = Session(path.read_bytes()).run(values=values)[0], values[0] @ weights
    assert (found[1:] == pytest.approx(expected[1:], abs=0.2)) is piece_scales
    assert found[0] == pytest.approx(expected[0], abs=200)
