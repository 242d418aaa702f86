"""From a throw that the camera saw to its record: which hog is which, and each doubt's answers."""

from ...core.geometry import Box
from ...core.reading import Doubt, Throw
from ...rules.hogs import RESTING_POSES, Contact, Hog, Landing, Motion, Place, Pose, Toss
from .throws import Answer, Correction, Edges, Question, Reason, ThrowJson, ThrowRecord

_OTHER_POSE = 2.0  # a different pose counts as so many pig lengths of distance


def record_of(throw: Throw, source: str, size: tuple[int, int], before: ThrowRecord | None) -> ThrowRecord:
    """`before` is the throw that one hog may still lie from."""
    reading = throw.reading
    hogs = [Hog(hog.pose, hog.place) for hog in reading.hogs[:2]] + [Hog(None, Place.ESCAPED)] * reading.gone
    left = Motion.JOSTLED if throw.jostled else Motion.STAYED
    motions = [Motion.THROWN if thrown else left for thrown in throw.thrown[: len(hogs)]] + [
        Motion.UNSEEN
    ] * 2
    hogs += [Hog(None)] * 2
    first, second = order = _order(throw, before)
    toss = Toss(
        throw.id, Landing((hogs[first], hogs[second]), reading.contact), (motions[first], motions[second])
    )
    questions = [_question(doubt, throw, order) for doubt in reading.doubts]
    if not reading.hogs and not reading.gone:
        questions.append(_where_is(order.index(1), "And where is the other one?"))
    seen = ThrowJson.model_validate(throw.as_json(source))
    return ThrowRecord(seen=seen, toss=toss, order=order, size=size, questions=tuple(questions))


def _order(throw: Throw, before: ThrowRecord | None) -> tuple[int, int]:
    """So that the hog left in the pen keeps its index, even if a hand has shifted it."""
    stayed = next((index for index, thrown in enumerate(throw.thrown[:2]) if not thrown), None)
    if stayed is None or before is None:
        return 0, 1
    hog = throw.reading.hogs[stayed]

    def unlikeliness(index: int) -> float:
        box, then = before.box_of(index), before.toss.landing.hogs[index]
        distance = min(hog.box.apart(Box(*box)), _OTHER_POSE) if box else _OTHER_POSE
        return distance + (then.pose is not hog.pose) * _OTHER_POSE / 2

    return (0, 1) if min((0, 1), key=unlikeliness) == stayed else (1, 0)


def _question(doubt: Doubt, throw: Throw, order: tuple[int, int]) -> Question:
    seen, hog = throw.reading.hogs, order.index(doubt.hog) if doubt.hog in order else None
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
