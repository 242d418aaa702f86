"""The games that HogEye plays, by the names that commands take."""

from collections.abc import Iterator, Mapping
from functools import cache
from importlib import import_module
from typing import Any

from .play import Game

# Each class is in `game.py`, in the package of that name.
_CLASSES = {
    "grave-danger": "GraveDanger",
    "roll-pig": "RollPig",
    "sus": "Sus",
    "pass-the-pigs": "PassThePigs",
}
DEFAULT_GAME = "grave-danger"


class _Games(Mapping[str, Game[Any]]):
    """A game is imported when it is first wanted, so that commands start fast."""

    def __getitem__(self, name: str) -> Game[Any]:
        return _game(_CLASSES[name], name.replace("-", "_"))

    def __iter__(self) -> Iterator[str]:
        return iter(_CLASSES)

    def __len__(self) -> int:
        return len(_CLASSES)


@cache
def _game(kind: str, package: str) -> Game[Any]:
    return getattr(import_module(f".{package}.game", __package__), kind)()


GAMES = _Games()
