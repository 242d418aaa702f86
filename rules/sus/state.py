"""Everything that a fight with The Pig remembers."""

from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Self

from ..hogs import Landing
from ..members import one_of, with_changed
from .grit import Body, Dice
from .pools import Pool

ACTION_DICE, DEFENSE_VALUE, SLOW_BEAT = 5, 15, 1


class Deed(StrEnum):
    RUSH = "rush"
    MOVE = "move"
    ATTACK = "attack"
    DEFEND = "defend"
    CAST = "cast"
    REST = "rest"


class Calling(StrEnum):
    """A vessel's role."""

    ASSASSIN = "assassin"
    BERSERKER = "berserker"
    MAGUS = "magus"


REROLLS = {
    Calling.ASSASSIN: (Deed.MOVE, Deed.RUSH),
    Calling.BERSERKER: (Deed.ATTACK, Deed.DEFEND),
    Calling.MAGUS: (Deed.CAST, Deed.REST),
}


@dataclass(frozen=True)
class Weapon:
    count: int = 1
    sides: int = 6


@dataclass(frozen=True)
class Vessel:
    id: int
    name: str
    role: Calling
    body: Body
    mana: int
    metres: int | None  # of a move: the book gives only the Assassin's
    tricks: str
    bolt: str
    incantations: str
    weapon: Weapon = Weapon()
    plan: Dice = ()  # this round's dice for each Deed

    def pool(self, deed: Deed, count: int | None = None) -> Pool:
        return Pool(
            self.plan[list(Deed).index(deed)] if count is None else count,
            rerolls_ones=deed in REROLLS[self.role],
        )


class Reach(StrEnum):
    NOBODY = "nobody"
    ONE = "one"
    EVERYONE = "everyone"


@dataclass(frozen=True)
class Strike:
    beat: int
    name: str
    reach: Reach = Reach.NOBODY


@dataclass(frozen=True)
class Pattern:
    name: str
    strikes: tuple[Strike, ...]


VIOLENCE = Pattern(
    "Violence", (Strike(15, "Smash", Reach.ONE), Strike(10, "Move"), Strike(0, "Stomp", Reach.EVERYONE))
)


@dataclass(frozen=True)
class Turn:
    """A vessel's deed, or else The Pig's strike. A Rush comes before any Beat."""

    beat: int | None
    vessel: int | None = None
    deed: Deed | None = None
    strike: Strike | None = None
    result: int | None = None  # the deed's kept die
    damage: Dice = ()  # an attack's, so far
    done: bool = False


@dataclass(frozen=True)
class Shown:
    """The latest die."""

    who: str
    what: str
    value: int


@dataclass(frozen=True)
class State:
    vessels: tuple[Vessel, ...] = ()
    pig: Body | None = None  # once the fight has begun
    pig_weapon: Weapon = Weapon()
    defense: int = DEFENSE_VALUE
    patterns: tuple[Pattern, ...] = (VIOLENCE,)
    round: int = 0
    pattern: Pattern | None = None  # this round's
    turns: tuple[Turn, ...] = ()  # none while dice are being allocated
    landing: Landing | None = None
    shown: Shown | None = None
    held: tuple[int, Landing] | None = None  # a throw, and its id, that no die was wanted for

    def vessel(self, id: int | None) -> Vessel:
        return one_of(self.vessels, id)

    def with_vessel(self, changed: Vessel) -> Self:
        return replace(self, vessels=with_changed(self.vessels, changed))

    @property
    def standing(self) -> list[Vessel]:
        return [vessel for vessel in self.vessels if not vessel.body.is_dying]

    @property
    def is_over(self) -> bool:
        return self.pig is not None and (self.pig.is_dying or not self.standing)

    @property
    def is_planning(self) -> bool:
        return self.pattern is not None and not self.turns and not self.is_over

    @property
    def turn(self) -> Turn | None:
        """The one to take now."""
        return None if self.is_over else next((turn for turn in self.turns if not turn.done), None)

    def wanted(self, turn: Turn) -> Pool | None:
        """The pool that the turn needs next: the deed's, and then each damage die."""
        if turn.deed is None:
            return None
        vessel = self.vessel(turn.vessel)
        return vessel.pool(turn.deed) if turn.result is None else Pool(1, vessel.weapon.sides)
