"""The throws that a video should give: JSON lines, as `replay --json` prints or with fewer fields."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import zip_longest
from pathlib import Path
from typing import Literal, Self

from pydantic import BaseModel, ValidationError

from ..core.errors import HogEyeError
from ..core.files import replacing
from ..core.reading import Throw
from ..core.tray_choice import TrayChoice
from ..rules.hogs import Contact, Place, Pose, Toss
from .yolo import read_text

SUFFIX = ".jsonl"


class ExpectedHog(BaseModel):
    pose: Pose | None
    place: Place = Place.INSIDE
    thrown: bool = True

    def __str__(self) -> str:
        notes = [self.place] * (self.place is not Place.INSIDE) + ["not thrown"] * (not self.thrown)
        return (self.pose or "unseen") + (f" ({', '.join(notes)})" if notes else "")


class ExpectedThrow(BaseModel):
    time: float | None = None  # only for finding it
    hogs: list[ExpectedHog]
    contact: Contact = Contact.APART

    @classmethod
    def of(cls, toss: Toss, time: float) -> Self:
        seen = (
            (index, hog)
            for index, hog in enumerate(toss.landing.hogs)
            if hog.pose or hog.place is Place.ESCAPED
        )
        hogs = [
            ExpectedHog(pose=hog.pose, place=hog.place, thrown=index in toss.thrown) for index, hog in seen
        ]
        return cls(time=round(time, 2), hogs=hogs, contact=toss.landing.contact)

    def __str__(self) -> str:
        """All that is compared: not the hogs' order, nor how those of a pile lie."""
        return (
            self.contact if self.contact is not Contact.APART else " + ".join(sorted(map(str, self.hogs[:2])))
        )


class _Heading(BaseModel):
    format: Literal[1]
    tray: TrayChoice = TrayChoice()


@dataclass(frozen=True)
class Expected:
    tray: TrayChoice
    throws: list[ExpectedThrow]

    @classmethod
    def read(cls, path: Path) -> Self:
        tray, throws = TrayChoice(), []
        for number, line in enumerate(read_text(path).splitlines(), 1):
            try:
                if '"format"' in line and '"hogs"' not in line:
                    tray = _Heading.model_validate_json(line).tray
                elif line.strip():
                    throws.append(ExpectedThrow.model_validate_json(line))
            except ValidationError as error:
                fault = error.errors()[0]
                raise HogEyeError(
                    f"{path}, line {number}: {' '.join([*map(str, fault['loc']), fault['msg']])}"
                ) from error
        return cls(tray, throws)

    def write(self, path: Path) -> None:
        lines = (
            json.dumps(line.model_dump()) + "\n"
            for line in (_Heading(format=1, tray=self.tray), *self.throws)
        )
        with replacing(path) as unfinished:
            unfinished.write_text("".join(lines))

    def differences(self, throws: Sequence[Throw]) -> Iterator[dict[str, object]]:
        """Each has the `time`, and what was `expected` and `seen`, either of which may be nothing."""
        seen = [ExpectedThrow.model_validate(throw.as_json("")) for throw in throws]
        matcher = SequenceMatcher(None, list(map(str, self.throws)), list(map(str, seen)), autojunk=False)
        for change, start, end, seen_start, seen_end in matcher.get_opcodes():
            for wanted, got in (
                zip_longest(self.throws[start:end], seen[seen_start:seen_end]) if change != "equal" else ()
            ):
                time = got.time if got else wanted and wanted.time
                yield {"time": time, "expected": wanted and str(wanted), "seen": got and str(got)}
