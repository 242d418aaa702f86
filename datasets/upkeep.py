"""Counting a dataset, finding its faults, and splitting it."""

import random
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations
from typing import Any

from ..core.errors import HogEyeError
from ..core.geometry import Box
from ..rules.hogs import Pose
from .collection import Collection, Picture
from .labels import Status
from .twins import twins_across

_LEAST_SIDE, _SLACK, _SAME_BOX = 3, 2, 0.95  # pixels, pixels, and an IoU


@dataclass(frozen=True)
class Fault:
    kind: str
    picture: str
    problem: str


def statistics(collection: Collection) -> dict[str, Any]:
    """Only confirmed labels are counted as poses."""
    pictures = collection.pictures()
    poses = Counter(
        hog.pose for each in pictures if each.status is Status.CONFIRMED for hog in each.labels.hogs
    )
    return {
        "images": len(pictures),
        "confirmed": sum(each.status is Status.CONFIRMED for each in pictures),
        "recordings": len({each.recording for each in pictures}),
        "splits": Counter(each.split or "none" for each in pictures),
        "poses": {pose.value: poses[pose] for pose in Pose},
    }


def faults(collection: Collection) -> Iterator[Fault]:
    pictures, first = collection.pictures(), dict[object, Picture]()
    for each in pictures:
        if not each.path.exists():
            yield Fault("missing", each.name, f"its file {each.path.name} is gone")
        if (earlier := first.setdefault(each.path.stem, each)) is not each:
            yield Fault("duplicate", each.name, f"the same picture as {earlier.name}")
        yield from (Fault("bad_box", each.name, problem) for problem in _bad_boxes(each))
    split, looks = [each for each in pictures if each.split], collection.looks()
    pairs = twins_across([looks[each.id] for each in split], [each.split for each in split])
    for one, other in (
        (split[low], split[high]) for low, high in sorted({tuple(sorted(pair)) for pair in pairs})
    ):
        yield Fault("twin", one.name, f"it is in {one.split}, and its twin {other.name} is in {other.split}")


def split_by_recording(collection: Collection, shares: dict[str, float], seed: int) -> None:
    """Recordings that hold twins stay together too."""
    pictures, looks = collection.pictures(), collection.looks()
    leaders = {each.recording: each.recording for each in pictures}

    def leader(recording: str) -> str:
        while leaders[recording] != recording:
            recording = leaders[recording]
        return recording

    for one, other in twins_across(
        [looks[each.id] for each in pictures], [each.recording for each in pictures]
    ):
        leaders[leader(pictures[one].recording)] = leader(pictures[other].recording)
    groups = defaultdict[str, list[int]](list)
    for each in pictures:
        groups[leader(each.recording)].append(each.id)
    wanted = {split: share * len(pictures) for split, share in shares.items() if share}
    if len(groups) < len(wanted):
        raise HogEyeError(
            f"{collection.folder}: {len(wanted)} splits need as many recordings; it has {len(groups)}"
        )
    order, splits = random.Random(seed).sample(list(groups.values()), len(groups)), dict[int, str]()
    # Each split first takes a recording that fits it, or the smallest, so that none is left empty.
    for split in sorted(wanted, key=lambda split: wanted[split]):
        order.remove(group := min(order, key=lambda group: max(len(group) - wanted[split], 0)))
        splits |= dict.fromkeys(group, split)
        wanted[split] -= len(group)
    for group in sorted(order, key=len, reverse=True):
        split = max(wanted, key=lambda split: wanted[split])
        splits |= dict.fromkeys(group, split)
        wanted[split] -= len(group)
    collection.set_splits(splits)


def _bad_boxes(picture: Picture) -> Iterator[str]:
    boxes = [Box(*hog.box) for hog in picture.labels.hogs]
    for number, box in enumerate(boxes, 1):
        if min(box.width, box.height) < _LEAST_SIDE:
            yield f"box {number} is empty or tiny"
        elif min(box.left, box.top, picture.width - box.right, picture.height - box.bottom) < -_SLACK:
            yield f"box {number} runs outside the picture"
    for (number, box), (later, other) in combinations(enumerate(boxes, 1), 2):
        if box.iou(other) > _SAME_BOX:
            yield f"boxes {number} and {later} are the same"
