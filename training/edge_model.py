"""The edge network: in a strip along a tray's rough outline, the row of the true one."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from ..core.strip import ROWS
from .backbone import as_rgb, conv_block
from .trainer import Learner


class EdgeModel(Learner):
    shipped = ("masks",)
    channels = 5
    any_size = True

    def __init__(self) -> None:
        super().__init__()
        self.fine = nn.Sequential(conv_block(8, 16, 3, (1, 2)), conv_block(16, 32, 3, (1, 2)))
        self.middle = conv_block(32, 48, 3, 2)
        self.coarse = nn.Sequential(conv_block(48, 64, 3, 2), conv_block(64, 64, 3), conv_block(64, 64, 3))
        # A wall is built alike all round, so what shows on one side explains another.
        self.all_round = nn.Sequential(conv_block(128, 64, 3), nn.Conv2d(64, 64, 1))
        self.rising = nn.ModuleList(
            [
                nn.Sequential(conv_block(64, 64, 3), conv_block(64, 64, 3), nn.Conv2d(64, 48, 1)),
                nn.Sequential(conv_block(48, 48, 3), nn.Conv2d(48, 32, 1)),
                nn.Sequential(conv_block(32, 32, 3), nn.Conv2d(32, 1, 1)),
            ]
        )

    def forward(self, crops: Tensor) -> dict[str, Tensor]:
        # In logs, an edge on black felt is as plain as one on white paper.
        light = torch.log(as_rgb(crops[..., :3]) + 0.06)
        hints = crops[..., 3:].permute(0, 3, 1, 2).float() / 128 - 1
        steps = functional.pad(light[:, :, 1:] - light[:, :, :-1], (0, 0, 1, 0))
        layers = torch.cat([2 * (light - light.mean((2, 3), keepdim=True)), torch.tanh(8 * steps), hints], 1)
        fine = self.fine(layers.contiguous(memory_format=torch.channels_last))
        middle = self.middle(fine)
        merged = self.coarse(middle)
        usual = torch.cat([merged.mean(3, keepdim=True), merged.amax(3, keepdim=True)], 1)
        merged = self.rising[0](merged + self.all_round(usual))
        for rise, lateral in ((self.rising[1], middle), (self.rising[2], fine)):
            merged = rise(functional.interpolate(merged, scale_factor=2.0) + lateral)
        return {"masks": merged.float()}

    def losses(self, outputs: dict[str, Tensor], truth: dict[str, Tensor]) -> dict[str, Tensor]:
        rows = torch.arange(ROWS, device=truth["rows"].device)[:, None]
        wanted = (1 - (rows - truth["rows"][:, None]).abs()).clamp(min=0)  # nothing, for a row off the strip
        return {"rows": -(wanted * outputs["masks"][:, 0].log_softmax(1)).sum(1).mean()}
