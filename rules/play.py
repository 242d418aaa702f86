"""What every game is made of: a frozen state, and the throws and actions that give the next."""

import re
import unicodedata
from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, ClassVar, Generic, TypeVar

from .hogs import Landing, Toss

State = TypeVar("State")
Entry = TypeVar("Entry")

NOT_COUNTED = "Not counted"  # the label of a throw that came to nothing


class Refused(Exception):
    """The rules don't allow it. The message tells the table why."""


def require(condition: object, reason: str) -> None:
    if not condition:
        raise Refused(reason)


def found(thing: Entry | None, reason: str) -> Entry:
    if thing is None:
        raise Refused(reason)
    return thing


def tidy(text: str, what: str, longest: int = 40, optional: bool = False) -> str:
    """Typed text, on one line."""
    text = unicodedata.normalize("NFC", " ".join(text.split()))
    require(text or optional, f"{what} is missing.")
    require(len(text) <= longest, f"{what} can have at most {longest} characters.")
    require(not any(unicodedata.category(letter) in ("Cc", "Cs") for letter in text), f"{what} isn't text.")
    return text


def within(number: int, least: int, most: int, what: str) -> int:
    require(least <= number <= most, f"{what} must be from {least} to {most}.")
    return number


def counted(count: int, noun: str, plural: str = "") -> str:
    return f"{count} {noun if count == 1 else plural or noun + 's'}"


@dataclass(frozen=True)
class News:
    """A line of the game's story. Every screen may show it, so it holds no secret."""

    text: str
    cue: str | None = None  # names a sound


@dataclass(frozen=True)
class Verdict:
    """What a throw came to."""

    throw: int
    total: int | None
    label: str
    tone: str  # names a colour and a sound
    who: str = ""
    rare: bool = False  # worth a celebration


@dataclass
class Moment:
    """All that a game is given from outside as it takes one step, and all that it has to tell."""

    id: int  # unique in the game, and the same when the step is recomputed: it names what the step creates
    time: float  # seconds since 1970
    roll: Callable[[int], int]  # a die with so many sides
    news: list[News] = field(default_factory=list)
    verdicts: list[Verdict] = field(default_factory=list)

    def say(self, text: str, cue: str | None = None) -> None:
        self.news.append(News(text, cue))

    def pick(self, table: Sequence[Entry]) -> Entry:
        return table[self.roll(len(table)) - 1]


class Role(StrEnum):
    SWINEHERD = "swineherd"  # whoever runs the game
    TABLE = "table"
    PLAYER = "player"
    OVERLAY = "overlay"


@dataclass(frozen=True)
class Who:
    role: Role
    member: int | None = None  # whom a player plays


class Action(ABC, Generic[State]):
    """Subclasses are frozen dataclasses. The swineherd may take any."""

    __pydantic_config__: ClassVar[Any] = {"extra": "forbid"}  # for whoever parses one
    at_table: ClassVar[bool] = False  # the table's screen may take it too
    joins: ClassVar[bool] = False  # it adds a member, whom the phone that took it then plays
    follows_throws: ClassVar[bool] = False  # so it queues behind an open doubt, as they do
    rules_on_throw: ClassVar[bool] = False  # it says what the last throw was, so the camera can't amend that

    @classmethod
    def key(cls) -> str:
        return re.sub(r"(?<!^)(?=[A-Z])", "_", cls.__name__).lower()

    def actor(self, state: State) -> int | None:
        """The member whose player may take it."""
        return None

    def allows(self, state: State, who: Who) -> bool:
        if who.role is Role.PLAYER:
            return self.joins if who.member is None else who.member == self.actor(state)
        return who.role is Role.SWINEHERD or (who.role is Role.TABLE and self.at_table)

    @abstractmethod
    def apply(self, state: State, now: Moment) -> State: ...


class Result(StrEnum):
    """The base of each game's outcomes."""

    @property
    def label(self) -> str:
        return self.replace("_", " ").title()


Outcome = TypeVar("Outcome", bound=Result, covariant=True)


@dataclass(frozen=True)
class Score(Generic[Outcome]):
    total: int
    outcome: Outcome


class Game(ABC, Generic[State]):
    name: ClassVar[str]  # in commands, and of its folder of templates
    title: ClassVar[str]
    runner: ClassVar[str] = "Swineherd"  # what its book calls whoever runs it
    has_bonuses: ClassVar[bool] = False
    start: State
    actions: Sequence[type[Action[State]]]
    book: ClassVar[Mapping[str, Any]] = {}  # tables and functions for its templates

    @abstractmethod
    def score(self, landing: Landing, bonus: int) -> Score[Result] | None:
        """Of a throw on its own. None means that it has to be thrown again."""

    @abstractmethod
    def throw(self, state: State, toss: Toss, now: Moment) -> State:
        """A throw that is refused is shown as not counted."""

    def waits_for_throw(self, state: State) -> bool:
        """Whether a throw or a re-roll is due or allowed now. An unsure throw counts only then."""
        return True

    @abstractmethod
    def members(self, state: State) -> dict[int, str]:
        """Those whom a phone can play, by id."""

    @abstractmethod
    def roller(self, state: State) -> int | None:
        """The member whose throw it is, or just was."""

    def may_be_next_players(self, state: State, toss: Toss, verdict: Verdict | None) -> bool:
        """Whether to offer that for the throw just made, which has no verdict if it wasn't counted."""
        return False

    def minds_touching_the_wall(self, state: State) -> bool:
        """Whether `Hog.touches_wall` makes a difference, so that screens offer to correct it."""
        return False

    def public(self, state: State) -> State:
        """Without what only the swineherd may see."""
        return state

    def gist(self, state: State) -> Hashable:
        """All of it that matters to play. A doubt whose answers agree in this is not asked."""
        return state

    def waits_for_answers(self, state: State) -> bool:
        """Whether throws queue behind an open doubt."""
        return True
