"""A player's pig, and what it has with it."""

from dataclasses import dataclass
from enum import StrEnum

from ..play import require
from .tables import BACKGROUNDS, BACKPACK

MOST_IN_ATTRIBUTE, ITEM_BONUS, BACKPACK_SLOTS = 4, 2, 3


class Attribute(StrEnum):
    FERALNESS = "feralness"
    CALMNESS = "calmness"
    ZOOMINESS = "zoominess"
    INTELLIGENTNESS = "intelligentness"


class Slot(StrEnum):
    HELD = "held"
    WORN = "worn"
    CARRIED = "carried"


class Status(StrEnum):
    IN_ACTION = "in_action"
    OUT_OF_ACTION = "out_of_action"
    RETIRED = "retired"


@dataclass(frozen=True)
class Item:
    name: str
    slot: Slot
    bonus: int = ITEM_BONUS
    backpack: bool = False


@dataclass(frozen=True)
class Pig:
    id: int
    name: str
    feralness: int
    calmness: int
    zoominess: int
    intelligentness: int
    background: str
    demeanour: str
    features: tuple[str, str]
    items: tuple[Item, ...] = ()
    boosted: tuple[Attribute, ...] = ()  # the two that a Regular Pig has raised
    status: Status = Status.IN_ACTION

    def rating(self, attribute: Attribute) -> int:
        return getattr(self, attribute)

    def item_in(self, slot: Slot) -> Item | None:
        return next((item for item in self.items if item.slot is slot), None)


def possessions(background: str) -> tuple[Item, ...]:
    names = BACKGROUNDS.get(background, ())
    return tuple(Item(name, slot, backpack=name == BACKPACK) for name, slot in zip(names, Slot, strict=False))


def fitting(items: tuple[Item, ...]) -> tuple[Item, ...]:
    """The items, if one pig has room for them."""
    held, worn, carried = (sum(item.slot is slot for item in items) for slot in Slot)
    require(held <= 1 and worn <= 1, "A pig can hold one item and wear one.")
    has_backpack = any(item.backpack and item.slot is not Slot.CARRIED for item in items)
    require(has_backpack or not carried, "Only a pig with a backpack can carry items.")
    require(carried <= BACKPACK_SLOTS, f"A backpack carries {BACKPACK_SLOTS} items.")
    return items
