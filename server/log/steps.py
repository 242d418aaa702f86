"""A step: one throw or action, with all that it came to. Steps never change: a correction makes new ones."""

import json
import secrets
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache, cached_property
from typing import Any, Literal

from pydantic import BaseModel, TypeAdapter, ValidationError

from ...rules.hogs import Motion, Toss
from ...rules.play import NOT_COUNTED, Action, Game, Moment, News, Refused, Verdict, Who, found, require
from .throws import Question, ThrowRecord


class Event(BaseModel, frozen=True):
    """Either a throw, or an action with its fields."""

    id: int
    time: float
    by: Who | None = None  # the camera, if nobody
    throw: ThrowRecord | None = None
    action: str | None = None
    fields: dict[str, Any] = {}
    draws: tuple[tuple[int, int], ...] = ()  # each die's sides and result


class Effect(BaseModel, frozen=True):
    news: tuple[News, ...] = ()
    verdicts: tuple[Verdict, ...] = ()
    refused: str | None = None
    asks: tuple[int, ...] = ()  # the throw's open questions that make a difference
    holds_up: bool = False  # play waits for those to be answered
    behind: int | None = None  # the step that this one waits behind
    queue: int = 0  # how many have queued behind that one so far
    # Of an unsure throw that the rules weren't waiting for: the `counts` of the correction that counts it.
    to_count: Literal["yes", "anyway"] | None = None


@dataclass(frozen=True, eq=False)
class Step:
    id: int
    parent: int | None
    event: Event
    effect: Effect

    @property
    def blocker(self) -> int | None:
        return self.id if self.effect.holds_up else self.effect.behind

    @property
    def is_set_aside(self) -> bool:
        """An unsure throw that wasn't counted. Play goes on as if it hadn't been seen."""
        throw = self.event.throw
        return bool(throw and throw.throw_question and (self.effect.to_count or throw.is_void))

    def plays_on(self, game: Game[Any]) -> bool:
        """Whether it is an action that takes the throws before it as they stand, as keeping does."""
        return bool((action := action_of(game, self)) and action.follows_throws)

    @cached_property
    def question(self) -> Question | None:
        throw, asks = self.event.throw, self.effect.asks
        return throw.questions[asks[0]] if throw and asks else None


@cache
def adapter_of(kind: type) -> TypeAdapter[Any]:
    return TypeAdapter(kind)


def parsed(game: Game[Any], name: str, fields: dict[str, Any]) -> Action[Any]:
    kind = found(_actions(game).get(name), f"{game.title} has no such action.")
    try:
        return adapter_of(kind).validate_json(json.dumps(fields))
    except ValidationError as error:
        raise Refused(first_fault(error.errors())) from error


def action_of(game: Game[Any], step: Step) -> type[Action[Any]] | None:
    """The kind of action that the step took, unless it was a throw or was refused."""
    return None if step.effect.refused else _actions(game).get(step.event.action or "")


def first_fault(faults: Any) -> str:
    where = " ".join(
        part for part in faults[0]["loc"] if isinstance(part, str) and part not in ("body", "query")
    )
    return f"{where.capitalize() or 'The request'}: {faults[0]['msg']}."


@cache
def _actions(game: Game[Any]) -> dict[str, type[Action[Any]]]:
    return {kind.key(): kind for kind in game.actions}


def advance(game: Game[Any], state: Any, last: Step | None, event: Event) -> tuple[Event, Effect, Any]:
    """The event with its draws, its effect, and the next state. A refusal leaves the state as it was."""
    blocker, queue = (last.blocker, last.effect.queue) if last else (None, 0)
    dice, asks = _Dice(event.draws), ()
    now = Moment(event.id, event.time, dice.roll)
    if event.throw and event.throw.is_void:
        return event, Effect(refused="It was no throw.", behind=blocker, queue=queue), state
    try:
        action = None if event.throw else parsed(game, event.action or "", event.fields)
        if blocker and (action is None or action.follows_throws):
            return event, Effect(behind=blocker, queue=queue + 1), state
        if action:
            require(event.by is None or action.allows(state, event.by), "That isn't yours to do.")
            state = action.apply(state, now)
        elif event.throw:
            if event.throw.is_unsure and (effect := _set_aside(game, state, event.throw.corrected())):
                return event, effect, state
            asks = tuple(_worth_asking(game, state, event, event.throw))
            if asks and game.waits_for_answers(state):
                return event, Effect(asks=asks, holds_up=True), state
            state = game.throw(state, event.throw.corrected(), now)
    except Refused as refusal:
        return event, Effect(refused=str(refusal), asks=asks, behind=blocker, queue=queue), state
    effect = Effect(
        news=tuple(now.news), verdicts=tuple(now.verdicts), asks=asks, behind=blocker, queue=queue
    )
    return event.model_copy(update={"draws": tuple(dice.used) or event.draws}), effect, state


def trial(event_id: int = 0, time: float = 0) -> Moment:
    """For trying a step out. Its dice always show 1."""
    return Moment(event_id, time, lambda sides: 1)


def would_count_anyway(game: Game[Any], state: Any, toss: Toss) -> bool:
    """Not even that counts a throw with no score, such as one with a pig in no pose."""
    return not _refusal(game, state, replace(toss, anyway=True))


def whose_if_counted(game: Game[Any], state: Any, step: Step, later: Sequence[Step]) -> str | None:
    """The name, if any, that a throw which was set aside would count for. None if play has left it behind.

    `state` is the one that it was seen in, and `later` are the actions since, in order. The last of those
    that played on has to take the throw up, as a declaration claims a throw that came just before it.
    """
    assert step.event.throw
    toss, now = step.event.throw.corrected(), trial(step.event.id, step.event.time)
    with suppress(Refused):
        state = game.throw(state, replace(toss, anyway=step.effect.to_count == "anyway"), now)

    def name_in(verdicts: Sequence[Verdict]) -> str | None:
        own = (each for each in verdicts[::-1] if each.throw == toss.id and each.label != NOT_COUNTED)
        return next((each.who for each in own), None)

    whose = name_in(now.verdicts) or ""
    for each in later:
        roller = game.roller(state)
        _, effect, state = advance(game, state, None, each.event)
        if each.plays_on(game) or game.roller(state) != roller:
            whose = name_in(effect.verdicts)
    return whose


def _refusal(game: Game[Any], state: Any, toss: Toss) -> str | None:
    try:
        game.throw(state, toss, trial())
    except Refused as refusal:
        return str(refusal)


def _set_aside(game: Game[Any], state: Any, toss: Toss) -> Effect | None:
    """The effect of an unsure throw, unless the rules are waiting for just such a throw."""
    # Counting it would hold up play with a question, for what may have been a die or a shadow.
    if Motion.UNSEEN in toss.motions and not any(toss.landing.hogs[index].pose for index in toss.thrown):
        return Effect(refused="No thrown pig was seen.", to_count="yes")
    if reason := _refusal(game, state, toss):
        return Effect(refused=reason, to_count="anyway" if would_count_anyway(game, state, toss) else "yes")
    return None if game.waits_for_throw(state) else Effect(refused="No throw was due.", to_count="yes")


def _worth_asking(game: Game[Any], state: Any, event: Event, throw: ThrowRecord) -> Iterator[int]:
    def gist(toss: Toss) -> object:
        try:
            return game.gist(game.throw(state, toss, trial(event.id, event.time)))
        except Refused:
            return None

    toss = throw.corrected()
    # A pile makes most other questions idle, so contact is settled first.
    for index in sorted(throw.open_questions, key=lambda index: throw.questions[index].about != "contact"):
        if len({gist(answer.correction.applied_to(toss)) for answer in throw.questions[index].answers}) > 1:
            yield index


class _Dice:
    """They fall as they did before, if the step is being recomputed."""

    def __init__(self, logged: tuple[tuple[int, int], ...]) -> None:
        self._logged = list(logged)
        self.used: list[tuple[int, int]] = []

    def roll(self, sides: int) -> int:
        draw = next((draw for draw in self._logged if draw[0] == sides), None)
        if draw:
            self._logged.remove(draw)
        self.used.append(draw or (sides, secrets.randbelow(sides) + 1))
        return self.used[-1][1]
