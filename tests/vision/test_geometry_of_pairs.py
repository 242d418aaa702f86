import numpy as np
import pytest

from hogeye.core.geometry import turn_between
from hogeye.core.pig import RESTING_UP
from hogeye.models.crop_network import Sighting
from hogeye.rules.hogs import Contact, Pose
from hogeye.vision.contact import contact_chances
from hogeye.vision.poses import pose_chances

NORMAL = np.array([0, -0.6, -0.8])


def sighting(lying_as, chances, left=600, touching=0.0):
    outline = np.array([(0, 0), (60, 0), (60, 40), (0, 40)], float) + np.array([left, 340])
    poses = np.array([chances.get(pose, 0.0) for pose in Pose])
    return Sighting(
        1.0, poses, np.array([1 - touching, touching, 0]), turn_between(RESTING_UP[lying_as], NORMAL), outline
    )


@pytest.mark.parametrize("truth", [Pose.SNOUTER, Pose.LEANING_JOWLER])
def test_the_other_pig_settles_a_snouter_or_a_jowler(truth):
    unsure = sighting(truth, {Pose.SNOUTER: 0.5, Pose.LEANING_JOWLER: 0.5})
    plain = sighting(Pose.RAZORBACK, {Pose.RAZORBACK: 1}, left=680)
    assert pose_chances([unsure, plain], 1280, 720)[0][list(Pose).index(truth)] > 0.9


@pytest.mark.parametrize(
    ("left", "touching", "contact"),
    [(660, 0.9, Contact.TOUCHING), (640, 0.1, Contact.APART), (700, 0.9, Contact.APART)],
)
def test_touching_needs_outlines_that_meet_and_the_network_to_agree(left, touching, contact):
    pigs = (sighting(Pose.SIDE, {}, place, touching) for place in (600, left))
    assert list(Contact)[contact_chances(*pigs).argmax()] is contact
