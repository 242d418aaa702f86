"""Running an ONNX graph in PyTorch, so that it can be trained further. It knows only our networks' layers."""

from collections.abc import Callable, Mapping
from typing import Any

import onnx
import torch
from onnx import helper
from torch import Tensor
from torch.nn import functional

# Each takes a node's inputs, and its attributes by name.
_OPERATORS: dict[str, Callable[..., Any]] = {
    "Add": torch.add,
    "BatchNormalization": lambda x, scale, shift, mean, variance, epsilon, **_: functional.batch_norm(
        x, mean, variance, scale, shift, eps=epsilon
    ),
    "Cast": lambda x, to: x.float(),
    "Concat": lambda *parts, axis: torch.cat(parts, axis),
    "Conv": lambda x, weights, bias, strides, pads, group, **_: functional.conv2d(
        x.contiguous(memory_format=torch.channels_last), weights, bias, strides, pads[:2], groups=group
    ),
    "DepthToSpace": lambda x, blocksize, mode: functional.pixel_shuffle(x, blocksize),
    "Div": torch.div,
    "Flatten": lambda x, axis: x.flatten(axis),
    "Gather": lambda x, indices, axis: x.index_select(axis, indices),
    "Gemm": lambda x, weights, bias, **_: functional.linear(x, weights, bias),
    "MatMul": torch.matmul,
    "MaxPool": lambda x, kernel_shape, strides, pads, **_: functional.max_pool2d(
        x, kernel_shape, strides, pads[:2]
    ),
    "ReduceMean": lambda x, axes, keepdims: x.mean(axes, bool(keepdims)),
    "Relu": torch.relu,
    "Resize": lambda x, _, scales, **__: functional.interpolate(x, scale_factor=scales[2:].tolist()),
    "Slice": lambda x, start, end, axis, *_: x[(*[slice(None)] * axis, slice(start, end))],
    "Split": lambda x, sizes, axis: x.split(sizes.tolist(), axis),
    "Sub": torch.sub,
    "Transpose": lambda x, perm: x.permute(perm),
}


def run_graph(
    graph: onnx.GraphProto, given: Mapping[str, Tensor], changes: Mapping[str, Callable[[Tensor], Tensor]]
) -> dict[str, Tensor]:
    """Every value by name, given the input and weights. Each of `changes` is made to the value it names."""
    values = dict(given)
    for node in graph.node:
        attributes = {each.name: helper.get_attribute_value(each) for each in node.attribute}
        results = _OPERATORS[node.op_type](*map(values.get, node.input), **attributes)
        for name, result in zip(node.output, results if node.op_type == "Split" else [results], strict=True):
            values[name] = changes[name](result) if name in changes else result
    return values
