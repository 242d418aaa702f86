"""Films with real motion: real videos of thrown dice, two of which are swapped for pigs cut from photos."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

import cv2
import numpy as np

from ...core.errors import HogEyeError
from ...core.frames import Frame
from ...core.geometry import Array, Box, squared_distances, turn_about_z
from ...core.photos import read_photo
from ...core.progress import Progress, silent
from ...core.video import Video
from ...core.video_writing import write_video
from ...rules.hogs import Place, Pose
from ..folders import claim
from ..labelled import LabelledPhoto, read_dataset
from ..script import Act, FilmConditions, Script, ScriptedHog, Style
from .feed import RollingBands
from .sprites import Sprite

FORMS = ("plain", "mirrored", "banded", "lost")
# A snouter or a jowler is told from above by its shadow, which a cut-out loses.
_POSES = (Pose.SIDE, Pose.SIDE_DOT, Pose.RAZORBACK, Pose.TROTTER)
_PIG_SPAN = 1.55  # die widths
_JITTER = 0.07  # die widths: a smaller move is noise
_REACH = 4  # die widths that a die may move between two frames


@dataclass(frozen=True)
class DiceThrow:
    """Model-labelled times, in seconds."""

    start: float  # just before the dice come into view
    release: float
    rest: float
    picked_up: float | None  # when a hand comes for the dice


@dataclass(frozen=True)
class DiceVideo:
    name: str
    style: Style
    throws: tuple[DiceThrow, ...]
    die_width: int  # pixels
    colours: tuple[tuple[tuple[int, int, int], tuple[int, int, int]], ...]  # the dice's ranges in HSV
    rows: tuple[int, int]  # of the picture, between which nothing else has those colours
    brightness: int  # of a pig's red, in its light
    repeats: int = 1  # One that ends as it began is played again, with other pigs.


VIDEOS = (
    DiceVideo(
        "webcam",
        "outside",
        (DiceThrow(1.0, 1.1, 3.2, 4.95), DiceThrow(7.45, 7.55, 8.9, None)),
        die_width=38,
        colours=(((105, 38, 30), (130, 255, 255)),),
        rows=(72, 400),
        brightness=125,
    ),
    DiceVideo(
        "sheet",
        "palm",
        (DiceThrow(0, 1.3, 1.86, 2.8),),
        die_width=76,
        colours=(((0, 150, 45), (4, 255, 255)), ((168, 130, 45), (180, 255, 255))),
        rows=(0, 2224),
        brightness=190,
        repeats=3,
    ),
)


def simulate_real_motion(folder: Path, real: Path, seed: int, progress: Progress = silent) -> None:
    """`real` holds `dice_videos` and `pigs`. Films that are there already are kept."""
    photos = pig_photos(real, seed)
    claim(folder, {"real_motion": True, "seed": seed})
    for number, video in enumerate(VIDEOS):
        plain = folder / f"{video.name}-plain.mp4"
        for done, form in enumerate(FORMS, number * len(FORMS) + 1):
            path = folder / f"{video.name}-{form}.mp4"
            if not path.with_suffix(".json").exists():
                if path == plain:
                    script, frames = swapped(real, video, photos[number :: len(VIDEOS)])
                else:
                    script, frames = in_form(
                        form, Script.beside(plain), Video.from_file(plain).frames(), seed
                    )
                write_video(path, frames, "ultrafast")
                script.write_beside(path)
            progress("Swapping dice for pigs", done, len(VIDEOS) * len(FORMS))


def pig_photos(real: Path, seed: int) -> list[LabelledPhoto]:
    """Shuffled. Like the videos they are taken from near overhead, and no network was trained on them."""
    photos = [photo for photo in read_dataset(real / "pigs", "val").photos if photo.poses[0] in _POSES]
    return [photos[index] for index in np.random.default_rng(seed).permutation(len(photos))]


def swapped(real: Path, video: DiceVideo, photos: Sequence[LabelledPhoto]) -> tuple[Script, Iterator[Frame]]:
    """Each throw has the pigs of the next two photos."""
    path = real / "dice_videos" / f"{video.name}.mp4"
    seen = [(frame.time, _dice_pixels(frame.pixels, video)) for frame in Video.from_file(path).frames()]
    times, pixels = np.array([time for time, _ in seen]), [each for _, each in seen]
    pigs = ((photo.poses[0], pig) for photo in photos if (pig := _cut_out(photo, video)))
    tracks = [_tracked(times, pixels, throw, video.die_width) for throw in video.throws]
    script, rounds = Script(rate=30), list[tuple[float, list[_Swap]]]()
    for repeat in range(video.repeats):
        rounds.append((offset := repeat * (times[-1] + times[1]), []))
        for throw, dice in zip(video.throws, tracks, strict=True):
            hogs = []
            for die, (pose, pig) in zip(dice, pigs, strict=False):
                rounds[-1][1].append(swap := _Swap(pig, die, times, throw, video))
                hogs.append(ScriptedHog(pose=pose, place=Place.INSIDE, thrown=True, box=swap.box))
            if len(hogs) < 2:
                raise HogEyeError(f"{real / 'pigs'}: too few photos of a whole pig")
            start, release, rest = (offset + time for time in (throw.start, throw.release, throw.rest))
            script.acts.append(
                Act(kind="both", start=start, hogs=hogs, style=video.style, release=release, rest=rest)
            )
            if throw.picked_up:
                script.acts.append(Act(kind="scoop", start=offset + throw.picked_up))

    def frames() -> Iterator[Frame]:
        for offset, swaps in rounds:
            for number, frame in enumerate(Video.from_file(path).frames()):
                picture = frame.pixels.copy()
                shown = [swap for swap in swaps if number in swap.track]
                for swap in shown:
                    swap.erase_die(picture, number, pixels[number])
                for swap in shown:
                    swap.draw_pig(picture, number, frame.pixels)
                yield Frame(picture, offset + frame.time)

    return script, frames()


def in_form(form: str, script: Script, frames: Iterator[Frame], seed: int) -> tuple[Script, Iterator[Frame]]:
    """A plain film as a mirror, rolling bands or a poor connection would show it."""
    script, first = script.model_copy(deep=True), next(frames)
    script.conditions = conditions = FilmConditions(
        mirror=form == "mirrored", bands=0.2 * (form == "banded"), lost=_lost(script) * (form == "lost")
    )
    for hog in (hog for act in script.acts for hog in act.hogs):
        if conditions.mirror and hog.box:
            hog.box = first.size[0] - hog.box[2], hog.box[1], first.size[0] - hog.box[0], hog.box[3]
    bands = RollingBands(conditions.bands, first.size, np.random.default_rng(seed))

    def changed(frame: Frame) -> Frame:
        picture = bands.over(frame.pixels, frame.time) if conditions.bands else frame.pixels
        return Frame(cv2.flip(picture, 1) if conditions.mirror else picture, frame.time)

    return script, (changed(frame) for frame in chain([first], frames) if not conditions.loses(frame.time))


def _lost(script: Script) -> list[tuple[float, float]]:
    """In turn: the end of a flight; all from one landing to the next; and the release."""
    spans = []
    for index, act in enumerate(script.acts):
        if act.release is not None and act.rest is not None:
            choices = (
                (max(act.release + 0.15, act.rest - 0.7), act.rest),
                (script.acts[index - 1].start, act.rest),
                (act.release - 0.3, act.release + 0.3),
            )
            spans.append(choices[len(spans) % len(choices)])
    return spans


@dataclass(frozen=True, eq=False)
class _Swap:
    """One pig, in place of one die of one throw."""

    pig: Sprite  # around the origin
    track: dict[int, Array]  # where the die is, in each frame that shows it
    times: Array
    throw: DiceThrow
    video: DiceVideo

    @property
    def box(self) -> Box:
        corners = np.argwhere(self.pig.layers[..., 3] > 127)[:, ::-1]
        return Box.around((corners + self.pig.to_picture[:, 2] + self.track[max(self.track)]).round(1))

    def erase_die(self, picture: Array, number: int, dice_pixels: Array) -> None:
        width, centre = self.video.die_width, self.track[number]
        reach = 0.75 * width + min(np.linalg.norm(self._step(number)) / 2, width)
        corner, patch = self._patch(picture, number)
        own = dice_pixels[np.linalg.norm(dice_pixels - centre, axis=1) < reach] - corner
        if len(own) >= 3:
            mask, hull = np.zeros(patch.shape[:2], np.uint8), cv2.convexHull(own.astype(np.int32))
            cv2.fillConvexPoly(mask, hull, (255,))
            cv2.polylines(mask, [hull], True, (255,), round(0.35 * width))
            cv2.circle(mask, (centre - corner).astype(int).tolist(), round(0.78 * width), (255,), -1)
            if self._lies(number):
                mask[_hand_in(patch, self.video) > 0.5] = 0
            patch[:] = cv2.inpaint(patch, mask, 3, cv2.INPAINT_TELEA)

    def draw_pig(self, picture: Array, number: int, original: Array) -> None:
        """It turns as it travels, and ends upright as in its photo. Once it lies, a hand passes over it."""
        (corner, patch), path = (
            self._patch(picture, number),
            [self.track[n] for n in sorted(self.track) if n >= number],
        )
        to_go = np.linalg.norm(np.diff(path, axis=0), axis=1).sum() / self.video.die_width
        drawn = patch.copy()
        pig = self.pig.moved(self.track[number] - corner, turn_about_z(1.2 * to_go)[:2, :2])
        pig.lay_on(drawn, (self._step(number) * 0.6).clip(-80, 80))
        hand = _hand_in(self._patch(original, number)[1], self.video) * np.float32(self._lies(number))
        patch[:] = cv2.blendLinear(patch, drawn, hand, 1 - hand)

    def _lies(self, number: int) -> bool:
        return bool(self.times[number] >= self.throw.rest)

    def _step(self, number: int) -> Array:
        return self.track[number] - self.track.get(number - 1, self.track[number])

    def _patch(self, picture: Array, number: int) -> tuple[Array, Array]:
        """The part around the die, and its top left corner."""
        reach = 2.2 * self.video.die_width
        (left, top), (right, bottom) = np.maximum(self.track[number] + [[-reach], [reach]], 0).astype(int)
        return np.array([left, top]), picture[top:bottom, left:right]


def _dice_mask(picture: Array, video: DiceVideo) -> Array:
    hsv = cv2.cvtColor(picture, cv2.COLOR_BGR2HSV)
    return np.bitwise_or.reduce(
        [cv2.inRange(hsv, np.array(low), np.array(high)) for low, high in video.colours]
    )


def _dice_pixels(picture: Array, video: DiceVideo) -> Array:
    """A sample of the points that have the dice's colour, without specks and thin lines."""
    step = video.die_width // 19
    mask = _dice_mask(cv2.blur(picture[::step, ::step], (3, 3)), video)
    mask[: video.rows[0] // step] = mask[video.rows[1] // step :] = 0
    return np.argwhere(cv2.morphologyEx(mask, cv2.MORPH_OPEN, np.ones((5, 5))))[:, ::-1] * float(step)


def _hand_in(picture: Array, video: DiceVideo) -> Array:
    """From 0 to 1. Skin is redder than either table."""
    soft = cv2.blur(picture, (5, 5))
    skin = (soft[..., 2] > 1.15 * soft[..., 1]) & (_dice_mask(soft, video) == 0)
    wide = cv2.morphologyEx(skin.view(np.uint8), cv2.MORPH_OPEN, np.ones((video.die_width // 3,) * 2))
    return cv2.blur(wide.astype(np.float32), (5, 5))


def _tracked(times: Array, pixels: Sequence[Array], throw: DiceThrow, width: int) -> list[dict[int, Array]]:
    """For the two dice that lie clearest of the others: where each is, by frame, while it shows."""
    rest = int(np.searchsorted(times, throw.rest))
    resting = _clusters(pixels[rest], width)
    if len(resting) < 2:
        raise HogEyeError(f"no two dice lie at {throw.rest} s: this is not the video that was expected")
    apart = squared_distances(resting, resting) + np.diag(np.full(len(resting), np.inf))
    tracks, centres = [dict[int, Array]() for _ in resting], resting.copy()
    # Back through the flight, each die's middle is that of the pixels nearest to it.
    for number in range(rest - 1, int(np.searchsorted(times, throw.start)), -1):
        for _ in range(4):
            distances = squared_distances(pixels[number], centres)
            owners = np.where(distances.min(axis=1) < (_REACH * width) ** 2, distances.argmin(axis=1), -1)
            for die in set(owners.tolist()) - {-1}:
                middle = pixels[number][owners == die].mean(axis=0)
                if np.linalg.norm(middle - centres[die]) > _JITTER * width:
                    centres[die] = middle
                tracks[die][number] = centres[die].copy()
        centres[[number not in track for track in tracks]] = -1e5  # Any earlier, it is out of sight.
    # Then it lies still, until a hand has covered it.
    for track, spot in zip(tracks, resting, strict=True):
        for number in range(rest, len(times)):
            if not (np.linalg.norm(pixels[number] - spot, axis=1) < 0.6 * width).any():
                break
            track[number] = spot
    return [tracks[die] for die in np.argsort(-apart.min(axis=1))[:2]]


def _clusters(points: Array, width: int) -> Array:
    """The middles of dice that lie apart."""
    centres = []
    while len(points):
        centre = points[0]
        for _ in range(5):
            centre = points[np.linalg.norm(points - centre, axis=1) < 0.7 * width].mean(axis=0)
        near = np.linalg.norm(points - centre, axis=1) < 0.8 * width
        centres += [centre] * bool(near.sum() > 100)
        near[0] = True
        points = points[~near]
    return np.array(centres)


def _cut_out(photo: LabelledPhoto, video: DiceVideo) -> Sprite | None:
    """Its pig, told from the pale table by its redness, at the video's scale and with a soft shadow."""
    picture = cv2.resize(read_photo(photo.path), None, fx=2, fy=2, interpolation=cv2.INTER_CUBIC)
    soft = cv2.blur(picture, (3, 3)).astype(np.float32) + 10
    redness = soft[..., 2] / soft[..., 1]
    red = (redness > 1.25 * np.median(redness)).astype(np.uint8)
    outline = max(cv2.findContours(red, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)[0], key=cv2.contourArea)
    left, top, width, height = cv2.boundingRect(outline)
    if min(left, top, red.shape[1] - left - width, red.shape[0] - top - height) < 2:
        return None  # It runs out of the photo.
    cover = cv2.erode(cv2.fillPoly(np.zeros_like(red), [outline], (255,)), np.ones((3, 3)))
    colours = picture * (video.brightness / picture[cover > 0][:, 2].mean())
    layers = np.dstack([colours.clip(0, 255) * (cover[..., None] > 0), cover]).astype(np.uint8)
    scale = _PIG_SPAN * video.die_width / (2 * cv2.minEnclosingCircle(outline)[1])
    layers = layers[top : top + height, left : left + width]
    layers = cv2.resize(layers, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    margin = video.die_width // 3
    layers = np.pad(layers, ((margin, margin), (margin, margin), (0, 0)))
    shadow = cv2.GaussianBlur(np.roll(layers[..., 3], margin // 4, axis=0), (0, 0), margin / 4)
    shade = (shadow * 0.4 * (1 - layers[..., 3] / 255)).astype(np.uint8)
    return Sprite(
        np.dstack([layers, shade]), np.column_stack([np.eye(2), -np.array(layers.shape[1::-1]) / 2])
    )
