"""Making vessels, and the Guide's plain controls for all that the book leaves out."""

from dataclasses import dataclass, replace

from ..members import free_name, without
from ..play import Action, Moment, found, require, tidy, within
from .countdown import moved_on
from .grit import Body
from .pools import ACTION_DIE
from .state import Calling, Pattern, Reach, State, Strike, Vessel, Weapon

# The book names only the first rows of two of its tables.
TRICKS = ("Trip", "Disarm", "Hamstring", *(f"Trick {row}" for row in range(4, 9)))
BOLTS = ("Cold", "Darkness", "Fire", "Wind")
INCANTATIONS = ("Minor Healing", "Misty Form", "Incantation 3", "Incantation 4")
MOST_STRIKES = 6
_MOST_VESSELS, _MOST_PATTERNS, _MOST_DICE, _GRIT_DICE = 6, 12, 30, 3


def _fresh_body(role: Calling, now: Moment) -> Body:
    return Body(tuple(sorted(now.roll(8 if role is Calling.BERSERKER else 6) for _ in range(_GRIT_DICE))))


def _mana(role: Calling) -> int:
    return 5 if role is Calling.MAGUS else 3


@dataclass(frozen=True)
class CreateVessel(Action[State]):
    """Its Grit and abilities are rolled. One that joins during a round acts from the next."""

    joins = True
    name: str
    role: Calling

    def apply(self, state: State, now: Moment) -> State:
        def remembered(table: tuple[str, ...], has_extra: bool) -> str:
            first = now.pick(table)
            return f"{first}, {now.pick([row for row in table if row != first])}" if has_extra else first

        require(len(state.vessels) < _MOST_VESSELS, f"There is room for {_MOST_VESSELS} vessels.")
        name, role = free_name(state.vessels, self.name, now.id), self.role
        body, metres = _fresh_body(role, now), 6 if role is Calling.ASSASSIN else None
        tricks, bolt = remembered(TRICKS, role is Calling.ASSASSIN), now.pick(BOLTS)
        incantations = remembered(INCANTATIONS, role is Calling.MAGUS)
        now.say(f"{name} the {role.capitalize()} is reanimated.", "joined")
        vessel = Vessel(now.id, name, role, body, _mana(role), metres, tricks, bolt, incantations)
        return replace(state, vessels=(*state.vessels, vessel))


@dataclass(frozen=True)
class EditVessel(Action[State]):
    """`grit` and `threat` are the dice's faces, with spaces between."""

    vessel: int
    name: str
    weapon: Weapon
    grit: str = ""
    threat: str = ""
    metres: int | None = None
    tricks: str = ""
    bolt: str = ""
    incantations: str = ""

    def apply(self, state: State, now: Moment) -> State:
        texts = {
            key: tidy(getattr(self, key), key.capitalize(), 100, True)
            for key in ("tricks", "bolt", "incantations")
        }
        vessel = replace(
            state.vessel(self.vessel),
            name=free_name(state.vessels, self.name, self.vessel),
            body=_typed_body(self.grit, self.threat),
            weapon=_checked(self.weapon),
            metres=None if self.metres is None else within(self.metres, 0, 99, "A move"),
            **texts,
        )
        return moved_on(state.with_vessel(vessel), now)


@dataclass(frozen=True)
class ChangeMana(Action[State]):
    """Spend a Mana Pulse with -1, or regain one with 1."""

    at_table = True
    vessel: int
    by: int

    def actor(self, state: State) -> int:
        return self.vessel

    def apply(self, state: State, now: Moment) -> State:
        vessel = state.vessel(self.vessel)
        return state.with_vessel(replace(vessel, mana=within(vessel.mana + self.by, 0, 9, "Mana")))


@dataclass(frozen=True)
class RemoveVessel(Action[State]):
    """Between rounds, or while dice are being allocated."""

    vessel: int

    def apply(self, state: State, now: Moment) -> State:
        require(not state.turn, "Wait until the round is over.")
        now.say(f"{state.vessel(self.vessel).name} leaves the game.")
        state = replace(state, vessels=without(state.vessels, self.vessel))
        return moved_on(state if state.is_planning else replace(state, pattern=None, turns=()), now)


@dataclass(frozen=True)
class EditPiglet(Action[State]):
    """`grit` and `threat` are the dice's faces, with spaces between."""

    weapon: Weapon
    defense: int
    grit: str = ""
    threat: str = ""

    def apply(self, state: State, now: Moment) -> State:
        found(state.pig, "The Piglet's Grit is rolled as the first round starts.")
        defense = within(self.defense, 0, ACTION_DIE, "The Defense Value")
        state = replace(
            state, pig=_typed_body(self.grit, self.threat), pig_weapon=_checked(self.weapon), defense=defense
        )
        return moved_on(state, now)


@dataclass(frozen=True)
class StrikeRow:
    """A row of the Pattern editor. One with no name is left out."""

    beat: int = 0
    name: str = ""
    reach: Reach = Reach.NOBODY


@dataclass(frozen=True)
class SavePattern(Action[State]):
    """It replaces one of the same name."""

    name: str
    strikes: tuple[StrikeRow, ...]

    def apply(self, state: State, now: Moment) -> State:
        strikes = [
            Strike(
                within(row.beat, 0, ACTION_DIE, "A Beat"), tidy(row.name, "A strike's name", 24), row.reach
            )
            for row in self.strikes
            if row.name.strip()
        ]
        require(1 <= len(strikes) <= MOST_STRIKES, f"A Pattern has 1 to {MOST_STRIKES} strikes.")
        pattern = Pattern(
            tidy(self.name, "The Pattern's name", 24), tuple(sorted(strikes, key=lambda row: -row.beat))
        )
        patterns = {each.name.casefold(): each for each in (*state.patterns, pattern)}
        require(len(patterns) <= _MOST_PATTERNS, f"There is room for {_MOST_PATTERNS} Patterns.")
        return replace(state, patterns=tuple(patterns.values()))


@dataclass(frozen=True)
class RemovePattern(Action[State]):
    """By its index."""

    pattern: int

    def apply(self, state: State, now: Moment) -> State:
        require(0 <= self.pattern < len(state.patterns) > 1, "That Pattern can't be removed.")
        return replace(state, patterns=state.patterns[: self.pattern] + state.patterns[self.pattern + 1 :])


@dataclass(frozen=True)
class FightAgain(Action[State]):
    """The same vessels, with new Grit and their first Mana, against a new Piglet."""

    at_table = True

    def apply(self, state: State, now: Moment) -> State:
        require(state.is_over, "This fight isn't over.")
        now.say("Fresh corpses have been found.", "scene")
        vessels = (
            replace(old, body=_fresh_body(old.role, now), mana=_mana(old.role), plan=())
            for old in state.vessels
        )
        return State(tuple(vessels), None, state.pig_weapon, state.defense, state.patterns)


def _typed_body(grit: str, threat: str) -> Body:
    def faces(typed: str) -> tuple[int, ...]:
        words = typed.replace(",", " ").split()
        are_faces = all(word.isdecimal() and len(word) < 3 and 1 <= int(word) <= ACTION_DIE for word in words)
        require(
            are_faces and len(words) <= _MOST_DICE,
            f"Type up to {_MOST_DICE} faces from 1 to 20, such as 1 2 5.",
        )
        return tuple(sorted(map(int, words)))

    return Body(faces(grit), faces(threat))


def _checked(weapon: Weapon) -> Weapon:
    return Weapon(
        within(weapon.count, 1, 6, "The damage dice"), within(weapon.sides, 2, ACTION_DIE, "Their sides")
    )


ACTIONS = (
    CreateVessel,
    EditVessel,
    ChangeMana,
    RemoveVessel,
    EditPiglet,
    SavePattern,
    RemovePattern,
    FightAgain,
)
