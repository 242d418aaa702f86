"""What a picture is made from. The table is the plane z = 0, with z up."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from ...core.geometry import Array, Box, turn_about_z, unit
from ...rules.hogs import Contact, Pose
from .mesh import Body
from .surfaces import Surface
from .trays import TrayBody


@dataclass(frozen=True, eq=False)
class PinholeCamera:
    position: Array
    rotation: Array  # from the table's frame to the camera's
    focal: float
    size: tuple[int, int]  # width, height
    shift: tuple[float, float] = (0, 0)  # of the lens's axis from the picture's middle, in pixels

    @classmethod
    def aimed(
        cls, target: Array, distance: float, tilt: float, roll: float, focal: float, size: tuple[int, int]
    ) -> Self:
        """Looking at `target` from `tilt` radians off overhead. With no roll, the picture is upright."""
        cos, sin = np.cos(tilt), np.sin(tilt)
        rotation = turn_about_z(roll) @ np.array([[1, 0, 0], [0, -cos, -sin], [0, sin, -cos]])
        return cls(target - rotation[2] * distance, rotation, focal, size)

    @property
    def tilt(self) -> float:
        """Degrees off overhead."""
        return float(np.degrees(np.arccos(-self.rotation[2, 2])))

    def part(self, box: Box, scale: float) -> Self:
        """The camera whose picture is that box of this one's, enlarged."""
        shift = (np.array(self.size) / 2 + self.shift - box.centre) * scale
        size = round(box.width * scale), round(box.height * scale)
        return replace(self, focal=self.focal * scale, size=size, shift=tuple(shift))

    def rays(self, pixels: Array) -> Array:
        """Unit directions in the table's frame."""
        slopes = (pixels - (np.array(self.size) / 2 + self.shift).astype(np.float32)) / np.float32(self.focal)
        rotation = self.rotation.astype(np.float32)
        return unit(slopes @ rotation[:2] + rotation[2])

    def on_table(self, rays: Array) -> tuple[Array, Array]:
        """Where rays meet the table, and how far off. Those near the horizon meet it far away."""
        distance = float(self.position[2]) / np.maximum(-rays[..., 2], 0.03)
        return self.position.astype(np.float32) + rays * distance[..., None], distance

    def project(self, points: Array) -> Array:
        seen = (points - self.position) @ self.rotation.T
        return (
            seen[..., :2] / np.maximum(seen[..., 2:], 1) * self.focal + np.array(self.size) / 2 + self.shift
        )


@dataclass(frozen=True, eq=False)
class Lamp:
    direction: Array  # towards the lamp
    colour: Array
    spread: float  # its apparent radius, in radians


@dataclass(frozen=True, eq=False)
class Lighting:
    lamps: list[Lamp]
    ambient: Array
    # Where most of the ambient light comes from. If that were always above, shading would give the tilt away.
    sky: tuple[float, float, float] = (0, 0, 1)
    bounce: float = 0.6  # how much of the table's light comes back up
    glow: float = 0.0  # how much a pig's colour spills onto the table around it
    sheen: float = 0.0  # how much of a pig the table mirrors
    # False looks like pigs pasted onto the table, as on glass or in an edited picture.
    table_shadows: bool = True


@dataclass(frozen=True, eq=False)
class Pig:
    body: Body
    pose: Pose


@dataclass(frozen=True, eq=False)
class Scene:
    camera: PinholeCamera
    lighting: Lighting
    surfaces: list[Surface]  # the table, then what lies on it
    pigs: list[Pig]
    props: list[Body]
    contact: Contact = Contact.APART
    gap: float | None = None
    trays: tuple[
        TrayBody, ...
    ] = ()  # that could be the pigpen. Their linings and walls are in the lists above.
