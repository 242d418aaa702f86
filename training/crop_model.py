"""The crop network's layers and its loss."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from ..core.crop import CROP_SIZE
from ..rules.hogs import Contact, Pose
from .backbone import Backbone, as_rgb
from .crop_samples import UNKNOWN

# Each pose and "no pig"; contact; a rotation matrix; the table's normal.
_HEADS = (len(Pose) + 1, len(Contact), 9, 3)
_WIDTH = 32


def _conv(inputs: int, outputs: int, kernel: int) -> nn.Module:
    conv = nn.Conv2d(inputs, outputs, kernel, padding=kernel // 2, bias=False)
    return nn.Sequential(conv, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))


class CropModel(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.backbone = Backbone()
        self.widen = _conv(128, 512, 1)
        # The coarsest features go in cell by cell as well as pooled, since rotation depends on what is where.
        cells = (CROP_SIZE // 32) ** 2
        self.summary = nn.Sequential(
            nn.Linear(512 + 128 * cells, 384, bias=False), nn.BatchNorm1d(384), nn.ReLU()
        )
        self.heads = nn.Linear(384, sum(_HEADS))
        self.laterals = nn.ModuleList(nn.Conv2d(channels, _WIDTH, 1) for channels in (32, 64, 96, 128))
        self.merges = nn.ModuleList(_conv(_WIDTH, _WIDTH, 3) for _ in range(3))
        # Two masks at twice the features' size (this pig and the other one), and the point on the pig.
        self.dense = nn.Conv2d(_WIDTH, 2 * 4 + 3, 1)

    def forward(self, crops: Tensor) -> tuple[Tensor, ...]:
        """From BGR bytes to pose, contact, rotation and masks; then two outputs that only guide training."""
        features = self.backbone(as_rgb(crops))
        top = features[3]
        summary = self.summary(torch.cat([self.widen(top).mean((2, 3)), top.flatten(1)], 1))
        pose, contact, rotation, normal = self.heads(summary).float().split(_HEADS, 1)
        merged = self.laterals[3](top)
        for level in (2, 1, 0):
            merged = functional.interpolate(merged, scale_factor=2.0) + self.laterals[level](features[level])
            merged = self.merges[level](merged)
        masks, points = self.dense(merged).float().split((8, 3), 1)
        return pose, contact, rotation, functional.pixel_shuffle(masks, 2), normal, points


def losses(outputs: tuple[Tensor, ...], truth: dict[str, Tensor]) -> dict[str, Tensor]:
    pose, contact, rotation, masks, normal, points = outputs
    rendered = truth["rotation"].any(1).float()
    on_pig = (functional.avg_pool2d(truth["masks"][:, :1], 2) > 0.99) * rendered[:, None, None, None]
    mask_errors = functional.binary_cross_entropy_with_logits(masks, truth["masks"], reduction="none")

    def vector_error(guess: Tensor, name: str) -> Tensor:
        return ((guess - truth[name]).norm(dim=1) * rendered).mean()

    return {
        "pose": functional.cross_entropy(pose, truth["pose"], ignore_index=UNKNOWN, label_smoothing=0.01),
        "contact": 0.7 * functional.cross_entropy(contact, truth["contact"], ignore_index=UNKNOWN),
        "rotation": 1.5 * vector_error(rotation, "rotation"),
        "normal": 1.5 * vector_error(normal, "normal"),
        "masks": 6 * (mask_errors.mean((1, 2, 3)) * truth["exact_masks"]).mean(),
        "points": 3 * ((points - truth["points"]).abs() * on_pig).sum() / (on_pig.sum() + 1),
    }
