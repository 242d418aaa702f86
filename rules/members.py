"""Tuples of things with ids, as games keep their characters."""

from collections.abc import Iterable
from typing import Protocol, TypeVar

from .play import found, require, tidy


class Named(Protocol):
    @property
    def id(self) -> int: ...

    @property
    def name(self) -> str: ...


Member = TypeVar("Member", bound=Named)


def find(members: Iterable[Member], id: int | None) -> Member | None:
    return next((member for member in members if member.id == id), None)


def one_of(members: Iterable[Member], id: int | None) -> Member:
    return found(find(members, id), "There is nobody of that id in this game.")


def with_changed(members: Iterable[Member], changed: Member) -> tuple[Member, ...]:
    return tuple(changed if member.id == changed.id else member for member in members)


def without(members: Iterable[Member], id: int) -> tuple[Member, ...]:
    return tuple(member for member in members if member.id != id)


def names(members: Iterable[Named]) -> dict[int, str]:
    return {member.id: member.name for member in members}


def free_name(members: Iterable[Named], typed: str, own: int) -> str:
    name = tidy(typed, "The name", 24)
    taken = any(member.name.casefold() == name.casefold() and member.id != own for member in members)
    require(not taken, f"The name {name} is taken.")
    return name
