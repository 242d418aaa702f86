"""Spoiled pictures of a throw that is plain when clean."""

import cv2
import numpy as np
import pytest

from hogeye.core.reading import SURE
from hogeye.models.crop_network import Segmentation
from hogeye.rules.hogs import Pose
from hogeye.vision.pigs.doubts import Advice, pose_doubt
from hogeye.vision.pigs.poses import PoseEstimate


def questions(reading):
    return " ".join(doubt.question for doubt in reading.doubts)


def test_an_unsure_pose_names_both_candidates(demo_picture):
    chances = np.array([{Pose.SNOUTER: 0.3, Pose.LEANING_JOWLER: 0.7}.get(pose, 0) for pose in Pose])
    whole = Segmentation(1.0, chances, np.eye(3), np.array([(200, 0), (900, 700.0)]))
    doubt = pose_doubt(demo_picture, PoseEstimate(whole, chances, np.eye(3)), 1)
    assert (doubt.about, doubt.hog, doubt.question) == ("pose", 1, "Leaning jowler or snouter?")


@pytest.mark.parametrize(
    ("spoil", "advice"),
    [
        (lambda picture: picture // 40, Advice.DARK),
        (
            lambda picture: cv2.resize(picture, None, fx=0.19, fy=0.19, interpolation=cv2.INTER_AREA),
            Advice.SMALL,
        ),
        (lambda picture: cv2.GaussianBlur(picture, (0, 0), 9), Advice.BLURRED),
    ],
    ids=["dark", "small", "blurred"],
)
def test_a_bad_picture_is_told_what_to_change(reader, demo_picture, spoil, advice):
    assert advice in questions(reader.read(spoil(demo_picture)))


@pytest.mark.parametrize("index", [0, 1])
@pytest.mark.parametrize("how", ["covered", "cut off"])
def test_a_half_hidden_pig_is_never_sure(reader, demo_picture, index, how):
    pig = reader.read(demo_picture).hogs[index].box
    picture, middle = demo_picture.copy(), round(pig.centre[0])
    picture[:, middle:] = (90, 60, 40)
    reading = reader.read(picture if how == "covered" else demo_picture[:, :middle].copy())
    assert all(hog.confidence < SURE for hog in reading.hogs if hog.box.shared_area(pig))
