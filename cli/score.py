"""`hogeye score`."""

from dataclasses import asdict
from typing import Annotated

import typer

from ..core.errors import HogEyeError
from ..rules.games import DEFAULT_GAME, GAMES
from ..rules.hogs import Contact, Hog, Landing, Place, Pose
from .options import JsonOption
from .output import describe_score, print_json, print_line

_HOGS = {pose.value: Hog(pose) for pose in Pose} | {"escaped": Hog(None, Place.ESCAPED)}


def score(
    poses: Annotated[tuple[str, str], typer.Argument(metavar="POSE POSE", help=", ".join(_HOGS))],
    game: Annotated[str, typer.Option(help=", ".join(GAMES))] = DEFAULT_GAME,
    contact: Annotated[Contact, typer.Option(case_sensitive=False)] = Contact.APART,
    bonus: Annotated[int, typer.Option(help="Points that items add.")] = 0,
    json: JsonOption = False,
) -> None:
    """Score a typed throw."""
    if game not in GAMES:
        raise HogEyeError(f"{game}: not a game that HogEye knows; choose from {', '.join(GAMES)}")
    if bonus and not GAMES[game].has_bonuses:
        raise HogEyeError(f"{GAMES[game].title} has no bonuses: leave out --bonus")
    result = GAMES[game].score(Landing((_hog(poses[0]), _hog(poses[1])), contact), bonus)
    if json:
        print_json(asdict(result) if result else None)
    else:
        print_line(describe_score(result) if result else "No score: throw again")


def _hog(typed: str) -> Hog:
    name = typed.strip().lower().replace("-", "_").replace(" ", "_")
    if name not in _HOGS:
        raise HogEyeError(f"{typed}: not a pose; choose from {', '.join(_HOGS)}")
    return _HOGS[name]
