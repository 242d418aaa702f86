"""The last few seconds of motion: where hands were, and the trails of loose things that may be pigs."""

import math
from collections import deque
from dataclasses import dataclass, field
from enum import Enum, auto
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ...core.geometry import Box
from .changes import Changes
from .thresholds import FLIGHT, REACH


class Sample(NamedTuple):
    time: float
    changes: Changes
    pause: float  # since the frame before
    pig_span: float  # 0 until one is known
    visit: int  # counts the times that a hand has come into view


class Leg(Enum):
    """How a thing got from one stop to the next."""

    FREE = auto()  # clear of any hand
    CARRIED = auto()  # in step with a hand, as a fingertip or a shadow would be too
    UNCLEAR = auto()


class Stop(NamedTuple):
    sample: Sample
    box: Box
    leg: Leg = Leg.UNCLEAR


class Flight(NamedTuple):
    length: float = 0.0  # in spans
    start: float = math.inf


class Approach(NamedTuple):
    """What was seen of a pig just before it came to rest."""

    flight: Flight = Flight()
    visit: int | None = None  # of a hand that was at it, or uncovered it
    free_at: float = 0  # when that hand last was, or else when the pig stopped
    was_carried: bool = False
    follows_lost_frames: bool = False


@dataclass(eq=False)
class Trail:
    """One loose thing, from frame to frame. It has a stop for each place where it was seen."""

    stops: list[Stop]
    is_pig: bool = False  # whether the networks have made it out as one
    seen: Sample = field(init=False)  # most recently

    def __post_init__(self) -> None:
        self.seen = self.stops[0].sample

    @property
    def box(self) -> Box:
        return self.stops[-1].box

    @property
    def moved_at(self) -> float:
        return self.stops[-1].sample.time

    def was_carried_to(self, place: Box) -> bool:
        last = [stop for stop in self.stops if stop.leg is not Leg.UNCLEAR][-2:]
        return [stop.leg for stop in last] == [Leg.CARRIED] * 2 and last[-1].box.apart(place) < REACH.topple

    def flight(self, until: float = math.inf) -> Flight:
        """Since a hand last carried it. A box that flickers to and fro gains little length."""
        stops: list[Stop] = []
        for before, stop in pairwise(self.stops):
            if stop.sample.time <= until and stop.leg is not Leg.UNCLEAR:
                stops += before, stop
                if stop.leg is Leg.CARRIED:
                    stops.clear()
        if not stops:
            return Flight()
        steps = sum(before.box.apart(stop.box) for before, stop in zip(stops[::2], stops[1::2], strict=True))
        extent = max(end.box.apart(stop.box) for end in (stops[0], stops[-1]) for stop in stops)
        # One jump may be from one flicker to another, unless it is all that a slow camera could catch.
        is_lone = len(stops) == 2 and stops[1].sample.pause < FLIGHT.slow_camera
        return Flight(min(steps, 2 * extent) * (not is_lone), stops[0].sample.time)

    def expected(self, time: float) -> Box:
        """Where it would be, had it kept going."""
        if len(self.stops) < 2 or self.seen.time > self.moved_at:
            return self.box
        before = self.stops[-2]
        share = (time - self.moved_at) / (self.moved_at - before.sample.time)
        return self.box.shifted(np.subtract(self.box.centre, before.box.centre) * min(share, 3))

    def extend(self, sample: Sample, box: Box) -> None:
        is_regrouped = box.shared_area(self.box) > 0.85 * min(box.area, self.box.area)
        if box.apart(self.box) > FLIGHT.step and not is_regrouped:
            # A thing that went unseen meanwhile may be another thing.
            was_seen = sample.time - self.seen.time < sample.pause + 0.05
            leg = (
                _leg(self.stops[-1].sample.changes, self.box, sample.changes, box)
                if was_seen
                else Leg.UNCLEAR
            )
            recent = (stop for stop in self.stops[:-1] if stop.sample.time > sample.time - FLIGHT.memory)
            self.stops = [*recent, self.stops[-1], Stop(sample, box, leg)]
        self.seen = sample

    @property
    def has_left_the_view(self) -> bool:
        if self.flight().length < FLIGHT.sure or self.seen.time > self.moved_at:
            return False
        if self.seen.changes.hand_gap(self.box) < FLIGHT.carried:  # It may be a fingertip.
            return False
        ahead, (width, height) = (
            self.expected(self.moved_at + max(0.07, 2 * self.seen.pause)).widened(0.3),
            self.seen.changes.size,
        )
        return min(ahead.left, ahead.top, width - ahead.right, height - ahead.bottom) < 0


class MotionHistory:
    def __init__(self) -> None:
        self.samples, self.trails = deque[Sample](), list[Trail]()
        self.hand_at = self.flight_at = -math.inf  # when each was last seen
        self.visit = 0

    def add(self, time: float, pause: float, changes: Changes, pig_span: float) -> None:
        if changes.has_hand:
            self.visit += (
                not (self.samples and self.samples[-1].changes.has_hand) and time - self.hand_at > 0.1
            )
            self.hand_at = time
        self.samples.append(sample := Sample(time, changes, pause, pig_span, self.visit))
        while self.samples[0].time < time - FLIGHT.memory - pause:
            self.samples.popleft()
        self.trails = [trail for trail in self.trails if trail.seen.time >= self.samples[0].time]
        self._link(sample)

    def forget_flights(self) -> None:
        """Once they have ended in a verdict, so that no pig is credited with one again."""
        for trail in self.trails:
            del trail.stops[:-1]

    def _link(self, sample: Sample) -> None:
        """Each thing continues the trail that expected it most nearly, or starts one."""
        things = [
            box.widened(max(sample.pig_span / box.span - 1, 0) / 2)
            for box in sample.changes.things
            if box.span > 0.5 * sample.pig_span
        ]
        live = [trail for trail in self.trails if sample.time - trail.seen.time < FLIGHT.unseen]
        links = [
            (min(box.apart(trail.box), box.apart(trail.expected(sample.time))), trail, box)
            for trail in live
            for box in things
        ]
        for miss, trail, box in sorted(links, key=lambda link: link[0]):
            reach = min(FLIGHT.speed * (sample.time - trail.seen.time), 6)
            if box in things and miss < reach and 0.33 < box.span / trail.box.span < 3:
                things.remove(box)
                trail.extend(sample, box)
                if trail.moved_at == sample.time and trail.flight().length > FLIGHT.sure:
                    self.flight_at = sample.time
        self.trails += [Trail([Stop(sample, box)]) for box in things]

    def approach_to(self, pig: Box, rest: float) -> Approach:
        """For a pig that has lain there since `rest`."""
        trails = [
            each
            for each in self.trails
            if each.moved_at > rest - FLIGHT.longest and each.box.apart(pig) < 1.5
        ]
        hand = self._hand_that_left(pig, rest)
        return Approach(
            max((trail.flight(rest + 0.05) for trail in trails), default=Flight()),
            hand and hand.visit,
            hand.time if hand else rest,
            any(trail.was_carried_to(pig) for trail in trails),
            any(each.pause > FLIGHT.lost_frames and rest - 0.3 <= each.time <= rest for each in self.samples),
        )

    def _hand_that_left(self, pig: Box, rest: float) -> Sample | None:
        """The last moment of a hand that was at the pig as it stopped, or that uncovered it."""
        before = [sample for sample in self.samples if sample.time <= rest + 0.1]
        touch = next((each for each in before[::-1] if each.changes.hand_gap(pig) < REACH.touch), None)
        if touch is None or rest - touch.time < REACH.just_left:
            return touch
        # The networks may be slow to make out a pig that has lain there ever since.
        there = [
            any(pig.apart(thing) < 0.3 for thing in sample.changes.things)
            for sample in before
            if touch.time < sample.time < rest
        ]
        return touch if sum(there) >= 0.7 * len(there) > 0 else None


def _leg(then: Changes, start: Box, now: Changes, end: Box) -> Leg:
    step, gap_before, gap = end.apart(start), then.hand_gap(start), now.hand_gap(end)
    if max(gap_before, gap) < FLIGHT.carried:
        hand_moved = max(abs(then.hand_gap(end) - gap), abs(now.hand_gap(start) - gap_before))
        if abs(gap - gap_before) < 0.2 + 0.2 * step and hand_moved > 0.4 * step:
            return Leg.CARRIED
    # A hand that keeps still carries nothing, however near it is.
    clear = FLIGHT.clear if now.hands_differ(then) else FLIGHT.clear_of_still_hand
    return Leg.FREE if min(gap_before, gap) > clear else Leg.UNCLEAR
