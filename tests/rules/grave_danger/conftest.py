import pytest


@pytest.fixture
def game(sitting):
    """Wilbur, a knight, has feralness 2 and zoominess 1. Babe is an adventurer."""
    game = sitting("grave-danger")
    game.wilbur = game.act("create_pig", name="Wilbur", feralness=2, zoominess=1, background="Pig Knight")
    game.babe = game.act("create_pig", name="Babe", feralness=3, background="Pig Adventurer")
    game.declare = lambda attribute="feralness", **more: game.act(
        "declare", pig=game.wilbur, attribute=attribute, **more
    )
    game.filled = lambda clock: game.state.find_clock(clock).filled
    return game
