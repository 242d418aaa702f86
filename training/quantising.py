"""Rounding a network's convolutions to 8 bits, in which they run two to three times as fast."""

import tempfile
from pathlib import Path

import numpy as np
import onnx
from onnx import helper, numpy_helper

from ..core.geometry import Array
from ..models import runtime  # noqa: F401  (It switches ONNX Runtime's telemetry off.)
from .backbone import MEAN, SPREAD
from .tuning import Rounding, Tuning, tune

_ROUNDED = ("Conv", "Relu", "Add", "Resize", "MaxPool", "Concat", "Flatten", "MatMul")


def quantised(model: onnx.ModelProto, tuning: Tuning) -> onnx.ModelProto:
    """The result takes BGRA, since 8-bit kernels want channels in fours."""
    from onnxruntime.quantization import CalibrationDataReader, QuantType, quant_pre_process, quantize_static

    layers, batches = _inner_layers(model.graph), iter([tuning.pictures(0, 2)])
    roundings = tune(model.graph, layers, tuning)
    roundings[layers[0].input[0]] = Rounding(1 / (255 * SPREAD), round(255 * MEAN))  # the picture's bytes

    class Samples(CalibrationDataReader):
        """ONNX Runtime insists on measuring each range, though all are given."""

        def get_next(self) -> dict[str, Array]:
            batch = next(batches, None)
            return {} if batch is None else {model.graph.input[0].name: batch}

    overrides = {
        name: [{"scale": np.array(scale, np.float32), "zero_point": np.array(zero_point, np.uint8)}]
        for name, (scale, zero_point) in roundings.items()
    }
    with tempfile.TemporaryDirectory() as folder:
        quant_pre_process(
            model, prepared := Path(folder, "prepared.onnx"), skip_optimization=True, skip_symbolic_shape=True
        )
        quantize_static(
            prepared,
            path := Path(folder, "rounded.onnx"),
            Samples(),
            per_channel=True,
            reduce_range=True,  # Processors without VNNI overflow on weights of a full 8 bits.
            activation_type=QuantType.QUInt8,
            nodes_to_quantize=[layer.name for layer in layers],
            extra_options={"TensorQuantOverrides": overrides},
        )
        return _fed_bytes(onnx.load(path))


def _inner_layers(graph: onnx.GraphProto) -> list[onnx.NodeProto]:
    """Those that feed another. The last ones, and the arithmetic on their answers, are left exact."""
    layers, fed = [], set[str]()
    for node in graph.node[::-1]:
        is_inner = node.op_type in _ROUNDED and not fed.isdisjoint(node.output)
        if is_inner or node.op_type in ("Conv", "BatchNormalization"):
            fed.update(node.input)
        layers += [node] * is_inner
    return layers[::-1]


def _fed_bytes(model: onnx.ModelProto) -> onnx.ModelProto:
    """The picture's own bytes go to the first convolution, without being standardised and rounded."""
    graph = model.graph
    makers = {name: node for node in graph.node for name in node.output}
    first = next(node for node in graph.node if node.op_type == "Conv")
    rounding = makers[makers[first.input[0]].input[0]]
    rounding.CopyFrom(
        helper.make_node("Transpose", [graph.input[0].name], rounding.output, perm=[0, 3, 1, 2])
    )
    graph.input[0].type.tensor_type.shape.dim[3].dim_value = 4
    weights = next(each for each in graph.initializer if each.name == makers[first.input[1]].input[0])
    as_bgra = np.pad(numpy_helper.to_array(weights)[:, ::-1], ((0, 0), (0, 1), (0, 0), (0, 0)))
    weights.CopyFrom(numpy_helper.from_array(as_bgra, weights.name))
    del graph.value_info[:]
    needed = {output.name for output in graph.output}
    for node in list(graph.node)[::-1]:
        if needed.isdisjoint(node.output):
            graph.node.remove(node)
        else:
            needed.update(node.input)
    for unused in [each for each in graph.initializer if each.name not in needed]:
        graph.initializer.remove(unused)
    return model
