"""The crop network's layers and its loss."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from ..core.crop import CROP_SIZE
from ..models.crop_network import OUTPUTS
from ..rules.hogs import Contact, Pose
from .backbone import Backbone, as_rgb, conv_block
from .crop_samples import UNKNOWN
from .trainer import Learner

# Each pose and "no pig"; contact; a rotation matrix; the table's normal.
_HEADS = {"pose": len(Pose) + 1, "contact": len(Contact), "rotation": 9, "normal": 3}
_WIDTH = 32


class CropTrunk(Learner):
    SUMMARY = 384

    def __init__(self) -> None:
        super().__init__()
        self.backbone = Backbone()
        self.widen = conv_block(128, 512, 1)
        # The coarsest features go in cell by cell as well as pooled, since rotation depends on what is where.
        cells = (CROP_SIZE // 32) ** 2
        self.summary = nn.Sequential(
            nn.Linear(512 + 128 * cells, self.SUMMARY, bias=False), nn.BatchNorm1d(self.SUMMARY), nn.ReLU()
        )

    def summarise(self, top: Tensor) -> Tensor:
        return self.summary(torch.cat([self.widen(top).mean((2, 3)), top.flatten(1)], 1))


class CropModel(CropTrunk):
    shipped = OUTPUTS

    def __init__(self) -> None:
        super().__init__()
        self.heads = nn.Linear(self.SUMMARY, sum(_HEADS.values()))
        self.laterals = nn.ModuleList(nn.Conv2d(channels, _WIDTH, 1) for channels in (32, 64, 96, 128))
        self.merges = nn.ModuleList(conv_block(_WIDTH, _WIDTH, 3) for _ in range(3))
        # Two masks at twice the features' size (this pig and the other one), and the point on the pig.
        self.dense = nn.Conv2d(_WIDTH, 2 * 4 + 3, 1)

    def forward(self, crops: Tensor) -> dict[str, Tensor]:
        features = self.backbone(as_rgb(crops))
        top = features[3]
        summary = self.summarise(top)
        heads = dict(zip(_HEADS, self.heads(summary).float().split(list(_HEADS.values()), 1), strict=True))
        merged = self.laterals[3](top)
        for level in (2, 1, 0):
            merged = functional.interpolate(merged, scale_factor=2.0) + self.laterals[level](features[level])
            merged = self.merges[level](merged)
        masks, points = self.dense(merged).float().split((8, 3), 1)
        return heads | {"masks": functional.pixel_shuffle(masks, 2), "points": points}

    def losses(self, outputs: dict[str, Tensor], truth: dict[str, Tensor]) -> dict[str, Tensor]:
        pose, contact, masks, points = (outputs[name] for name in ("pose", "contact", "masks", "points"))
        rendered = truth["rotation"].any(1).float()
        on_pig = (functional.avg_pool2d(truth["masks"][:, :1], 2) > 0.99) * rendered[:, None, None, None]
        mask_errors = functional.binary_cross_entropy_with_logits(masks, truth["masks"], reduction="none")

        def vector_error(name: str) -> Tensor:
            return ((outputs[name] - truth[name]).norm(dim=1) * rendered).mean()

        return {
            "pose": functional.cross_entropy(pose, truth["pose"], ignore_index=UNKNOWN, label_smoothing=0.01),
            "contact": 0.7 * functional.cross_entropy(contact, truth["contact"], ignore_index=UNKNOWN),
            "rotation": 1.5 * vector_error("rotation"),
            "normal": 1.5 * vector_error("normal"),
            "masks": 6 * (mask_errors.mean((1, 2, 3)) * truth["exact_masks"]).mean(),
            "points": 3 * ((points - truth["points"]).abs() * on_pig).sum() / (on_pig.sum() + 1),
        }
