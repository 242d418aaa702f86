"""From a throw that the camera saw to its record: which hog is which, and each doubt's answers."""

from collections.abc import Sequence
from dataclasses import replace

from ...core.geometry import Box
from ...core.reading import Doubt, HogReading, Throw
from ...rules.hogs import RESTING_POSES, Contact, Hog, Landing, Motion, Place, Pose, Toss
from .throws import Answer, Correction, Edges, Question, Reason, ThrowJson, ThrowRecord

# In pig lengths: the distance past which a hog may as well be anywhere, and what a different pose adds.
_FARTHEST, _OTHER_POSE = 2.0, 1.0


def record_of(
    throw: Throw,
    source: str,
    size: tuple[int, int],
    before: Sequence[ThrowRecord],
    amended: ThrowRecord | None = None,
) -> ThrowRecord:
    """`before` are the throws that a hog may still lie from. What people said of `amended` is kept."""
    corrections = amended.corrections if amended else ()
    if amended and corrections and not amended.throw_question:
        throw = _as_sure(throw)  # Whoever corrected it took it for a throw.
    if amended and any(correction.hog is not None for correction in corrections):
        order = _matched_order(throw, amended)
    else:
        order = _order(throw, before)
    reading, (first, second) = throw.reading, order
    hogs = [Hog(hog.pose, hog.place, hog.touches_wall) for hog in reading.hogs[:2]]
    hogs += [Hog(None, Place.ESCAPED)] * reading.gone
    left = Motion.JOSTLED if throw.jostled else Motion.STAYED
    motions = [Motion.THROWN if thrown else left for thrown in throw.thrown[: len(hogs)]] + [
        Motion.UNSEEN
    ] * 2
    hogs += [Hog(None)] * 2
    toss = Toss(
        throw.id, Landing((hogs[first], hogs[second]), reading.contact), (motions[first], motions[second])
    )
    questions = [_question(doubt, throw, order) for doubt in reading.doubts]
    if not reading.hogs and not reading.gone:
        questions.append(_where_is(order.index(1), "And where is the other one?"))
    seen = ThrowJson.model_validate(throw.as_json(source))
    return ThrowRecord(
        seen=seen,
        toss=toss,
        order=order,
        size=size,
        mirrored=reading.mirrored,
        questions=tuple(questions),
        corrections=corrections,
        may_lie_flat=(),
    )


def _as_sure(throw: Throw) -> Throw:
    doubts = tuple(doubt for doubt in throw.reading.doubts if doubt.about != "throw")
    return replace(throw, reading=replace(throw.reading, doubts=doubts))


def _order(throw: Throw, before: Sequence[ThrowRecord]) -> tuple[int, int]:
    """So that the hog left in the pen keeps its index, even if a hand has shifted it."""
    if not before:
        return 0, 1
    hogs = zip(throw.reading.hogs[:2], throw.thrown, strict=False)
    for seen, (hog, thrown) in enumerate(hogs):
        if not thrown:
            index = min((0, 1), key=lambda index: min(_difference(hog, each, index) for each in before))
            return (0, 1) if index == seen else (1, 0)
    # If an unsure throw was none, each hog is still the one that it was.
    return _matched_order(throw, before[0]) if throw.is_unsure else (0, 1)


def _matched_order(throw: Throw, record: ThrowRecord) -> tuple[int, int]:
    """The order that gives each hog the index of the one most like it in the record."""

    def difference(order: tuple[int, int]) -> float:
        hogs = enumerate(throw.reading.hogs[:2])
        return sum(_difference(hog, record, order.index(seen)) for seen, hog in hogs)

    return min((0, 1), (1, 0), key=difference)


def _difference(hog: HogReading, record: ThrowRecord, index: int) -> float:
    """In pig lengths, between a hog and one of an earlier record's."""
    box = record.box_of(index)
    distance = min(hog.box.apart(Box(*box)), _FARTHEST) if box else _FARTHEST
    return distance + _OTHER_POSE * (record.toss.landing.hogs[index].pose is not hog.pose)


def _question(doubt: Doubt, throw: Throw, order: tuple[int, int]) -> Question:
    seen, hog = throw.reading.hogs, order.index(doubt.hog) if doubt.hog in order else None
    if doubt.about == "throw":  # The rules settle it, so it has no answers to weigh.
        return Question(text=doubt.question, about="throw", hog=None, region=None, answers=())
    if doubt.about == "count" and len(seen) < 2:
        return _where_is(order.index(len(seen)), doubt.question)
    if doubt.hog is not None and doubt.hog >= len(seen):
        return _where_is(hog or 0, doubt.question)
    if doubt.about == "count":
        answers = [
            _answer(
                f"{seen[kept].label} + {seen[taken].label}",
                hog=order.index(1 - kept),
                pose=seen[taken].pose,
                place=seen[taken].place,
            )
            for kept, taken in ((0, 1), (0, 2), (1, 2))
        ]
    elif doubt.hog is not None and hog is None:  # about a third pig
        answers = []
    else:
        answers = [
            _answer(choice.label.capitalize(), hog=hog, **{doubt.about: choice}) for choice in doubt.choices
        ]
    boxes = [each.box for each in (seen if doubt.hog is None else [seen[doubt.hog]])]
    return Question(
        text=doubt.question, about=doubt.about, hog=hog, region=_around(boxes), answers=tuple(answers)
    )


def _where_is(hog: int, text: str) -> Question:
    answers = [_answer("Escaped", hog=hog, place=Place.ESCAPED)]
    answers += [
        _answer(pose.label.capitalize(), hog=hog, pose=pose, place=Place.INSIDE) for pose in RESTING_POSES
    ]
    answers += [
        _answer(f"Piled: {contact.label}", contact=contact)
        for contact in (Contact.TOUCHING, Contact.PIGGYBACK)
    ]
    return Question(text=text, about="count", hog=hog, region=None, answers=tuple(answers))


def _answer(label: str, **said: int | Pose | Place | Contact | None) -> Answer:
    return Answer(label=label, correction=Correction.model_validate(said | {"reason": Reason.ANSWER}))


def _around(boxes: list[Box]) -> Edges:
    lefts, tops, rights, bottoms = zip(*(box.widened(0.45) for box in boxes), strict=True)
    return round(min(lefts)), round(min(tops)), round(max(rights)), round(max(bottoms))
