"""The games that HogEye plays, by the names that commands take."""

from typing import Any

from .grave_danger.game import GraveDanger
from .play import Game

GAMES: dict[str, Game[Any]] = {game.name: game for game in (GraveDanger(),)}
DEFAULT_GAME = GraveDanger.name
