"""The games that HogEye plays, by the names that commands take."""

from typing import Any

from .grave_danger.game import GraveDanger
from .pass_the_pigs.game import PassThePigs
from .play import Game
from .roll_pig.game import RollPig
from .sus.game import Sus

GAMES: dict[str, Game[Any]] = {game.name: game for game in (GraveDanger(), RollPig(), Sus(), PassThePigs())}
DEFAULT_GAME = GraveDanger.name
