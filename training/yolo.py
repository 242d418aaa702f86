"""Ultralytics, kept off the network and out of the user's own settings. Nothing else imports it."""

import os
import tempfile
from typing import Any

_settings = tempfile.TemporaryDirectory(prefix="hogeye-ultralytics-")
os.environ.update(
    YOLO_OFFLINE="1", YOLO_AUTOINSTALL="false", YOLO_VERBOSE="false", YOLO_CONFIG_DIR=_settings.name
)

import torch  # noqa: E402
from ultralytics.data import utils as data_utils  # noqa: E402
from ultralytics.models.yolo.detect import DetectionTrainer  # noqa: E402
from ultralytics.nn import tasks  # noqa: E402
from ultralytics.utils.loss import v8DetectionLoss as DetectionLoss  # noqa: E402

__all__ = ["DetectionLoss", "DetectionTrainer", "giving_cells", "tasks"]

data_utils.__dict__["check_font"] = lambda font: None  # it would download a font for plots that we don't draw


def giving_cells(model: Any) -> torch.nn.Module:
    """The model, made to give its grids as they are. Only the few cells that hold a pig need decoding."""
    head = model.model[-1]
    head.forward = lambda levels: [
        torch.cat([box(level), score(level)], 1)
        for box, score, level in zip(head.cv2, head.cv3, levels, strict=True)
    ]
    return model
