"""The games that HogEye can score, by the names that commands take."""

from collections.abc import Callable

from .grave_danger.score import Score, score
from .hogs import Landing

DEFAULT_GAME = "grave-danger"
SCORERS: dict[str, Callable[[Landing, int], Score | None]] = {DEFAULT_GAME: score}
