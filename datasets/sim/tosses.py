"""One throw in a simulated game: planning it, and filming it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import pairwise

import numpy as np
from scipy.spatial.transform import Rotation

from ...core.frames import Frame
from ...core.geometry import Array, turn_about_z
from ..script import Style
from .arrange import UP, moved
from .chance import Rng
from .film_set import FilmSet
from .hands import ON_PALM, Carried, Hand, Puppet, Trajectory
from .mesh import Body
from .physics import GRAVITY, Flight, Launch, Physics
from .scene import Pig
from .stage import SIZE

_STEP = 0.025  # seconds between two looks at what hides a pig


@dataclass(frozen=True, eq=False)
class Gesture:
    """What the hand does in a throw."""

    hand: Hand
    path: Trajectory
    lead: float  # seconds along the path until it lets go


@dataclass(frozen=True, eq=False)
class PlannedThrow:
    """Its times are in seconds from the release."""

    lying: Sequence[Pig]  # on the table already. Their flights come first.
    flights: Sequence[Flight]
    gesture: Gesture | None = None

    @property
    def style(self) -> Style:
        return "outside" if not self.gesture else "palm" if self.gesture.hand.grip == "open" else "drop"

    @property
    def lead(self) -> float:
        return self.gesture.lead if self.gesture else 0.3

    @property
    def rest(self) -> float:
        return max((flight.duration for flight in self.flights if flight.start < np.inf), default=0)

    def film(self, film: FilmSet) -> Iterator[Frame]:
        moving, release = [flight for flight in self.flights if flight.start < np.inf], film.time + self.lead
        cuts = {-self.lead, max(self.rest, self.gesture.path.duration - self.lead if self.gesture else 0)}
        cuts |= {time for flight in moving for time in (flight.start, flight.duration)}
        in_palm = self._in_palm(film)
        for begin, end in pairwise(sorted(cuts)):
            flying = [flight for flight in moving if flight.start <= begin < flight.duration]
            held = [carried for flight, carried in in_palm.items() if begin < flight.start]
            film.lay(self._lying_at(begin))
            draw = partial(self._draw, film, flying, held, begin)
            yield from film.shoot(release + end - film.time, draw)
        film.lay(self._lying_at(self.rest))

    def seconds_seen(self, film: FilmSet, flight: Flight, release: float) -> float:
        """For how long a pig is in plain view on its way, at least half a length from where it ends."""
        end, seen = film.pixel_of(flight.pig.body.centre), 0.0
        for time in np.arange(min(flight.start, flight.duration), flight.duration, _STEP):
            body = flight.at(time)
            away = np.linalg.norm(film.pixel_of(body.centre) - end) > 0.5 * film.stage.pig_pixels
            if away and film.stage.is_plain(body) and not self._is_hidden(film, body, release, time):
                seen += _STEP
        return seen

    def uncovered(self, film: FilmSet, release: float) -> float:
        """From their last movement on, when the pigs are first hidden by no hand and no lost frames."""
        time, pigs = self.rest, [pig for pig in self._lying_at(self.rest) if film.is_in_view(pig.body)]
        while time < self.rest + 5 and any(self._is_hidden(film, pig.body, release, time) for pig in pigs):
            time += _STEP
        return time

    def _is_hidden(self, film: FilmSet, body: Body, release: float, time: float) -> bool:
        gesture = self.gesture
        return film.feed.loses(release + time) or bool(
            gesture and gesture.hand.hides(gesture.path.at(self.lead + time), body)
        )

    def _in_palm(self, film: FilmSet) -> dict[Flight, tuple[Puppet, Trajectory]]:
        """The pigs that ride on an open palm until their flights start."""
        if not self.gesture or self.style != "palm":
            return {}
        riders, path = {}, self.gesture.path
        for flight in self.flights[len(self.lying) :]:
            body = flight.at(0)
            # Drawn on the table, so that its shadow lies right beside it.
            puppet = Puppet.of(film, moved(body, UP * 7 - body.centre), behind_walls=False)
            riders[flight] = puppet, path.shifted(body.centre - path.at(self.lead))
        return riders

    def _draw(
        self,
        film: FilmSet,
        flying: Sequence[Flight],
        held: Carried,
        begin: float,
        picture: Array,
        time: float,
    ) -> None:
        """The camera is above everything, so of two things in line the higher is in front."""
        time, gesture = begin + time, self.gesture
        hand_height = gesture.path.at(self.lead + time)[2] if gesture else 0
        above = [flight for flight in flying if flight.at(time).centre[2] > hand_height]
        for flight in flying:
            if flight not in above:
                film.draw_moving(picture, flight.at, time)
        if gesture and self.lead + time < gesture.path.duration:
            gesture.hand.draw_carrying(picture, gesture.path, self.lead + time, held)
        for flight in above:
            film.draw_moving(picture, flight.at, time)

    def _lying_at(self, time: float) -> list[Pig]:
        pigs = []
        for index, flight in enumerate(self.flights):
            if time < flight.start:
                pigs += self.lying[index : index + 1]
            elif time >= flight.duration:
                pigs.append(flight.pig)
        return pigs


class Thrower:
    """Aims at the middle of the pen, as a player would. Whatever comes of a throw is kept."""

    def __init__(self, film: FilmSet, physics: Physics, rng: Rng) -> None:
        self._film, self._physics, self._rng = film, physics, rng

    def throw(
        self, hand: Hand | None, stays: Sequence[Pig], delay: float, hand_at: Array | None = None
    ) -> PlannedThrow:
        """With no hand, from out of view. The second pig leaves after `delay` seconds."""
        film, rng = self._film, self._rng
        heading = hand.heading if hand else self._heading_from_outside()
        while True:
            target = stays[0].body.centre if stays and rng.random() < 0.4 else rng.normal(0, 12, 3)
            target = target * (1, 1, 0) - heading * rng.uniform(0, 25)  # short, since pigs roll on
            start, velocity = self._aim(hand, heading, target)
            launches = [Launch(pig.body) for pig in stays]
            for side in (-1, 1)[len(stays) :]:
                body = film.stage.litter.resting(np.zeros(3)).body
                if not hand or hand.grip != "open":
                    body = replace(body, rotation=Rotation.random(None, rng).as_matrix())
                body = moved(body, start + np.cross(UP, heading) * side * 14 - body.centre)
                launches.append(
                    Launch(body, velocity + rng.normal(0, 50, 3), rng.normal(0, 15, 3), delay * (side > 0))
                )
            if flights := self._physics.fly(launches):  # only a run that never settles is repeated
                return PlannedThrow(stays, flights, hand and self._gesture(hand, start, delay, hand_at))

    def topple(self) -> PlannedThrow | None:
        """The first pig falls into another pose."""
        (first, second), stage = self._film.pigs, self._film.stage
        for _ in range(8 if stage.is_plain(first.body) else 0):
            nudge = Launch(first.body, UP * 130, self._rng.normal(0, 22, 3))
            flights = self._physics.fly([nudge, Launch(second.body)])
            if flights and flights[0].pig.pose is not first.pose:
                return PlannedThrow(self._film.pigs, flights)
        return None

    def _heading_from_outside(self) -> Array:
        """Of three sides of the table, the one where the picture's edge is nearest."""
        headings = [turn_about_z(angle)[:, 0] for angle in self._rng.uniform(0, 2 * np.pi, 3)]
        return min(headings, key=lambda heading: np.linalg.norm(self._out_of_view(UP * 60, heading)))

    def _out_of_view(self, point: Array, heading: Array) -> Array:
        middle = np.divide(SIZE, 2)
        while (np.abs(self._film.pixel_of(point) - middle) < middle + self._film.stage.pig_pixels).all():
            point = point + UP * 4 - heading * 10
        return point

    def _aim(self, hand: Hand | None, heading: Array, target: Array) -> tuple[Array, Array]:
        """Where the pigs leave from, and the velocity that lands them on the target."""
        rng = self._rng
        if not hand:
            start, rise = self._out_of_view(target + UP * 60, heading), rng.uniform(200, 700)
        elif hand.grip == "open":
            palm = hand.over(target - heading * rng.uniform(70, 140), rng.uniform(45, 70))
            start, rise = palm + UP * ON_PALM, rng.uniform(250, 700)
        else:
            start, rise = hand.over(target - heading * rng.uniform(10, 100), rng.uniform(55, 90)), 0
        seconds = (rise + np.sqrt(rise**2 + 2 * GRAVITY * start[2])) / GRAVITY
        return start, (target - start) * (1, 1, 0) / seconds + UP * rise

    def _gesture(self, hand: Hand, start: Array, delay: float, hand_at: Array | None) -> Gesture:
        """It comes in, may shake the pigs, swings forward, lets go, lingers and withdraws."""
        rng, is_open = self._rng, hand.grip == "open"
        release = start - UP * ON_PALM if is_open else start + UP * 3
        ready = release - hand.heading * rng.uniform(10, 45) - UP * 10 * is_open
        legs = [(rng.uniform(0.25, 0.5), ready)]
        if rng.random() < 0.4:
            legs += [
                (0.09, ready + (hand.across * 12 + UP * 6) * (-1) ** n) for n in range(rng.integers(2, 7))
            ]
        legs += [(rng.uniform(0.1, 0.7) if is_open else 0.05, ready), (0.1, release)]
        lead, away = sum(seconds for seconds, _ in legs), hand.out_of_view(release)
        legs += [(delay + rng.uniform(0.05, 0.6), release), (rng.uniform(0.25, 0.5), away)]
        return Gesture(hand, Trajectory.through(away if hand_at is None else hand_at, *legs), lead)
