"""The tray and change networks: a mask for each of a few things, at half the picture's size."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from .backbone import Backbone, as_rgb, conv_block
from .trainer import Learner


class _MaskModel(Learner):
    shipped = ("masks",)
    any_size = True

    def __init__(self, masks: int, width: int) -> None:
        super().__init__()
        self.backbone = Backbone()
        self.whole = nn.Linear(128, width)
        self.laterals = nn.ModuleList(nn.Conv2d(channels, width, 1) for channels in (32, 64, 96, 128))
        self.merges = nn.ModuleList(conv_block(width, width, 3) for _ in range(3))
        self.dense = nn.Conv2d(width, masks * 4, 3, padding=1)

    def decode(self, features: list[Tensor]) -> dict[str, Tensor]:
        merged = self.laterals[3](features[3]) + self.whole(features[3].mean((2, 3)))[..., None, None]
        for level in (2, 1, 0):
            merged = functional.interpolate(merged, scale_factor=2.0) + self.laterals[level](features[level])
            merged = self.merges[level](merged)
        return {"masks": functional.pixel_shuffle(self.dense(merged).float(), 2)}

    def losses(self, outputs: dict[str, Tensor], truth: dict[str, Tensor]) -> dict[str, Tensor]:
        logits, masks = outputs["masks"], truth["masks"] / 255
        errors = functional.binary_cross_entropy_with_logits(logits, masks, reduction="none")
        # Edges are what is measured, and are few.
        nearby = functional.avg_pool2d(masks, 5, 1, 2, count_include_pad=False)
        at_edge = (nearby > 0.02) & (nearby < 0.98)
        chances = logits.sigmoid()
        overlap = (2 * (chances * masks).sum((2, 3)) + 8) / ((chances**2 + masks**2).sum((2, 3)) + 8)
        return {"pixels": 4 * (errors * (1 + 4 * at_edge)).mean(), "overlap": 1 - overlap.mean()}


class TrayModel(_MaskModel):
    def __init__(self) -> None:
        super().__init__(masks=2, width=32)

    def forward(self, crops: Tensor) -> dict[str, Tensor]:
        return self.decode(self.backbone(as_rgb(crops)))


class ChangeModel(_MaskModel):
    """Sees a picture and, in three more channels, the table as it was."""

    channels = 6

    def __init__(self) -> None:
        super().__init__(masks=2, width=24)
        old = self.backbone.stem[0]
        assert isinstance(old, nn.Conv2d)
        self.backbone.stem[0] = wider = nn.Conv2d(6, old.out_channels, 3, 2, 1, bias=False)
        wider.weight.data = torch.cat([old.weight.data, old.weight.data.roll(1, 0)], 1) * 0.7

    def forward(self, crops: Tensor) -> dict[str, Tensor]:
        now, before = as_rgb(crops[..., :3]), as_rgb(crops[..., 3:])
        # The ratio shows a change on black felt as plainly as on white paper.
        change = 0.45 + 0.5 * torch.log((now + 0.08) / (before + 0.08))
        return self.decode(self.backbone(torch.cat([now, change], 1)))
