import numpy as np

from hogeye.core.frames import Frame
from hogeye.vision.capture.freezes import FreezeDetector


class Feed:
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
    feed = Feed()
    assert all(feed.still(70)) and not feed.detector.is_frozen


def test_five_seconds_of_one_picture_are_a_freeze_which_the_next_picture_ends():
    feed = Feed()
    feed.still(1)
    assert all(feed.repeat(4.8)) and not feed.detector.is_frozen
    assert not feed.repeat(0.4)[-1] and feed.detector.is_frozen
    assert feed.move() and not feed.detector.is_frozen


def test_pigs_frozen_in_flight_are_not_shown_to_be_at_rest():
    feed = Feed()
    feed.still(1)
    assert feed.move() and not any(feed.repeat(2)) and feed.move()


def test_a_stream_that_repeats_a_still_table_between_key_frames_is_given_longer():
    feed = Feed()
    for seconds in (2, 8, 8, 30, 59):
        assert all(feed.still(0.2) + feed.repeat(seconds))
    assert feed.move() and all(feed.repeat(59))  # Its pigs come to rest in identical frames.
    feed.repeat(2)
    assert feed.detector.is_frozen


def test_a_slow_camera_in_a_faster_stream_earns_no_more_time():
    feed = Feed()
    for _ in range(20):
        feed.still(0.1)
        feed.repeat(0.2)
    feed.repeat(5)
    assert feed.detector.is_frozen


def test_a_black_picture_is_left_to_its_own_advice():
    feed = Feed(level=0)
    assert all(feed.repeat(10)) and not feed.detector.is_frozen
