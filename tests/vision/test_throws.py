"""The follower, on drawn stand-ins for pigs: squares whose colour is their pose."""

from dataclasses import replace

import numpy as np
import pytest

from hogeye.core.errors import HogEyeError
from hogeye.core.frames import Frame
from hogeye.core.geometry import Box
from hogeye.core.reading import Reading, SeenHog
from hogeye.rules.hogs import Pose
from hogeye.vision.throws import Phase, ThrowFollower, final_throws

SIDE = 40
LEFT, RIGHT = (Pose.SIDE, 100, 100), (Pose.TROTTER, 300, 200)
PATTERNS = {
    pose: np.random.default_rng(n).integers(60, 255, (5, 5, 3), np.uint8) for n, pose in enumerate(Pose)
}


class Film:
    def __init__(self, rate=30):
        self.rate, self.frames, self.readings, self.reads = rate, [], {}, 0

    def hold(self, seconds, *pigs, level=40):
        for _ in range(max(1, round(seconds * self.rate))):
            pixels, hogs = np.full((360, 640, 3), level, np.uint8), []
            for pose, x, y in pigs:
                pixels[y : y + SIDE, x : x + SIDE] = PATTERNS[pose].repeat(8, 0).repeat(8, 1)
                hogs.append(SeenHog(pose, 1.0, Box(x, y, x + SIDE, y + SIDE), ()))
            self.readings[id(pixels)] = Reading(tuple(hogs))
            self.frames.append(Frame(pixels, len(self.frames) / self.rate))
        return self

    def throw(self, *pigs, staying=()):
        steps = self.rate // 2
        for step in range(steps, 0, -1):
            self.hold(0, *staying, *((pose, x + 200 * step // steps, y) for pose, x, y in pigs))
        self.stopped_at = len(self.frames) / self.rate
        return self

    def judge(self, pixels, memory):
        return self.glance(pixels, memory), memory

    def glance(self, pixels, memory):
        self.reads += 1
        return self.readings[id(pixels)]

    def throws(self):
        return list(final_throws(self.frames, self))


def first_throw(rate=30):
    return Film(rate).hold(0.5).throw(LEFT, RIGHT).hold(1.5, LEFT, RIGHT)


def poses(throw):
    return [hog.pose for hog in throw.reading.hogs]


@pytest.mark.parametrize("rate", [10, 30, 60])
def test_a_throw_is_reported_once_soon_after_it_rests(rate):
    film = first_throw(rate)
    [throw] = film.throws()
    assert (throw.id, poses(throw), throw.thrown) == (1, [Pose.SIDE, Pose.TROTTER], (True, True))
    assert 0.1 < throw.time - film.stopped_at <= 0.28


def test_each_throw_is_judged_with_what_the_last_one_taught():
    film, given = first_throw().hold(1).throw(LEFT, RIGHT).hold(1, LEFT, RIGHT), []

    def judge(pixels, memory):
        given.append(memory.slant)
        return film.glance(pixels, memory), replace(memory, slant=f"after {len(given)}")

    film.judge = judge
    film.throws()
    assert given[1:] == ["after 1"]


def test_the_same_result_in_the_same_place_is_a_second_throw():
    film = first_throw().hold(1).throw(LEFT, RIGHT).hold(1, LEFT, RIGHT)
    assert [(throw.id, throw.thrown) for throw in film.throws()] == [(1, (True, True)), (2, (True, True))]


def test_one_pig_can_be_thrown_while_the_other_stays():
    again = (Pose.SNOUTER, 200, 290)
    film = first_throw().hold(1, LEFT).throw(again, staying=[LEFT]).hold(1, again, LEFT)
    _, second = film.throws()
    assert (poses(second), second.thrown) == ([Pose.SNOUTER, Pose.SIDE], (True, False))


def test_pigs_dropped_a_moment_apart_are_one_throw():
    film = Film().hold(0.5).throw(LEFT).hold(0.5, LEFT).throw(RIGHT, staying=[LEFT]).hold(1, LEFT, RIGHT)
    assert [throw.thrown for throw in film.throws()] == [(True, True)]


def test_a_late_topple_amends_the_throw():
    [throw] = first_throw().hold(1, LEFT, (Pose.RAZORBACK, 310, 204)).throws()
    assert (throw.id, poses(throw), throw.thrown) == (1, [Pose.SIDE, Pose.RAZORBACK], (True, True))
    assert throw.time > 2.5


def test_a_pig_turned_over_much_later_changes_nothing():
    [throw] = first_throw().hold(5, LEFT, RIGHT).hold(1, LEFT, (Pose.RAZORBACK, 310, 204)).throws()
    assert poses(throw) == [Pose.SIDE, Pose.TROTTER]


def test_pigs_that_were_only_hidden_were_not_thrown():
    assert len(first_throw().hold(1).hold(1, LEFT, RIGHT).throws()) == 1


def test_pigs_that_lie_there_at_the_start_were_not_thrown():
    assert Film().hold(2, LEFT, RIGHT).throws() == []
    assert Film().hold(2, level=0).hold(2, LEFT, RIGHT).throws() == []
    assert [
        throw.id
        for throw in Film().hold(2, LEFT, RIGHT).hold(1).throw(LEFT, RIGHT).hold(1, LEFT, RIGHT).throws()
    ] == [1]


def test_the_end_closes_a_throw_only_if_its_pigs_are_still():
    assert Film().hold(0.5).throw(LEFT, RIGHT).throws() == []
    assert len(Film().hold(0.5).throw(LEFT, RIGHT).hold(0.1, LEFT, RIGHT).throws()) == 1


def test_a_video_that_breaks_off_gives_its_throws_first():
    film = first_throw()

    def frames():
        yield from film.frames
        raise HogEyeError("cut off")

    throws = final_throws(frames(), film)
    assert next(throws).id == 1
    with pytest.raises(HogEyeError):
        next(throws)


def test_resting_pigs_are_not_read_again():
    short, long = first_throw(), first_throw().hold(5, LEFT, RIGHT)
    short.throws(), long.throws()
    assert long.reads == short.reads


def test_the_phase_follows_the_throw():
    film, phases = first_throw().hold(1), []
    follower = ThrowFollower(film)
    for frame in film.frames:
        follower.update(frame)
        phases += [follower.phase] if phases[-1:] != [follower.phase] else []
    assert phases == [Phase.READY, Phase.ROLLING, Phase.READ, Phase.READY]
