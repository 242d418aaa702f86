"""The training loop of all but the main detector. A stopped run picks up from its last checkpoint."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar

import numpy as np
import torch
from torch import Tensor, nn

from ..core.crop import CROP_SIZE
from ..core.files import replacing
from ..core.geometry import Array
from ..core.progress import Progress
from ..datasets.sim.chance import Rng
from .backbone import best_device, has_fast_bfloat16
from .exporting import export
from .tuning import Tuning

_WARM_UP_STEPS = 100
_SAVE_EVERY = 250


class Learner(nn.Module):
    """A network from a batch of crops to named outputs. Those not in `shipped` only guide training."""

    shipped: ClassVar[tuple[str, ...]]
    channels: ClassVar[int] = 3
    any_size: ClassVar[bool] = False  # or else only that of a crop

    def losses(self, outputs: dict[str, Tensor], truth: dict[str, Tensor]) -> dict[str, Tensor]:
        raise NotImplementedError


@dataclass(frozen=True)
class Course:
    learner: type[Learner]
    batch: Callable[[Rng, int], dict[str, Array]]
    steps: int
    seed: int
    peak_rate: float = 1.5e-3
    start: Path | None = None  # a checkpoint whose shared layers to begin from, in place of ImageNet weights
    batch_size: int = 64

    def rate(self, step: int) -> float:
        """Level for the first third, then falling to nothing."""
        return self.peak_rate * min((step + 1) / _WARM_UP_STEPS, 1, 1.5 * (1 - step / self.steps))


def train(checkpoint: Path, course: Course, progress: Progress) -> None:
    torch.manual_seed(course.seed)
    device, done = best_device(), 0
    model = course.learner().to(device, memory_format=torch.channels_last)  # pyright: ignore[reportCallIssue]
    optimiser = _Optimiser(model)
    if checkpoint.exists():
        saved = torch.load(checkpoint, device, weights_only=True)
        model.load_state_dict(saved["model"])
        optimiser.load(saved["optimiser"])
        done = saved["steps"]
    elif course.start:
        model.load_state_dict(torch.load(course.start, device, weights_only=True)["model"], strict=False)

    recent = []
    for step in range(done, course.steps):
        arrays = course.batch(np.random.default_rng([course.seed, step]), course.batch_size)
        batch = {key: torch.from_numpy(value).to(device) for key, value in arrays.items()}
        with torch.autocast(device.type, torch.bfloat16, enabled=has_fast_bfloat16()):
            outputs = model(batch["crop"])
        parts = model.losses(outputs, batch)
        model.zero_grad()
        torch.stack(list(parts.values())).sum().backward()
        torch.nn.utils.clip_grad_norm_(model.parameters(), 5)
        optimiser.step(course.rate(step))
        recent.append([part.item() for part in parts.values()])
        if (step + 1) % _SAVE_EVERY == 0 or step + 1 == course.steps:
            state = {"model": model.state_dict(), "optimiser": optimiser.state(), "steps": step + 1}
            with replacing(checkpoint) as unfinished:
                torch.save(state, unfinished)
            with checkpoint.with_suffix(".log").open("a") as log:
                means = zip(parts, np.mean(recent, axis=0), strict=True)
                print(step + 1, *(f"{name} {mean:.3f}" for name, mean in means), file=log)
            recent.clear()
        progress(f"Training {checkpoint.stem}", step + 1, course.steps)


def export_learner(learner: type[Learner], checkpoint: Path, path: Path, tuning: Tuning | None) -> None:
    model = learner()
    model.load_state_dict(torch.load(checkpoint, "cpu", weights_only=True)["model"])
    example = torch.zeros((2, CROP_SIZE, CROP_SIZE, learner.channels), dtype=torch.uint8)
    sides_in, sides_out = ([1, 2], [2, 3]) if learner.any_size else ([], [])
    free_axes = {"crops": [0, *sides_in]} | {name: [0, *sides_out] for name in learner.shipped}
    export(_Shipped(model), example, path, free_axes, tuning)


class _Shipped(nn.Module):
    def __init__(self, model: Learner) -> None:
        super().__init__()
        self.model = model

    def forward(self, crops: Tensor) -> tuple[Tensor, ...]:
        outputs = self.model(crops)
        return tuple(outputs[name] for name in self.model.shipped)


class _Optimiser:
    """Muon for the large matrices, which it trains in fewer steps, and AdamW for the rest."""

    def __init__(self, model: nn.Module) -> None:
        def is_large(weights: Tensor) -> bool:
            return weights.ndim > 1 and min(weights.shape[:2]) >= 32

        self._matrices = {
            weights: _flat(weights.detach()) for weights in model.parameters() if is_large(weights)
        }
        others = [weights for weights in model.parameters() if not is_large(weights)]
        self._both = (
            torch.optim.Muon(
                self._matrices.values(),
                weight_decay=0.05,
                momentum=0.9,
                ns_steps=4,
                adjust_lr_fn="match_rms_adamw",
            ),
            torch.optim.AdamW(others, betas=(0.9, 0.99), weight_decay=0, fused=True),
        )

    def step(self, rate: float) -> None:
        for weights, matrix in self._matrices.items():
            matrix.grad = None if weights.grad is None else _flat(weights.grad)
        for optimiser in self._both:
            optimiser.param_groups[0]["lr"] = rate
            optimiser.step()

    def state(self) -> list[dict]:
        return [optimiser.state_dict() for optimiser in self._both]

    def load(self, states: list[dict]) -> None:
        for optimiser, state in zip(self._both, states, strict=True):
            optimiser.load_state_dict(state)


def _flat(weights: Tensor) -> Tensor:
    """A matrix that shares the memory of channels-last weights."""
    return weights.movedim(1, -1).view(len(weights), -1)
