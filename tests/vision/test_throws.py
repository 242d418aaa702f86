"""The follower, on videos cut together from the demo's tray and pigs, which slide in flat."""

from itertools import islice
from types import SimpleNamespace
from unittest.mock import Mock

import cv2
import numpy as np
import pytest

from hogeye.core.errors import HogEyeError
from hogeye.core.frames import Frame
from hogeye.core.tray_choice import FIND_IT, NO_TRAY
from hogeye.core.video import Video
from hogeye.datasets.sim import props
from hogeye.datasets.sim.lighting import random_lighting
from hogeye.datasets.sim.scene import PinholeCamera
from hogeye.datasets.sim.sprites import Sprite
from hogeye.rules.hogs import Contact, Place, Pose
from hogeye.vision.capture.sources import DEMO_CLIP
from hogeye.vision.throws.follower import Phase, ThrowFollower
from hogeye.vision.throws.replay import final_throws

LEFT, RIGHT = (Pose.SIDE, 300, 220), (Pose.TROTTER, 480, 250)
MOVED = (Pose.RAZORBACK, 330, 160)
OUTSIDE, AWAY = (Pose.RAZORBACK, 50, 120), (400, 900)


@pytest.fixture(scope="module")
def kit(reader):
    empty, *rests = (
        cv2.copyMakeBorder(cv2.resize(frame.pixels, (640, 360)), 45, 45, 80, 80, cv2.BORDER_REPLICATE)
        for frame in islice(Video.from_file(DEMO_CLIP).frames(), 0, 230, 110)
    )
    pigs = {}
    for picture in rests:
        for hog in reader.read(picture).hogs:
            cover = cv2.fillPoly(np.zeros(picture.shape[:2], np.uint8), [np.int32(hog.outline)], 255)
            layers = np.dstack([picture * (cover[..., None] > 0), cover, cover * 0])
            pigs[hog.pose] = Sprite(layers, np.eye(3)[:2]).moved(np.negative(hog.box.centre))
    rng = np.random.default_rng(3)
    hand = props.hand(rng)
    camera = PinholeCamera.aimed(hand.position, 500, 0, 0, 1000, (0, 0))
    heading = camera.rotation[:2] @ hand.rotation[:, 0]
    camera = PinholeCamera.aimed(hand.position, 500, 0, -np.pi / 2 - np.arctan2(*heading[::-1]), 1000, (0, 0))
    return SimpleNamespace(
        reader=reader, table=empty, pigs=pigs, hand=Sprite.of(hand, camera, random_lighting(rng), rng, 300)
    )


class Film:
    def __init__(self, kit, *lying, rate=30):
        self.kit, self.rate, self.frames, self.lying = kit, rate, [], list(lying)
        self.wait(0.5)

    def wait(self, seconds, moving=lambda share: (), hand=None, held=None, spoil=None):
        count = round(seconds * self.rate)
        for share in np.arange(1, count + 1) / count:
            picture = self.kit.table.copy()
            for pose, *spot in [*self.lying, *moving(share)]:
                self.kit.pigs[pose].moved(spot).lay_on(picture)
            if hand:
                self.kit.hand.moved(hand(share)).lay_on(picture)
            for pose, *offset in held or ():
                self.kit.pigs[pose].moved(hand(share) + offset).lay_on(picture)
            self.frames.append(
                Frame(spoil(picture, share) if spoil else picture, len(self.frames) / self.rate)
            )
        return self

    def throw(self, *pigs, start=(-40, 200), seconds=0.5):
        def flying(share):
            return [
                (pose, *between(np.add(start, (0, 70 * n)), end)(share))
                for n, (pose, *end) in enumerate(pigs)
            ]

        self.wait(seconds, flying)
        self.lying += pigs
        self.stopped_at = self.frames[-1].time
        return self

    def reach(self, spot, then, seconds=0.4):
        self.wait(seconds, hand=between(AWAY, spot))
        self.lying = then
        return self.wait(seconds, hand=between(spot, AWAY))

    def pick_up(self, *pigs):
        for pig in pigs:
            self.reach(pig[1:], [other for other in self.lying if other != pig])
        return self.wait(0.3)

    def throws(self, **options):
        return list(final_throws(self.frames, ThrowFollower(self.kit.reader, **options)))


def between(start, end):
    return lambda share: np.add(start, np.subtract(end, start) * share)


@pytest.fixture
def thrown(kit):
    return Film(kit).throw(LEFT, RIGHT).wait(1)


def hogs(throw):
    return {(hog["pose"], hog["place"], hog["thrown"]) for hog in throw.as_json("")["hogs"]}


BOTH_THROWN = {(Pose.SIDE, Place.INSIDE, True), (Pose.TROTTER, Place.INSIDE, True)}


@pytest.mark.parametrize("rate", [10, 30, 60])
def test_a_throw_is_reported_once_soon_after_it_rests(kit, rate):
    film = Film(kit, rate=rate).throw(LEFT, RIGHT).wait(1)
    [throw] = film.throws()
    assert (throw.id, hogs(throw)) == (1, BOTH_THROWN) and throw.reading.tray
    assert 0.1 < throw.time - film.stopped_at <= 0.28


def test_the_same_result_in_the_same_place_is_a_second_throw(thrown):
    throws = thrown.pick_up(LEFT, RIGHT).throw(LEFT, RIGHT).wait(0.5).throws()
    assert [(throw.id, hogs(throw)) for throw in throws] == [(1, BOTH_THROWN), (2, BOTH_THROWN)]


def test_one_pig_can_be_thrown_while_the_other_stays(thrown):
    _, second = thrown.pick_up(RIGHT).throw((Pose.RAZORBACK, 420, 170)).wait(0.5).throws()
    assert hogs(second) == {(Pose.SIDE, Place.INSIDE, False), (Pose.RAZORBACK, Place.INSIDE, True)}


def test_a_jostled_pig_was_not_thrown(thrown):
    thrown.pick_up(RIGHT).throw((Pose.RAZORBACK, 232, 215))
    thrown.lying.remove(LEFT)
    thrown.throw((Pose.SIDE_DOT, 400, 230), start=LEFT[1:]).wait(0.5)
    _, second = thrown.throws()
    assert hogs(second) == {(Pose.SIDE_DOT, Place.INSIDE, False), (Pose.RAZORBACK, Place.INSIDE, True)}


def test_pigs_dropped_a_moment_apart_are_one_throw(kit):
    [throw] = Film(kit).throw(LEFT).wait(0.5).throw(RIGHT).wait(0.5).throws()
    assert hogs(throw) == BOTH_THROWN and "count" not in [doubt.about for doubt in throw.reading.doubts]


@pytest.mark.parametrize(("after", "pose"), [(0.5, Pose.RAZORBACK), (4, Pose.TROTTER)])
def test_a_late_topple_amends_the_throw_unless_it_is_long_over(thrown, after, pose):
    thrown.wait(after).lying[1] = (Pose.RAZORBACK, 486, 254)
    [throw] = thrown.wait(0.5).throws()
    assert hogs(throw) == {(Pose.SIDE, Place.INSIDE, True), (pose, Place.INSIDE, True)}


def shaken(picture, share):
    return np.roll(picture, round(45 * share + 20 * (1 - share) * np.sin(20 * share)), axis=1)


def set_down(film, seconds=0.4):
    film.pick_up(LEFT, RIGHT).reach(MOVED[1:], [MOVED], seconds).wait(0.2)
    return film.reach((520, 290), [MOVED, (Pose.SIDE_DOT, 520, 290)], seconds)


NO_THROWS = {
    "turned": lambda film: film.reach(RIGHT[1:], [LEFT, (Pose.RAZORBACK, 484, 250)]),
    "set down one at a time": lambda film: set_down(film),
    "set down slowly": lambda film: set_down(film, seconds=2),
    "in a palm": lambda film: film.pick_up(LEFT, RIGHT).wait(
        2.5,
        hand=lambda share: between(AWAY, (400, 220))(min(1, 5 * share, 5 - 5 * share)),
        held=[(Pose.SIDE, -32, 0), (Pose.TROTTER, 32, 0)],
    ),
    "hand passing": lambda film: film.wait(1, hand=between((-200, 230), (1000, 230))),
    "light": lambda film: film.wait(1, spoil=lambda picture, _: picture // 3),
    "focus": lambda film: film.wait(
        1, spoil=lambda picture, share: cv2.blur(picture, (1 + int(30 * share),) * 2)
    ),
    "bump": lambda film: film.wait(0.5, spoil=shaken).wait(1, spoil=lambda picture, _: shaken(picture, 1)),
}


@pytest.mark.parametrize("name", NO_THROWS)
def test_what_is_no_throw_changes_nothing(thrown, name):
    [throw] = NO_THROWS[name](thrown).wait(0.7).throws()
    assert hogs(throw) == BOTH_THROWN and throw.time < 1.3


@pytest.mark.parametrize(("apart", "unsure"), [(75, True), (170, False)])
def test_two_pigs_from_under_one_hand_are_a_throw_unsure_if_side_by_side(thrown, apart, unsure):
    pigs = [(Pose.RAZORBACK, 400, 300 - apart), (Pose.SIDE_DOT, 400, 300)]
    first, second = thrown.pick_up(LEFT, RIGHT).reach((400, 190), pigs).wait(0.5).throws()
    assert hogs(second) == {(pose, Place.INSIDE, True) for pose, *_ in pigs}
    assert (first.is_unsure, second.is_unsure) == (False, unsure)


def test_one_pig_from_under_a_hand_is_an_unsure_throw(thrown):
    _, second = thrown.pick_up(RIGHT).reach((420, 170), [LEFT, (Pose.RAZORBACK, 420, 170)]).wait(0.5).throws()
    assert hogs(second) == {(Pose.SIDE, Place.INSIDE, False), (Pose.RAZORBACK, Place.INSIDE, True)}
    assert second.is_unsure


def test_an_escaped_pig_that_is_fetched_back_is_no_throw(kit):
    film = Film(kit).throw(LEFT, (Pose.TROTTER, 900, 330)).wait(0.5)
    [throw] = film.reach(RIGHT[1:], [LEFT, RIGHT]).wait(0.5).throws()
    assert hogs(throw) == {(Pose.SIDE, Place.INSIDE, True), (None, Place.ESCAPED, True)}


def test_pigs_that_were_set_down_can_be_counted_once(kit, thrown):
    follower = ThrowFollower(kit.reader)
    assert len(list(final_throws(set_down(thrown).wait(0.5).frames, follower))) == 1 and follower.set_down
    throw = follower.count_set_down()
    assert hogs(throw) == {(Pose.RAZORBACK, Place.INSIDE, True), (Pose.SIDE_DOT, Place.INSIDE, True)}
    assert (throw.id, follower.set_down, follower.count_set_down()) == (2, False, None)


@pytest.mark.parametrize("how", ["dropped", "frozen", "after the pigs have gone"])
def test_a_landing_after_lost_frames_is_an_unsure_throw_and_no_topple(thrown, how):
    if how == "after the pigs have gone":
        thrown.lying = []
    kept = len(thrown.wait(0.1).frames)
    thrown.wait(1.5).lying = [(Pose.RAZORBACK, 315, 235), (Pose.SIDE_DOT, 465, 235)]
    if how != "frozen":
        thrown.frames[kept:] = [None] * 45
    thrown.frames = list(filter(None, thrown.wait(0.5).frames))
    first, second = thrown.throws()
    assert hogs(first) == BOTH_THROWN and second.is_unsure
    assert hogs(second) == {(Pose.RAZORBACK, Place.INSIDE, True), (Pose.SIDE_DOT, Place.INSIDE, True)}


def test_both_pigs_in_new_poses_on_their_old_spots_at_once_are_an_unsure_throw(thrown):
    thrown.lying = [(Pose.RAZORBACK, *LEFT[1:]), (Pose.SIDE_DOT, *RIGHT[1:])]
    first, second = thrown.wait(0.5).throws()
    assert hogs(first) == BOTH_THROWN and second.is_unsure


def test_one_pig_thrown_again_while_the_picture_froze_is_an_unsure_throw(thrown):
    thrown.lying = [LEFT, (Pose.RAZORBACK, 420, 170)]
    first, second = thrown.wait(0.5).throws()
    assert hogs(first) == BOTH_THROWN and second.is_unsure and sorted(second.thrown) == [False, True]


def test_touching_pigs_that_a_finger_parts_at_once_stay_touching(kit):
    film = Film(kit).throw(LEFT, (Pose.TROTTER, 345, 222)).wait(0.6)
    [throw] = film.reach((375, 222), [LEFT, (Pose.TROTTER, 385, 222)], 0.25).wait(0.7).throws()
    assert throw.reading.contact is Contact.TOUCHING


@pytest.mark.parametrize("holds_them", [False, True])
def test_a_hand_that_keeps_still_for_long_over_the_pigs_or_with_them_is_no_throw(kit, holds_them):
    pigs = (Pose.SIDE, 400, 150), (Pose.TROTTER, 400, 300)
    film, held = Film(kit, rate=10).throw(*pigs).wait(1), None
    if holds_them:
        film, held = film.pick_up(*pigs), [(Pose.SIDE, -32, 0), (Pose.TROTTER, 32, 0)]
    for seconds, start, end in (
        (0.5, AWAY, (400, 180)),
        (6, (400, 180), (400, 180)),
        (0.5, (400, 180), AWAY),
    ):
        film.wait(seconds, hand=between(start, end), held=held)
    assert len(film.wait(1).throws()) == 1


def die(path):
    def draw(picture, share):
        corner = np.int32(path(share))
        return cv2.rectangle(picture, corner - 17, corner + 17, (235, 235, 235), cv2.FILLED)

    return draw


def test_a_die_that_rolls_by_while_a_pig_is_held_is_no_sure_throw(thrown):
    _, *others = thrown.pick_up(RIGHT).wait(0.8, spoil=die(between((-30, 130), (850, 160)))).wait(1).throws()
    assert all(throw.is_unsure for throw in others)


def test_a_die_that_is_toyed_with_does_not_let_a_throw_overwrite_the_last(kit):
    film = Film(kit, rate=15).wait(4, spoil=die(lambda share: (740, 225 + 120 * np.sin(25 * share))))
    film.throw(LEFT, RIGHT).wait(1.5).reach((390, 235), []).wait(0.5).throw(MOVED, RIGHT).wait(0.5)
    assert [throw.id for throw in film.throws()] == [1, 2]


@pytest.mark.parametrize(("roll", "pose"), [(0.5, Pose.TROTTER), (2.4, Pose.RAZORBACK)])
def test_in_slow_motion_a_pig_may_topple_later(kit, roll, pose):
    film = Film(kit, rate=15).throw(LEFT, RIGHT, seconds=roll).wait(5.5)
    film.lying[1] = (Pose.RAZORBACK, 486, 254)
    [throw] = film.wait(0.5).throws()
    assert hogs(throw) == {(Pose.SIDE, Place.INSIDE, True), (pose, Place.INSIDE, True)}


def test_a_pig_may_land_against_a_spare_one(kit):
    assert (
        len(Film(kit, OUTSIDE, rate=15).throw((Pose.SIDE, 60, 165), start=(700, 150)).wait(1).throws()) == 1
    )


def banded(picture, time, axis=0, depth=0.2):
    gains = 1 + depth * np.sin(
        2 * np.pi * (np.indices(picture.shape[:2])[axis] / (150 if axis else 40) + 2.3 * time)
    )
    return cv2.convertScaleAbs(picture * gains[..., None].astype(np.float32))


def swayed(picture, time):
    warp = cv2.getRotationMatrix2D((400, 225), 0.6 * np.sin(1.7 * time), 1)
    warp[:, 2] += 9 * np.sin(np.array([3.1, 2.3]) * time)
    return cv2.warpAffine(picture, warp, picture.shape[1::-1], borderMode=cv2.BORDER_REPLICATE)


SPOILERS = {"bands": banded, "bands sideways": lambda *given: banded(*given, axis=1), "sway": swayed}


@pytest.mark.parametrize("name", SPOILERS)
def test_throws_are_followed_through_a_bad_picture(kit, name):
    film = Film(kit, rate=15).throw(LEFT, RIGHT).wait(1).pick_up(RIGHT).throw((Pose.RAZORBACK, 420, 170))
    film.frames = [Frame(SPOILERS[name](each.pixels, each.time), each.time) for each in film.wait(0.5).frames]
    first, second = film.throws()
    assert hogs(first) == BOTH_THROWN and not second.is_unsure
    assert hogs(second) == {(Pose.SIDE, Place.INSIDE, False), (Pose.RAZORBACK, Place.INSIDE, True)}


BAD_PICTURES = {
    "shakes": lambda picture, time: np.roll(picture, round(14 * np.sin(25 * time)), axis=0),
    "bands": lambda picture, time: banded(picture // 2, time, depth=0.7),
}


@pytest.mark.parametrize("cause", [*BAD_PICTURES, None])
def test_a_picture_that_is_too_bad_to_follow_has_its_cause_named(kit, cause):
    follower, spoil = ThrowFollower(kit.reader), BAD_PICTURES.get(cause, swayed)
    for frame in Film(kit, LEFT, RIGHT, rate=15).wait(1).frames:
        follower.update(Frame(spoil(frame.pixels, frame.time), frame.time))
    assert cause in follower.picture_fault if cause else follower.picture_fault is None


def test_each_change_of_state_and_each_decision_is_explained(kit, thrown):
    follower = ThrowFollower(kit.reader, explain=True)
    list(final_throws(thrown.pick_up(LEFT, RIGHT).frames, follower))
    lines = [text for _, text in follower.explanation]
    states = [line.split()[2].strip(",") for line in lines if line.startswith("pig 1")]
    assert states == ["flying", "resting", "hidden", "held"]
    assert any(line.startswith("thrown: A pig was seen to fly.") for line in lines)


def test_pigs_that_lie_there_at_the_start_were_not_thrown(kit):
    assert Film(kit, LEFT, RIGHT).wait(1).throws() == []
    assert [
        throw.id
        for throw in Film(kit, LEFT, RIGHT).pick_up(LEFT, RIGHT).throw(LEFT, RIGHT).wait(0.5).throws()
    ] == [1]


@pytest.mark.parametrize(("finds_tray", "place"), [(True, Place.ESCAPED), (False, Place.INSIDE)])
def test_a_pig_outside_the_tray_has_escaped(kit, finds_tray, place):
    [throw] = (
        Film(kit)
        .throw(OUTSIDE, LEFT, start=(700, 150))
        .wait(0.5)
        .throws(tray=FIND_IT if finds_tray else NO_TRAY)
    )
    assert hogs(throw) == {(Pose.SIDE, Place.INSIDE, True), (Pose.RAZORBACK, place, True)}
    assert bool(throw.reading.tray) is finds_tray


def test_a_pig_that_flies_out_of_view_has_escaped(kit):
    [throw] = Film(kit).throw(LEFT, (Pose.TROTTER, 900, 330)).wait(0.5).throws()
    assert hogs(throw) == {(Pose.SIDE, Place.INSIDE, True), (None, Place.ESCAPED, True)}
    assert (throw.reading.score.total, throw.reading.doubts) == (1, ())


def test_a_pig_thrown_again_may_fly_out_of_view(thrown):
    _, second = thrown.pick_up(RIGHT).throw((Pose.TROTTER, 900, 330), start=(-40, 120)).wait(0.5).throws()
    assert hogs(second) == {(Pose.SIDE, Place.INSIDE, False), (None, Place.ESCAPED, True)}


@pytest.mark.parametrize(
    "vanishing", [[], [(Pose.TROTTER, 450, 310)]], ids=["never seen", "behind the near wall"]
)
def test_a_pig_that_is_not_accounted_for_is_asked_about(kit, vanishing):
    film = Film(kit).throw(LEFT, *vanishing)
    film.lying = [LEFT]
    [throw] = film.wait(0.6).throws()
    assert throw.reading.score is None and [doubt.about for doubt in throw.reading.doubts] == ["count"]


def test_a_third_pig_is_ignored_outside_the_tray_and_asked_about_inside(kit):
    [throw] = Film(kit, OUTSIDE).throw(LEFT, RIGHT).wait(0.5).throws()
    assert hogs(throw) == BOTH_THROWN and "count" not in [doubt.about for doubt in throw.reading.doubts]
    [throw] = Film(kit, (Pose.RAZORBACK, 400, 160)).throw(LEFT, RIGHT).wait(0.5).throws()
    assert "count" in [doubt.about for doubt in throw.reading.doubts]


def test_a_third_pig_that_was_taken_away_hides_none_that_lands_in_its_place(kit):
    film = Film(kit).throw(LEFT, RIGHT, MOVED).wait(0.5).pick_up(LEFT, RIGHT, MOVED)
    for pair in ((MOVED, RIGHT), (LEFT, RIGHT)):
        film.throw(*pair).wait(0.5).pick_up(*pair)
    assert [len(throw.reading.hogs) for throw in film.throws()] == [3, 2, 2]


def test_a_spare_pig_does_not_stand_in_for_a_missing_one(kit):
    [throw] = Film(kit, OUTSIDE).throw(LEFT).wait(0.5).throws()
    assert throw.reading.score is None


def test_a_nudged_tray_is_followed_and_a_hand_does_not_bend_it(kit, thrown):
    follower = ThrowFollower(kit.reader)

    def floor_after(film):
        for frame in film.frames:
            follower.update(frame)
        return np.mean(follower.reading.tray.floor, axis=0)

    before, seen = floor_after(thrown), len(thrown.frames)
    thrown.wait(0.3, hand=between(AWAY, (230, 260))).wait(1.5, hand=lambda _: (230, 260))
    assert floor_after(SimpleNamespace(frames=thrown.frames[seen:])) == pytest.approx(before, abs=1)
    seen = len(thrown.frames)
    thrown.wait(1, spoil=lambda picture, _: np.roll(picture, 30, axis=1))
    assert floor_after(SimpleNamespace(frames=thrown.frames[seen:])) == pytest.approx(
        np.add(before, (30, 0)), abs=5
    )


def test_the_end_closes_a_throw_only_if_its_pigs_are_still(kit):
    assert Film(kit).throw(LEFT, RIGHT).throws() == []
    assert len(Film(kit).throw(LEFT, RIGHT).wait(0.1).throws()) == 1


def test_a_video_that_breaks_off_gives_its_throws_first(kit, thrown):
    def frames():
        yield from thrown.frames
        raise HogEyeError("cut off")

    throws = final_throws(frames(), ThrowFollower(kit.reader))
    assert next(throws).id == 1
    with pytest.raises(HogEyeError):
        next(throws)


def test_every_frame_of_a_fast_video_is_shown_though_not_all_are_followed(kit):
    frames, shown = [Frame(np.full((360, 640, 3), 50 + 9 * n, np.uint8), n / 120) for n in range(8)], []
    assert not list(final_throws(frames, ThrowFollower(kit.reader), shown.append))
    assert [frame.pixels[200, 600, 0] for frame in shown] == [50 + 9 * n for n in range(8)]


def test_the_phase_follows_the_throw(kit, thrown):
    follower, phases = ThrowFollower(kit.reader), []
    for frame in thrown.reach((390, 235), []).wait(0.7).frames:
        follower.update(frame)
        phases += [follower.phase] if phases[-1:] != [follower.phase] else []
    assert phases == [Phase.READY, Phase.ROLLING, Phase.READ, Phase.HAND, Phase.READY]


def test_a_still_table_is_hardly_looked_at(kit, thrown):
    eye = Mock(wraps=kit.reader)
    follower = ThrowFollower(eye)
    for frame in thrown.wait(1).frames:
        follower.update(frame)
    eye.reset_mock()
    for number in range(1, 301):
        assert not follower.update(Frame(frame.pixels, frame.time + number / 30))
    assert eye.changes.call_count == len(eye.method_calls) <= 7
    assert len(follower.reading.hogs) == 2


def test_a_larger_size_is_taken_up_between_throws(kit, thrown):
    first = len(thrown.wait(1).frames)
    thrown.wait(0.5).pick_up(LEFT, RIGHT).throw(LEFT, RIGHT).wait(1)
    thrown.frames[first:] = [
        Frame(cv2.resize(frame.pixels, None, fx=1.5, fy=1.5), frame.time) for frame in thrown.frames[first:]
    ]
    small, large = (max(hog.box.right for hog in throw.reading.hogs) for throw in thrown.throws())
    assert large == pytest.approx(1.5 * small, rel=0.02)
