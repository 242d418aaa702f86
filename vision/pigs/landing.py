"""From the masks of pigs at rest to their reading: poses, places, contact and doubts."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from ...core.geometry import Array, Box
from ...core.reading import HogReading, Reading
from ...core.tray import Tray
from ...models.contact_network import ContactNetwork
from ...models.crop_network import CropNetwork, Segmentation
from ...models.pose_network import PoseNetwork
from ...rules.hogs import Contact, Place
from ..scene.model import SceneModel
from ..scene.tray.pen import choose_pen
from .contact import contact_chances, looked_at_again, pigs_meeting
from .doubts import confidence_in, contact_doubt, count_doubt, place_doubt, pose_doubt
from .place import place_chances
from .poses import PoseEstimate, settle_poses
from .shape_fit import Lens

_APART = np.array([contact is Contact.APART for contact in Contact], float)


class LandingReader:
    def __init__(self, crops: CropNetwork, poses: PoseNetwork, contacts: ContactNetwork) -> None:
        self._crop_network, self._pose_network, self._contact_network = crops, poses, contacts

    def read(
        self,
        pictures: Sequence[Array],
        segmentations: Sequence[Segmentation],
        suspects: Sequence[Box],
        scene: SceneModel,
        trays: Sequence[Tray],
    ) -> tuple[Reading, SceneModel]:
        """The masks are from the first of the pictures. Also gives the scene with what these pigs teach."""
        picture = pictures[0]
        pigs, plane = settle_poses(self._pose_network, picture, segmentations, scene.plane)
        tray = (
            choose_pen(trays, [pig.box for pig in segmentations], scene.pen)
            if scene.finds_tray
            else scene.pen
        )
        lens, normal = Lens(plane.lens, picture.shape[1::-1]), plane.normal
        places = {pig.segmentation: place_chances(pig, normal, tray, lens) for pig in pigs}
        pigs, meeting = pigs_meeting(self._contact_network, picture, _in_play(pigs, places))
        contact = meeting.chances if meeting else _APART
        if meeting and pigs[0].segmentation is not pigs[1].segmentation:
            first, second = (
                looked_at_again(self._crop_network, self._pose_network, picture, pig, lens)
                for pig in pigs[:2]
            )
            contact = contact_chances(first, second, meeting, normal, lens)
        return replace(_reading(picture, pigs, places, contact, suspects), tray=tray), replace(
            scene, plane=plane, pen=tray
        )


def _in_play(pigs: list[PoseEstimate], places: Mapping[Segmentation, Array]) -> list[PoseEstimate]:
    """Spare pigs outside the tray don't count. Of the two in play, the surer pose comes first."""
    penned = [pig for pig in pigs if list(Place)[places[pig.segmentation].argmax()] is not Place.ESCAPED]
    pigs = penned if len(penned) >= 2 else penned + [pig for pig in pigs if pig not in penned]
    return sorted(pigs[:2], key=confidence_in, reverse=True) + pigs[2:]


def _reading(
    picture: Array,
    pigs: list[PoseEstimate],
    places: Mapping[Segmentation, Array],
    contacts: Array,
    suspects: Sequence[Box],
) -> Reading:
    contact, unsure = list(Contact)[contacts.argmax()], contact_doubt(contacts)
    # A pile scores the same however its pigs lie, and whether or not it is at the wall.
    piled = contact is not Contact.APART and not unsure
    doubts = [pose_doubt(picture, pig, index) for index, pig in enumerate(pigs) if not piled]
    doubts += [place_doubt(places[pig.segmentation], pig, index, piled) for index, pig in enumerate(pigs)]
    doubts += [unsure, count_doubt(picture, pigs, suspects)]
    hogs = tuple(hog_reading(pig, list(Place)[places[pig.segmentation].argmax()]) for pig in pigs)
    return Reading(hogs, contact, tuple(filter(None, doubts)))


def hog_reading(pig: PoseEstimate, place: Place = Place.INSIDE) -> HogReading:
    outline = tuple(map(tuple, pig.segmentation.outline.tolist()))
    return HogReading(pig.pose, confidence_in(pig), pig.segmentation.box, outline, place)
