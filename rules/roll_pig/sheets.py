"""Making a pig, editing it, and its Pig Points."""

from dataclasses import dataclass, replace

from ..members import free_name, without
from ..play import Action, Moment, require, tidy, within
from .state import Pig, Scene, Stat, State
from .tables import CATCH_PHRASES, CLASSES, NAMES, TRAITS, d44

_MOST_PIGS, MOST_IN_STAT, MOST_POINTS = 8, 5, 8


@dataclass(frozen=True)
class CreatePig(Action[State]):
    """Stats and Pig Points are rolled, and so is whatever else isn't given but the pronouns."""

    joins = True
    name: str = ""
    kind: str = ""
    origin: str = ""
    coat: str = ""
    mark: str = ""
    quirk: str = ""
    pronouns: str = ""
    catch_phrase: str = ""

    def apply(self, state: State, now: Moment) -> State:
        require(len(state.pigs) < _MOST_PIGS, f"There is room for {_MOST_PIGS} pigs.")
        hoof, snout, squeal, special = (now.roll(4) for _ in Stat)
        kind = self.kind or now.pick(list(CLASSES))
        require(kind in CLASSES, f"The class is one of {', '.join(CLASSES)}.")
        origin, coat, mark, quirk = (getattr(self, trait) or now.pick(rows) for trait, rows in TRAITS.items())
        points, name = now.roll(4) + now.roll(4), self.name or _rolled_name(state, now)
        words = self.pronouns, self.catch_phrase or d44(CATCH_PHRASES, now)
        pig = Pig(
            now.id,
            name,
            hoof,
            snout,
            squeal,
            special,
            kind,
            origin,
            coat,
            mark,
            quirk,
            *words,
            points,
            points,
        )
        pig = _tidied(state, replace(pig, **{CLASSES[kind]: getattr(pig, CLASSES[kind]) + 1}))
        now.say(f"{pig.name} the {kind} joins the cast.", "joined")
        return replace(state, pigs=(*state.pigs, pig))


@dataclass(frozen=True)
class EditPig(Action[State]):
    """Every field is given, as it is to stand."""

    pig: int
    name: str
    hoof: int
    snout: int
    squeal: int
    special: int
    kind: str
    origin: str
    coat: str
    mark: str
    quirk: str
    most_points: int
    pronouns: str = ""
    catch_phrase: str = ""

    def actor(self, state: State) -> int:
        return self.pig

    def apply(self, state: State, now: Moment) -> State:
        pig = replace(
            state.pig(self.pig), **{key: value for key, value in vars(self).items() if key != "pig"}
        )
        for stat in Stat:
            within(pig.rating(stat), 1, MOST_IN_STAT, "A stat")
        points = min(pig.points, within(pig.most_points, 1, MOST_POINTS, "Pig Points"))
        return state.with_pig(_tidied(state, replace(pig, points=points)))


@dataclass(frozen=True)
class Recover(Action[State]):
    """Regain a Pig Point, by slop or mud. Only the swineherd brings back one that is No Longer Pig."""

    pig: int

    def actor(self, state: State) -> int | None:
        return self.pig if state.pig(self.pig).points else None

    def apply(self, state: State, now: Moment) -> State:
        pig = state.pig(self.pig)
        require(pig.points < pig.most_points, f"{pig.name} is as Pig as can be.")
        now.say(f"{pig.name} regains a Pig Point.", "oink")
        return state.with_pig(replace(pig, points=pig.points + 1))


@dataclass(frozen=True)
class Hurt(Action[State]):
    """Lose a Pig Point."""

    pig: int

    def apply(self, state: State, now: Moment) -> State:
        pig = still_pig(state, self.pig)
        now.say(f"{pig.name} loses a Pig Point" + ("." if pig.points > 1 else ", and is No Longer Pig."))
        return state.with_pig(replace(pig, points=pig.points - 1))


@dataclass(frozen=True)
class RemovePig(Action[State]):
    """Take a pig out of the game, with its check."""

    pig: int

    def apply(self, state: State, now: Moment) -> State:
        require(
            state.episode.scene not in (Scene.AD_BREAK, Scene.SECOND_AD_BREAK), "Wait until the ads are over."
        )
        now.say(f"{state.pig(self.pig).name} leaves the game.")
        check = None if state.check and state.check.pig == self.pig else state.check
        return replace(state, pigs=without(state.pigs, self.pig), check=check)


def still_pig(state: State, id: int) -> Pig:
    pig = state.pig(id)
    require(pig.points, f"{pig.name} is No Longer Pig.")
    return pig


def _rolled_name(state: State, now: Moment) -> str:
    name, taken = d44(NAMES, now), {pig.name.casefold() for pig in state.pigs}
    free = [other for row in NAMES for other in row if other.casefold() not in taken]
    return name if name in free else now.pick(free)


def _tidied(state: State, pig: Pig) -> Pig:
    texts = {field: tidy(getattr(pig, field), f"The {field}") for field in ("kind", *TRAITS)}
    pronouns, catch_phrase = (
        tidy(pig.pronouns, "Pronouns", 24, True),
        tidy(pig.catch_phrase, "A catch phrase", 80, True),
    )
    return replace(
        pig,
        name=free_name(state.pigs, pig.name, pig.id),
        pronouns=pronouns,
        catch_phrase=catch_phrase,
        **texts,
    )


ACTIONS = (CreatePig, EditPig, Recover, Hurt, RemovePig)
