"""All that happens at a simulated table which is not a throw."""

from collections.abc import Callable, Generator, Iterator, Sequence
from dataclasses import replace

import numpy as np

from ...core.frames import Frame
from ...core.geometry import Array, unit
from . import props
from .arrange import UP, moved
from .chance import Rng, pick
from .film_set import FilmSet
from .hands import ON_PALM, Carried, Hand, Puppet, Trajectory
from .scene import Pig

Frames = Iterator[Frame]
_CLOSING = 0.12  # seconds in which a hand closes on pigs, or opens
_ONE_GRAB = 60  # millimetres: pigs that are nearer each other than this fit under one palm


class Distractions:
    def __init__(self, film: FilmSet, rng: Rng) -> None:
        self._film, self._rng = film, rng
        self._fingers, self._under, self._open = (
            Hand(film, rng, grip) for grip in ("fingers", "under", "open")
        )
        self.by_kind: dict[str, Callable[[], Frames]] = {
            "place": lambda: self._place(rng.uniform(0.4, 0.7)),
            "slow place": lambda: self._place(rng.uniform(1.5, 3)),
            "put back": self._put_back,
            "scoop": lambda: self._scoop_away(film.pigs),
            "turn": self._turn,
            "palm": self._hold_in_palm,
            "hand": lambda: self._pass(pick(rng, (self._fingers, self._open))),
            "shadow": lambda: self._pass(self._open.only_shadow(*rng.uniform((0.2, 1), (0.5, 7)))),
            "bump": self._bump,
            "light": self._switch_light,
            "hunt": self._hunt,
            "dice": self._dice,
        }

    def pick_up(self, pigs: Sequence[Pig]) -> Frames:
        """Takes them out of view: with the fingertips, or two of them in one grab."""
        if len(pigs) == 2 and self._rng.random() < 0.5:
            yield from self._scoop_away(pigs)
            return
        film, hand, carried = self._film, self._fingers, list[tuple[Puppet, Array]]()
        if not (seen := self._within_view(pigs)):
            return
        stops = [hand.over(pig.body.centre) for pig in seen]
        yield from self._move(hand, hand.out_of_view(stops[0]), stops[0], self._rng.uniform(0.25, 0.5))
        for pig, start, end in zip(seen, stops, [*stops[1:], hand.out_of_view(stops[-1])], strict=True):
            film.lay([other for other in film.pigs if other is not pig])
            # The pig that was picked up first has gone further into the hand.
            carried = [(puppet, offset - hand.heading * 22 + UP * 6) for puppet, offset in carried]
            carried.append((Puppet.of(film, pig.body), pig.body.centre - start))
            yield from self._move(hand, start, end, self._rng.uniform(0.25, 0.5), carried=carried)

    def scoop(self, hand: Hand, pigs: Sequence[Pig]) -> Generator[Frame, None, Array | None]:
        """Closes a palm-down hand on the pigs. Returns where that leaves it, if any was in view."""
        film, seen, position = self._film, self._within_view(pigs), None
        together = len(seen) == 2 and np.linalg.norm(seen[0].body.centre - seen[1].body.centre) < _ONE_GRAB
        for grab in [seen] if together else [[pig] for pig in seen]:
            stop = hand.over(np.mean([pig.body.centre for pig in grab], axis=0))
            seconds = self._rng.uniform(0.25, 0.5) if position is None else self._rng.uniform(0.12, 0.3)
            yield from self._move(
                hand, hand.out_of_view(stop) if position is None else position, stop, seconds
            )
            film.lay([pig for pig in film.pigs if pig not in grab])
            yield from self._close_or_open(hand, stop, grab, closing=True)
            position = stop
        return position

    def escaped(self) -> list[Pig]:
        film = self._film
        return [pig for pig in film.pigs if film.stage.has_escaped(pig) or not film.is_in_view(pig.body)]

    def return_escaped(self) -> Frames:
        """Each escaped pig is fetched, from out of view if need be, and set down in the pen."""
        film, hand = self._film, self._fingers
        for pig in self.escaped():
            others = [other for other in film.pigs if other is not pig]
            spot, seconds = self.laid(1, others)[0], self._rng.uniform(0.4, 0.9)
            if not self._within_view([pig]):
                yield from self._set_down(spot, seconds)
                continue
            start = hand.over(pig.body.centre)
            yield from self._move(hand, hand.out_of_view(start), start, self._rng.uniform(0.25, 0.5))
            film.lay(others)
            back = replace(pig, body=moved(pig.body, (spot.body.centre - pig.body.centre) * (1, 1, 0)))
            back, end = (
                back if film.stage.is_in_pen(back) and _is_down(back) else spot,
                hand.over(spot.body.centre),
            )
            held = [(Puppet.of(film, pig.body), pig.body.centre - start)]
            yield from self._move(hand, start, end, seconds, pause=0.1, carried=held)
            film.lay([*others, back])
            yield from self._move(hand, end, hand.out_of_view(end), 0.4, self._rng.uniform(0, 0.4))

    def laid(self, count: int, clear_of: Sequence[Pig] = ()) -> list[Pig]:
        """New pigs in the pen, as someone might set them down."""
        pigs, stage = list(clear_of), self._film.stage
        while len(pigs) < len(clear_of) + count:
            pig = stage.litter.resting(self._rng.normal(0, 40, 3))
            if stage.is_in_pen(pig) and all(
                np.linalg.norm(pig.body.centre - other.body.centre) > 26 for other in pigs
            ):
                pigs.append(pig)
        return pigs[-count:]

    def _within_view(self, pigs: Sequence[Pig]) -> list[Pig]:
        """Those of them that the camera sees. The others are taken off the table unseen."""
        film = self._film
        seen = [pig for pig in pigs if film.stage.is_in_view(pig.body)]
        if len(seen) < len(pigs):
            film.lay([pig for pig in film.pigs if pig in seen or pig not in pigs])
        return seen

    def _scoop_away(self, pigs: Sequence[Pig]) -> Frames:
        hand = self._under
        if (stop := (yield from self.scoop(hand, pigs))) is not None:
            yield from self._move(hand, stop, hand.out_of_view(stop), self._rng.uniform(0.25, 0.5))

    def _place(self, seconds: float) -> Frames:
        yield from self.pick_up(self._film.pigs)
        for pig in self.laid(2):
            yield from self._set_down(pig, seconds)

    def _set_down(self, pig: Pig, seconds: float) -> Frames:
        film, hand = self._film, self._fingers
        # The pig is under the fingers, or shows beyond them.
        grip = hand.over(pig.body.centre - hand.heading * self._rng.uniform(-10, 12))
        held = [(Puppet.of(film, pig.body), pig.body.centre - grip)]
        yield from self._move(hand, hand.out_of_view(grip), grip, seconds, carried=held)
        film.lay([*film.pigs, pig])
        yield from self._move(hand, grip, hand.out_of_view(grip), seconds * 0.6, self._rng.uniform(0, 0.5))

    def _put_back(self) -> Frames:
        """Both pigs are set down side by side, from under one palm."""
        film, hand, rng = self._film, self._under, self._rng
        yield from self.pick_up(film.pigs)
        while np.linalg.norm((pigs := self.laid(2))[0].body.centre - pigs[1].body.centre) > 45:
            pass
        stop = hand.over((pigs[0].body.centre + pigs[1].body.centre) / 2)
        yield from self._move(hand, hand.out_of_view(stop), stop, rng.uniform(0.4, 0.9))
        yield from self._close_or_open(hand, stop, pigs, closing=False)
        film.lay(pigs)
        yield from self._move(
            hand, stop, hand.out_of_view(stop), rng.uniform(0.3, 0.7), rng.uniform(0.1, 0.6)
        )

    def _close_or_open(self, hand: Hand, stop: Array, pigs: Sequence[Pig], closing: bool) -> Frames:
        """The pigs move between their spots and the inside of the hand."""
        carried = []
        for pig in pigs:
            start, end = (pig.body.centre, stop) if closing else (stop, pig.body.centre)
            carried.append((Puppet.of(self._film, pig.body), Trajectory.through(start, (_CLOSING, end))))
        yield from self._show(hand, Trajectory.through(stop, (_CLOSING, stop)), carried)

    def _turn(self) -> Frames:
        film, hand = self._film, self._fingers
        for pig in [pig for pig in film.pigs if film.stage.is_in_pen(pig)][:1]:
            grip = hand.over(pig.body.centre)
            yield from self._move(hand, hand.out_of_view(grip), grip, 0.4)
            turned = film.stage.litter.resting(pig.body.centre + self._rng.normal(0, 3, 3))
            film.lay([turned if other is pig else other for other in film.pigs])
            yield from self._move(hand, grip, hand.out_of_view(grip), self._rng.uniform(0.3, 1.5), pause=0.3)

    def _move(
        self,
        hand: Hand,
        start: Array,
        end: Array,
        seconds: float,
        pause: float = 0,
        carried: Sequence[tuple[Puppet, Array]] = (),
    ) -> Frames:
        """`carried` are pigs, each with its offset from the hand's grip."""
        path = Trajectory.through(start, (pause, start), (seconds, end))
        yield from self._show(hand, path, [(pig, path.shifted(offset)) for pig, offset in carried])

    def _show(self, hand: Hand, path: Trajectory, carried: Carried = ()) -> Frames:
        yield from self._film.shoot(
            path.duration, lambda picture, time: hand.draw_carrying(picture, path, time, carried)
        )

    def _hold_in_palm(self) -> Frames:
        film, rng, hand = self._film, self._rng, self._open
        yield from self.pick_up(film.pigs)
        stop = hand.over(rng.normal(0, 25, 2), rng.uniform(45, 70))
        away, across = hand.out_of_view(stop), np.append(unit(rng.normal(size=2)), 0) * 15
        path = Trajectory.through(away, (0.5, stop), (rng.uniform(0.8, 2), stop), (0.5, away))
        pigs = [Puppet.of(film, film.stage.litter.resting(np.zeros(3)).body, False) for _ in range(2)]
        offsets = [UP * ON_PALM + across, UP * ON_PALM - across]
        yield from self._show(hand, path, list(zip(pigs, map(path.shifted, offsets), strict=True)))

    def _pass(self, hand: Hand) -> Frames:
        stops = [hand.over(spot, self._rng.uniform(0, 70)) for spot in self._rng.normal(0, 55, (2, 2))]
        legs = zip(self._rng.uniform(0.3, 0.7, 3), [*stops, hand.out_of_view(stops[1])], strict=True)
        yield from self._show(hand, Trajectory.through(hand.out_of_view(stops[0]), *legs))

    def _bump(self) -> Frames:
        """The picture shakes and ends up shifted, and the pigs slide a little."""
        film, feed, rng, before = self._film, self._film.feed, self._rng, self._film.feed.knock
        shake, shift = (rng.normal(0, spread * film.stage.pig_pixels, 2) for spread in (0.6, 0.25))

        def draw(picture: Array, time: float) -> None:
            left = max(1 - time / 0.4, 0)
            feed.knock = before + (shift - before / 2) * (1 - left) + shake * left * np.sin(40 * time)
            feed.blur = 3 * left

        film.lay([replace(pig, body=moved(pig.body, rng.normal(0, 1, 3) * (1, 1, 0))) for pig in film.pigs])
        yield from film.shoot(0.6, draw)
        feed.knock, feed.blur = before / 2 + shift, 0

    def _switch_light(self) -> Frames:
        """The camera takes a moment to adapt."""
        film, jump = self._film, pick(self._rng, (0.35, 1.7))
        film.switch_light()
        yield from film.shoot(0.8, lambda _, time: setattr(film.feed, "gain", jump ** max(1 - time / 0.7, 0)))
        film.feed.gain = 1

    def _hunt(self) -> Frames:
        feed, (swing, blur) = self._film.feed, self._rng.uniform((0.1, 0), (0.5, 7))

        def draw(picture: Array, time: float) -> None:
            angle = time * np.pi / 1.5
            feed.gain, feed.blur = np.exp(swing * np.sin(4 * angle)), blur * np.sin(angle)

        yield from self._film.shoot(1.5, draw)
        feed.gain, feed.blur = 1, 0

    def _dice(self) -> Frames:
        """Two dice, coins or snacks roll in, lie there, and are gone at the next cut."""
        film, rng, things = self._film, self._rng, list[tuple[Puppet, Trajectory]]()
        start = -self._under.heading * 350
        for pig in self.laid(2, clear_of=film.pigs):
            body = moved(props.small_prop(rng), pig.body.centre * (1, 1, 0))
            away = body.centre + start + rng.normal(0, 40, 3) * (1, 1, 0)
            things.append(
                (Puppet.of(film, body), Trajectory.through(away, (rng.uniform(0.5, 0.8), body.centre)))
            )

        def draw(picture: Array, time: float) -> None:
            for thing, path in things:
                thing.draw(picture, path, time)

        yield from film.shoot(1.4, draw)


def _is_down(pig: Pig) -> bool:
    """On the table, not on top of a wall."""
    return bool(pig.body.points(every=7)[:, 2].min() < 1)
