"""The YOLO detector: where in a picture there may be pigs."""

import math
from typing import NamedTuple

import cv2
import numpy as np

from ..core.geometry import Array, Box
from ..core.pictures import shrink
from .runtime import Network

# The network knows pigs 9 to 150 px long, so it is shown small copies of a picture: of so many pixels.
_FINE, _QUICK, _SMALLEST_QUICK, _COARSE = 640 * 360, 384 * 216, 256 * 144, 192 * 108
_LONGEST_FINE, _SHORTEST_COARSE = 170, 24
_AMPLE_SPAN = 18
_LEAST_SCORE = 0.03
_SAME_PIG_IOU = 0.68
_MOST = 8
_STRIDE, PADDING = 32, (114, 114, 114)


class Detection(NamedTuple):
    box: Box
    score: float


class Detector(Network):
    """Gives likely pigs, the likeliest first. It errs towards too many, for the crop network to sift."""

    def skim(self, picture: Array, pig_span: float | None) -> list[Detection]:
        """A quick look at one small copy, whose size suits the pigs if theirs is known."""
        suited = pig_span and _area(picture) * (_AMPLE_SPAN / pig_span) ** 2
        pixels = min(max(suited, _SMALLEST_QUICK), _FINE) if suited else _QUICK
        return _likeliest(self._look(_copy_of(picture, pixels), 0, _LONGEST_FINE), picture)

    def search(self, picture: Array) -> list[Detection]:
        """For pigs of any size."""
        fine = _copy_of(picture, _FINE)
        coarse = shrink(fine, math.sqrt(_COARSE / _FINE))
        found = self._look(fine, 0, _LONGEST_FINE), self._look(coarse, _SHORTEST_COARSE, math.inf)
        return _likeliest(np.vstack(found), picture)

    def _look(self, picture: Array, shortest: float, longest: float) -> Array:
        """Rows of a box's edges, as shares of the picture, and its score."""
        height, width = picture.shape[:2]
        padded = cv2.copyMakeBorder(
            picture, 0, -height % _STRIDE, 0, -width % _STRIDE, cv2.BORDER_CONSTANT, value=PADDING
        )
        rows = np.vstack([_boxes_in(cells[0], len(padded)) for cells in self.run(padded[None])])
        spans = (rows[:, 2:4] - rows[:, :2]).max(axis=1)
        return rows[(shortest < spans) & (spans < longest)] / (width, height, width, height, 1)


def _boxes_in(cells: Array, height: int) -> Array:
    """Each cell of a grid gives how many cells away a pig's four edges are, and the log odds of one."""
    down, across = np.nonzero(cells[4] > math.log(_LEAST_SCORE / (1 - _LEAST_SCORE)))
    left, top, right, bottom, odds = cells[:, down, across]
    edges = np.array([across - left, down - top, across + right, down + bottom]) + 0.5
    return np.vstack([edges * (height / cells.shape[1]), 1 / (1 + np.exp(-odds))]).T


def _area(picture: Array) -> int:
    return picture.shape[0] * picture.shape[1]


def _copy_of(picture: Array, pixels: float) -> Array:
    return shrink(picture, math.sqrt(pixels / _area(picture)))


def _likeliest(found: Array, picture: Array) -> list[Detection]:
    edges, scores = found[:, :4].clip(0, 1) * (2 * picture.shape[1::-1]), found[:, 4]
    rectangles = np.hstack([edges[:, :2], edges[:, 2:] - edges[:, :2]])
    kept = cv2.dnn.NMSBoxes(rectangles.tolist(), scores.tolist(), _LEAST_SCORE, _SAME_PIG_IOU)
    detections = (Detection(Box(*edges[index].tolist()), float(scores[index])) for index in kept)
    return [each for each in detections if min(each.box.width, each.box.height) > 2][:_MOST]
