"""Games under a fixed webcam, for testing: a picture of each throw at rest."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path

import numpy as np

from ...core.geometry import Array, unit
from ...core.progress import Progress, silent
from ...rules.hogs import RESTING_POSES, Contact, Place
from ...rules.odds import POSE_SHARES, TOUCHING_SHARE
from ..folders import claim
from ..labelled import LIST_FILE, write_list
from ..trials import Trial
from .arrange import gap_between, moved
from .camera_faults import degrade
from .chance import Rng, pick
from .compose import hides
from .dataset import background_photos, write_image
from .scene import Pig
from .stage import SIZE, Stage

_LEAST_GAP = 0.5  # millimetres: any closer, and two placed pigs may be inside each other
_NEAR = (1.5, 10)  # millimetres between things that nearly touch
_CLEAR_OF_WALL = 7


@dataclass(frozen=True)
class Games:
    seed: int
    trial: Trial = Trial.KERN
    backgrounds: tuple[Path, ...] = ()


def simulate_games(folder: Path, games: Games, throws: int, progress: Progress = silent) -> None:
    """A folder for each game, with its pictures and their list. Games that are there already are kept."""
    photos = background_photos(games.backgrounds)
    claim(folder, asdict(games) | {"backgrounds": [photo.name for photo in photos], "throws": throws})
    length = 50 if games.trial in (Trial.KERN, Trial.EQUAL) else 20
    for number, first in enumerate(range(0, throws, length)):
        last, place = min(first + length, throws), folder / f"game{number:03}"
        if not (place / LIST_FILE).exists():
            place.mkdir(exist_ok=True)
            game = _Game(np.random.default_rng([games.seed, number]), photos, games.trial)
            names = [f"{throw:02}.jpg" for throw in range(last - first)]
            write_list(place, {name: game.throw(place / name) for name in names})
        progress("Rendering throws", last, throws)


class _Game:
    """One camera, table, light and pair of pigs."""

    def __init__(self, rng: Rng, photos: Sequence[Path], trial: Trial) -> None:
        self._rng, self._trial, in_tray = rng, trial, trial is Trial.PLACES
        self._shares = None if trial is Trial.EQUAL else [POSE_SHARES[pose] for pose in RESTING_POSES]
        most_tilt = 50 if trial in (Trial.KERN, Trial.EQUAL) else 45
        self._stage = Stage.random(rng, photos, most_tilt, 1 if in_tray else 0.7, framed=in_tray)
        self._optics_seed = int(rng.integers(2**31))

    def throw(self, path: Path) -> dict[str, object]:
        stage, places = self._stage, [Place.INSIDE] * 2
        if self._trial is Trial.PLACES:
            places = [pick(self._rng, list(Place)) for _ in places]
        contact = self._contact()
        while not (pigs := self._landing(contact, places)):
            pass
        optics, picture = np.random.default_rng(self._optics_seed), stage.with_pigs(pigs, self._rng)
        write_image(path, degrade(picture, optics, most_blur=stage.pig_pixels / 35, shake_share=0))
        return {
            "poses": [pig.pose for pig in pigs],
            "boxes": [list(map(round, stage.box_of(pig))) for pig in pigs],
            "places": places,
            "contact": contact,
        }

    def _contact(self) -> Contact:
        if self._trial is Trial.PILES:
            return pick(self._rng, (Contact.PIGGYBACK, Contact.TOUCHING))
        share = {Trial.PAIRS: 0.5, Trial.PLACES: 0}.get(self._trial, TOUCHING_SHARE)
        return Contact.TOUCHING if self._rng.random() < share else Contact.APART

    def _landing(self, contact: Contact, places: list[Place]) -> list[Pig] | None:
        """One try at it."""
        litter, (first, second) = self._stage.litter, map(self._lying, places)
        if contact is Contact.PIGGYBACK:
            first, second = litter.piggyback(first.body.centre)
        elif self._trial is Trial.PILES:
            first, second = litter.heap(first.body.centre)
        elif contact is Contact.TOUCHING:
            second = litter.beside(first, second, 0)
        elif self._trial is Trial.PAIRS:
            second = litter.apart_by(first, second, self._rng.uniform(*_NEAR))
        elif np.linalg.norm(first.body.centre - second.body.centre) < 32:
            least = _NEAR[1] if self._trial is Trial.PLACES else _LEAST_GAP
            if gap_between(first.body, second.body) <= least:
                return None
        return [first, second] if all(map(self._is_fair, (first, second), places)) else None

    def _lying(self, place: Place) -> Pig:
        pose = RESTING_POSES[self._rng.choice(len(RESTING_POSES), p=self._shares)]
        camera, tray = self._stage.scene.camera, self._stage.tray
        pig = self._stage.litter.resting(np.zeros(3), pose)
        while True:
            if tray and place is Place.WALL:
                heading = np.append(unit(self._rng.normal(size=2)), 0)
                for _ in range(12):  # never further than is clear, so it stops at the wall
                    pig = replace(
                        pig, body=moved(pig.body, heading * tray.clearance(pig.body.points(every=7)))
                    )
                placed = pig
            else:
                spot: Array = camera.on_table(camera.rays(self._rng.uniform(0, SIZE)))[0]
                placed = replace(pig, body=moved(pig.body, spot * (1, 1, 0)))
            if self._is_fair(placed, place):
                return placed
            pig = self._stage.litter.resting(np.zeros(3), pose) if place is Place.WALL else pig

    def _is_fair(self, pig: Pig, place: Place) -> bool:
        """In its place, in the picture, and not mostly behind a wall."""
        tray = self._stage.tray
        if tray:
            gap = tray.clearance(pig.body.points(every=7))
            least = _NEAR[0] if self._trial is Trial.PLACES else _CLEAR_OF_WALL
            is_there = {
                Place.INSIDE: gap >= least,
                Place.WALL: abs(gap) < 0.2,
                Place.ESCAPED: gap < 0 and tray.is_outside(pig.body.points(every=7)),
            }
            if not is_there[place] or hides(tray.walls, pig.body, self._stage.scene.camera):
                return False
        return self._stage.shows(pig)
