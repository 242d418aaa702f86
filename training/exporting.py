"""Writing a trained network as ONNX."""

from pathlib import Path
from typing import Any

import onnx
import onnxslim
import torch
from onnx import TensorProto, helper, numpy_helper
from torch import Tensor, nn

from ..core.files import replacing
from .quantising import quantised
from .tuning import Tuning


def export(
    network: nn.Module,
    example: Tensor,
    path: Path,
    free_axes: dict[str, list[int]],
    tuning: Tuning | None = None,
) -> None:
    """`free_axes` names the input and then each output, with the axes whose size may vary.

    With a `tuning`, its convolutions are rounded to 8 bits.
    """
    input_name, *output_names = free_axes
    path.parent.mkdir(parents=True, exist_ok=True)
    with replacing(path) as unfinished:
        torch.onnx.export(
            network.cpu().float().eval(),
            (example,),
            unfinished,
            input_names=[input_name],
            output_names=output_names,
            dynamic_axes={
                name: {axis: f"{name}_{axis}" for axis in axes} for name, axes in free_axes.items()
            },
            opset_version=17,
            dynamo=False,
        )
        slimmed: Any = onnxslim.slim(onnx.load(unfinished))
        onnx.save(halved(quantised(slimmed, tuning) if tuning else slimmed), unfinished)


def halved(model: onnx.ModelProto) -> onnx.ModelProto:
    """Stores the large weights in 16 bits. ONNX Runtime widens them once, as it opens the file."""
    for weights in model.graph.initializer:
        values, name = numpy_helper.to_array(weights), weights.name
        if values.dtype == "float32" and values.size > 1000:
            weights.CopyFrom(numpy_helper.from_array(values.astype("float16"), f"{name}/half"))
            model.graph.node.insert(0, helper.make_node("Cast", [weights.name], [name], to=TensorProto.FLOAT))
    return model
