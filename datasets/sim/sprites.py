"""One thing and its shadow, drawn alone, to be laid over any picture. Far quicker than tracing a scene."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import cv2
import numpy as np

from ...core.geometry import Array, Box, unit
from .camera_faults import tone
from .chance import Rng
from .mesh import Body
from .render import render
from .scene import Lighting, PinholeCamera, Scene
from .surfaces import Surface

_GREY = 0.3
_TABLE = Surface(np.full((2, 2, 3), 255, np.uint8), np.eye(3)[:2], np.full(3, _GREY))


@dataclass(frozen=True, eq=False)
class Sprite:
    # 8-bit: blue, green and red times cover; the cover; and how much of the table's brightness it takes away.
    layers: Array
    to_picture: Array  # 2 x 3, between pixel centres

    @classmethod
    def of(
        cls,
        body: Body,
        camera: PinholeCamera,
        lighting: Lighting,
        rng: Rng,
        pixels: int,
        gain: Array | float = 1.0,
        behind: Sequence[Body] = (),
    ) -> Self:
        """Drawn about `pixels` across, without what the bodies that it is `behind` hide of it."""
        points, lamp = body.points(every=len(body.mesh.vertices) // 500 + 1), lighting.lamps[0].direction
        shadow = points - points[:, 2:] * lamp / max(lamp[2], 0.5)
        own, whole = (Box.around(camera.project(part)) for part in (points, np.vstack([points, shadow])))
        # What reaches past the lens, or its shadow, would fill a picture of any size.
        whole = Box.around(np.clip(np.reshape(whole, (2, 2)), *np.reshape(own.widened(800 / pixels), (2, 2))))
        scale, margin = pixels / own.span, own.span * 0.12
        start = np.array(whole[:2]) - margin
        size = np.ceil((np.array([whole.width, whole.height]) + 2 * margin) * scale)
        view = camera.part(Box(*start, *(start + size / scale)), scale)
        drawn = render(Scene(view, replace(lighting, glow=0, sheen=0), [_TABLE], [], [body]), rng)
        cover = drawn.owner > 0
        lit = lighting.ambient[1] + sum(lamp.colour[1] * lamp.direction[2] for lamp in lighting.lamps)
        shade = 1 - np.clip(drawn.light[..., 1] / (_GREY * lit), 0, 1) ** 0.45
        # The other lamps' shadows run past the edge, so they fade out.
        shade *= np.outer(*(np.minimum(np.bartlett(side) * 8, 1) for side in cover.shape)) * ~cover
        for other in behind:
            seen = np.flatnonzero(cover)
            spots = (drawn.own_points.reshape(-1, 3)[seen] @ body.rotation.T + body.position).astype(
                np.float32
            )
            cover.flat[seen[other.blocks(spots, unit(camera.position - spots).astype(np.float32))]] = False
        colours = tone(drawn.light * np.float32(gain), 0.47) * cover[..., None]
        layers = np.dstack([colours, cover * 255, shade * 255]).astype(np.uint8)
        return cls(layers, np.column_stack([np.eye(2) / scale, start + 0.5 / scale - 0.5]))

    def moved(self, shift: Array, linear: Array | None = None) -> Self:
        """Turned or scaled by `linear` about the picture's origin, and then shifted."""
        to_picture = self.to_picture if linear is None else linear @ self.to_picture
        return replace(self, to_picture=to_picture + np.column_stack([np.zeros((2, 2)), shift]))

    def lay_on(self, picture: Array, streak: Array | None = None, mask: Array | None = None) -> None:
        """Draw it, smeared along `streak` pixels, and add its cover to the 8-bit `mask`."""
        layers, to_picture = self._smeared(streak)
        corners = np.array([(0, 0, 1), (1, 0, 1), (0, 1, 1), (1, 1, 1)]) * (*layers.shape[1::-1], 1)
        box = np.reshape(Box.around(corners @ to_picture.T), (2, 2))
        (left, top), (right, bottom) = np.clip(box, 0, picture.shape[1::-1]).astype(int).tolist()
        if right <= left or bottom <= top:
            return
        warp, place = to_picture - [(0, 0, left), (0, 0, top)], np.s_[top:bottom, left:right]
        keep = 255 - cv2.add(layers[..., 3], layers[..., 4])
        size = (right - left, bottom - top)
        kept = cv2.cvtColor(cv2.warpAffine(keep, warp, size, borderValue=(255,)), cv2.COLOR_GRAY2BGR)
        colours = cv2.warpAffine(np.ascontiguousarray(layers[..., :3]), warp, size)
        picture[place] = cv2.add(cv2.multiply(picture[place], kept, scale=1 / 255), colours)
        if mask is not None:
            mask[place] = cv2.add(mask[place], cv2.warpAffine(layers[..., 3], warp, size))

    def _smeared(self, streak: Array | None) -> tuple[Array, Array]:
        layers, to_picture = self.layers, self.to_picture
        if abs(np.linalg.det(to_picture[:, :2])) < 0.4:  # It would alias.
            layers = cv2.blur(layers, (3, 3))
        if streak is None:
            return layers, to_picture
        half = np.rint(np.linalg.solve(to_picture[:, :2], streak) / 2).astype(int)
        if not (reach := int(np.abs(half).max())):
            return layers, to_picture
        line = np.zeros((2 * reach + 1,) * 2, np.float32)
        cv2.line(line, (reach - half).tolist(), (reach + half).tolist(), (1,))
        padded = np.pad(layers, ((reach, reach), (reach, reach), (0, 0)))
        back = np.array([(1, 0, -reach), (0, 1, -reach), (0, 0, 1)])
        return cv2.filter2D(padded, -1, line / line.sum()), to_picture @ back
