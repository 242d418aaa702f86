"""From a picture to a reading. Photos, videos and live cameras all come through here."""

from pathlib import Path

import numpy as np

from ..core.geometry import Array
from ..core.reading import SURE, Doubt, Reading, SeenHog
from ..models.crop_network import CropNetwork
from ..models.detector import Detector
from ..models.runtime import CROP_NETWORK_FILE, DETECTOR_FILE, SHIPPED_WEIGHTS
from ..rules.hogs import Contact, Pose
from .contact import contact_chances
from .finder import PigFinder
from .poses import pose_chances

_CONTACT_WORDS = {
    Contact.APART: "just apart",
    Contact.TOUCHING: "touching",
    Contact.PIGGYBACK: "one astride the other",
}


class Reader:
    def __init__(self, weights: Path = SHIPPED_WEIGHTS) -> None:
        self._finder = PigFinder(Detector(weights / DETECTOR_FILE), CropNetwork(weights / CROP_NETWORK_FILE))

    def read(self, picture: Array) -> Reading:
        sightings = self._finder.find(picture)
        poses = pose_chances(sightings, picture.shape[1], picture.shape[0])
        ranked = list(zip(sightings, poses, strict=True))
        # The two likeliest to be pigs are in play. Of those, the one with the surer pose comes first.
        ranked[:2] = sorted(ranked[:2], key=lambda pair: -pair[1].max())
        hogs, doubts = [], []
        for index, (sighting, chances) in enumerate(ranked):
            best, second = (list(Pose)[choice] for choice in np.argsort(-chances)[:2])
            hogs.append(
                SeenHog(
                    best, float(chances.max()), sighting.box, tuple(map(tuple, sighting.outline.tolist()))
                )
            )
            if chances.max() < SURE:
                doubts.append(Doubt("pose", index, f"{best.label.capitalize()} or {second.label}?"))
        contact = Contact.APART
        if len(sightings) >= 2:
            chances = contact_chances(sightings[0], sightings[1])
            contact, second = (list(Contact)[choice] for choice in np.argsort(-chances)[:2])
            if chances.max() < SURE:
                question = f"Are the pigs {_CONTACT_WORDS[contact]} or {_CONTACT_WORDS[second]}?"
                doubts.append(Doubt("contact", None, question))
        if len(sightings) > 2:
            doubts.append(
                Doubt("count", None, f"There are {len(sightings)} pigs in view. Which two were thrown?")
            )
        return Reading(tuple(hogs), contact, tuple(doubts))
