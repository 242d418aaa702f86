"""Whole games on video, each with its script: physical throws, and a distraction before each."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict
from pathlib import Path

import numpy as np

from ...core.files import replacing
from ...core.frames import Frame
from ...core.progress import Progress, silent
from ...core.video_writing import write_video
from ...rules.hogs import Place
from ..folders import claim
from ..script import Act, Script, ScriptedHog
from .arrange import contact_of, gap_between
from .chance import Rng, pick
from .dataset import background_photos
from .distractions import Distractions
from .film_set import FilmSet
from .hands import Hand
from .physics import Physics
from .scene import Pig
from .stage import Stage
from .tosses import Toss, random_toss, toppling
from .webcam import Games

_RATES = (10, 15, 24, 30, 30, 30, 30, 60)
_THROWS = ("both", "both", "both", "one", "one", "staggered", "repeat", "topple")
_THROWS_IN_A_FILM = 10
_PHYSICS_SLACK = 0.2  # millimetres by which the colliding shapes differ from the drawn ones


def simulate_films(folder: Path, games: Games, throws: int, progress: Progress = silent) -> None:
    """Films that are there already are kept."""
    photos = background_photos(games.backgrounds)
    claim(folder, asdict(games) | {"backgrounds": [photo.name for photo in photos], "throws": throws})
    for number, first in enumerate(range(0, throws, _THROWS_IN_A_FILM)):
        last, script = min(first + _THROWS_IN_A_FILM, throws), folder / f"game{number:03}.json"
        if not script.exists():
            Film(np.random.default_rng([games.seed, number]), photos).write(script, last - first)
        progress("Filming throws", last, throws)


class Film:
    def __init__(self, rng: Rng, photos: Sequence[Path], rate: int | None = None) -> None:
        stage = Stage.random(rng, photos, most_tilt=45, tray_share=0.85, framed=True)
        self.script = Script(rate=rate or pick(rng, _RATES))
        self._rng, self._set = rng, FilmSet(stage, rng, self.script.rate, pick(rng, (0, 0, 0.03, 0.1)))
        self._physics, self._others = (
            Physics(stage.litter.shape, stage.tray, rng),
            Distractions(self._set, rng),
        )
        self._hands = [Hand(self._set, rng, rng.uniform(40, 70), by_palm=True) for _ in range(2)]
        self._last_of_both: Toss | None = None

    def write(self, script: Path, throws: int) -> None:
        """The video goes beside the script."""
        acts = [
            pick(self._rng, kinds) for _ in range(throws) for kinds in (list(self._others.by_kind), _THROWS)
        ]
        write_video(script.with_suffix(".mp4"), self.frames(acts), "ultrafast")
        with replacing(script) as unfinished:
            unfinished.write_text(self.script.model_dump_json(indent=1))

    def frames(self, acts: Sequence[str]) -> Iterator[Frame]:
        """The script is whole once they have run out."""
        if self._rng.random() < 0.5:
            self._set.lay(self._others.two_laid())
        yield from self._set.shoot(0.5)
        for kind in acts:
            self.script.acts.append(act := Act(kind=kind, start=self._set.time))
            yield from self._throw(act) if kind in _THROWS else self._others.by_kind[kind]()
            yield from self._set.shoot(self._rng.uniform(0.6, 1.1))

    def _throw(self, act: Act) -> Iterator[Frame]:
        film, rng = self._set, self._rng
        stays = [pig for pig in film.pigs if film.stage.is_in_pen(pig)][:1] if act.kind == "one" else []
        yield from self._others.pick_up([pig for pig in film.pigs if pig not in stays])
        yield from film.shoot(rng.uniform(0.2, 0.9))
        delay = rng.uniform(0.15, 0.6) * (act.kind == "staggered")
        toss = self._last_of_both if act.kind == "repeat" else None
        toss = toss or random_toss(film, self._physics, self._hands, stays, delay, rng)
        self._last_of_both, act.rest = self._last_of_both if stays else toss, film.time + toss.rest
        yield from toss.film(film)
        if act.kind == "topple" and (toss := toppling(film, self._physics, rng)):
            yield from film.shoot(rng.uniform(0.1, 0.9))
            act.rest = film.time + toss.rest
            yield from toss.film(film)
        act.hogs = [self._scripted(pig, index >= len(stays)) for index, pig in enumerate(film.pigs)]
        act.contact = contact_of(gap_between(*(pig.body for pig in film.pigs)) - _PHYSICS_SLACK)

    def _scripted(self, pig: Pig, thrown: bool) -> ScriptedHog:
        if not self._set.stage.is_in_view(pig.body):
            return ScriptedHog(pose=None, place=Place.ESCAPED, thrown=thrown)
        return ScriptedHog(pose=pig.pose, place=self._set.stage.place_of(pig), thrown=thrown)
