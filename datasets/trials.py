"""The kinds of simulated game. Apart from the simulator, so that naming one needs no extra."""

from enum import StrEnum


class Trial(StrEnum):
    KERN = "kern"
    EQUAL = "equal"
    PAIRS = "pairs"
    GAPS = "gaps"
    PLACES = "places"
    PILES = "piles"
    FILMS = "films"
