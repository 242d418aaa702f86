"""Tuning an ONNX network so that, rounded to 8 bits, it answers as it did before."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import onnx
import torch
from onnx import numpy_helper
from torch import Tensor

from ..core.geometry import Array
from ..core.progress import Progress
from ..datasets.sim.chance import Rng
from .torch_graph import run_graph

_WEIGHT_LEVELS = 64  # either side of zero, as in ONNX Runtime's reduced range
_SHARES_KEPT = 0.8 ** np.arange(-1, 9)  # of a value's range
_SAMPLE_SIZE, _BATCH_SIZE = 128, 32
_PEAK_RATE, _WARM_UP_STEPS, _LONGEST_GRADIENT = 4e-4, 20, 1e-3
_SURE_LOGIT = 5.0


@dataclass(frozen=True)
class Tuning:
    batch: Callable[[Rng, int], dict[str, Array]]  # as in training, but only the crops are used
    steps: int
    progress: Progress

    def pictures(self, step: int, count: int) -> Array:
        return self.batch(np.random.default_rng(step), count)["crop"]


class Rounding(NamedTuple):
    scale: float
    zero_point: int

    def __call__(self, values: Tensor) -> Tensor:
        return torch.fake_quantize_per_tensor_affine(values, self.scale, self.zero_point, 0, 255)


def tune(graph: onnx.GraphProto, layers: Sequence[onnx.NodeProto], tuning: Tuning) -> dict[str, Rounding]:
    """Changes the graph's weights to suit the rounding of `layers`. Gives that of each of their outputs."""
    weights, watched = _Weights(graph, layers), {name: _Watched() for name in _rounded_values(layers)}
    sample = tuning.pictures(0, min(_SAMPLE_SIZE, 4 * tuning.steps))
    answers = _answers(graph, sample, weights.tensors, watched)
    spreads = [answer.detach().std() * answer[0].numel() ** 0.5 for answer in answers]
    torch.manual_seed(0)
    nudges = [torch.randn_like(answer) / spread for answer, spread in zip(answers, spreads, strict=True)]
    torch.autograd.backward(answers, nudges)
    roundings = {name: watched.pop(name).least_harmful_rounding() for name in list(watched)}

    optimiser = torch.optim.Adam(weights.changes.values(), betas=(0.9, 0.99), fused=True)
    for step in range(1, tuning.steps + 1):
        pictures = tuning.pictures(step, _BATCH_SIZE)
        wanted = _answers(graph, pictures, weights.tensors, {})
        given = _answers(graph, pictures, weights.changed_and_rounded(), roundings)
        misses = [(a - b).flatten(1).norm(dim=1).mean() for a, b in zip(given, wanted, strict=True)]
        optimiser.zero_grad()
        (torch.stack(misses) / torch.stack(spreads)).sum().backward()
        torch.nn.utils.clip_grad_norm_(weights.changes.values(), _LONGEST_GRADIENT)
        optimiser.param_groups[0]["lr"] = _PEAK_RATE * min(step / _WARM_UP_STEPS, 1 - step / tuning.steps)
        optimiser.step()
        tuning.progress("Rounding to 8 bits", step, tuning.steps)
    tuned = weights.changed()
    for each in graph.initializer:
        each.CopyFrom(numpy_helper.from_array(tuned[each.name].detach().numpy(), each.name))
    return roundings


def _answers(
    graph: onnx.GraphProto,
    pictures: Array,
    weights: dict[str, Tensor],
    changes: Mapping[str, Callable[[Tensor], Tensor]],
) -> list[Tensor]:
    """Squashed, since it hardly matters how sure a sure answer is."""
    values = run_graph(graph, weights | {graph.input[0].name: torch.from_numpy(pictures)}, changes)
    return [torch.tanh(values[output.name] / _SURE_LOGIT) for output in graph.output]


class _Weights:
    """A graph's own, and what tuning has changed: as shares of each filter's size, which varies widely."""

    def __init__(self, graph: onnx.GraphProto, rounded: Sequence[onnx.NodeProto]) -> None:
        self.tensors = {each.name: torch.tensor(numpy_helper.to_array(each)) for each in graph.initializer}
        weighted = [node for node in graph.node if node.op_type in ("Conv", "MatMul", "Gemm")]
        self._rounded = [node.input[1] for node in weighted if node in rounded]
        self._filter_axes = {
            name: [0] if node.op_type == "MatMul" else list(range(1, self.tensors[name].ndim)) or [0]
            for node in weighted
            for name in node.input[1:]
        }
        self._sizes = {
            name: self.tensors[name].square().mean(axes, keepdim=True).sqrt()
            for name, axes in self._filter_axes.items()
        }
        self.changes = {
            name: torch.zeros_like(self.tensors[name], requires_grad=True) for name in self._sizes
        }

    def changed(self) -> dict[str, Tensor]:
        return self.tensors | {
            name: self.tensors[name] + self._sizes[name] * change for name, change in self.changes.items()
        }

    def changed_and_rounded(self) -> dict[str, Tensor]:
        weights = self.changed()
        return weights | {name: _rounded(weights[name], self._filter_axes[name]) for name in self._rounded}


def _rounded_values(layers: Sequence[onnx.NodeProto]) -> list[str]:
    """A layer is rounded after its ReLU. One that only moves values about needs no rounding of its own."""
    rectified = {layer.input[0] for layer in layers if layer.op_type == "Relu"}
    computing = (layer for layer in layers if layer.op_type not in ("Resize", "MaxPool", "Flatten"))
    return [layer.output[0] for layer in computing if layer.output[0] not in rectified]


class _Watched:
    """A layer's values, and how much each of them sways the answers."""

    def __call__(self, values: Tensor) -> Tensor:
        self._values = values.requires_grad_()
        values.retain_grad()
        return values

    def least_harmful_rounding(self) -> Rounding:
        """Clipping the rare extremes leaves finer steps for the rest."""
        values, sways = self._values.detach(), self._values.grad
        assert sways is not None
        low, high = min(values.min().item(), 0), max(values.max().item(), 1e-6)
        choices = (
            Rounding((high - low) * share / 255, round(255 * low / (low - high))) for share in _SHARES_KEPT
        )
        return min(choices, key=lambda rounding: ((rounding(values) - values) * sways).norm().item())


def _rounded(weights: Tensor, axes: list[int]) -> Tensor:
    step = weights.detach().abs().amax(axes, keepdim=True).clamp(min=1e-12) / _WEIGHT_LEVELS
    return weights + ((weights / step).round() * step - weights).detach()
