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

# Fitted to the silhouettes of real pigs by training/sculpt_fit.py. The legs are mid-stride.
PARTS: dict[str, Solid] = {
    "body": Blob((-1.54, 0, 9.47), (8.13, 4.55, 4.55), 1.0, pitch=0.04),
    "rump": Blob((-5.92, 0, 10.12), (3.81, 3.81, 3.45), 1.2),
    "shoulders": Blob((2.53, 0, 9.56), (3.56, 3.48, 3.79), 1.2),
    "head": Blob((6.22, 0, 9.09), (3.05, 3.24, 4.09), 0.8),
    "brow": Blob((7.4, 0, 11.22), (1.7, 1.9, 1.72), 0.8),
    "chin": Blob((6.38, 0, 7.05), (2.4, 2.67, 1.93), 0.5),
    "throat": Blob((4.63, 0, 6.12), (0.85, 2.51, 1.59), 0.3),
    "muzzle": Limb((8.1, 0, 8.48), (10.04, 0, 8.15), (1.55, 1.21), 0.6),
    "snout": Blob((10.41, 0, 8.2), (0.75, 1.9, 1.84), 0.5, pitch=0.42),
    "jaw": Blob((8.39, 0, 6.2), (1.33, 1.44, 0.62), 0.3, pitch=0.54),
    "left ear": Leaf((3.29, 2.71, 10.26), (8.5, 6.54, 13.07), (0.86, 0.01, -0.5), (2.44, 0.9), 0.25),
    "right ear": Leaf((3.49, -2.71, 10.04), (8.31, -6.47, 13.96), (0.85, -0.03, -0.53), (2.45, 0.9), 0.25),
    "right arm": Limb((1.68, -2.81, 7.45), (2.6, -3.48, 3.28), (2.3, 1.63), 0.4),
    "right shin": Limb((2.6, -3.48, 3.28), (3.91, -3.52, 0.5), (1.75, 1.31), 0.05),
    "left arm": Limb((1.35, 2.81, 7.53), (1.49, 3.53, 3.51), (2.21, 1.87), 0.4),
    "left shin": Limb((1.49, 3.53, 3.51), (2.59, 4.06, 0.5), (1.73, 1.3), 0.05),
    "right ham": Limb((-5.47, -2.18, 8.49), (-9.81, -3.13, 3.75), (2.78, 1.78), 0.5),
    "right hock": Limb((-9.81, -3.13, 3.75), (-10.41, -3.19, 0.5), (1.84, 1.3), 0.05),
    "left ham": Limb((-6.06, 1.75, 8.34), (-6.24, 2.98, 3.94), (2.95, 1.74), 0.5),
    "left hock": Limb((-6.24, 2.98, 3.94), (-4.58, 3.54, 0.5), (1.62, 1.24), 0.05),
    "tail curl": Ring((-10.3, -0.18, 11.12), (-0.69, 0.16, 0.38), (1.16, 0.75), 0.3),
    "tail tip": Limb((-9.26, 0.19, 12.45), (-9.12, -1.38, 14.13), (0.85, 0.85), 0.3),
    **{
        f"teat {x} {y}": Blob((x, y, 4.85), (0.62, 0.62, 0.9), 0.3)
        for x in (-3.6, -2.3, -1.0, 0.3)
        for y in (-1.15, 1.15)
    },
}
DOT = (-0.7, -4.5, 10.15)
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
