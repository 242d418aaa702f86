"""The slant alone, on exact rotations: no picture and no network."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from hogeye.core.geometry import turn_about_z, turn_between, view_turn
from hogeye.core.pig import RESTING_UP
from hogeye.core.reading import SURE
from hogeye.rules.hogs import RESTING_POSES, Pose
from hogeye.vision.scene.plane import Plane, PoseEvidence

LENS = 0.75
LOOKALIKES = (Pose.SNOUTER, Pose.LEANING_JOWLER)
UP = np.array([0, 0, 1.0])


def normal(tilt, roll=0):
    return turn_about_z(np.radians(roll)) @ (0, -np.sin(np.radians(tilt)), -np.cos(np.radians(tilt)))


def lie(pose, table, rng, looks_like=None):
    offset = rng.uniform((-0.45, -0.25), (0.45, 0.25))
    on_table = turn_about_z(rng.uniform(0, 7)) @ turn_between(RESTING_UP[pose] + rng.normal(0, 0.03, 3), UP)
    rotation = view_turn(np.append(offset, LENS)).T @ turn_between(UP, table) @ on_table
    chances = np.array([(looks_like or {pose: 1}).get(each, 1e-4) for each in Pose])
    return PoseEvidence(chances / chances.sum(), rotation, 4.0, offset)


def played(plane, table, throws, rng):
    for _ in range(throws):
        pigs = [lie(RESTING_POSES[index], table, rng) for index in rng.integers(4, size=2)]
        plane = plane.taught([pig.sample() for pig in pigs])
    return plane


def degrees_between(first, second):
    return np.degrees(np.arccos(first @ second))


def best(chances):
    return list(Pose)[chances.argmax()]


@given(tilt=st.floats(1, 55), roll=st.floats(0, 360), seed=st.integers(0, 1000))
def test_common_poses_teach_a_normal_that_tells_a_snouter_from_a_jowler_anywhere_in_view(tilt, roll, seed):
    rng, table = np.random.default_rng(seed), normal(tilt, roll)
    plane = played(Plane(), table, 8, rng)
    assert degrees_between(plane.normal, table) < 5
    for truth in LOOKALIKES:
        [chances] = plane.weigh([lie(truth, table, rng, dict.fromkeys(LOOKALIKES, 0.5))])
        assert best(chances) is truth and chances.max() > 0.95


def test_the_lens_is_learned_too():
    assert played(Plane(), normal(30), 20, np.random.default_rng(0)).lens == pytest.approx(LENS, 0.05)


@pytest.mark.parametrize("truth", LOOKALIKES)
def test_in_one_photo_the_other_pig_settles_it(truth):
    rng, table = np.random.default_rng(0), normal(35)
    pigs = [lie(truth, table, rng, dict.fromkeys(LOOKALIKES, 0.5)), lie(Pose.RAZORBACK, table, rng)]
    chances = Plane().weigh(pigs)[0]
    assert best(chances) is truth and chances.max() > 0.9


@pytest.mark.parametrize("moved_to", [normal(45), normal(30, roll=100), normal(22)])
def test_a_moved_camera_is_learned_again_and_plain_poses_stand_meanwhile(moved_to):
    rng = np.random.default_rng(0)
    plane = played(Plane(), normal(5), 100, rng)
    poses = [Pose.SIDE, Pose.RAZORBACK]
    assert list(map(best, plane.weigh([lie(pose, moved_to, rng) for pose in poses]))) == poses
    assert degrees_between(played(plane, moved_to, 3, rng).normal, moved_to) < 5


def test_a_pig_that_leans_in_no_pose_on_a_known_table_is_propped():
    rng, table = np.random.default_rng(0), normal(10)
    leaning = lie(Pose.RAZORBACK, normal(50), rng, {Pose.RAZORBACK: 0.95, Pose.OTHER: 0.05})
    chances = played(Plane(), table, 10, rng).weigh([leaning, lie(Pose.SIDE, table, rng)])
    assert list(map(best, chances)) == [Pose.OTHER, Pose.SIDE]


def test_such_a_pig_is_in_doubt_even_if_nothing_is_seen_to_prop_it():
    rng, table = np.random.default_rng(0), normal(10)
    leaning = lie(Pose.RAZORBACK, normal(50), rng, {Pose.RAZORBACK: 1, Pose.OTHER: 0})
    chances = played(Plane(), table, 10, rng).weigh([leaning, lie(Pose.SIDE, table, rng)])
    assert chances[0].max() < SURE < chances[1].max()


def test_the_distance_is_learned_again_when_the_camera_is_only_raised():
    rng, table, plane = np.random.default_rng(0), normal(5), Plane()
    for distance in [300] * 12 + [450] * 3:
        plane = plane.taught([lie(Pose.TROTTER, table, rng).sample(distance / LENS)])
    assert plane.distance / plane.lens == pytest.approx(450 / LENS, rel=0.03)
