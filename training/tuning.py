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
_PEAK_RATE = 4e-4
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
    exact = {each.name: torch.tensor(numpy_helper.to_array(each)) for each in graph.initializer}
    weighted = [node for node in graph.node if node.op_type in ("Conv", "MatMul", "Gemm")]
    # The axes within one filter, for each tensor of weights or biases.
    axes = {
        name: [0] if node.op_type == "MatMul" else list(range(1, exact[name].ndim)) or [0]
        for node in weighted
        for name in node.input[1:]
    }
    filters = [node.input[1] for node in weighted if node in layers]

    def answers(
        pictures: Array, weights: dict[str, Tensor], changes: Mapping[str, Callable[[Tensor], Tensor]]
    ) -> list[Tensor]:
        values = run_graph(graph, weights | {graph.input[0].name: torch.from_numpy(pictures)}, changes)
        return [torch.tanh(values[output.name] / _SURE_LOGIT) for output in graph.output]

    watched = {name: _Watched() for name in _rounded_values(layers)}
    sample = answers(tuning.pictures(0, min(_SAMPLE_SIZE, _BATCH_SIZE * tuning.steps // 8)), exact, watched)
    spreads = [answer.detach().std() * answer[0].numel() ** 0.5 for answer in sample]
    torch.manual_seed(0)
    torch.autograd.backward(sample, [torch.randn_like(a) / s for a, s in zip(sample, spreads, strict=True)])
    roundings = {name: each.least_harmful_rounding() for name, each in watched.items()}
    del watched, sample

    # Changes are shares of each filter's own size, since those are far apart.
    sizes = {name: exact[name].square().mean(axes[name], keepdim=True).sqrt() for name in axes}
    changes = {name: torch.zeros_like(exact[name], requires_grad=True) for name in axes}
    optimiser = torch.optim.Adam(changes.values(), betas=(0.9, 0.99), fused=True)
    for step in range(1, tuning.steps + 1):
        weights = exact | {name: exact[name] + sizes[name] * changes[name] for name in axes}
        weights |= {name: _rounded(weights[name], axes[name]) for name in filters}
        pictures = tuning.pictures(step, _BATCH_SIZE)
        pairs = zip(answers(pictures, weights, roundings), answers(pictures, exact, {}), spreads, strict=True)
        misses = [(given - wanted).flatten(1).norm(dim=1).mean() / spread for given, wanted, spread in pairs]
        optimiser.zero_grad()
        torch.stack(misses).sum().backward()
        torch.nn.utils.clip_grad_norm_(changes.values(), 1e-3)
        optimiser.param_groups[0]["lr"] = _PEAK_RATE * min(step / 20, 1 - step / tuning.steps)
        optimiser.step()
        tuning.progress("Rounding to 8 bits", step, tuning.steps)
    for each in graph.initializer:
        if (name := each.name) in axes:
            tuned = exact[name] + sizes[name] * changes[name].detach()
            each.CopyFrom(numpy_helper.from_array(tuned.numpy(), name))
    return roundings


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
