"""Watching the table frame by frame, running each network only when it has something new to see."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ...core.frames import Frame
from ...core.geometry import Box
from ...core.reading import Reading
from ...core.tray import Tray
from ..reader import Reader
from ..scene.model import SceneModel
from ..scene.motion import changed_pixels, differ
from ..scene.tray.pen import choose_pen
from .arrivals import Arrival, How
from .changes import Changes, as_background
from .resting import RestingPig, RestingPigs, is_at
from .thresholds import FLIGHT, PACE, REACH
from .tracks import Explain, Track
from .trails import MotionHistory

_RESTLESS_BACKGROUND, _STALE_BACKGROUND = 1.5, 10.0  # seconds: under sway or bands, and whatever goes on
_HUGE = 2.0  # times the span of a pig that has settled: a fist may pass for a pig, but not by its size


class Observer:
    def __init__(
        self, reader: Reader, scene: SceneModel, first: Frame, warm_up: float, explain: Explain
    ) -> None:
        self._reader, self.scene, self.frame = reader, replace(scene, rules_out=self._rules_out), first
        self.tracks, self.motion = [Track(f"pig {number}", explain) for number in (1, 2)], MotionHistory()
        self.glimpse = Reading()  # the newest glance
        self.resting = RestingPigs(first, warm_up)
        self._thumbnail, self._background = first.thumbnail, as_background(first.pixels)
        self.changes = self._calm = self._idle = reader.changes(first.pixels, self._background, 0)
        # `_idle` has the hands that kept still for so long that they are part of the background.
        self._changed_at = self._stirred_at = self._background_at = first.time
        self._looked_at = self._glanced_at = self._searched_at = self._tray_at = -math.inf

    @property
    def pigs(self) -> list[RestingPig]:
        return self.resting.visible

    @property
    def quiet(self) -> float:
        """For how many seconds the picture hasn't changed."""
        return self.frame.time - self._changed_at

    @property
    def is_dozing(self) -> bool:
        return self.quiet >= PACE.doze

    @property
    def has_news(self) -> bool:
        """Whether there is anything to decide on: a pig in a new place, or a flight while one is missing."""
        has_flown = len(self.pigs) < 2 and self.motion.flight_at > self.resting.settled.time
        return has_flown or any(pig not in self._lying for pig in self.pigs)

    @property
    def still_for(self) -> float:
        """With fewer than two pigs at rest, any loose thing on the move may be the other."""
        stops = [pig.since for pig in self.pigs]
        return self.frame.time - max(stops + [self.motion.flight_at + PACE.frame] * (len(stops) < 2))

    def see(self, frame: Frame) -> None:
        pause, self.frame = frame.time - self.frame.time, frame
        self.resting.keep(frame)
        if changed := differ(frame.thumbnail, self._thumbnail):
            self._thumbnail, self._changed_at = frame.thumbnail, frame.time
        # A pig missed in one frame may be found in the next, so a quiet table is looked at now and then.
        due = frame.time - self._looked_at >= (PACE.dozing_glance if self.is_dozing else PACE.glance)
        if due or not self.is_dozing:
            self.resting.follow(self._lying, self.motion, self.changes)
            # While both pigs lie in plain view, a hand need not be followed from frame to frame.
            is_in_play = not all(track.spot in self.pigs for track in self.tracks)
            if due or (changed and is_in_play):
                self._note_changes(pause)
            if self._tray_at == -math.inf:
                self._find_tray()
            glimpsed = self._glance() if due else None
            for track in self.tracks:
                track.update(frame.time, self.changes, self.motion, glimpsed)
                if track.spot and track.is_away:
                    self.resting.forget(track.spot)
        self._keep_background()

    def judge(self) -> tuple[Reading, SceneModel, list[RestingPig]]:
        """A close look at the newest frame; what it would teach; and the pig for each of its hogs."""
        self._find_tray()
        # Frames from before the last change, or a swaying camera's, would blur the pigs.
        pictures = [frame.pixels for frame in self.resting.frames if frame.time >= self._changed_at][:3]
        reading, scene = self._reader.judge(pictures, self.scene)
        pigs = self.resting.take_in(reading.hogs, self._spots, self.motion)
        if self._set_aside_spares():  # The reader may have taken one for a pig in play.
            reading, scene = self._reader.judge(pictures, self.scene)
            pigs = self.resting.take_in(reading.hogs, self._spots, self.motion)
        return reading, scene, pigs

    def settle(self, arrivals: Sequence[Arrival], reading: Reading, is_throw: bool) -> None:
        """The pigs' places become their tracks', from which the next decision starts."""
        for (track, pig, how), hog in zip(arrivals, reading.hogs, strict=False):
            pig.hog, pig.lay_there = hog, False
            if how is not How.STAYED:
                track.put_down_at = -math.inf if is_throw or how is How.KNOCKED else pig.since
            elif track.spot:
                pig.first_look = track.spot.first_look
            track.rest(pig, f"it {how}")
        for track in self.tracks:
            if is_throw and track.is_away:
                track.lose("it wasn't seen to land")
        self.resting.settle([arrival.pig for arrival in arrivals])
        if len(arrivals) == 2:
            self.motion.forget_flights()
            self.scene = replace(self.scene, pig_span=min(pig.box.span for pig in self.pigs))

    def use_tray(self, finds_tray: bool, drawn: Tray | None) -> None:
        if not (finds_tray and self.scene.finds_tray):
            self.scene = replace(self.scene, finds_tray=finds_tray, pen=drawn, tray_search=None)
        self._tray_at = self._looked_at = -math.inf
        self.resting.spares = []

    @property
    def _spots(self) -> list[RestingPig]:
        return [track.spot for track in self.tracks if track.spot]

    @property
    def _lying(self) -> list[RestingPig]:
        return [track.spot for track in self.tracks if track.spot and not track.is_away]

    def _note_changes(self, pause: float) -> None:
        spans = [pig.box.span for pig in self.pigs]
        span = self.scene.pig_span or min(spans, default=0)
        self.changes = changes = self._reader.changes(self.frame.pixels, self._background, span)
        for pig in self.pigs:
            changes.clear(pig.box)
        self.motion.add(self.frame.time, pause, changes, span)
        has_moved = any(trail.moved_at == self.frame.time and trail.stops[1:] for trail in self.motion.trails)
        if has_moved or changes.hands_differ(self._calm):
            self._stirred_at, self._calm = self.frame.time, changes

    def _rules_out(self, box: Box) -> bool:
        """Whether what is there is a spare pig, a hand, or in one."""
        spares = (spare.box for spare in self.resting.spares if spare.is_visible)
        if any(box.shared_area(spare) > 0.6 * box.area for spare in spares):
            return True
        if self._idle.is_in_hand(box) and not any(
            box.shared_area(each) for each in (*self.changes.things, *(pig.box for pig in self.pigs))
        ):
            return True
        is_huge = box.span > _HUGE * (self.scene.pig_span or math.inf)
        return self.changes.is_in_hand(box) or (is_huge and self.changes.is_a_hand(box))

    def _glance(self) -> list[Box] | None:
        """Gives where there may be pigs, if it looks."""
        self._looked_at = now = self.frame.time
        known = [pig.box for pig in self.pigs + self.resting.spares]
        stopped = (each.box for each in self.motion.trails if each.moved_at < each.seen.time == now)
        is_new = any(
            all(not box.shared_area(pig) for pig in known) and not self._rules_out(box) for box in stopped
        )
        flying = [each for each in self.motion.trails if each.moved_at == now == self.motion.flight_at]
        is_new |= (
            bool(flying)
            and not any(each.is_pig for each in flying)
            and bool(self._spots)
            and any(each.is_away for each in self.tracks)
        )
        has_gone = any(spot.may_have_gone(self.changes) for spot in self._lying)
        # A search costs three quick looks, so it is made once each time that the picture comes to rest.
        is_calm = self.quiet > 0 or now - self._stirred_at > PACE.glance
        thorough = not self.scene.pig_span or (is_calm and self._searched_at < self._stirred_at)
        is_idle = now - self._glanced_at >= PACE.idle_glance or (thorough and self.scene.pig_span)
        if not (is_new or has_gone or (len(self.pigs) < 2 and is_idle)):
            return None
        self._glanced_at, self._searched_at = now, now if thorough else self._searched_at
        self.glimpse = self._reader.glance(self.frame.pixels, self.scene, thorough)
        self.resting.take_in(self.glimpse.hogs, self._spots, self.motion)
        self._set_aside_spares()
        boxes = [hog.box for hog in self.glimpse.hogs]
        for trail in flying:
            trail.is_pig |= any(trail.box.apart(box) < REACH.topple for box in boxes)
        return boxes + [spot.box for spot in self._lying if self._idle.hand_gap(spot.box) < REACH.touch]

    def _set_aside_spares(self) -> bool:
        """Pigs that lay outside the tray, and things that were passed over beside the two in play."""
        pen, spots = self.scene.pen, self._spots
        noticed = (pig for pig in self.pigs if pig.lay_there and not is_at(pig, spots))
        spares = [pig for pig in noticed if len(spots) == 2 or (pen and not pen.holds(pig.box.centre))]
        self.resting.set_aside(spares)
        return bool(spares)

    def _find_tray(self, despite_hand: bool = False) -> bool:
        """Look for the tray, if anything has changed since the last look. Tells whether it has been moved."""
        pen, changes = self.scene.pen, self.changes
        covered = changes.hand_over(pen.box) if pen else changes.hands.mean() > 0.05
        if not self.scene.finds_tray or self._tray_at >= self._changed_at or (covered and not despite_hand):
            return False
        scene, self._tray_at = self._reader.find_trays(self.frame.pixels, self.scene), self.frame.time
        found = choose_pen(scene.trays, [pig.box for pig in self.pigs], pen)
        # A hand may bend the outline, but can't shift the whole of it.
        if (moved := bool(pen and found and found.is_shifted(pen))) or not covered:
            self.scene = replace(scene, pen=found)
        return moved

    def _keep_background(self) -> None:
        """Take the table's look, and the tray's place, from a picture in which nothing is going on."""
        frame, age = self.frame, self.frame.time - self._background_at
        calm = max(self.quiet, frame.time - self._stirred_at if age > _RESTLESS_BACKGROUND else 0)
        is_due = calm >= PACE.background and self._background_at <= self._changed_at
        if is_due and self.changes.has_hand and calm < PACE.background_with_hand:
            # The rim of a nudged tray may pass for a hand.
            is_due = self.quiet >= PACE.background and self._find_tray(despite_hand=True)
        is_stale = age > _STALE_BACKGROUND and frame.time - self.motion.flight_at > FLIGHT.longest
        if is_due or (is_stale and self._background_at <= self._changed_at) or self.scene.background is None:
            self._tray_at = (
                min(self._tray_at, self._background_at) if self.changes.has_hand else self._tray_at
            )
            background = as_background(frame.pixels)
            is_as_before = ~changed_pixels(background, self._background)[::2, ::2]
            self._idle = Changes(self.changes.hands | (self._idle.hands & is_as_before), (), frame.size)
            self._background, self._background_at = background, frame.time
            self.changes = self._calm = Changes(np.zeros_like(self.changes.hands), (), frame.size)
            self.scene = self.scene.having_seen(frame.pixels, [pig.box for pig in self.pigs])
            if self.quiet:
                self._find_tray()
