"""Random scenes: whole views for the detector, and close-ups for the crop and pose networks."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path

import cv2
import numpy as np

from ...core.crop import CROP_SIZE, Window, levelling_turn
from ...core.geometry import Array, Box, unit
from ...core.pig import LENGTH
from ...rules.hogs import Contact, Pose
from . import props
from .arrange import UP, Litter, contact_of, gap_between, moved, slid_up_to
from .chance import Rng, log_uniform
from .lighting import random_lighting
from .mesh import Body
from .paint import plain
from .render import render
from .scene import Lamp, Lighting, Pig, PinholeCamera, Scene
from .surfaces import Surface, printed_card, random_surface
from .trays import random_floor, random_tray

# A close-up is this many times as wide as its pig's box: enough to turn and shift the network's crop in.
CLOSE_UP_REACH = 1.75
POSE_VIEW_REACH = 1.85
POSE_VIEW_SHARES = (0.11, 0.11, 0.09, 0.13, 0.26, 0.24, 0.06)


def whole_view(
    rng: Rng, photos: Sequence[Path], size: tuple[int, int], pig_pixels: tuple[float, float]
) -> Scene:
    """Up to two pigs anywhere in the picture, their length within the range `pig_pixels`."""
    length = log_uniform(rng, *pig_pixels)
    distance = max(70.0, max(size) * LENGTH / length * log_uniform(rng, 0.8, 3))
    roll = rng.normal(0, 0.1) if rng.random() < 0.6 else rng.uniform(0, 7)
    camera = PinholeCamera.aimed(UP * 6, distance, _tilt(rng), roll, length * distance / LENGTH, size)
    margin = np.minimum(length * 0.35, np.array(size) * 0.4)
    spots = camera.on_table(camera.rays(rng.uniform(margin, size - margin, (2, 2))))[0]
    litter, count = Litter(rng), rng.choice(3, p=(0.12, 0.18, 0.7))
    pigs, contact, gap = [litter.resting(spot) for spot in spots[:count]], Contact.APART, None
    if count == 2:
        if rng.random() < 0.45 or np.linalg.norm(spots[0] - spots[1]) < LENGTH * 1.2:
            pigs, contact, gap = _close_pair(litter, spots[0])
        else:
            gap = gap_between(pigs[0].body, pigs[1].body)
    bare = Scene(camera, random_lighting(rng), [random_surface(rng, photos)], pigs, [], contact, gap)
    return furnish(bare, rng, photos, busyness=1.0)


def contact_view(rng: Rng, photos: Sequence[Path], size: int) -> Scene:
    """Two pigs that touch, or nearly do, with the picture centred on both."""
    pigs, contact, gap = _close_pair(Litter(rng), np.zeros(3))
    subject = pigs[0].body
    camera = PinholeCamera.aimed(subject.centre, log_uniform(rng, 100, 600), _tilt(rng), 0, 1, (size, size))
    outlines = [camera.project(pig.body.points(every=7)) for pig in pigs]
    width = 1.3 * CROP_SIZE / Window.around_pair(outlines).linear[0, 0]
    camera = _zoomed(camera, subject, np.array(Box.around(np.vstack(outlines)).centre), width)
    bare = Scene(
        camera, random_lighting(rng), [random_surface(rng, photos, photo_share=0.35)], pigs, [], contact, gap
    )
    return furnish(bare, rng, photos, busyness=0.1) if rng.random() < 0.3 else bare


def close_up(rng: Rng, photos: Sequence[Path], size: int) -> Scene:
    """An upright view, centred on its first pig. One in ten is centred on something else instead."""
    litter, kind, origin = Litter(rng), rng.random(), np.zeros(3)
    pigs, contact, gap, decoys = [], Contact.APART, None, []
    if kind < 0.62:
        pigs = [litter.resting(origin)]
    elif kind < 0.9:
        pigs, contact, gap = _close_pair(litter, origin)
        pigs = pigs[:: rng.choice([1, -1])]
    elif kind < 0.96:
        decoys = [props.small_prop(rng)]
    subject = pigs[0].body if pigs else decoys[0] if decoys else litter.resting(origin).body
    camera = PinholeCamera.aimed(subject.centre, log_uniform(rng, 75, 500), _tilt(rng), 0, 1, (size, size))
    box = Box.around(camera.project(subject.points(every=7)))
    camera = _zoomed(camera, subject, np.array(box.centre), CLOSE_UP_REACH * box.span)
    bare = Scene(camera, random_lighting(rng), [random_surface(rng, photos)], pigs, decoys, contact, gap)
    return furnish(bare, rng, photos, busyness=0.25 if pigs or decoys else 3.0)


def pose_view(rng: Rng, photos: Sequence[Path], size: int) -> Scene:
    """One pig, turned as the pose network sees it, from any direction alike. Half are snouters or jowlers."""
    litter, kind, origin = Litter(rng), rng.random(), np.zeros(3)
    pose = list(Pose)[rng.choice(len(Pose), p=POSE_VIEW_SHARES)]
    pigs, supports, contact, gap = [litter.lying(origin, pose)], [], Contact.APART, None
    if kind < (0.4 if pose is Pose.OTHER else 0.14):
        gap = rng.uniform(0, 12) if pose is not Pose.OTHER and rng.random() < 0.7 else 0.0
        pigs.append(litter.beside(pigs[0], litter.resting(origin), gap))
        contact = contact_of(gap := gap_between(pigs[0].body, pigs[1].body))
    elif pose is Pose.OTHER or kind < 0.24:
        support = props.wall(rng) if rng.random() < 0.6 else props.small_prop(rng)
        supports = [slid_up_to(pigs[0].body, support, 0 if pose is Pose.OTHER else rng.uniform(0, 5), rng)]
    # Evenly over the sphere: the network must not guess the slant, which is weighed separately.
    lowest = np.radians(rng.uniform(52, 68) if rng.random() < 0.85 else 86)
    tilt, subject = np.arccos(rng.uniform(np.cos(lowest), 1)), pigs[0].body
    distance = log_uniform(rng, 70, 500)
    roll = levelling_turn(
        PinholeCamera.aimed(subject.centre, distance, tilt, 0, 1, (size, size)).rotation @ subject.rotation
    )
    camera = PinholeCamera.aimed(subject.centre, distance, tilt, roll, 1, (size, size))
    centre, radius = cv2.minEnclosingCircle(camera.project(subject.points(every=7)).astype(np.float32) * 1000)
    camera = _zoomed(camera, subject, np.array(centre) / 1000, 2 * radius / 1000 * POSE_VIEW_REACH)
    # Tables are mostly plain, and only there can a shadow be read.
    photos = photos if rng.random() < 0.55 else ()
    bare = Scene(camera, random_lighting(rng), [random_surface(rng, photos)], pigs, supports, contact, gap)
    return furnish(bare, rng, photos, busyness=0.15) if rng.random() < 0.5 else bare


def _zoomed(camera: PinholeCamera, subject: Body, centre: Array, width: float) -> PinholeCamera:
    """From a camera of focal length 1, one whose picture is the square of `width` around `centre`."""
    size = camera.size[0]
    aim = camera.rotation[:2].T @ (centre - size / 2) * np.linalg.norm(camera.position - subject.centre)
    return replace(camera, position=camera.position + aim, focal=size / width)


def _close_pair(litter: Litter, spot: Array) -> tuple[list[Pig], Contact, float]:
    rng, first = litter.rng, litter.resting(spot)
    kind = rng.random()
    if kind < 0.16:
        return litter.piggyback(spot), Contact.PIGGYBACK, 0.0
    if kind < 0.3:
        return litter.heap(spot), Contact.TOUCHING, 0.0
    if kind < 0.62:
        return [first, litter.beside(first, litter.resting(spot), 0)], Contact.TOUCHING, 0.0
    second = litter.apart_by(first, litter.resting(spot), log_uniform(rng, 1.3, 10))
    gap = gap_between(first.body, second.body)
    return [first, second], contact_of(gap), gap


def furnish(scene: Scene, rng: Rng, photos: Sequence[Path], busyness: float) -> Scene:
    """Add a tray, cards, small things and a hand, clear of the pigs."""
    camera, surfaces, things, trays = scene.camera, list(scene.surfaces), list(scene.props), ()

    def spot_in_view() -> Array:
        return camera.on_table(camera.rays(rng.uniform(0, camera.size)))[0] * (1, 1, 0)

    if rng.random() < 0.35:
        floor = random_floor(rng, rng.uniform(70, 170))
        floor = floor + spot_in_view()[:2] + floor[rng.integers(len(floor))] * rng.uniform(0, 0.8) ** 2
        tray = random_tray(rng, photos, floor)
        pigs = [pig.body for pig in scene.pigs]
        if all(
            tray.clearance(pig.points(every=20)) > 0 and not hides(tray.walls, pig, camera) for pig in pigs
        ):
            surfaces, things, trays = [*surfaces, tray.lining], [*things, tray.walls], (tray,)
    if rng.random() < 0.11 * busyness:
        surfaces.append(printed_card(rng, _drawings(), spot_in_view()[:2]))
    for _ in range(rng.poisson(2.5) if rng.random() < 0.6 * busyness else 0):
        prop = moved(props.small_prop(rng), spot_in_view())
        others = [pig.body for pig in scene.pigs] + [thing for thing in things if thing.mesh.radius < 30]
        if all(_clearance(prop, other) > 0 for other in others):
            things.append(prop)
    if rng.random() < 0.18 * busyness:
        hand = props.hand(rng)
        hand = moved(hand, spot_in_view() - hand.rotation[:, 0] * (1, 1, 0) * rng.uniform(20, 120))
        below_camera = hand.points(every=20)[:, 2].max() < camera.position[2] - 20
        if below_camera and not any(hides(hand, pig.body, camera) for pig in scene.pigs):
            things.append(hand)
    return replace(scene, surfaces=surfaces, props=things, trays=trays)


def _clearance(first: Body, second: Body) -> float:
    return float(np.linalg.norm(first.centre - second.centre)) - 0.85 * (
        first.mesh.radius + second.mesh.radius
    )


def hides(obstacle: Body, pig: Body, camera: PinholeCamera) -> bool:
    points = pig.points(every=60).astype(np.float32)
    return len(obstacle.blocks(points, unit(camera.position - points).astype(np.float32))) > 0.35 * len(
        points
    )


@cache
def _drawings() -> list[Array]:
    """Shaded pigs on black, for cards to trace."""
    rng, drawings = np.random.default_rng(0), []
    lighting = Lighting([Lamp(unit(np.array([0.5, -0.5, 0.7])), np.full(3, 0.7), 0.01)], np.full(3, 0.3))
    table = Surface(np.zeros((2, 2, 3), np.uint8), np.eye(3)[:2], np.ones(3))
    for _ in range(40):
        pig = Litter(rng).resting(np.zeros(3))
        pig = replace(pig, body=replace(pig.body, paint=plain(np.ones(3))))
        camera = PinholeCamera.aimed(pig.body.centre, 200, rng.uniform(0.7, 1.4), 0, 660, (110, 82))
        drawn = render(Scene(camera, lighting, [table], [pig], []), rng)
        drawings.append((np.clip(drawn.light[..., 0] * 200 + 55, 0, 255) * drawn.owner).astype(np.uint8))
    return drawings


def _tilt(rng: Rng) -> float:
    """Mostly up to 50 degrees off overhead, as for a webcam; lower at times, as photos are taken."""
    return np.radians(rng.uniform(0, 52) if rng.random() < 0.85 else rng.uniform(50, 72))
