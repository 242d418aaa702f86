"""Actions that make a pig and edit its sheet."""

from dataclasses import dataclass, replace

from ..members import free_name, without
from ..play import Action, Moment, require, tidy, within
from .pig import ITEM_BONUS, MOST_IN_ATTRIBUTE, Attribute, Item, Pig, Slot, Status, fitting, possessions
from .state import State
from .tables import BACKGROUNDS, DEMEANOURS, FEATURES, REGULAR_PIG

MOST_PLAYERS = 5
_PAIR_TOTAL, _LONGEST_TRAIT, _MOST_BONUS = 5, 60, 20


@dataclass(frozen=True)
class CreatePig(Action[State]):
    """Whatever isn't chosen is rolled."""

    joins = True
    name: str
    feralness: int | None = None
    zoominess: int | None = None
    background: str | None = None
    demeanour: str | None = None
    features: tuple[str, ...] = ()

    def apply(self, state: State, now: Moment) -> State:
        _require_room(state)
        feralness, zoominess = (
            now.roll(MOST_IN_ATTRIBUTE) if chosen is None else _rating(chosen)
            for chosen in (self.feralness, self.zoominess)
        )
        background, demeanour = (
            self.background or now.pick(list(BACKGROUNDS)),
            self.demeanour or now.pick(DEMEANOURS),
        )
        features = self.features
        while len(features) < 2:  # As likely as rolling again on a repeat.
            features += (now.pick([feature for feature in FEATURES if feature not in features]),)
        pig = Pig(
            now.id,
            free_name(state.pigs, self.name, now.id),
            feralness,
            _PAIR_TOTAL - feralness,
            zoominess,
            _PAIR_TOTAL - zoominess,
            *_traits(background, demeanour, features),
        )
        now.say(f"{pig.name} joins the game: {pig.demeanour}, {pig.background}.", "joined")
        pigs = (*state.pigs, replace(pig, items=possessions(pig.background)))
        return replace(state, pigs=pigs, roll=state.roll if state.pigs else None)


@dataclass(frozen=True)
class _OwnSheet(Action[State]):
    pig: int

    def actor(self, state: State) -> int:
        return self.pig


@dataclass(frozen=True)
class EditPig(_OwnSheet):
    """A new background brings its own possessions, if the pig still has just those of the old one."""

    name: str
    feralness: int
    calmness: int
    zoominess: int
    intelligentness: int
    background: str
    demeanour: str
    features: tuple[str, ...]

    def apply(self, state: State, now: Moment) -> State:
        old, ratings = state.pig(self.pig), {name.value: _rating(getattr(self, name)) for name in Attribute}
        background, demeanour, features = _traits(self.background, self.demeanour, self.features)
        items = possessions(background) if old.items == possessions(old.background) else old.items
        pig = replace(old, background=background, demeanour=demeanour, features=features, items=items)
        return state.with_pig(replace(pig, name=free_name(state.pigs, self.name, pig.id), **ratings))


@dataclass(frozen=True)
class Boost(_OwnSheet):
    """A Regular Pig adds 1 to an attribute, and then to another."""

    attribute: Attribute

    def apply(self, state: State, now: Moment) -> State:
        pig = state.pig(self.pig)
        require(pig.background == REGULAR_PIG and len(pig.boosted) < 2, f"{pig.name} has no point to add.")
        require(self.attribute not in pig.boosted, "The two points go to different attributes.")
        rating = {self.attribute.value: _rating(pig.rating(self.attribute) + 1)}
        return state.with_pig(replace(pig, boosted=(*pig.boosted, self.attribute), **rating))


@dataclass(frozen=True)
class PutItem(_OwnSheet):
    """Add an item, or change the one at `index`. Moved to a taken place, it swaps with what is there."""

    name: str
    slot: Slot
    bonus: int = ITEM_BONUS
    backpack: bool = False
    index: int | None = None

    def apply(self, state: State, now: Moment) -> State:
        pig, bonus = state.pig(self.pig), within(self.bonus, 0, _MOST_BONUS, "A bonus")
        item, items = (
            Item(tidy(self.name, "The item's name"), self.slot, bonus, self.backpack),
            list(pig.items),
        )
        if self.index is None:
            items.append(item)
        else:
            old = _item_at(pig, self.index)
            if self.slot is not Slot.CARRIED:
                items = [
                    replace(other, slot=old.slot) if other.slot is self.slot else other for other in items
                ]
            items[self.index] = item
        return state.with_pig(replace(pig, items=fitting(tuple(items))))


@dataclass(frozen=True)
class DropItem(_OwnSheet):
    """Lose the item at `index`."""

    index: int

    def apply(self, state: State, now: Moment) -> State:
        pig = state.pig(self.pig)
        now.say(f"{pig.name} parts with the {_item_at(pig, self.index).name}.")
        return state.with_pig(
            replace(pig, items=fitting(pig.items[: self.index] + pig.items[self.index + 1 :]))
        )


@dataclass(frozen=True)
class SetStatus(Action[State]):
    """Put a pig in or out of action, or retire it."""

    pig: int
    status: Status

    def apply(self, state: State, now: Moment) -> State:
        pig = state.pig(self.pig)
        require(self.status is not pig.status, f"{pig.name} is that already.")
        if pig.status is Status.RETIRED:
            _require_room(state)
        now.say(f"{pig.name} is {self.status.replace('_', ' ')}.")
        return state.with_pig(replace(pig, status=self.status))


@dataclass(frozen=True)
class RemovePig(Action[State]):
    """Take a pig off the table, with its roll."""

    pig: int

    def apply(self, state: State, now: Moment) -> State:
        now.say(f"{state.pig(self.pig).name} leaves the game.")
        roll, owed = (None if roll and roll.pig == self.pig else roll for roll in (state.roll, state.owed))
        pigs = without(state.pigs, self.pig)
        return replace(state, pigs=pigs, roll=roll, owed=owed, held=state.held if pigs else ())


def _require_room(state: State) -> None:
    playing = sum(pig.status is not Status.RETIRED for pig in state.pigs)
    require(playing < MOST_PLAYERS, f"The game is for at most {MOST_PLAYERS} pigs.")


def _rating(number: int) -> int:
    return within(number, 1, MOST_IN_ATTRIBUTE, "An attribute")


def _traits(background: str, demeanour: str, features: tuple[str, ...]) -> tuple[str, str, tuple[str, str]]:
    features = tuple(tidy(feature, "A feature", _LONGEST_TRAIT) for feature in features)
    require(len(features) == len(set(features)) == 2, "A pig has two different features.")
    return tidy(background, "The background"), tidy(demeanour, "The demeanour"), (features[0], features[1])


def _item_at(pig: Pig, index: int) -> Item:
    require(0 <= index < len(pig.items), f"{pig.name} has no such item.")
    return pig.items[index]


ACTIONS = (CreatePig, EditPig, Boost, PutItem, DropItem, SetStatus, RemovePig)
