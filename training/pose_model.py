"""The pose network's layers and its loss."""

from typing import Any

import timm
import torch
from torch import Tensor, nn
from torch.nn import functional

from ..core.crop import CROP_SIZE
from ..models.pose_network import OUTPUTS
from ..rules.hogs import Pose
from .backbone import as_rgb, conv_block, standardised
from .trainer import Learner

PRETRAINED = "resnet18.a1_in1k"
_HEADS = {"pig": 1, "pose": len(Pose), "rotation": 9, "error": 1, "hidden": 1, "normal": 3}
# For each cell of the crop: is it pig, or its shadow; which point of the pig is that; how high is the point.
_MAPS = {"regions": 2, "points": 3, "heights": 1}


class PoseModel(Learner):
    shipped = OUTPUTS

    def __init__(self) -> None:
        super().__init__()
        self.trunk: Any = timm.create_model(PRETRAINED, pretrained=True, features_only=True, out_indices=(3,))
        # ImageNet's first filters serve as they are, and training them would take a third of the time.
        for layer in (self.trunk.conv1, self.trunk.bn1):
            layer.requires_grad_(False)
        self.top = nn.Sequential(conv_block(256, 128, 1), conv_block(128, 192, 3, stride=2))
        self.summary = nn.Sequential(
            _linear_block(192 * (CROP_SIZE // 32) ** 2, 384),
            _linear_block(384, 256),
            nn.Linear(256, sum(_HEADS.values())),
        )
        self.maps = nn.Conv2d(256, sum(_MAPS.values()) * 3**2, 1)

    def forward(self, crops: Tensor) -> dict[str, Tensor]:
        [features] = self.trunk(standardised(as_rgb(crops)))
        heads = self.summary(self.top(features).flatten(1)).float().split(list(_HEADS.values()), 1)
        maps = functional.pixel_shuffle(self.maps(features).float(), 3).split(list(_MAPS.values()), 1)
        return dict(zip(_HEADS | _MAPS, heads + maps, strict=True))

    def losses(self, outputs: dict[str, Tensor], truth: dict[str, Tensor]) -> dict[str, Tensor]:
        pig, rendered = truth["pig"], truth["rendered"]
        odds = outputs["pose"] + truth["prior_odds"]
        pose = functional.cross_entropy(odds, truth["pose"], reduction="none", label_smoothing=0.002)
        miss = (outputs["rotation"] - truth["rotation"]).norm(dim=1)
        # Tracing a shadow to the part that casts it is what teaches where the pig meets the floor.
        known = (truth["regions"] > 0.9).sum(1, keepdim=True)
        point_errors = sum((outputs[name] - truth[name]).abs().sum(1, True) for name in ("points", "heights"))
        regions = functional.binary_cross_entropy_with_logits(
            outputs["regions"], truth["regions"], reduction="none"
        )
        hidden = functional.binary_cross_entropy_with_logits(outputs["hidden"][:, 0], truth["hidden"], pig)
        log_error = outputs["error"][:, 0]
        return {
            "pig": functional.binary_cross_entropy_with_logits(outputs["pig"][:, 0], pig),
            "pose": (pose * pig).mean(),
            "rotation": 1.5 * (miss * (pig + rendered)).mean(),
            "error": 0.1 * ((miss.detach() * torch.exp(-log_error) + log_error) * rendered).mean(),
            "hidden": hidden,
            "normal": 2 * ((outputs["normal"] - truth["normal"]).norm(dim=1) * rendered).mean(),
            "regions": 2 * (regions.mean((1, 2, 3)) * rendered).mean(),
            "points": 1.5 * (point_errors * known).sum() / (known.sum() + 1),
        }


def _linear_block(inputs: int, outputs: int) -> nn.Module:
    return nn.Sequential(nn.Linear(inputs, outputs, bias=False), nn.BatchNorm1d(outputs), nn.ReLU())
