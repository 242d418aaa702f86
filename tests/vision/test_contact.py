"""Contact from exact silhouettes, with no network."""

from dataclasses import replace

import cv2
import numpy as np
import pytest

from hogeye.core.geometry import view_turn
from hogeye.core.outlines import evenly
from hogeye.core.pig import RESTING_UP
from hogeye.datasets.sim import arrange
from hogeye.datasets.sim.scene import PinholeCamera
from hogeye.datasets.sim.sculpt import sculpt
from hogeye.models.contact_network import Meeting
from hogeye.models.crop_network import Segmentation
from hogeye.rules.hogs import RESTING_POSES, Contact, Pose
from hogeye.vision.pigs.contact import ContactCall, ContactEvidence, may_touch
from hogeye.vision.pigs.gap import OUTLINE_POINTS, Gap, measure_gap
from hogeye.vision.pigs.place import Placement
from hogeye.vision.pigs.poses import PoseEstimate, offset_of
from hogeye.vision.pigs.shape_fit import FittedShape, Lens
from hogeye.vision.scene.plane import Plane, PoseEvidence

SIZE = (1280, 720)
CAMERA = PinholeCamera.aimed(np.array([30.0, 10, 0]), 250, np.radians(45), 0, 960, SIZE)
UNDECIDED = np.array([0.5, 0.5, 0])


def seen(pig):
    mask = np.zeros(SIZE[::-1], np.uint8)
    mask[tuple(CAMERA.project(pig.body.points()).astype(int).T[::-1])] = 1
    mask = cv2.morphologyEx(mask, cv2.MORPH_CLOSE, np.ones((2, 2), np.uint8), anchor=(0, 0)) | mask
    outline = max(cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)[0], key=len)[:, 0] + 0.5
    to_view = view_turn(CAMERA.rotation @ (pig.body.centre - CAMERA.position)).T @ CAMERA.rotation
    chances, rotation = np.array([pose is pig.pose for pose in Pose], float), to_view @ pig.body.rotation
    return PoseEstimate(Segmentation(1.0, chances, rotation, outline), chances, rotation)


def pair(pose, clearance):
    litter = arrange.Litter(np.random.default_rng(list(RESTING_UP).index(pose)), sculpt(0))
    first = litter.resting(np.zeros(2), pose)
    return first, litter.beside(first, litter.resting(np.zeros(2)), clearance)


def measured(pigs):
    """With the plane that these two pigs alone give."""
    picture = np.empty(SIZE[::-1])
    evidence = [
        PoseEvidence(pig.chances, pig.rotation, 3, offset_of(pig.segmentation, picture)) for pig in pigs
    ]
    plane = Plane().taught([own.sample() for own in evidence])
    outlines = [evenly(pig.segmentation.outline, OUTLINE_POINTS) for pig in pigs]
    shapes = [
        FittedShape.fitted(pig.segmentation.outline, pig.rotation, Lens(plane.lens, SIZE)) for pig in pigs
    ]
    return measure_gap(shapes, outlines, plane.normal, plane.normal_error)


def call(gap, opinion=UNDECIDED):
    return ContactEvidence(Meeting(1, np.array(opinion)), gap).call


@pytest.mark.parametrize("pose", RESTING_POSES)
@pytest.mark.parametrize("clearance", [0, 5])
def test_the_gap_is_measured_under_a_slanted_camera(pose, clearance):
    pigs = pair(pose, clearance)
    gap = measured(list(map(seen, pigs)))
    assert gap.size == pytest.approx(arrange.gap_between(pigs[0].body, pigs[1].body), abs=0.7)
    assert call(gap).contact is (Contact.APART if clearance else Contact.TOUCHING)


@pytest.mark.parametrize(
    ("gap", "contact", "is_asked"),
    [
        (Gap(0.0, 0.3, 0.2), Contact.TOUCHING, False),
        (Gap(0.8, 0.3, 0.2), Contact.TOUCHING, True),
        (Gap(2.0, 0.3, 0.2), Contact.APART, False),
        (Gap(0.0, 0.3, 0.9), Contact.TOUCHING, True),
        (Gap(25.0, 3.0, 0.3), Contact.APART, False),
    ],
    ids=["touch", "hairline", "clear", "badly fitted", "far behind"],
)
def test_only_a_close_call_is_asked_about(gap, contact, is_asked):
    assert (call(gap).contact, call(gap).rival is not None) == (contact, is_asked)


def test_a_touch_that_was_not_measured_is_asked_about():
    assert call(None, (0.01, 0.98, 0.01)) == ContactCall(Contact.TOUCHING, Contact.APART)


def test_pigs_with_plenty_of_table_between_them_or_a_wall_cannot_touch():
    first, second = map(seen, pair(Pose.SIDE, 1))
    assert may_touch(first, second) and not may_touch(*map(seen, pair(Pose.SIDE, 25)))
    assert not may_touch(first, replace(second, placement=Placement(escaped_chance=1)))


def test_a_piggyback_is_not_measured_as_if_both_pigs_were_on_the_table():
    pigs = arrange.Litter(np.random.default_rng(0), sculpt(0)).piggyback(np.zeros(2))
    assert call(measured(list(map(seen, pigs))), (0.04, 0.04, 0.92)) == ContactCall(Contact.PIGGYBACK)
