"""The pretrained trunk of the networks, and what all training shares."""

from typing import Any

import timm
import torch
from torch import Tensor, nn

PRETRAINED = "mobilenetv4_conv_small.e2400_r224_in1k"
MEAN, SPREAD = 0.45, 0.225  # of ImageNet's levels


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
    return ((rgb - MEAN) / SPREAD).contiguous(memory_format=torch.channels_last)


def conv_block(inputs: int, outputs: int, kernel: int, stride: int | tuple[int, int] = 1) -> nn.Module:
    conv = nn.Conv2d(inputs, outputs, kernel, stride, padding=kernel // 2, bias=False)
    return nn.Sequential(conv, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))


def best_device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


def has_fast_bfloat16() -> bool:
    if torch.cuda.is_available():
        return torch.cuda.is_bf16_supported()
    return torch.cpu._is_avx512_bf16_supported()
