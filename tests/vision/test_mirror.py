"""Mirrored pictures: read as the true ones, in their own coordinates, and doubted while unsure."""

import numpy as np
import pytest

from hogeye.core.geometry import Box
from hogeye.core.pictures import unmirrored
from hogeye.core.reading import SURE, Doubt, HogReading, Reading
from hogeye.models.crop_network import CropNetwork
from hogeye.rules.hogs import Contact, Place, Pose
from hogeye.vision.scene import mirror
from hogeye.vision.scene.distortion import ODDS, doubted
from hogeye.vision.scene.mirror import is_mirrored
from hogeye.vision.scene.model import SceneModel

POSES = {Pose.TROTTER, Pose.SIDE_DOT}
EVEN = -ODDS.prior


@pytest.fixture(scope="module")
def mirrored(demo_picture):
    return unmirrored(demo_picture)


def poses(reading):
    return {hog.pose for hog in reading.hogs}


def test_a_mirrored_photo_is_read_right_in_its_own_coordinates(reader, demo_picture, mirrored):
    plain, reading, width = reader.read(demo_picture), reader.read(mirrored), mirrored.shape[1]
    assert (poses(reading), reading.doubts) == (POSES, ())
    for hog in reading.hogs:
        [(left, top, right, bottom)] = [each.box for each in plain.hogs if each.pose is hog.pose]
        assert hog.box.iou(Box(width - right, top, width - left, bottom)) > 0.9
        assert reading.tray.holds(hog.box.centre)
    assert reading.as_json("")["mirrored"] is True
    assert "mirrored" not in plain.as_json("")


def test_the_plane_learned_through_a_mirror_is_the_true_one_reflected(reader, demo_picture, mirrored):
    plain, seen = (reader.judge([each], SceneModel())[1].plane.normal for each in (demo_picture, mirrored))
    assert seen @ (plain * (-1, 1, 1)) > np.cos(np.radians(3))


def test_the_owner_s_word_overrules_the_evidence(reader, mirrored):
    reading, scene = reader.judge([mirrored], SceneModel(judges_mirror=False, mirror_odds=ODDS.most))
    assert (reading.mirrored, scene.mirror_odds) == (False, ODDS.most)
    assert not reader.read(mirrored, find_tray=False, judge_mirror=False).mirrored


def test_a_glance_follows_the_judgement(reader, mirrored):
    _, scene = reader.judge([mirrored], SceneModel())
    glance = reader.glance(mirrored, scene, thorough=False)
    assert (poses(glance), glance.mirrored) == (POSES, True)


@pytest.mark.parametrize("is_flipped", [False, True])
def test_a_wrong_judgement_is_put_right_however_firm(reader, demo_picture, mirrored, is_flipped):
    scene = SceneModel(mirror_odds=-ODDS.most if is_flipped else ODDS.most)
    for _ in range(6):
        reading, scene = reader.judge([mirrored if is_flipped else demo_picture], scene)
    assert (is_mirrored(scene), poses(reading)) == (is_flipped, POSES)


def test_decisive_odds_spare_most_second_looks(reader, demo_picture, monkeypatch):
    look, flipped, scene = CropNetwork.look_at_each, [], SceneModel(mirror_odds=-ODDS.most)
    monkeypatch.setattr(CropNetwork, "look_at_each", lambda *a: flipped.append(a[0].mirrored) or look(*a))
    for _ in range(10):
        _, scene = reader.judge([demo_picture], scene)
    assert sum(flipped) == 2


@pytest.mark.parametrize("odds", [EVEN - 1, EVEN + 1])
def test_while_unsure_only_the_pig_that_a_mirror_changes_is_doubted(reader, mirrored, monkeypatch, odds):
    monkeypatch.setattr(mirror, "with_evidence", lambda *_: odds)
    reading = reader.read(mirrored, find_tray=False)
    [doubt] = reading.doubts
    assert (doubt.about, doubt.hog, doubt.choices[0]) == ("pose", 1, reading.hogs[1].pose)
    assert Pose.SIDE_DOT in doubt.choices
    assert reading.hogs[1].confidence < SURE <= reading.hogs[0].confidence


def landing(*poses, contact=Contact.APART, doubts=(), place=Place.INSIDE):
    boxes = Box(0, 0, 9, 9), Box(20, 0, 29, 9)
    hogs = (HogReading(pose, 0.99, box, (), place) for pose, box in zip(poses, boxes, strict=False))
    return Reading(tuple(hogs), contact, doubts)


@pytest.mark.parametrize(
    ("rival", "asked"),
    [
        (landing(Pose.SIDE_DOT, Pose.SIDE), []),
        (landing(Pose.SIDE), []),
        (landing(Pose.SIDE, Pose.SIDE_DOT, contact=Contact.TOUCHING), ["contact"]),
        (landing(Pose.SIDE, Pose.SIDE_DOT, place=Place.WALL), ["place", "place"]),
    ],
)
def test_what_a_rival_reading_scores_otherwise_is_doubted(rival, asked):
    reading = doubted(landing(Pose.SIDE, Pose.SIDE_DOT), rival, EVEN, "")
    assert [doubt.about for doubt in reading.doubts] == asked


def test_a_pig_in_doubt_already_is_asked_about_once_with_every_choice():
    unsure = Doubt("pose", 0, "Snouter or trotter?", (Pose.SNOUTER, Pose.TROTTER))
    reading = landing(Pose.SNOUTER, Pose.RAZORBACK, doubts=(unsure,))
    reading = doubted(reading, landing(Pose.LEANING_JOWLER, Pose.RAZORBACK), EVEN, "")
    [doubt] = reading.doubts
    assert reading.hogs[doubt.hog].pose is Pose.SNOUTER
    assert doubt.choices == (Pose.SNOUTER, Pose.LEANING_JOWLER, Pose.TROTTER)
