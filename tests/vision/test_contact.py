"""Contact from exact silhouettes, with no network."""

import cv2
import numpy as np
import pytest

from hogeye.core.geometry import view_turn
from hogeye.core.pig import RESTING_UP
from hogeye.datasets.sim import arrange
from hogeye.datasets.sim.scene import PinholeCamera
from hogeye.datasets.sim.sculpt import sculpt
from hogeye.models.contact_network import Meeting
from hogeye.models.crop_network import Segmentation
from hogeye.rules.hogs import RESTING_POSES, Contact, Pose
from hogeye.vision.pigs.contact import contact_chances, pigs_meeting
from hogeye.vision.pigs.poses import PoseEstimate, offset_of
from hogeye.vision.pigs.shape_fit import FittedShape, Lens, gap_between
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


def contact_of(pigs, opinion=UNDECIDED):
    picture = np.empty(SIZE[::-1])
    lies = [PoseEvidence(pig.chances, pig.rotation, 3, offset_of(pig.segmentation, picture)) for pig in pigs]
    plane = Plane().taught([lie.sample() for lie in lies])
    return list(Contact)[
        contact_chances(*pigs, Meeting(1, opinion), plane.normal, Lens(plane.lens, SIZE)).argmax()
    ]


@pytest.mark.parametrize("pose", RESTING_POSES)
@pytest.mark.parametrize("clearance", [0, 5])
def test_the_gap_is_measured_under_a_slanted_camera(pose, clearance):
    pigs = pair(pose, clearance)
    shapes = (
        FittedShape.fitted(pig.segmentation.outline, pig.rotation, Lens(0.75, SIZE))
        for pig in map(seen, pigs)
    )
    truth = arrange.gap_between(pigs[0].body, pigs[1].body)
    assert gap_between(*shapes, CAMERA.rotation @ arrange.UP) == pytest.approx(truth, abs=0.7)
    assert contact_of(list(map(seen, pigs))) is (Contact.APART if clearance else Contact.TOUCHING)


def test_pigs_with_plenty_of_table_between_them_need_no_network():
    pigs = list(map(seen, pair(Pose.SIDE, 25)))
    assert pigs_meeting(None, None, pigs) == (pigs, None)


def test_a_piggyback_is_not_measured_as_if_both_pigs_were_on_the_table():
    pigs = arrange.Litter(np.random.default_rng(0), sculpt(0)).piggyback(np.zeros(2))
    assert contact_of(list(map(seen, pigs)), np.array([0.05, 0.05, 0.9])) is Contact.PIGGYBACK
