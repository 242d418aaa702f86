"""The sculpt as a few hundred overlapping balls: a form that play can measure with, without the simulator."""

import numpy as np

from ...core.geometry import Array, unit
from .mesh import Mesh

_TOLERANCE = 0.18  # millimetres


def fill_with_balls(mesh: Mesh) -> Array:
    """Rows of x, y, z and radius. Each ball touches the surface from inside, and together they follow it."""
    points, normals = mesh.vertices[::4], unit(mesh.shading[::4, :3])
    radii = np.full(len(points), 5.0)
    for _ in range(40):  # Shrink each ball until no other part of the surface is inside it.
        clearance = mesh.tree.query(points - normals * radii[:, None])[0]
        radii = np.where(clearance < radii - 0.03, radii * 0.93, radii)
    centres = points - normals * radii[:, None]
    covers = (
        np.array([np.linalg.norm(points - centre, axis=1) for centre in centres], np.float32)
        < radii[:, None] + _TOLERANCE
    )
    chosen, gains, left = [], covers.sum(axis=1), np.ones(len(points), bool)
    while gains.max() > 1:
        chosen.append(best := gains.argmax())
        gains -= covers[:, left & covers[best]].sum(axis=1)
        left &= ~covers[best]
    return np.column_stack([centres, radii + _TOLERANCE / 3])[chosen].astype(np.float32)
