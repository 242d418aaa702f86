"""The YOLO detector: where in a picture there may be pigs."""

import math
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np

from ..core.geometry import Array, Box
from ..core.pictures import shrink
from .runtime import open_network

# The network knows pigs 11 to 150 px long. A second look at a much smaller copy finds the larger ones.
_FINE_PIXELS = 640 * 360
_COARSE_SCALE = 0.3
_LONGEST_FINE, _SHORTEST_COARSE = 170, 24
_LEAST_SCORE = 0.03
_SAME_PIG_IOU = 0.68
_MOST = 8
_STRIDE, _PADDING = 32, (114, 114, 114)


class Detection(NamedTuple):
    box: Box
    score: float


class Detector:
    def __init__(self, path: Path) -> None:
        self._session = open_network(path)

    def find(self, picture: Array) -> list[Detection]:
        """Likely pigs, the likeliest first. It errs towards too many, for the crop network to sift."""
        height, width = picture.shape[:2]
        fine = shrink(picture, math.sqrt(_FINE_PIXELS / (width * height)))
        found = np.vstack(
            [
                self._run(fine, 0, _LONGEST_FINE),
                self._run(shrink(fine, _COARSE_SCALE), _SHORTEST_COARSE, math.inf),
            ]
        )
        edges, scores = found[:, :4].clip(0, 1) * (width, height, width, height), found[:, 4]
        rectangles = np.hstack([edges[:, :2], edges[:, 2:] - edges[:, :2]])
        kept = cv2.dnn.NMSBoxes(rectangles.tolist(), scores.tolist(), _LEAST_SCORE, _SAME_PIG_IOU)
        detections = (Detection(Box(*edges[index].tolist()), float(scores[index])) for index in kept)
        return [detection for detection in detections if min(detection.box.width, detection.box.height) > 2][
            :_MOST
        ]

    def _run(self, picture: Array, shortest: float, longest: float) -> Array:
        """Rows of a box's edges, as shares of the picture, and its score."""
        height, width = picture.shape[:2]
        padded = cv2.copyMakeBorder(
            picture, 0, -height % _STRIDE, 0, -width % _STRIDE, cv2.BORDER_CONSTANT, value=_PADDING
        )
        rows = np.asarray(self._session.run(None, {"picture": padded[None]})[0])[0].T
        rows = rows[rows[:, 4] > _LEAST_SCORE]
        spans = (rows[:, 2:4] - rows[:, :2]).max(axis=1)
        return rows[(shortest < spans) & (spans < longest)] / (width, height, width, height, 1)
