"""One throw in a simulated game: planning it, and filming it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np
from scipy.spatial.transform import Rotation

from ...core.frames import Frame
from ...core.geometry import Array, turn_about_z
from .arrange import UP, moved
from .chance import Rng, pick
from .film_set import FilmSet
from .hands import Hand, Path
from .physics import Flight, Launch, Physics
from .scene import Pig
from .stage import SIZE

_LEAD = 0.3  # seconds in which the hand comes in
_LEAST_SEEN = 0.15  # seconds of flight in plain view


@dataclass(frozen=True, eq=False)
class Toss:
    lying: Sequence[Pig]  # on the table already. Their flights come first.
    flights: Sequence[Flight]
    hand: tuple[Hand, Path] | None = None

    @property
    def rest(self) -> float:
        """Seconds from the start of its filming to its last movement."""
        return _LEAD + max((flight.duration for flight in self.flights if flight.start < np.inf), default=0)

    def film(self, film: FilmSet) -> Iterator[Frame]:
        moving, origin = [flight for flight in self.flights if flight.start < np.inf], film.time + _LEAD
        cuts = {-_LEAD, max(self.rest, self.hand[1].duration if self.hand else 0) - _LEAD}
        cuts |= {time for flight in moving for time in (flight.start, flight.duration)}
        for begin, end in pairwise(sorted(cuts)):

            def draw(picture: Array, time: float, begin: float = begin) -> None:
                for flight in moving:
                    if flight.start <= begin < flight.duration:
                        film.draw_moving(picture, flight.at, begin + time)
                if self.hand:
                    self.hand[0].draw(picture, self.hand[1], _LEAD + begin + time)

            film.lay(self._lying_at(begin))
            yield from film.shoot(origin + end - film.time, draw)
        film.lay(self._lying_at(self.rest))

    def is_seen(self, film: FilmSet, flight: Flight) -> bool:
        """A throw that the hand hides from start to end looks just like pigs being put down."""
        step, end, seen = 0.025, film.pixel_of(flight.pig.body.centre), 0.0
        for time in np.arange(flight.start, flight.duration, step):
            body = flight.at(time)
            pixel, length = film.pixel_of(body.centre), film.stage.pig_pixels
            if np.linalg.norm(pixel - end) > 0.5 * length and film.stage.is_plain(body):
                seen += step * (
                    not self.hand or not self.hand[0].is_near(pixel - self.hand[1].at(_LEAD + time), length)
                )
        return seen >= _LEAST_SEEN

    def _lying_at(self, time: float) -> list[Pig]:
        pigs = []
        for index, flight in enumerate(self.flights):
            if time < flight.start:
                pigs += self.lying[index : index + 1]
            elif time >= flight.duration:
                pigs.append(flight.pig)
        return pigs


def random_toss(
    film: FilmSet, physics: Physics, hands: Sequence[Hand], stays: Sequence[Pig], delay: float, rng: Rng
) -> Toss:
    """From a hand over the table, or from out of view. One thrown pig, at least, ends in plain view."""
    middle = np.divide(SIZE, 2)
    while True:
        hand = pick(rng, hands) if rng.random() < 0.7 else None
        heading = hand.heading if hand else turn_about_z(rng.uniform(0, 7))[:, 0]
        target = stays[0].body.centre if stays and rng.random() < 0.4 else rng.normal(0, 15, 3)
        start = target * (1, 1, 0) - heading * rng.uniform(40, 130) + UP * rng.uniform(45, 70)
        while not hand and (np.abs(film.pixel_of(start) - middle) < middle * 1.1).all():
            start += UP * 12 - heading * 10
        velocity = (target - start) * (1, 1, 0) / np.sqrt(2 * start[2] / 9810) * rng.uniform(0.6, 1)
        launches = [Launch(pig.body) for pig in stays]
        for side in (-1, 1)[len(stays) :]:
            body = replace(film.stage.litter.body, rotation=Rotation.random(None, rng).as_matrix())
            body = moved(body, start + np.cross(UP, heading) * side * 15 - body.centre)
            launches.append(
                Launch(body, velocity + rng.normal(0, 50, 3), rng.normal(0, 15, 3), delay * (side > 0))
            )
        toss = Toss(stays, physics.fly(launches))
        if hand:
            release, linger = film.pixel_of(start), delay + rng.uniform(0.05, 0.6)
            away = hand.out_of_view(release)
            path = Path.through(away, (_LEAD, release), (linger, release), (rng.uniform(0.25, 0.5), away))
            toss = replace(toss, hand=(hand, path))
        thrown = toss.flights[len(stays) :]
        if any(film.stage.is_plain(flight.pig.body) and toss.is_seen(film, flight) for flight in thrown):
            return toss


def toppling(film: FilmSet, physics: Physics, rng: Rng) -> Toss | None:
    """The first pig falls into another pose."""
    first, second = film.pigs
    for _ in range(8 if film.stage.is_plain(first.body) else 0):
        flights = physics.fly([Launch(first.body, UP * 130, rng.normal(0, 22, 3)), Launch(second.body)])
        if flights and flights[0].pig.pose is not first.pose and film.stage.is_plain(flights[0].pig.body):
            return Toss(film.pigs, flights)
    return None
