import numpy as np

from hogeye.core.frames import Frame
from hogeye.vision.capture.freezes import FreezeDetector


class Stream:
    """Ten frames a second, of a grey table with a bright thing on it."""

    def __init__(self, level=100):
        self.detector, self._rng, self._frames = FreezeDetector(), np.random.default_rng(0), 0
        self._table, self._left = np.full((90, 160, 3), level, np.uint8), 0
        self._picture = self._table

    def still(self, seconds):
        return [self._send(self._noisy()) for _ in range(round(10 * seconds))]

    def move(self):
        self._left += 20
        return self._send(self._noisy())

    def repeat(self, seconds):
        return [self._send(self._picture.copy()) for _ in range(round(10 * seconds))]

    def _noisy(self):
        picture = self._table + self._rng.integers(0, 3, self._table.shape, np.uint8)
        picture[30:50, self._left : self._left + 20] = 220
        return picture

    def _send(self, picture):
        self._picture, self._frames = picture, self._frames + 1
        return self.detector.admits(Frame(picture, self._frames / 10))


def test_a_still_table_with_a_sensors_noise_never_freezes():
    stream = Stream()
    assert all(stream.still(70)) and not stream.detector.is_frozen


def test_five_seconds_of_one_picture_are_a_freeze_which_the_next_picture_ends():
    stream = Stream()
    stream.still(1)
    assert all(stream.repeat(4.8)) and not stream.detector.is_frozen
    assert not stream.repeat(0.4)[-1] and stream.detector.is_frozen
    assert stream.move() and not stream.detector.is_frozen


def test_pigs_frozen_in_flight_are_not_shown_to_be_at_rest():
    stream = Stream()
    stream.still(1)
    assert stream.move() and not any(stream.repeat(2)) and stream.move()


def test_a_stream_that_repeats_a_still_table_between_key_frames_is_given_longer():
    stream = Stream()
    for seconds in (2, 7, 7, 25, 59):
        assert all(stream.still(0.2) + stream.repeat(seconds))
    assert stream.move() and all(stream.repeat(59))  # Its pigs come to rest in identical frames.
    stream.repeat(2)
    assert stream.detector.is_frozen


def test_freezes_that_end_in_a_jump_earn_no_more_time_and_no_trust():
    stream = Stream()
    for _ in range(6):
        stream.still(1)
        stream.repeat(3)
        stream.move()
    assert not any(stream.repeat(5.1)) and stream.detector.is_frozen


def test_short_repeats_of_a_still_table_dont_add_up_and_are_forgotten():
    stream = Stream()
    for _ in range(6):
        stream.still(1)
        stream.repeat(3)
    for calm, wait in ((1, 12), (31, 5)):
        stream.still(calm)
        assert all(stream.repeat(wait - 0.2)) and not stream.repeat(0.4)[-1] and stream.detector.is_frozen


def test_in_a_feed_with_no_noise_pigs_come_to_rest_in_identical_frames():
    stream = Stream()
    stream.repeat(2)
    assert stream.move() and all(stream.repeat(2))


def test_a_slow_camera_in_a_faster_stream_earns_no_more_time():
    stream = Stream()
    for _ in range(20):
        stream.still(0.1)
        stream.repeat(0.2)
    stream.repeat(5)
    assert stream.detector.is_frozen


def test_a_black_picture_is_left_to_its_own_advice():
    stream = Stream(level=0)
    assert all(stream.repeat(10)) and not stream.detector.is_frozen
