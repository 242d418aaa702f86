"""The quick detector: Ultralytics' layers and loss. It starts from nothing, so it needs our faster loop."""

from pathlib import Path
from types import SimpleNamespace
from typing import Any

import torch
from torch import Tensor

from .backbone import as_rgb, standardised
from .trainer import Learner
from .yolo import DetectionLoss, giving_cells, tasks


class QuickDetectorModel(Learner):
    shipped = ("cells",)
    any_size = True

    def __init__(self) -> None:
        super().__init__()
        model: Any = tasks.DetectionModel(str(Path(__file__).with_name("quick_detector.yaml")), verbose=False)
        model.args = SimpleNamespace(box=7.5, cls=1.0, dfl=1.5)
        self.yolo = giving_cells(model)

    def forward(self, pictures: Tensor) -> dict[str, Tensor]:
        return {"cells": self.yolo(standardised(as_rgb(pictures)))[0].float()}

    def losses(self, outputs: dict[str, Tensor], truth: dict[str, Tensor]) -> dict[str, Tensor]:
        cells, is_pig = outputs["cells"], truth["boxes"].any(2)
        boxes, scores = cells.flatten(2).split((4, 1), 1)
        pictures = is_pig.nonzero()[:, 0].float()
        pigs = {"batch_idx": pictures, "cls": torch.zeros_like(pictures), "bboxes": truth["boxes"][is_pig]}
        found: Any = {"boxes": boxes, "scores": scores, "feats": [cells]}
        parts = DetectionLoss(self.yolo)(found, pigs)[0] / len(cells)
        return dict(zip(("box", "score", "edges"), parts, strict=True))
