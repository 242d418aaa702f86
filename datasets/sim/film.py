"""Whole games on video, each with its script: physical throws, and a distraction before each."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass
from math import floor
from pathlib import Path
from typing import Self

import numpy as np

from ...core.cores import side_by_side
from ...core.frames import Frame
from ...core.geometry import unit
from ...core.progress import Progress, silent
from ...core.video_writing import write_video
from ...rules.hogs import Place
from ..folders import claim
from ..script import LOW_CAMERA, Act, FilmConditions, Script, ScriptedHog
from .arrange import contact_of, gap_between
from .chance import Rng, pick
from .dataset import background_photos
from .distractions import Distractions
from .feed import WebcamFeed, lost_spans
from .film_set import FilmSet
from .hands import Hand
from .mesh import Body
from .physics import Physics
from .scene import Pig
from .stage import SIZE, Stage
from .tosses import PlannedThrow, Thrower
from .webcam import Games

_RATES = (10, 15, 24, 30, 30, 30, 30, 60)
_THROWS = ("both", "both", "both", "one", "one", "staggered", "repeat", "topple")
_THROWS_IN_A_FILM = 10
_LONGEST = 600  # seconds
_PHYSICS_SLACK = 0.2  # millimetres by which the colliding shapes differ from the drawn ones


@dataclass(frozen=True)
class Recipe:
    """Which conditions a film has. How strong each one is, is left to chance."""

    low: bool = False
    tray: bool = True
    distortion: bool = False
    bands: bool = False
    lost_frames: bool = False
    sway: bool = False
    mirror: bool = False

    @classmethod
    def dealt(cls, number: int) -> Self:
        """By the film's number, so that any ten in a row hold a fair mix."""

        def falls_due(turn: int, share: float, head_start: float) -> bool:
            return floor((turn + 1) * share + head_start) > floor(turn * share + head_start)

        low, low_before = falls_due(number, 0.3, 0.25), floor(number * 0.3 + 0.25)
        tray = falls_due(low_before, 0.3, 0.45) if low else falls_due(number - low_before, 0.85, 0.52)
        # The shares differ a little, so that the conditions meet in changing combinations.
        faults = ((0.47, 0.1), (0.15, 0.72), (0.16, 0.41), (0.14, 0.2), (0.155, 0.0))
        return cls(low, tray, *(falls_due(number, *fault) for fault in faults))


def simulate_films(folder: Path, games: Games, throws: int, progress: Progress = silent) -> None:
    """Films that are there already are kept."""
    photos = background_photos(games.backgrounds)
    claim(folder, asdict(games) | {"backgrounds": [photo.name for photo in photos], "throws": throws})

    def write(first: int) -> int:
        number, last = first // _THROWS_IN_A_FILM, min(first + _THROWS_IN_A_FILM, throws)
        if not (video := folder / f"game{number:03}.mp4").with_suffix(".json").exists():
            film = Film(np.random.default_rng([games.seed, number]), photos, recipe=Recipe.dealt(number))
            film.write(video, last - first)
        return last

    with side_by_side(write, range(0, throws, _THROWS_IN_A_FILM)) as written:
        for done in written:
            progress("Filming throws", done, throws)


class Film:
    def __init__(
        self, rng: Rng, photos: Sequence[Path], rate: int | None = None, recipe: Recipe | None = None
    ) -> None:
        recipe = recipe or Recipe()
        least_tilt, most_tilt = LOW_CAMERA if recipe.low else (0, 45)
        stage = Stage.random(rng, photos, most_tilt, recipe.tray, framed=True, least_tilt=least_tilt)
        conditions = FilmConditions(
            tilt=round(stage.scene.camera.tilt, 1),
            tray=recipe.tray,
            bands=round(rng.uniform(0.1, 0.2), 3) * recipe.bands,
            sway=round(rng.uniform(3, 10), 1) * recipe.sway,
            mirror=recipe.mirror,
            distortion=round(rng.uniform(0.03, 0.1), 3) * recipe.distortion,
            lost=lost_spans(rng, _LONGEST * recipe.lost_frames),
        )
        self.script, feed = (
            Script(rate=rate or pick(rng, _RATES), conditions=conditions),
            WebcamFeed(conditions, stage.pig_pixels, rng),
        )
        self._rng, self._set = rng, FilmSet(stage, feed, rng, self.script.rate, pick(rng, (0, 0, 0.03, 0.1)))
        self._physics = Physics(stage.litter, stage.tray, rng)
        self._thrower, self._others = Thrower(self._set, self._physics, rng), Distractions(self._set, rng)
        self._dropping, self._tossing = Hand(self._set, rng, "under"), Hand(self._set, rng, "open")
        self._last_of_both: PlannedThrow | None = None

    def write(self, video: Path, throws: int) -> None:
        """The script goes beside the video."""
        write_video(video, self.frames(self._random_acts(throws)), "ultrafast")
        self.script.write_beside(video)

    def frames(self, acts: Iterable[str]) -> Iterator[Frame]:
        """The script is whole once they have run out."""
        film, distractions = self._set, self._others.by_kind | {"return": self._others.return_escaped}
        if self._rng.random() < 0.5:
            film.lay(self._others.laid(2))
        yield from film.shoot(0.5)
        for kind in acts:
            self.script.acts.append(act := Act(kind=kind, start=film.time))
            if kind in _THROWS:
                yield from self._throw(act)
            else:
                yield from distractions[kind]()
                self._note_pigs(act)
            yield from film.wait(self._rng.uniform(0.6, 1.1))
        conditions = self.script.conditions
        conditions.lost = [span for span in conditions.lost if span[0] < film.time]

    def _random_acts(self, throws: int) -> Iterator[str]:
        """Each is chosen when its turn comes, since only an escaped pig can be returned."""
        for _ in range(throws):
            returns = self._others.escaped() and self._rng.random() < 0.7
            yield "return" if returns else pick(self._rng, list(self._others.by_kind))
            yield pick(self._rng, _THROWS)

    def _throw(self, act: Act) -> Iterator[Frame]:
        film, rng = self._set, self._rng
        stays = [pig for pig in film.pigs if film.stage.is_in_pen(pig)][:1] if act.kind == "one" else []
        again = self._last_of_both if act.kind == "repeat" else None
        if act.kind in ("one", "repeat") and not stays and not again:
            act.kind = "both"
        taken = [pig for pig in film.pigs if pig not in stays]
        hand, hand_at = pick(rng, [self._dropping] * 3 + [self._tossing] * 3 + [None]), None
        if hand is self._dropping and not again and rng.random() < 0.3:  # with no leaving the picture between
            hand_at = yield from self._others.scoop(self._dropping, taken)
        else:
            yield from self._others.pick_up(taken)
            yield from film.shoot(rng.uniform(0.2, 0.9))
        delay = rng.uniform(0.15, 0.6) * (act.kind == "staggered")
        throw = again or self._thrower.throw(hand, stays, delay, hand_at)
        if not stays and hand_at is None:
            self._last_of_both = throw
        act.style, act.release = throw.style, (release := film.time + throw.lead)
        seen = [throw.seconds_seen(film, flight, release) for flight in throw.flights]
        yield from throw.film(film)
        if act.kind == "topple" and (topple := self._thrower.topple()):
            yield from film.shoot(rng.uniform(0.1, 0.9))
            throw, release = topple, film.time + topple.lead
            yield from throw.film(film)
        act.rest, act.uncovered = release + throw.rest, release + throw.uncovered(film, release)
        self._note_pigs(act)
        for hog, seconds in list(zip(act.hogs, seen, strict=True))[len(stays) :]:
            hog.thrown, hog.flight_seen = True, round(seconds, 3)

    def _note_pigs(self, act: Act) -> None:
        act.hogs = [self._scripted(pig) for pig in self._set.pigs]
        if len(act.hogs) == 2:
            act.gap = round(max(gap_between(*(pig.body for pig in self._set.pigs)) - _PHYSICS_SLACK, 0), 2)
            act.contact = contact_of(act.gap)

    def _scripted(self, pig: Pig) -> ScriptedHog:
        film, stage = self._set, self._set.stage
        if not film.is_in_view(pig.body):
            return ScriptedHog(pose=None, place=Place.ESCAPED, thrown=False, shown=0)
        others = [other.body for other in film.pigs if other is not pig]
        box = film.feed.box_of(film.pixel_of(pig.body.points(every=5)), film.time)
        hog = ScriptedHog(
            pose=pig.pose, place=Place.INSIDE, thrown=False, box=box, shown=self._share_shown(pig, others)
        )
        if stage.has_escaped(pig):
            hog.place = Place.ESCAPED
        elif stage.tray:
            hog.wall_gap = round(stage.wall_gap(pig), 2)
            if (lean := self._physics.lean_on_wall(pig.body, others)) is not None:
                hog.place, hog.lean = Place.WALL, round(lean, 1)
        return hog

    def _share_shown(self, pig: Pig, others: Sequence[Body]) -> float:
        film, scene = self._set, self._set.stage.scene
        points = pig.body.points(every=60).astype(np.float32)
        pixels = film.feed.pixels_of(film.pixel_of(points), film.time)
        shown = np.asarray(((pixels > 0) & (pixels < SIZE)).all(axis=1))
        for obstacle in [*scene.props, *others]:
            shown[obstacle.blocks(points, unit(scene.camera.position - points).astype(np.float32))] = False
        return round(float(shown.mean()), 2)
