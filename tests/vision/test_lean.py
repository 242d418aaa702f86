"""Leaning on the wall, from exact shapes and outlines with no network."""

from dataclasses import replace

import numpy as np
import pytest

from hogeye.core.geometry import turn_between, unit, view_turn
from hogeye.core.pig import MIDDLE, RESTING_FACES, balls
from hogeye.core.reading import SURE
from hogeye.core.tray import Tray
from hogeye.models.crop_network import Segmentation
from hogeye.rules.hogs import Place, Pose
from hogeye.vision.pigs.doubts import place_doubt, pose_doubt
from hogeye.vision.pigs.landing import hog_reading
from hogeye.vision.pigs.lean import set_on_table
from hogeye.vision.pigs.poses import PoseEstimate
from hogeye.vision.pigs.shape_fit import FittedShape, Lens
from hogeye.vision.scene.plane import LEAST_PROPPED, Plane, PoseEvidence

# The camera looks straight down from 300 mm, on a tray with upright walls 70 mm to each side.
LENS, UP, HEIGHT, WALL = Lens(0.75, (1280, 720)), np.array([0, 0, -1.0]), 300, 70
CORNERS = np.array([LENS.pixel_of(np.array([x, y, HEIGHT])) for x in (-WALL, WALL) for y in (-WALL, WALL)])
TRAY, PICTURE = Tray.around(CORNERS, CORNERS, LENS.size), np.full((720, 1280, 3), 128, np.uint8)
SIDE, TROTTER = RESTING_FACES[0], next(face for face in RESTING_FACES if face.pose is Pose.TROTTER)


def pig(face, gap, lean=0):
    """Tipped by `lean` degrees, `gap` from the right-hand wall. Its crop shows its pose, and no prop."""
    tipped = unit(np.array([np.tan(np.radians(lean)), 0, -1]))
    rotation = turn_between(np.array([1.0, 0, 0]), tipped) @ turn_between(face.up, np.array([1.0, 0, 0]))
    right, _, low = ((balls()[:, :3] - MIDDLE) @ rotation.T + balls()[:, 3:]).max(axis=0)
    shape = FittedShape(rotation, np.array([WALL - gap - right, 0, HEIGHT - low]), LENS)
    looks, seen = (
        np.array([1.0 if pose is face.pose else 1e-6 for pose in Pose]),
        view_turn(shape.position).T @ rotation,
    )
    evidence = PoseEvidence(looks, seen, 4.0, np.subtract(shape.pixel, (640, 360)) / 1280, LEAST_PROPPED)
    return Segmentation(1.0, looks, seen, np.reshape(shape.box(), (2, 2))), evidence, shape


def on_table(plane, *pigs):
    segmentations, evidence, shapes = zip(*pigs, strict=True)
    rotations = [own.rotation for own in evidence]
    estimates = list(map(PoseEstimate, segmentations, plane.weigh(evidence), rotations))
    return set_on_table(estimates, evidence, shapes, plane, TRAY)


def asked_about(pig):
    return [doubt.about for doubt in (pose_doubt(PICTURE, pig, 0), place_doubt(pig, 0, False)) if doubt]


@pytest.fixture(scope="module")
def known():
    plane = Plane()
    for gap in range(10, 60, 10):
        plane = on_table(plane, pig(SIDE, gap), pig(TROTTER, gap + 50))[1]
    return plane


def test_the_plane_and_its_distance_are_learned(known):
    assert known.is_known and known.normal == pytest.approx(UP, abs=0.02)
    assert known.distance == pytest.approx(HEIGHT, rel=0.1)


@pytest.mark.parametrize("face", [face for face in RESTING_FACES if not face.is_rare])
@pytest.mark.parametrize("gap", [0, 3])
def test_a_flat_pig_at_the_wall_is_inside_and_not_asked_about(known, face, gap):
    [flat], _ = on_table(known, pig(face, gap))
    hog = hog_reading(flat)
    assert (hog.pose, hog.place, hog.touches_wall, asked_about(flat)) == (
        face.pose,
        Place.INSIDE,
        gap == 0,
        [],
    )


@pytest.mark.parametrize("face", [face for face in RESTING_FACES if face.is_rare])
def test_a_pig_at_the_wall_on_a_rare_face_is_still_inside(known, face):
    [flat], _ = on_table(known, pig(face, 0))
    assert (flat.pose, flat.placement.place) == (face.pose, Place.INSIDE)


@pytest.mark.parametrize(("lean", "pose"), [(26, Pose.TROTTER), (45, Pose.OTHER)])
def test_a_leaning_pig_is_called_with_no_question_and_no_sure_pose(known, lean, pose):
    [leaning], after = on_table(known, pig(TROTTER, 0, lean))
    hog = hog_reading(leaning)
    assert (hog.pose, hog.place, hog.touches_wall, asked_about(leaning)) == (
        pose,
        Place.WALL,
        False,
        [],
    )
    assert (hog.confidence < SURE or pose is Pose.OTHER) and after.samples == known.samples


def test_a_tipped_pig_with_nothing_to_lean_on_is_asked_about_and_keeps_its_pose(known):
    [tipped], _ = on_table(known, pig(TROTTER, 12, -40))
    assert (tipped.pose, tipped.placement.place, asked_about(tipped)) == (
        Pose.TROTTER,
        Place.INSIDE,
        ["pose"],
    )


def test_in_a_photo_a_lean_shows_only_against_a_pig_that_is_clear_of_the_wall():
    leaning = pig(TROTTER, 0, -40)
    assert on_table(Plane(), leaning)[0][0].placement.place is Place.INSIDE
    assert on_table(Plane(), leaning, pig(TROTTER, 60))[0][0].placement.place is Place.WALL


def test_a_known_plane_confirms_a_partly_hidden_pig(known):
    for plane, asked in ((known, []), (Plane(), ["pose"])):
        [seen], _ = on_table(plane, pig(SIDE, 40))
        assert asked_about(replace(seen, hidden=0.25)) == asked
