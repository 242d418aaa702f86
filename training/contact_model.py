"""The contact network: the crop network's trunk, retaught on pairs alone."""

from torch import Tensor, nn
from torch.nn import functional

from ..models.contact_network import OUTPUTS
from ..rules.hogs import Contact
from .backbone import as_rgb
from .crop_model import CropTrunk


class ContactModel(CropTrunk):
    shipped = OUTPUTS

    def __init__(self) -> None:
        super().__init__()
        self.verdict = nn.Linear(self.SUMMARY, len(Contact) + 2)  # then "no pair", and the gap

    def forward(self, crops: Tensor) -> dict[str, Tensor]:
        outputs = self.verdict(self.summarise(self.backbone(as_rgb(crops))[3])).float()
        return {"contact": outputs[:, :-1], "gap": outputs[:, -1:]}

    def losses(self, outputs: dict[str, Tensor], truth: dict[str, Tensor]) -> dict[str, Tensor]:
        gap_errors = functional.smooth_l1_loss(outputs["gap"][:, 0], truth["gap"], reduction="none", beta=0.3)
        return {
            "contact": functional.cross_entropy(outputs["contact"], truth["contact"], label_smoothing=0.005),
            "gap": 0.6 * (gap_errors * (truth["contact"] < len(Contact))).mean(),
        }
