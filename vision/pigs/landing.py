"""From the masks of pigs at rest to their reading: poses, places, contact and doubts."""

from collections.abc import Sequence
from dataclasses import replace

from ...core.geometry import Array, Box
from ...core.reading import HogReading, Reading
from ...core.tray import Tray
from ...models.contact_network import ContactNetwork
from ...models.crop_network import CropNetwork, Segmentation
from ...models.pose_network import PoseNetwork
from ...rules.hogs import Contact, Place
from ..scene.model import SceneModel
from ..scene.tray.pen import choose_pen
from .closer_look import CloserLook
from .contact import ContactCall, ContactEvidence, ContactJudge
from .doubts import confidence_in, contact_doubt, count_doubt, place_doubt, pose_doubt
from .lean import is_close_call, set_on_table
from .place import may_be_at_wall
from .poses import PoseEstimate, settle_poses
from .shape_fit import ROUNDS, FittedShape, Lens


class LandingReader:
    def __init__(self, crops: CropNetwork, poses: PoseNetwork, contacts: ContactNetwork) -> None:
        self._pose_network, self._closer_look = poses, CloserLook(crops, poses)
        self._contact_judge = ContactJudge(contacts, self._closer_look)

    def read(
        self,
        pictures: Sequence[Array],
        segmentations: Sequence[Segmentation],
        suspects: Sequence[Box],
        scene: SceneModel,
        trays: Sequence[Tray],
    ) -> tuple[Reading, SceneModel]:
        """The masks are from the first of the pictures. Also gives the scene with what these pigs teach."""
        pigs, evidence, scene = self.measure(pictures, segmentations, scene, trays)
        reading = _reading(pictures[0], pigs, evidence.call if evidence else ContactCall(), suspects)
        return replace(reading, tray=scene.pen), scene

    def measure(
        self,
        pictures: Sequence[Array],
        segmentations: Sequence[Segmentation],
        scene: SceneModel,
        trays: Sequence[Tray],
    ) -> tuple[list[PoseEstimate], ContactEvidence | None, SceneModel]:
        """What a reading is made from. The two pigs in play come first."""
        picture, boxes = pictures[0], [pig.box for pig in segmentations]
        tray = choose_pen(trays, boxes, scene.pen) if scene.finds_tray else scene.pen
        at_wall = [may_be_at_wall(box, tray) for box in boxes]
        posed, evidence = settle_poses(self._pose_network, picture, segmentations, scene.plane, at_wall)
        lens = Lens(scene.plane.lens, picture.shape[1::-1])
        # A settled pig in the open is only wanted for its size.
        rounds = [ROUNDS * (near or not pig.is_settled) for pig, near in zip(posed, at_wall, strict=True)]
        shapes = [
            FittedShape.fitted(pig.segmentation.outline, pig.rotation, lens, count)
            for pig, count in zip(posed, rounds, strict=True)
        ]
        pigs, plane = set_on_table(posed, evidence, shapes, scene.plane, tray)
        if (scene.plane.is_known or any(at_wall)) and any(map(is_close_call, pigs)):
            shapes = [
                self._closer_look.at(pictures, pig, shape)[0] if is_close_call(pig) else shape
                for pig, shape in zip(pigs, shapes, strict=True)
            ]
            pigs, plane = set_on_table(posed, evidence, shapes, scene.plane, tray)
        pigs, contact = self._contact_judge.examine(pictures, _in_play(pigs), plane)
        return pigs, contact, replace(scene, plane=plane, pen=tray)


def _in_play(pigs: list[PoseEstimate]) -> list[PoseEstimate]:
    """Spare pigs outside the tray don't count. Of the two in play, the surer pose comes first."""
    penned = [pig for pig in pigs if pig.placement.place is not Place.ESCAPED]
    pigs = penned if len(penned) >= 2 else penned + [pig for pig in pigs if pig not in penned]
    return sorted(pigs[:2], key=confidence_in, reverse=True) + pigs[2:]


def _reading(picture: Array, pigs: list[PoseEstimate], call: ContactCall, suspects: Sequence[Box]) -> Reading:
    contact, unsure = call.contact, contact_doubt(call)
    # A pile scores the same however its pigs lie, and whether or not it is at the wall.
    piled = contact is not Contact.APART and not unsure
    doubts = [pose_doubt(picture, pig, index) for index, pig in enumerate(pigs) if not piled]
    doubts += [place_doubt(pig, index, piled) for index, pig in enumerate(pigs)]
    doubts += [unsure, count_doubt(picture, pigs, suspects)]
    return Reading(tuple(map(hog_reading, pigs)), contact, tuple(filter(None, doubts)))


def hog_reading(pig: PoseEstimate) -> HogReading:
    outline = tuple(map(tuple, pig.segmentation.outline.tolist()))
    place = pig.placement.place
    touches_wall = place is Place.INSIDE and pig.placement.is_at_wall
    return HogReading(pig.pose, confidence_in(pig), pig.segmentation.box, outline, place, touches_wall)
