"""A game's whole past: its throws, how often each pose came up, and exports of it."""

import csv
import io
from collections import Counter
from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple

from pydantic import BaseModel

from ..rules.hogs import RESTING_POSES, Contact, Motion, Pose
from ..rules.odds import POSE_SHARES
from .log.position import Played, Position, played
from .log.throws import Correction, ThrowJson

_FORMULA_STARTS = tuple("=+-@\t\r")
_COLUMNS = (
    "throw time who total verdict pose_1 place_1 thrown_1 pose_2 place_2 thrown_2 contact corrections source "
    "unsure"
)


class Frequency(NamedTuple):
    pose: Pose
    hogs: int
    share: float
    kern: float


class ExportedThrow(BaseModel):
    time: datetime
    who: str
    total: int | None
    verdict: str
    throw: ThrowJson
    seen: ThrowJson  # before any correction
    corrections: list[Correction]


class ExportedNews(BaseModel):
    time: datetime
    text: str


class Export(BaseModel):
    game: str
    throws: list[ExportedThrow]
    story: list[ExportedNews]


def all_throws(position: Position) -> list[Played]:
    """The newest first."""
    return list(played(position.store.line(position.entry.head)))


def frequencies(throws: Sequence[Played]) -> list[Frequency]:
    """Of thrown hogs that landed apart, as Kern counted.

    Rulings are left out, as are poses still in doubt and unsure throws that weren't counted.
    """
    counts = Counter[Pose | None]()
    for step, record, _ in throws:
        toss, questions = (
            record.corrected(with_rulings=False),
            (record.questions[at] for at in record.open_questions),
        )
        unsure = {question.hog for question in questions if question.about == "pose"}
        if toss.landing.contact is Contact.APART and not record.was_imagined and not step.effect.to_count:
            thrown = (
                index for index in (0, 1) if toss.motions[index] is Motion.THROWN and index not in unsure
            )
            counts.update(toss.landing.hogs[index].pose for index in thrown)
    total = sum(counts[pose] for pose in RESTING_POSES) or 1
    return [Frequency(pose, counts[pose], counts[pose] / total, POSE_SHARES[pose]) for pose in RESTING_POSES]


def export(position: Position) -> Export:
    steps = list(position.store.line(position.entry.head))
    throws = [
        ExportedThrow(
            time=local_time(each.step.event.time),
            who=each.verdict.who if each.verdict else "",
            total=each.verdict and each.verdict.total,
            verdict=each.label,
            throw=each.throw.as_json(),
            seen=each.throw.seen,
            corrections=list(each.throw.corrections),
        )
        for each in played(steps)
    ]
    story = [
        ExportedNews(time=local_time(step.event.time), text=news.text)
        for step in steps[::-1]
        for news in step.effect.news
    ]
    return Export(game=position.game.name, throws=throws[::-1], story=story)


def as_csv(position: Position) -> bytes:
    text = io.StringIO()
    sheet = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)  # Quoted, a name with a semicolon stays one cell.
    sheet.writerow(_COLUMNS.split())
    for each in all_throws(position)[::-1]:
        toss, verdict = each.throw.corrected(), each.verdict
        row = [
            toss.id,
            local_time(each.step.event.time).isoformat(),
            verdict and verdict.who,
            verdict and verdict.total,
            each.label,
        ]
        for index, hog in enumerate(toss.landing.hogs):
            row += [hog.pose, hog.place, int(index in toss.thrown)]
        row += [
            toss.landing.contact,
            "; ".join(change.label for change in each.throw.corrections),
            each.throw.seen.source,
            int(each.throw.is_unsure),
        ]
        sheet.writerow(
            f"'{cell}" if isinstance(cell, str) and cell.startswith(_FORMULA_STARTS) else cell for cell in row
        )
    return text.getvalue().encode("utf-8-sig")  # Excel needs the mark to read it as UTF-8.


def local_time(seconds: float) -> datetime:
    return datetime.fromtimestamp(int(seconds)).astimezone()
