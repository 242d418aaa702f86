"""When to ask the table, what to ask, and what to change when the picture is the cause."""

from collections.abc import Sequence
from enum import StrEnum

import cv2
import numpy as np

from ...core.crop import Window
from ...core.geometry import Array, Box
from ...core.reading import SURE, Doubt
from ...rules.hogs import Place, Pose
from .contact import ContactCall
from .poses import MOST_HIDDEN, PoseEstimate

_MOST_ERROR = 16  # degrees: a pig this hard to make out may be a shadow, or two pigs
_MOST_HIDDEN_IF_CONFIRMED, _MOST_ERROR_IF_CONFIRMED = 0.35, 25  # the plane is a second witness
_SURE_PIXELS, _AMPLE_PIXELS = 28, 40  # a pig's span
_DARK_PIG, _DARK_PICTURE = 55, 40  # of 255, for the brightest parts
_BLURRED, _SMEARED = 1.25, 1.1
_CAPPED = 0.75  # the most confidence that a pig is given which can't be seen well enough to be sure

_PIG_NAMES = {Pose.SIDE: "dot-down pig", Pose.SIDE_DOT: "dot-up pig", Pose.OTHER: "propped pig"}


class Advice(StrEnum):
    HIDDEN = "The pig is partly hidden: give the camera a clear view."
    DARK = "The picture is too dark: add light."
    SMALL = "The pigs are too small in the picture: move the camera closer."
    BLURRED = "The picture is blurred: focus the camera and keep it still."


def confidence_in(pig: PoseEstimate) -> float:
    most_hidden = _MOST_HIDDEN_IF_CONFIRMED if pig.is_confirmed else MOST_HIDDEN
    most_error = _MOST_ERROR_IF_CONFIRMED if pig.is_confirmed else _MOST_ERROR
    unfit = pig.hidden > most_hidden or pig.segmentation.box.span < _SURE_PIXELS or pig.error > most_error
    is_propped = pig.placement.place is Place.WALL and pig.pose is not Pose.OTHER
    return min(float(pig.chances.max()), _CAPPED if unfit or is_propped else 1)


def pose_doubt(picture: Array, pig: PoseEstimate, index: int) -> Doubt | None:
    """The pose of a pig that is surely leaning on the wall, or out of the tray, scores nothing."""
    if confidence_in(pig) >= SURE or pig.placement.wall_chance + pig.placement.escaped_chance >= SURE:
        return None
    best, second = (list(Pose)[choice] for choice in np.argsort(-pig.chances)[:2])
    advice = Advice.HIDDEN if pig.hidden > MOST_HIDDEN else _fault_around(picture, pig.segmentation.box)
    question = f"{best.label.capitalize()} or {second.label}?" + (f" {advice}" if advice else "")
    return Doubt("pose", index, question, (best, second))


def contact_doubt(call: ContactCall) -> Doubt | None:
    if call.rival is None:
        return None
    question = f"Are the pigs {call.contact.label} or {call.rival.label}?"
    return Doubt("contact", None, question, (call.contact, call.rival))


def place_doubt(pig: PoseEstimate, index: int, piled: bool) -> Doubt | None:
    """Of a pig in a pile, it only matters whether it is in the tray."""
    chances, escaped = pig.placement.chances, pig.placement.escaped_chance
    if (max(escaped, 1 - escaped) if piled else chances.max()) >= SURE:
        return None
    best, second = (list(Place)[choice] for choice in np.argsort(-chances)[:2])
    name = _PIG_NAMES.get(pig.pose, pig.pose.label)
    return Doubt("place", index, f"Is the {name} {best.label} or {second.label}?", (best, second))


def count_doubt(picture: Array, pigs: Sequence[PoseEstimate], suspects: Sequence[Box]) -> Doubt | None:
    """`suspects` may be pigs, but can't be made out. Fewer than two pigs are no doubt in a good picture."""
    if len(pigs) > 2:
        return Doubt("count", None, f"There are {len(pigs)} pigs in view. Which two were thrown?")
    if len(pigs) == 2:
        return None
    # What smears one pig may hide the other altogether.
    if pigs and _sharpness(Window.around(pigs[0].segmentation.box).cut(picture)) < _SMEARED:
        suspects = [pigs[0].segmentation.box]
    advice = Advice.DARK if _brightest(picture[::4, ::4], 0.998) < _DARK_PICTURE else None
    advice = advice or (_fault_around(picture, suspects[0]) if suspects else None)
    return Doubt("count", None, f"Are both pigs in view? {advice}") if advice else None


def _fault_around(picture: Array, pig: Box) -> Advice | None:
    crop = Window.around(pig).cut(picture)
    if _brightest(crop[24:-24, 24:-24], 0.9) < _DARK_PIG:
        return Advice.DARK
    if pig.span < _AMPLE_PIXELS:
        return Advice.SMALL
    return Advice.BLURRED if _sharpness(crop) < _BLURRED else None


def _sharpness(crop: Array) -> float:
    """How much steeper the crop's strongest edges are than once it is blurred: near 1 if it already was."""

    def steepest(blur: float) -> float:
        smooth = cv2.GaussianBlur(crop.astype(np.float32), (0, 0), blur)
        across, down = (cv2.Sobel(smooth, -1, *order) for order in ((1, 0), (0, 1)))
        return float(np.quantile(np.hypot(across, down).max(axis=2), 0.996))

    return steepest(0.8) / (steepest(2) + 1e-6)


def _brightest(pixels: Array, share: float) -> float:
    """The level that this share of the pixels is under."""
    counts = cv2.calcHist([np.maximum.reduce(cv2.split(pixels))], [0], None, [256], [0, 256]).cumsum()
    return float(np.searchsorted(counts, share * counts[-1]))
