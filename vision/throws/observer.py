"""Watching the table frame by frame, running each network only when it has something new to see."""

import math
from collections import deque
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ...core.frames import Frame
from ...core.geometry import Box
from ...core.reading import HogReading, Reading
from ...core.tray import Tray
from ..reader import Reader
from ..scene.model import SceneModel
from ..scene.motion import SAME_LOOK, differ
from ..scene.tray.pen import choose_pen
from .arrivals import Arrival, How, arrivals_of
from .changes import Changes, as_background
from .decisions import Evidence
from .thresholds import FLIGHT, PACE, REACH
from .tracks import Explain, RestingPig, Track
from .trails import Motion

_KEPT_SECONDS = 0.3
_RESTLESS_BACKGROUND, _STALE_BACKGROUND = 1.5, 10.0  # seconds: under sway or bands, and whatever goes on
_HUGE = 2.0  # times the span of a pig that has settled: a fist may pass for a pig, but not by its size


class Observer:
    def __init__(
        self, reader: Reader, scene: SceneModel, first: Frame, warm_up: float, explain: Explain
    ) -> None:
        self._reader, self.scene, self.frame = reader, replace(scene, rules_out=self._rules_out), first
        self.tracks, self.motion = [Track(f"pig {number}", explain) for number in (1, 2)], Motion()
        self.glimpse = Reading()  # the newest glance
        self._pigs: list[RestingPig] = []  # in sight, or under a hand
        self._spares: list[RestingPig] = []  # pigs that are not in play, and things that pass for pigs
        self._settled, self._warm_until = first, first.time + warm_up  # the frame of the last decision
        self._frames = deque([first])  # the newest first
        self._thumbnail, self._background = first.thumbnail, as_background(first.pixels)
        self.changes = self._calm = reader.changes(first.pixels, self._background, 0)
        self._changed_at = self._stirred_at = self._background_at = first.time
        self._looked_at = self._glanced_at = self._searched_at = self._tray_at = -math.inf

    @property
    def pigs(self) -> list[RestingPig]:
        return [pig for pig in self._pigs if pig.is_visible]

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
        pigs, lying = self.pigs, [track.spot for track in self.tracks if not track.is_away]
        return any(pig not in lying for pig in pigs) or (
            len(pigs) < 2 and self.motion.flight_at > self._settled.time
        )

    @property
    def still_for(self) -> float:
        """With fewer than two pigs at rest, any loose thing on the move may be the other."""
        stops = [pig.since for pig in self.pigs]
        return self.frame.time - max(stops + [self.motion.flight_at + PACE.frame] * (len(stops) < 2))

    @property
    def rolled_for(self) -> float:
        """The seconds of the longest flight since the last decision."""
        flights = (
            trail.moved_at - trail.flight().start
            for trail in self.motion.trails
            if trail.moved_at > self._settled.time
        )
        return max(flights, default=0)

    def see(self, frame: Frame) -> None:
        pause, self.frame = frame.time - self.frame.time, frame
        self._frames.appendleft(frame)
        while self._frames[-1].time < frame.time - _KEPT_SECONDS:
            self._frames.pop()
        if changed := differ(frame.thumbnail, self._thumbnail):
            self._thumbnail, self._changed_at = frame.thumbnail, frame.time
        # A pig missed in one frame may be found in the next, so a quiet table is looked at now and then.
        due = frame.time - self._looked_at >= (PACE.dozing_glance if self.is_dozing else PACE.glance)
        if due or not self.is_dozing:
            self._follow_pigs()
            if changed or due:
                self._note_changes(pause)
            if self._tray_at == -math.inf:
                self._find_tray()
            for pig in self.pigs:
                if (
                    frame.time - pig.since < PACE.rest
                ):  # after which it is kept, however long the decision waits
                    pig.approach = self.motion.approach_to(pig.box, pig.since)
            glimpsed = self._glance() if due else None
            for track in self.tracks:
                track.update(frame.time, self.changes, self.motion, glimpsed)
        self._keep_background()

    def judge(self) -> tuple[Reading, SceneModel, list[RestingPig]]:
        """A close look at the newest frame; what it would teach; and the pig for each of its hogs."""
        self._find_tray()
        # Frames from before the last change, or a swaying camera's, would blur the pigs.
        pictures = [frame.pixels for frame in self._frames if frame.time >= self._changed_at][:3]
        reading, scene = self._reader.judge(pictures, self.scene)
        pigs = self._take_in(reading.hogs)
        return self.judge() if self._set_aside_spares() else (reading, scene, pigs)

    def evidence(self, pigs: Sequence[RestingPig], is_last: bool) -> Evidence:
        """With the last frame, there is nothing more to wait for."""
        now, motion = self.frame.time, self.motion
        arrivals = arrivals_of(self.tracks, pigs, self.frame.pixels)
        moved = [each.pig for each in arrivals if each.pig is not each.track.spot]
        # What moved before a hand had taken any pig was the hand's doing.
        taken_at = min(
            (each.emptied_at for each in self.tracks if each.touched and each.is_away), default=-math.inf
        )
        start = max(
            self._settled.time,
            taken_at,
            min((pig.since for pig in moved), default=motion.flight_at) - FLIGHT.longest,
        )
        strays = [
            trail
            for trail in motion.trails
            if start < trail.flight().start < math.inf and all(trail.box.apart(pig.box) > 1 for pig in pigs)
        ]
        calm = now - max(motion.hand_at, motion.flight_at, *(pig.since for pig in moved))
        is_in_reach = any(self.changes.hand_gap(pig.box) < REACH.touch for pig in moved)
        return Evidence(
            now,
            self.tracks,
            arrivals,
            strays,
            math.inf if is_last else calm,
            is_in_reach and not is_last,
            any(
                pig.approach.flight.length > FLIGHT.sure for pig in pigs[2:] if pig.since > self._settled.time
            ),
            motion.moments[-1].visit if self.changes.has_hand else None,
        )

    def settle(self, arrivals: Sequence[Arrival], reading: Reading, is_throw: bool) -> None:
        """The pigs' places become their tracks', from which the next decision starts."""
        for arrival, hog in zip(arrivals, reading.hogs, strict=False):
            if arrival.how is How.STAYED and arrival.track.spot:
                arrival.pig.first_look = arrival.track.spot.first_look
            arrival.pig.hog, arrival.pig.lay_there = hog, False
            if arrival.how is not How.STAYED:
                arrival.track.put_down_at = (
                    -math.inf if is_throw or arrival.how is How.KNOCKED else arrival.pig.since
                )
            arrival.track.rest(arrival.pig, f"it {arrival.how}")
        for track in self.tracks:
            if is_throw and track.is_away:
                track.lose("it wasn't seen to land")
        in_play, self._settled = [arrival.pig for arrival in arrivals], self.frame
        if len(in_play) == 2:
            self._spares += [pig for pig in self.pigs if pig not in in_play]
            self.scene = replace(self.scene, pig_span=min(pig.box.span for pig in in_play))
        self._pigs = in_play

    def use_tray(self, finds_tray: bool, drawn: Tray | None) -> None:
        if not (finds_tray and self.scene.finds_tray):
            self.scene = replace(self.scene, finds_tray=finds_tray, pen=drawn, tray_search=None)
        self._tray_at = self._looked_at = -math.inf
        self._spares = []

    def _follow_pigs(self) -> None:
        spots = [track.spot for track in self.tracks if track.spot and not track.is_away]
        covered = [pig for pig in self._pigs + spots if not pig.is_visible]
        for pig in dict.fromkeys([*self._pigs, *spots, *self._spares]):
            pig.follow(self.frame)
        pigs = list(filter(self._may_be_there, dict.fromkeys([*self._pigs, *spots])))
        # A pig that looks as it did again outranks what was made of it while it was partly covered.
        lying = [pig for pig in pigs if pig.is_visible and pig in covered]
        lying += spots if sum(spot.is_visible for spot in spots) == 2 else []
        self._pigs = [pig for pig in pigs if pig in lying or not any(_overlap(each, pig) for each in lying)]
        self._spares = list(filter(self._may_be_there, self._spares))

    def _may_be_there(self, pig: RestingPig) -> bool:
        """One that had settled may only be covered for a while."""
        if any(track.spot is pig and track.is_away for track in self.tracks):
            return False
        had_settled = pig.seen_at - pig.since >= PACE.rest
        return pig.is_visible or (had_settled and self.frame.time - pig.seen_at < PACE.background_with_hand)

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
        if any(box.shared_area(spare.box) > 0.6 * box.area for spare in self._spares):
            return True
        is_huge = box.span > _HUGE * (self.scene.pig_span or math.inf)
        return self.changes.is_in_hand(box) or (is_huge and self.changes.is_a_hand(box))

    def _glance(self) -> list[Box] | None:
        self._looked_at = now = self.frame.time
        known = [pig.box for pig in self.pigs + self._spares]
        stopped = (each.box for each in self.motion.trails if each.moved_at < each.seen.time == now)
        is_new = any(
            all(not box.shared_area(pig) for pig in known) and not self._rules_out(box) for box in stopped
        )
        has_gone = any(track.may_have_gone(self.changes) for track in self.tracks)
        # A search costs three quick looks, so it is made once each time that the picture comes to rest.
        is_calm = self.quiet > 0 or now - self._stirred_at > PACE.glance
        thorough = not self.scene.pig_span or (is_calm and self._searched_at < self._stirred_at)
        is_idle = now - self._glanced_at >= PACE.idle_glance or (thorough and self.scene.pig_span)
        if not (is_new or has_gone or (len(self.pigs) < 2 and is_idle)):
            return None
        self._glanced_at, self._searched_at = now, now if thorough else self._searched_at
        self.glimpse = self._reader.glance(self.frame.pixels, self.scene, thorough)
        self._take_in(self.glimpse.hogs)
        self._set_aside_spares()
        return [hog.box for hog in self.glimpse.hogs]

    def _take_in(self, hogs: Sequence[HogReading]) -> list[RestingPig]:
        others, found = self.pigs, []
        for hog in hogs:
            twin = max(others, key=lambda pig: pig.box.iou(hog.box), default=None)
            if twin and twin.box.iou(hog.box) > 0.5:
                others.remove(twin)
                twin.hog = hog if all(track.spot is not twin for track in self.tracks) else twin.hog
                found.append(twin)
            else:
                found.append(self._new_pig(hog))
        # One in sight that is not found again where another now is, was a poor outline of the same pigs.
        self._pigs = found + [
            pig
            for pig in self._pigs
            if pig not in found and not (pig.is_visible and any(_overlap(pig, each) for each in found))
        ]
        return found

    def _new_pig(self, hog: HogReading) -> RestingPig:
        pig = RestingPig(hog, list(self._frames))
        pig.approach = self.motion.approach_to(pig.box, pig.since)
        was_there = (
            not self._is_at_a_spot(pig)
            and pig.snapshot.find(self._settled.pixels, hog.box.centre, 0.3)[0] > SAME_LOOK
        )
        pig.lay_there = was_there or pig.since <= self._warm_until
        return pig

    def _is_at_a_spot(self, pig: RestingPig) -> bool:
        return any(track.spot and track.spot.box.apart(pig.box) < REACH.topple for track in self.tracks)

    def _set_aside_spares(self) -> bool:
        """Pigs that lay outside the tray, and things that were passed over beside the two in play."""
        pen, has_both = self.scene.pen, all(track.spot for track in self.tracks)
        spares = [
            pig
            for pig in self.pigs
            if pig.lay_there
            and not self._is_at_a_spot(pig)
            and (has_both or (pen and not pen.holds(pig.box.centre)))
        ]
        self._pigs, self._spares = [pig for pig in self._pigs if pig not in spares], self._spares + spares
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
            self._background, self._background_at = as_background(frame.pixels), frame.time
            self.changes = self._calm = Changes(np.zeros_like(self.changes.hands), (), frame.size)
            self.scene = self.scene.having_seen(frame.pixels, [pig.box for pig in self.pigs])
            if self.quiet:
                self._find_tray()


def _overlap(first: RestingPig, second: RestingPig) -> bool:
    return first.box.shared_area(second.box) > 0.6 * min(first.box.area, second.box.area)
