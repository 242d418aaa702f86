"""Training the crop network. A run that is stopped picks up from its last checkpoint."""

import math
from pathlib import Path

import numpy as np
import torch

from ..core.crop import CROP_SIZE
from ..core.files import replacing
from ..core.progress import Progress
from ..models.crop_network import OUTPUTS
from .backbone import best_device, export, has_fast_bfloat16
from .crop_model import CropModel, losses
from .crop_samples import CropSamples

BATCH = 64
_PEAK_RATE = 1.5e-3
_SAVE_EVERY = 250


def train_crop_network(
    checkpoint: Path,
    samples: CropSamples,
    steps: int,
    seed: int,
    progress: Progress,
    start: Path | None = None,
) -> None:
    """Train until `checkpoint` has seen `steps` batches, from ImageNet weights or the checkpoint `start`."""
    torch.manual_seed(seed)
    device, done = best_device(), 0
    model = CropModel().to(device, memory_format=torch.channels_last)  # pyright: ignore[reportCallIssue]
    weights = [parameter for parameter in model.parameters() if parameter.ndim > 1]
    others = [parameter for parameter in model.parameters() if parameter.ndim <= 1]
    groups = [{"params": weights, "weight_decay": 0.05}, {"params": others, "weight_decay": 0}]
    optimiser = torch.optim.AdamW(groups, betas=(0.9, 0.99), fused=True)
    if checkpoint.exists():
        saved = torch.load(checkpoint, device, weights_only=True)
        model.load_state_dict(saved["model"])
        optimiser.load_state_dict(saved["optimiser"])
        done = saved["steps"]
    elif start:
        model.load_state_dict(torch.load(start, device, weights_only=True)["model"])

    recent = []
    for step in range(done, steps):
        for group in optimiser.param_groups:
            group["lr"] = (
                _PEAK_RATE * min(1, (step + 1) / 150) * (0.5 + 0.5 * math.cos(math.pi * step / steps))
            )
        arrays = samples.batch(np.random.default_rng([seed, step]), BATCH)
        batch = {key: torch.from_numpy(value).to(device) for key, value in arrays.items()}
        with torch.autocast(device.type, torch.bfloat16, enabled=has_fast_bfloat16()):
            outputs = model(batch["crop"])
        parts = losses(outputs, batch)
        optimiser.zero_grad()
        torch.stack(list(parts.values())).sum().backward()
        torch.nn.utils.clip_grad_norm_(model.parameters(), 5)
        optimiser.step()
        recent.append([part.item() for part in parts.values()])
        if (step + 1) % _SAVE_EVERY == 0 or step + 1 == steps:
            state = {"model": model.state_dict(), "optimiser": optimiser.state_dict(), "steps": step + 1}
            with replacing(checkpoint) as unfinished:
                torch.save(state, unfinished)
            with checkpoint.with_suffix(".log").open("a") as log:
                means = zip(parts, np.mean(recent, axis=0), strict=True)
                print(step + 1, *(f"{name} {mean:.3f}" for name, mean in means), file=log)
            recent.clear()
        progress(f"Training {checkpoint.stem}", step + 1, steps)


def export_crop_network(checkpoint: Path, path: Path) -> None:
    model = _Shipped()
    model.load_state_dict(torch.load(checkpoint, "cpu", weights_only=True)["model"])
    example = torch.zeros((2, CROP_SIZE, CROP_SIZE, 3), dtype=torch.uint8)
    export(model, example, path, {name: [0] for name in ("crops", *OUTPUTS)})


class _Shipped(CropModel):
    def forward(self, crops: torch.Tensor) -> tuple[torch.Tensor, ...]:
        return super().forward(crops)[: len(OUTPUTS)]
