"""The pretrained trunk of the networks, and what all training and export share."""

from pathlib import Path
from typing import Any

import onnx
import onnxslim
import timm
import torch
from onnx import TensorProto, helper, numpy_helper
from torch import Tensor, nn

from ..core.files import replacing

PRETRAINED = "mobilenetv4_conv_small.e2400_r224_in1k"


class Backbone(nn.Module):
    """From RGB in 0 to 1 to features at strides 4, 8, 16 and 32, of 32, 64, 96 and 128 channels."""

    def __init__(self) -> None:
        super().__init__()
        whole: Any = timm.create_model(PRETRAINED, pretrained=True)
        self.stem = nn.Sequential(whole.conv_stem, whole.bn1)
        self.stages = nn.ModuleList(whole.blocks[:4])
        for layer in self.modules():
            if isinstance(layer, nn.Conv2d) and layer.groups > 1:
                layer.__class__ = _DepthwiseConv

    def forward(self, pictures: Tensor) -> list[Tensor]:
        features = [self.stem(standardised(pictures))]
        for stage in self.stages:
            features.append(stage(features[-1]))
        return features[1:]


class _DepthwiseConv(nn.Conv2d):
    """Stays in float32 under autocast: on a CPU, the bfloat16 gradient is several times slower."""

    def forward(self, input: Tensor) -> Tensor:
        with torch.autocast("cpu", enabled=False):
            return super().forward(input.to(self.weight.dtype)).to(input.dtype)


def as_rgb(pictures: Tensor) -> Tensor:
    """From a batch of OpenCV's pictures to the trunk's input. The ONNX files thus take bytes as they are."""
    return pictures.permute(0, 3, 1, 2)[:, [2, 1, 0]].float() / 255


def standardised(rgb: Tensor) -> Tensor:
    return ((rgb - 0.45) / 0.225).contiguous(memory_format=torch.channels_last)


def conv_block(inputs: int, outputs: int, kernel: int, stride: int | tuple[int, int] = 1) -> nn.Module:
    conv = nn.Conv2d(inputs, outputs, kernel, stride, padding=kernel // 2, bias=False)
    return nn.Sequential(conv, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))


def best_device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


def has_fast_bfloat16() -> bool:
    if torch.cuda.is_available():
        return torch.cuda.is_bf16_supported()
    return torch.cpu._is_avx512_bf16_supported()


def export(network: nn.Module, example: Tensor, path: Path, free_axes: dict[str, list[int]]) -> None:
    """Write ONNX. `free_axes` names the input and then each output, with the axes whose size may vary."""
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
        onnx.save(halved(slimmed), unfinished)


def halved(model: onnx.ModelProto) -> onnx.ModelProto:
    """Stores the large weights in 16 bits. ONNX Runtime widens them once, as it opens the file."""
    for weights in model.graph.initializer:
        values, name = numpy_helper.to_array(weights), weights.name
        if values.dtype == "float32" and values.size > 1000:
            weights.CopyFrom(numpy_helper.from_array(values.astype("float16"), f"{name}/half"))
            model.graph.node.insert(0, helper.make_node("Cast", [weights.name], [name], to=TensorProto.FLOAT))
    return model
