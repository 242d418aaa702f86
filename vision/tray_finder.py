"""Finding trays: a look at the whole picture, then a close one at each floor that it shows."""

import cv2
import numpy as np

from ..core.geometry import Array, Box
from ..core.pictures import resized
from ..core.tray import Tray
from ..models.mask_network import MaskNetwork, fitting_size
from .tray_shape import tray_outlines

_SIDE = 160
_MARGIN = 1.25  # the close look's side, over the tray's
_LEAST_SHARE = 0.008  # of the picture
_MOST_TRAYS = 3
_LEAST_BELIEF = 0.75
_LEAST_FILLED = 0.9  # of its convex hull
_FINE = 4  # masks are enlarged this much before they are outlined
_FLIPS = (np.s_[:, :], np.s_[::-1, ::-1], np.s_[:, ::-1], np.s_[::-1, :])


def find_trays(network: MaskNetwork, picture: Array) -> tuple[Tray, ...]:
    """The largest first."""
    size = np.array(picture.shape[1::-1])
    masks = network.masks(resized(picture, fitting_size(picture, _SIDE**2))[None])[0]
    scale = size / masks.shape[:0:-1]
    _, _, patches, centres = cv2.connectedComponentsWithStats((masks[0] > 0).view(np.uint8), connectivity=4)
    trays: list[Tray] = []
    for index in 1 + np.argsort(-patches[1:, 4])[:_MOST_TRAYS]:
        left, top, width, height, area = patches[index]
        centre = (centres[index] + 0.5) * scale
        if area < _LEAST_SHARE * masks[0].size or any(tray.holds(tuple(centre)) for tray in trays):
            continue
        box = Box(*np.array([left, top]) * scale, *np.array([left + width, top + height]) * scale)
        if (mouth := _edge_around(masks[1], centres[index], least=0)) is not None:
            # With its wall, though not with a neighbour that it runs into.
            limits = np.reshape(box.widened(0.3), (2, 2))
            box = Box.around(np.vstack([np.reshape(box, (2, 2)), np.clip((mouth + 0.5) * scale, *limits)]))
        if tray := _close_look(network, picture, box, centre):
            trays.append(tray)
    return tuple(sorted(trays, key=lambda tray: -tray.area))


def _close_look(network: MaskNetwork, picture: Array, tray: Box, centre: Array) -> Tray | None:
    reach = np.maximum([tray.width, tray.height], tray.span / 2) * _MARGIN / 2
    start, end = np.clip(tray.centre + np.array([-reach, reach]), 0, picture.shape[1::-1]).astype(int)
    if (end - start).min() < 8:
        return None
    crop = resized(picture[start[1] : end[1], start[0] : end[0]], (_SIDE, _SIDE))
    looks = network.masks(np.stack([crop[flip] for flip in _FLIPS])).transpose(0, 2, 3, 1)
    masks = np.mean([look[flip] for look, flip in zip(looks, _FLIPS, strict=True)], axis=0)
    side = len(masks) * _FINE
    scale, fine = (end - start) / side, cv2.split(cv2.resize(masks, (side, side)))
    edges = [_edge_around(mask, (centre - start) / scale) for mask in fine]
    if edges[0] is None or edges[1] is None:
        return None
    hull = cv2.convexHull(edges[0])
    inside = cv2.fillConvexPoly(np.zeros((side, side), np.uint8), hull, (1,)) > 0
    belief = (1 / (1 + np.exp(-fine[0][inside].clip(-20, 20)))).mean()
    if belief < _LEAST_BELIEF or cv2.contourArea(edges[0]) < _LEAST_FILLED * cv2.contourArea(hull):
        return None
    outlines, size = (
        tray_outlines((edges[0] + 0.5) * scale + start, (edges[1] + 0.5) * scale + start, picture),
        picture.shape[1::-1],
    )
    return Tray.around(_within(outlines[0], size), outlines[1], size)


def _within(outline: Array, size: tuple[int, int]) -> Array:
    frame = np.array([(0, 0), (1, 0), (1, 1), (0, 1)], np.float32) * np.array(size, np.float32)
    area, shared = cv2.intersectConvexConvex(cv2.convexHull(outline.astype(np.float32)), frame)
    return shared[:, 0] if area > 0 else outline


def _edge_around(mask: Array, point: Array, least: float = 0.02) -> Array | None:
    edges, _ = cv2.findContours((mask > 0).view(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)
    around = (edge for edge in edges if cv2.pointPolygonTest(edge, point.tolist(), False) > 0)
    return next((edge[:, 0] for edge in around if cv2.contourArea(edge) > least * mask.size), None)
