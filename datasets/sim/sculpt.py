"""The pig's shape, in its own frame: x forward, y left, z up, hooves on z = 0."""

from dataclasses import dataclass, replace
from functools import cache

import numpy as np
import trimesh

from ...core.geometry import Array
from ...core.pig import RESTING_SLACK, RESTING_UP
from ...rules.hogs import Pose
from .chance import Rng
from .mesh import Mesh
from .solids import Blob, Leaf, Limb, Ring, Solid, melt

# Fitted to the outlines and landmarks of close-ups of three editions. The legs are mid-stride.
PARTS: dict[str, Solid] = {
    "body": Blob((-1.6, 0, 9.6), (8.1, 4.15, 4.6), 1.0, pitch=0.04),
    "rump": Blob((-5.8, 0, 10.45), (3.75, 3.8, 3.6), 1.2),
    "shoulders": Blob((2.5, 0, 9.65), (3.55, 3.45, 3.85), 1.2),
    "head": Blob((5.95, 0, 9.1), (2.95, 3.1, 4.0), 0.8),
    "brow": Blob((7.4, 0, 11.25), (1.7, 1.85, 1.75), 0.8),
    "chin": Blob((6.35, 0, 7.15), (2.4, 2.6, 1.9), 0.5),
    "throat": Blob((4.5, 0, 6.2), (0.85, 2.5, 1.55), 0.3),
    "muzzle": Limb((8.1, 0, 8.5), (10.1, 0, 8.35), (1.55, 1.2), 0.6),
    "snout": Blob((10.55, 0, 8.3), (0.75, 1.9, 1.75), 0.5, pitch=0.42),
    "jaw": Blob((8.4, 0, 6.2), (1.35, 1.4, 0.62), 0.3, pitch=0.54),
    "left ear": Leaf((3.75, 2.5, 10.25), (8.15, 6.65, 13.2), (0.85, 0.04, -0.52), (2.6, 0.9), 0.25),
    "right ear": Leaf((3.7, -2.75, 10.2), (8.0, -6.55, 13.7), (0.82, -0.1, -0.57), (2.4, 0.9), 0.25),
    "right arm": Limb((1.7, -2.45, 7.4), (2.6, -3.3, 3.3), (2.05, 1.55), 0.4),
    "right shin": Limb((2.6, -3.3, 3.3), (3.55, -3.4, 0.5), (1.55, 1.25), 0.05),
    "left arm": Limb((1.4, 2.65, 7.5), (1.6, 3.45, 3.5), (2.1, 1.7), 0.4),
    "left shin": Limb((1.6, 3.45, 3.5), (2.6, 4.0, 0.5), (1.7, 1.3), 0.05),
    "right ham": Limb((-5.55, -2.05, 8.6), (-9.65, -3.05, 3.8), (2.8, 1.7), 0.5),
    "right hock": Limb((-9.65, -3.05, 3.8), (-10.25, -3.0, 0.5), (1.7, 1.27), 0.05),
    "left ham": Limb((-6.0, 1.9, 8.4), (-6.3, 2.8, 3.8), (3.0, 1.63), 0.5),
    "left hock": Limb((-6.3, 2.8, 3.8), (-4.9, 3.3, 0.5), (1.63, 1.29), 0.05),
    "tail curl": Ring((-10.2, -0.3, 11.25), (-0.72, 0.2, 0.31), (1.05, 0.75), 0.3),
    "tail tip": Limb((-9.3, 0.2, 12.45), (-9.3, -1.0, 14.2), (0.85, 0.85), 0.3),
    **{
        f"teat {x} {y}": Blob((x, y, 4.85), (0.62, 0.62, 0.9), 0.3)
        for x in (-3.6, -2.3, -1.0, 0.3)
        for y in (-1.15, 1.15)
    },
}
DOT = (-0.7, -4.15, 10.15)
EYE = (8.1, 2.1, 10.0)


@dataclass(frozen=True, eq=False)
class Sculpt:
    mesh: Mesh
    parts: dict[str, Solid]
    hull: trimesh.Trimesh

    def resting_up(self, pose: Pose, rng: Rng) -> Array:
        """The up that this shape has when it stands on a large face of its hull near the usual one."""
        ups = -self.hull.face_normals
        nearness = np.exp((ups @ RESTING_UP[pose] - 1) / np.radians(max(RESTING_SLACK[pose], 6)) ** 2)
        weights = self.hull.area_faces**2 * nearness
        return ups[rng.choice(len(ups), p=weights / weights.sum())]


@cache
def sculpt(variant: int) -> Sculpt:
    """Variant 0 is the fitted pig. The others stray from it as moulds, bent rubber and the fit may."""
    rng = np.random.default_rng(variant)
    parts = _stray(rng, rng.uniform(0.4, 1.3)) if variant else PARTS
    mesh = melt(parts.values(), step=0.27, floor=0.0)
    return Sculpt(mesh, parts, trimesh.convex.convex_hull(mesh.vertices))


def _stray(rng: Rng, amount: float) -> dict[str, Solid]:
    stretch = 1 + rng.normal(0, 0.03 * amount, 3)
    plumpness = 1 + rng.normal(0, 0.03 * amount)
    moved: dict[tuple[float, ...], tuple[float, ...]] = {}

    def move(point: tuple[float, ...], spread: float) -> tuple[float, ...]:
        # Parts that share a joint keep sharing it, and hooves stay on the floor.
        shift = rng.normal(0, spread * amount, 3) * (1, 1, point[2] > 1)
        return moved.setdefault(point, tuple(point * stretch + shift))

    parts = {}
    for name, part in PARTS.items():
        changes: dict = {
            "radii": tuple(part.radii * (plumpness + rng.normal(0, 0.03 * amount, len(part.radii)))),
            "blend": part.blend * rng.uniform(0.6, 1.7),
        }
        if isinstance(part, Blob | Ring):
            changes["centre"] = move(part.centre, 0.1)
        else:
            loose = 0.1 if name == "muzzle" else 0.4 if isinstance(part, Leaf) else 0.27
            changes |= {"start": move(part.start, 0.12), "end": move(part.end, loose)}
        if isinstance(part, Leaf | Ring):
            changes["facing"] = tuple(part.facing + rng.normal(0, 0.13 * amount, 3))
        parts[name] = replace(part, **changes)
    return parts
