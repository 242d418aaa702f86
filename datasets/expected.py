"""The throws that a video should give, and the conditions in which it was followed.

The file holds JSON lines: a heading, if any, then throws as `replay --json` prints them or with fewer fields.
"""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, Field, ValidationError

from ..core.errors import HogEyeError
from ..core.files import replacing
from ..core.reading import Throw
from ..core.repaint import Repaint
from ..core.tray_choice import FIND_IT, TrayChoice
from ..rules.hogs import Contact, Place, Pose, Toss
from .yolo import read_text

SUFFIX = ".jsonl"
_Seconds = Annotated[float, Field(ge=0, allow_inf_nan=False)]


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
    def as_seen(cls, throw: Throw) -> Self:
        return cls.model_validate(throw.as_json("") | {"time": round(throw.time, 2)})

    @classmethod
    def of(cls, toss: Toss, time: float | None) -> Self:
        seen = (
            (index, hog)
            for index, hog in enumerate(toss.landing.hogs)
            if hog.pose or hog.place is Place.ESCAPED
        )
        hogs = [
            ExpectedHog(pose=hog.pose, place=hog.place, thrown=index in toss.thrown) for index, hog in seen
        ]
        return cls(time=time, hogs=hogs, contact=toss.landing.contact)

    def off_the_wall(self) -> Self:
        hogs = [
            hog.model_copy(update={"place": Place.INSIDE}) if hog.place is Place.WALL else hog
            for hog in self.hogs
        ]
        return self.model_copy(update={"hogs": hogs})

    def __str__(self) -> str:
        """All that is compared: not the hogs' order, nor how those of a pile lie."""
        return (
            self.contact if self.contact is not Contact.APART else " + ".join(sorted(map(str, self.hogs[:2])))
        )


class Setup(BaseModel, frozen=True):
    """What the table has chosen. It may change between any two frames."""

    tray: TrayChoice = FIND_IT
    mirrored: bool | None = None  # None leaves it to be judged from the pigs
    lesson: Repaint | None = None
    paused: bool = False  # while Teach my pigs is open, so that no throw counts

    @property
    def flips(self) -> bool:
        return self.mirrored is True


class Change(Setup, frozen=True):
    time: _Seconds  # of the first frame that it holds for


class Conditions(Setup, frozen=True):
    """The setup at a video's first frame, and all else that its verdicts depended on."""

    warm_up: _Seconds = 0.0
    changes: tuple[Change, ...] = ()
    counted: tuple[_Seconds, ...] = ()  # when a tap counted pigs that had been put down
    ended: bool = True  # or else the source went on after the video, and no verdict was hurried by its end
    scene: dict[str, Any] | None = None  # what had been learned of the table: a StoredScene

    @property
    def setup(self) -> Setup:
        return Setup.model_validate(dict(self))

    def overruled(self, **choices: Any) -> Self:
        """With these fields of the setup holding throughout."""
        changes = tuple(change.model_copy(update=choices) for change in self.changes)
        overruled = self.model_copy(update={**choices, "changes": changes})
        return overruled if overruled.flips == self.flips else overruled.model_copy(update={"scene": None})


class _Heading(Conditions, frozen=True):
    format: Literal[1, 2]  # Format 1 has only the tray.


@dataclass(frozen=True)
class Expected:
    conditions: Conditions
    throws: list[ExpectedThrow]

    @classmethod
    def read(cls, path: Path) -> Self:
        conditions, throws = Conditions(), []
        for number, line in enumerate(read_text(path).splitlines(), 1):
            try:
                if '"format"' in line and '"hogs"' not in line:
                    conditions = _Heading.model_validate_json(line)
                elif line.strip():
                    throws.append(ExpectedThrow.model_validate_json(line))
            except ValidationError as error:
                fault = error.errors()[0]
                raise HogEyeError(
                    f"{path}, line {number}: {' '.join([*map(str, fault['loc']), fault['msg']])}"
                ) from error
        return cls(conditions, throws)

    def write(self, path: Path) -> None:
        lines = [{"format": 2} | self.conditions.model_dump(), *(throw.model_dump() for throw in self.throws)]
        with replacing(path) as unfinished:
            unfinished.write_text("".join(json.dumps(line) + "\n" for line in lines))

    def differences(self, throws: Sequence[Throw]) -> Iterator[dict[str, object]]:
        """Each has the `time`; what was `expected` and `seen`, either of which may be nothing; and `unsure`.

        An unsure throw that isn't listed is no difference: the camera didn't claim that it was a throw.
        """
        seen = list(map(ExpectedThrow.as_seen, throws))
        # In format 1, `wall` also meant a flat pig near the wall.
        is_format_1 = isinstance(self.conditions, _Heading) and self.conditions.format == 1
        wanted_keys, seen_keys = (
            [str(each.off_the_wall() if is_format_1 else each) for each in some]
            for some in (self.throws, seen)
        )
        for row, column in _mismatches(wanted_keys, seen_keys, [throw.is_unsure for throw in throws]):
            wanted = None if row is None else self.throws[row]
            got = None if column is None else seen[column]
            yield {
                "time": got.time if got else wanted and wanted.time,
                "expected": wanted and str(wanted),
                "seen": got and str(got),
                "unsure": column is not None and throws[column].is_unsure,
            }


def _mismatches(
    wanted: Sequence[str], seen: Sequence[str], is_optional: Sequence[bool]
) -> Iterator[tuple[int | None, int | None]]:
    """The fewest edits between the two, as an index into each. Leaving out an optional one is free."""

    def moves(row: int, column: int) -> Iterator[tuple[int, int, int]]:
        """Each one's cost, and where it leads."""
        if row < len(wanted) and column < len(seen):
            yield wanted[row] != seen[column], row + 1, column + 1
        if column < len(seen):
            yield not is_optional[column], row, column + 1
        if row < len(wanted):
            yield 1, row + 1, column

    def total(move: tuple[int, int, int]) -> int:
        return move[0] + edits_from[move[1]][move[2]]

    edits_from = [[0] * (len(seen) + 1) for _ in range(len(wanted) + 1)]
    for row, column in product(range(len(wanted), -1, -1), range(len(seen), -1, -1)):
        edits_from[row][column] = min(map(total, moves(row, column)), default=0)
    row = column = 0
    while edits_from[row][column]:
        cost, next_row, next_column = min(moves(row, column), key=total)
        if cost:
            yield row if next_row > row else None, column if next_column > column else None
        row, column = next_row, next_column
