"""From a tray's rough outlines to exact ones: the edge network looks along each at full resolution."""

import numpy as np

from ....core.geometry import Array
from ....core.strip import COLUMNS, COLUMNS_PER_ANSWER, Strip, edge_inputs
from ....models.mask_network import MaskNetwork

_AT_BORDER = 4  # rows of a strip


def sharpened(network: MaskNetwork, picture: Array, floor: Array, mouth: Array) -> tuple[Array, Array]:
    strips, edges = Strip.pair(floor, mouth), []
    for strip, logits in zip(strips, network.masks(edge_inputs(picture, *strips))[:, 0], strict=True):
        answered = (np.arange(logits.shape[1]) + 0.5) * COLUMNS_PER_ANSWER - 0.5
        rows = np.interp(np.arange(COLUMNS), answered, _median_rows(logits), period=COLUMNS)
        # Where the tray runs out of the picture there is no edge to find.
        room = np.minimum(strip.middles, picture.shape[1::-1] - strip.middles).min(axis=1, keepdims=True)
        edges.append(np.where(room > _AT_BORDER * strip.row_height, strip.points_at(rows), strip.middles))
    return edges[0], edges[1]


def _median_rows(logits: Array) -> Array:
    """A mean would fall between two edges that both seem likely."""
    odds = np.exp(logits - logits.max(axis=0))
    so_far = np.cumsum(odds, axis=0) / odds.sum(axis=0)
    crossing = (so_far > 0.5).argmax(axis=0), np.arange(logits.shape[1])
    return np.maximum(crossing[0] + 0.5 - (so_far[crossing] - 0.5) * odds.sum(axis=0) / odds[crossing], 0.5)
