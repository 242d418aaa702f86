"""Training the detector with Ultralytics."""

from pathlib import Path
from typing import Any

import torch

from ..core.progress import Progress
from .backbone import Backbone, as_rgb, best_device, has_fast_bfloat16
from .detector_tiles import TILE
from .exporting import export
from .tuning import Tuning
from .yolo import DetectionTrainer, giving_cells, tasks


class _MixedPrecisionBackbone(Backbone):
    """Ultralytics allows bfloat16 only on a GPU, so the trunk, which is most of the work, casts itself."""

    def forward(self, pictures: torch.Tensor) -> list[torch.Tensor]:
        with torch.autocast(pictures.device.type, torch.bfloat16, self.training and has_fast_bfloat16()):
            return [features.float() for features in super().forward(pictures)]


tasks.__dict__["Backbone"] = _MixedPrecisionBackbone  # where a model YAML's layer names are looked up


class _Trainer(DetectionTrainer):
    def get_model(self, *args: Any, **kwargs: Any) -> Any:
        model: Any = super().get_model(*args, **kwargs)
        return model.to(memory_format=torch.channels_last)

    def final_eval(self) -> None:
        """Skipped: it would strip the checkpoint that tells a later run how far this one got."""


def train_detector(folder: Path, description: Path, epochs: int, seed: int, progress: Progress) -> Path:
    """Train in `folder`, or pick up after its last whole epoch. Gives the checkpoint."""
    checkpoint = folder / "weights" / "last.pt"
    if checkpoint.exists() and _load(checkpoint)["epoch"] + 1 >= epochs:
        return checkpoint
    threads = torch.get_num_threads()
    trainer = _Trainer(
        overrides={
            "model": str(Path(__file__).with_name("detector.yaml")),
            "data": str(description.resolve()),
            "save_dir": str(folder.resolve()),
            "resume": checkpoint.exists() and str(checkpoint),
            "device": best_device().type,
            "amp": False,
            "seed": seed,
            "epochs": epochs,
            "imgsz": TILE,
            "batch": 32,
            "nbs": 32,
            "optimizer": "AdamW",
            "lr0": 1.5e-3,
            "lrf": 0.02,
            "cos_lr": True,
            "warmup_epochs": 0.4,
            "warmup_bias_lr": 0.0,
            "weight_decay": 0.02,
            "cls": 1.0,
            "mosaic": 0.3,
            "close_mosaic": 1,
            "scale": 0.25,
            # A box doesn't care which side is which, so here a pig may be mirrored.
            "fliplr": 0.5,
            "flipud": 0.2,
            "plots": False,
        }
    )
    torch.set_num_threads(threads)  # Ultralytics picks its own number, which leaves one of two cores idle
    batches = iter(range(1, 10**9))

    def report(trainer: Any) -> None:
        per_epoch = len(trainer.train_loader)
        progress("Training the detector", trainer.start_epoch * per_epoch + next(batches), epochs * per_epoch)

    trainer.add_callback("on_train_batch_end", report)
    trainer.train()
    return checkpoint


def export_detector(checkpoint: Path, path: Path, tuning: Tuning) -> None:
    model = _FromBytes(giving_cells(_load(checkpoint)["ema"]))
    example = torch.zeros((2, TILE, TILE, 3), dtype=torch.uint8)
    grids = {f"cells{level}": [0, 2, 3] for level in range(3)}
    export(model, example, path, {"picture": [0, 1, 2]} | grids, tuning)


def _load(checkpoint: Path) -> dict[str, Any]:
    # Ultralytics pickles whole models, so a run's folder must be one's own.
    return torch.load(checkpoint, "cpu", weights_only=False)


class _FromBytes(torch.nn.Module):
    def __init__(self, detector: torch.nn.Module) -> None:
        super().__init__()
        self.detector = detector

    def forward(self, picture: torch.Tensor) -> list[torch.Tensor]:
        return self.detector(as_rgb(picture))
