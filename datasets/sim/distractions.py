"""All that happens at a simulated table which is not a throw."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from ...core.frames import Frame
from ...core.geometry import Array, unit
from . import props
from .arrange import moved
from .chance import Rng, pick
from .film_set import FilmSet
from .hands import Hand, Path
from .scene import Pig
from .stage import SIZE

Frames = Iterator[Frame]
_MIDDLE = np.divide(SIZE, 2)


class Distractions:
    def __init__(self, film: FilmSet, rng: Rng) -> None:
        self._film, self._rng = film, rng
        self._low, self._palm = Hand(film, rng, 3), Hand(film, rng, 30, by_palm=True, palm_up=True)
        self.by_kind: dict[str, Callable[[], Frames]] = {
            "place": lambda: self._place(rng.uniform(0.4, 0.7)),
            "slow place": lambda: self._place(rng.uniform(1.5, 3)),
            "turn": self._turn,
            "palm": self._hold_in_palm,
            "hand": lambda: self._pass(pick(rng, (self._low, self._palm))),
            "shadow": lambda: self._pass(self._palm.only_shadow(*rng.uniform((0.2, 1), (0.5, 7)))),
            "bump": self._bump,
            "light": self._switch_light,
            "hunt": self._hunt,
            "dice": self._dice,
        }

    def pick_up(self, pigs: Sequence[Pig]) -> Frames:
        film, seen = self._film, [pig for pig in pigs if self._film.stage.is_in_view(pig.body)]
        film.pigs = [pig for pig in film.pigs if pig in seen or pig not in pigs]
        if not seen:
            return
        stops = [film.pixel_of(pig.body.centre) for pig in seen]
        yield from self._move(self._low.out_of_view(stops[0]), stops[0], self._rng.uniform(0.25, 0.5))
        for pig, start, end in zip(seen, stops, [*stops[1:], self._low.out_of_view(stops[-1])], strict=True):
            film.lay([other for other in film.pigs if other is not pig])
            yield from self._move(start, end, self._rng.uniform(0.25, 0.5), carried=(pig, start))

    def two_laid(self, clear_of: Sequence[Pig] = ()) -> list[Pig]:
        pigs, stage = list(clear_of), self._film.stage
        while len(pigs) < len(clear_of) + 2:
            pig = stage.litter.resting(self._rng.normal(0, 40, 3))
            if stage.is_in_pen(pig) and all(
                np.linalg.norm(pig.body.centre - other.body.centre) > 26 for other in pigs
            ):
                pigs.append(pig)
        return pigs[-2:]

    def _place(self, seconds: float) -> Frames:
        film = self._film
        yield from self.pick_up(film.pigs)
        for pig in self.two_laid():
            # The pig is under the fingers, or shows beyond them.
            grip = film.pixel_of(pig.body.centre - self._low.heading * self._rng.uniform(-12, 14))
            yield from self._move(self._low.out_of_view(grip), grip, seconds, carried=(pig, grip))
            film.lay([*film.pigs, pig])
            yield from self._move(grip, self._low.out_of_view(grip), seconds * 0.6, self._rng.uniform(0, 0.5))

    def _turn(self) -> Frames:
        film = self._film
        for pig in [pig for pig in film.pigs if film.stage.is_in_pen(pig)][:1]:
            grip = film.pixel_of(pig.body.centre)
            yield from self._move(self._low.out_of_view(grip), grip, 0.4)
            turned = film.stage.litter.resting(pig.body.centre + self._rng.normal(0, 3, 3))
            film.lay([turned if other is pig else other for other in film.pigs])
            yield from self._move(grip, self._low.out_of_view(grip), self._rng.uniform(0.3, 1.5), pause=0.3)

    def _move(
        self,
        start: Array,
        end: Array,
        seconds: float,
        pause: float = 0,
        carried: tuple[Pig, Array] | None = None,
    ) -> Frames:
        """`carried` is a pig, and where the hand is when that is on its spot."""
        path, film = Path.through(start, (pause, start), (seconds, end)), self._film
        pig = carried and film.sprite(carried[0].body, film.stage.pig_pixels).moved(-carried[1])

        def draw(picture: Array, time: float) -> None:
            if pig:
                path.draw(pig, picture, time, film.shutter)
            self._low.draw(picture, path, time)

        yield from film.shoot(path.duration, draw)

    def _hold_in_palm(self) -> Frames:
        film, rng = self._film, self._rng
        yield from self.pick_up(film.pigs)
        stop, length = _MIDDLE + rng.normal(0, 60, 2), film.stage.pig_pixels
        away, across = self._palm.out_of_view(stop), unit(rng.normal(size=2)) * length * 0.65
        path, pigs = Path.through(away, (0.5, stop), (rng.uniform(0.8, 2), stop), (0.5, away)), []
        for side in (-1, 1):
            body = film.stage.litter.resting(np.zeros(3)).body
            pigs.append(film.sprite(body, length).moved(across * side - film.pixel_of(body.centre)))

        def draw(picture: Array, time: float) -> None:
            self._palm.draw(picture, path, time)
            for pig in pigs:
                path.draw(pig, picture, time, film.shutter)

        yield from film.shoot(path.duration, draw)

    def _pass(self, hand: Hand) -> Frames:
        stops = _MIDDLE + self._rng.normal(0, 130, (2, 2))
        legs = zip(self._rng.uniform(0.3, 0.7, 3), [*stops, hand.out_of_view(stops[1])], strict=True)
        path = Path.through(hand.out_of_view(stops[0]), *legs)
        yield from self._film.shoot(path.duration, lambda picture, time: hand.draw(picture, path, time))

    def _bump(self) -> Frames:
        """The picture shakes and ends up shifted, and the pigs slide a little."""
        film, rng, before = self._film, self._rng, self._film.knock
        shake, shift = (rng.normal(0, spread * film.stage.pig_pixels, 2) for spread in (0.6, 0.25))

        def draw(picture: Array, time: float) -> None:
            left = max(1 - time / 0.4, 0)
            film.knock = before + (shift - before / 2) * (1 - left) + shake * left * np.sin(40 * time)
            film.blur = 3 * left

        film.lay([replace(pig, body=moved(pig.body, rng.normal(0, 1, 3) * (1, 1, 0))) for pig in film.pigs])
        yield from film.shoot(0.6, draw)
        film.blur = 0

    def _switch_light(self) -> Frames:
        """The camera takes a moment to adapt."""
        film, jump = self._film, pick(self._rng, (0.35, 1.7))
        film.switch_light()
        yield from film.shoot(0.8, lambda _, time: setattr(film, "gain", jump ** max(1 - time / 0.7, 0)))
        film.gain = 1

    def _hunt(self) -> Frames:
        film, (swing, blur) = self._film, self._rng.uniform((0.1, 0), (0.5, 7))

        def draw(picture: Array, time: float) -> None:
            angle = time * np.pi / 1.5
            film.gain, film.blur = np.exp(swing * np.sin(4 * angle)), blur * np.sin(angle)

        yield from film.shoot(1.5, draw)
        film.gain, film.blur = 1, 0

    def _dice(self) -> Frames:
        """Two dice, coins or snacks roll in, lie there, and are gone at the next cut."""
        film, rng = self._film, self._rng
        ends = [pig.body.centre * (1, 1, 0) for pig in self.two_laid(clear_of=film.pigs)]
        things = [film.sprite(moved(props.small_prop(rng), end), film.stage.pig_pixels) for end in ends]
        start = unit(rng.normal(size=2)) * 800
        paths = [
            Path.through(start + rng.normal(0, 90, 2), (rng.uniform(0.5, 0.8), np.zeros(2))) for _ in things
        ]

        def draw(picture: Array, time: float) -> None:
            for thing, path in zip(things, paths, strict=True):
                path.draw(thing, picture, time, film.shutter)

        yield from film.shoot(1.4, draw)
