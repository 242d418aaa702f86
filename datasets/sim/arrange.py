"""Laying pigs on the table: alone, beside each other, touching or piled."""

from dataclasses import replace

import numpy as np

from ...core.geometry import Array, turn_about_z, turn_between, unit
from ...rules.hogs import RESTING_POSES, Contact, Pose
from .chance import Rng, pick
from .mesh import Body
from .paint import pig_paint
from .scene import Pig
from .sculpt import Sculpt, sculpt

SCULPTS = 96
UP = np.array([0.0, 0.0, 1.0])
# Surfaces closer than this count as touching: it is about the mesh's own grain.
TOUCHING_GAP = 0.2


class Litter:
    """Makes pigs of one edition: the same shape and paint."""

    def __init__(self, rng: Rng, shape: Sculpt | None = None, odd_share: float = 0.04) -> None:
        self.rng = rng
        self.shape = shape or sculpt(int(rng.integers(SCULPTS)))
        paint = pig_paint(self.shape, rng, odd_share)
        self.body = Body(self.shape.mesh, paint, gloss=0.45 * rng.random() ** 2, softness=rng.uniform(0.1, 1))

    def resting(self, spot: Array, pose: Pose | None = None) -> Pig:
        """A pig on the table, centred over `spot`. With no pose given, all are equally likely."""
        pose = pose or pick(self.rng, RESTING_POSES)
        up = self.shape.resting_up(pose, self.rng) + self.rng.normal(0, 0.028, 3)
        return Pig(self._stood(up, spot), pose)

    def propped(self, spot: Array) -> Pig:
        """A pig tipped well away from every pose, which only something to lean on could hold."""
        resting = np.array([self.shape.resting_up(pose, self.rng) for pose in RESTING_POSES])
        while (resting @ (up := unit(self.rng.normal(size=3)))).max() > np.cos(np.radians(32)):
            pass
        return Pig(self._stood(up, spot), Pose.OTHER)

    def lying(self, spot: Array, pose: Pose) -> Pig:
        return self.propped(spot) if pose is Pose.OTHER else self.resting(spot, pose)

    def beside(self, first: Pig, second: Pig, clearance: float) -> Pig:
        """The second pig slid up to the first from a random side, and drawn back by `clearance`."""
        return replace(second, body=slid_up_to(first.body, second.body, clearance, self.rng))

    def apart_by(self, first: Pig, second: Pig, gap: float) -> Pig:
        """Like `beside`, but `gap` is the shortest distance between the two."""
        body = slid_up_to(first.body, second.body, gap, self.rng)
        away = unit((body.centre - first.body.centre) * (1, 1, 0))
        while (short := gap - gap_between(first.body, body)) > 0:
            body = moved(body, away * (short + 0.05))
        return replace(second, body=body)

    def piggyback(self, spot: Array) -> list[Pig]:
        """Astride: mostly facing the same way, or else backwards or across."""
        below, rng = self.resting(spot, Pose.TROTTER), self.rng
        facing = rng.choice([0, np.pi, np.pi / 2, -np.pi / 2], p=(0.6, 0.2, 0.1, 0.1)) + rng.normal(0, 0.2)
        lean = turn_between(UP, UP + rng.normal(0, 0.1, 3)) @ turn_about_z(facing)
        above = replace(below.body, rotation=lean @ below.body.rotation)
        shift = below.body.rotation @ (rng.uniform(-4, 0), rng.normal(0, 0.3), 0)
        above = _dropped(above, below.body, shift)
        return [below, Pig(above, Pose.TROTTER)] if _lowest(above) > 2 else self.piggyback(spot)

    def heap(self, spot: Array) -> list[Pig]:
        """Any other pile: one pig leans over the other from the table, or lies on one that isn't standing."""
        below, rng = self.resting(spot, pick(self.rng, RESTING_POSES[:4])), self.rng
        if below.pose is not Pose.TROTTER and rng.random() < 0.4:
            above = self.resting(spot, pick(rng, RESTING_POSES[:4]))
            lean = turn_between(UP, UP + rng.normal(0, 0.15, 3))
            body = replace(above.body, rotation=lean @ above.body.rotation)
            return [below, replace(above, body=_dropped(body, below.body, rng.normal(0, 2.5, 3)))]
        while True:
            above = self.beside(below, self.propped(spot), 0)
            if np.linalg.norm((above.body.centre - below.body.centre)[:2]) < 15:
                return [below, above]

    def _stood(self, up: Array, spot: Array) -> Body:
        rotation = turn_about_z(self.rng.uniform(0, 7)) @ turn_between(up, UP)
        body = replace(self.body, rotation=rotation)
        return moved(body, np.append(spot[:2] - body.centre[:2], -(body.mesh.vertices @ rotation[2]).min()))


def moved(body: Body, shift: Array) -> Body:
    return replace(body, position=body.position + shift)


def slid_up_to(pig: Body, thing: Body, clearance: float, rng: Rng) -> Body:
    """The thing, turned at random, slid along its own x up to the pig and drawn back by `clearance`."""
    turn = turn_about_z(rng.uniform(0, 2 * np.pi))
    heading, thing = turn[:, 0], replace(thing, rotation=turn @ thing.rotation)
    start = moved(thing, (pig.centre - thing.centre) * (1, 1, 0) - heading * 40)
    return moved(start, heading * (_travel(pig, -heading, start) - clearance))


def gap_between(first: Body, second: Body) -> float:
    """The shortest distance between two surfaces, by walking to each one's nearest point in turn."""
    ours, theirs = first.points(), second.points()
    coarse = np.linalg.norm(ours[::90, None] - theirs[::90], axis=2)
    near = ours[::90][np.argsort(coarse.min(axis=1))[:24]]
    distances = np.zeros(1)
    for _ in range(4):
        near = theirs[second.mesh.tree.query(second.to_own(near))[1]]
        distances, nearest = first.mesh.tree.query(first.to_own(near))
        near = ours[nearest]
    return float(np.min(distances))


def contact_of(gap: float) -> Contact:
    return Contact.TOUCHING if gap <= TOUCHING_GAP else Contact.APART


def _dropped(body: Body, onto: Body, shift: Array) -> Body:
    body = moved(body, onto.centre - body.centre + shift * (1, 1, 0) + UP * 25)
    return moved(body, -UP * min(_travel(body, -UP, onto), _lowest(body)))


def _lowest(body: Body) -> float:
    return float(body.points(every=3)[:, 2].min())


def _travel(body: Body, heading: Array, obstacle: Body) -> float:
    """How far a body moves along `heading` before it meets the obstacle."""
    points = body.points(every=3).astype(np.float32)
    _, hits = obstacle.cast(points, np.tile(heading.astype(np.float32), (len(points), 1)))
    return float(hits["tfar"].min(initial=60))
