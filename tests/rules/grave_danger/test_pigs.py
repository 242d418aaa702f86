from dataclasses import asdict

import pytest

HELD = (
    "Sword,Grappling hook,Bag of ball bearings,Wand of fireballs,Magnifying glass,"
    "Bow and arrows,Quarterstaff,Guitar,Crystal ball,Holy symbol,Concealed knife,"
)
WORN = (
    "Helmet,Balaclava,Backpack,Pointy hat,Monocle,Ghillie suit,Fancy boots,Cool leather jacket,"
    "Jazzy scarf,Fancy robes,Top hat with trick compartment,"
)
BACKGROUNDS = "Knight Thief Adventurer Wizard Scholar Ranger Wanderer Punk Mystic Cleric Smuggler Regular"
DEMEANOURS = (
    "Jovial Truculent Sneaky Mirthful Anxious Bewildered Miserable Easy-going Tricky Hopeful "
    "Boisterous Violent"
)
FEATURES = "eyepatch good bad small scars bird backstory Mohawk unusual moustache fur sunglasses"


@pytest.mark.parametrize("d12", range(1, 13))
def test_a_rolled_pig_follows_the_books_tables(sitting, d12):
    game, d4 = sitting("grave-danger"), d12 % 4 + 1
    game.dice = [d4, 5 - d4, d12, d12, d12, 11]
    id = game.act("create_pig", name="Ham")
    pig = game.state.pig(id)
    assert game.sides == [4, 4, 12, 12, 12, 11]
    assert (pig.feralness, pig.calmness, pig.zoominess, pig.intelligentness) == (d4, 5 - d4, 5 - d4, d4)
    assert BACKGROUNDS.split()[d12 - 1] in pig.background and pig.demeanour == DEMEANOURS.split()[d12 - 1]
    assert pig.features[0].endswith(FEATURES.split()[d12 - 1]) and pig.features[0] != pig.features[1]
    owned = {item.slot: item.name for item in pig.items}
    assert (owned.get("held", ""), owned.get("worn", "")) == (
        HELD.split(",")[d12 - 1],
        WORN.split(",")[d12 - 1],
    )


@pytest.mark.parametrize(
    ("fields", "reason"),
    [
        ({"name": " wilbur "}, "is taken"),
        ({"name": " "}, "missing"),
        ({"name": "x" * 25}, "at most 24"),
        ({"name": "a\0"}, "isn't text"),
        ({"name": "Ham", "feralness": 5}, "from 1 to 4"),
        ({"name": "Ham", "features": ["Mohawk", "Mohawk"]}, "two different"),
        ({"name": "Ham", "wings": 2}, "Wings"),
    ],
)
def test_a_pig_that_cant_be_is_refused(game, fields, reason):
    with game.refused(reason):
        game.act("create_pig", **fields)


def test_five_pigs_play_and_a_retired_one_makes_room(game):
    for name in "CDE":
        game.act("create_pig", name=name)
    with game.refused("at most 5"):
        game.act("create_pig", name="F")
    game.act("set_status", pig=game.babe, status="retired")
    game.act("create_pig", name="F")
    game.act("remove_pig", pig=game.wilbur)
    assert [pig.name for pig in game.state.pigs] == ["Babe", *"CDEF"]


def test_a_regular_pig_raises_two_different_attributes_to_at_most_four(game):
    pig = game.act("create_pig", name="Reg", feralness=4, zoominess=2, background="Regular Pig")
    game.act("boost", pig=pig, attribute="calmness")
    for attribute, reason in (("feralness", "1 to 4"), ("calmness", "different")):
        with game.refused(reason):
            game.act("boost", pig=pig, attribute=attribute)
    game.act("boost", pig=pig, attribute="intelligentness")
    for id in (pig, game.wilbur):
        with game.refused("no point"):
            game.act("boost", pig=id, attribute="zoominess")
    assert (game.state.pig(pig).calmness, game.state.pig(pig).intelligentness) == (2, 4)


def test_only_a_backpack_carries_more_and_only_three(game):
    for slot, reason in (("held", "hold one"), ("carried", "with a backpack")):
        with game.refused(reason):
            game.act("put_item", pig=game.wilbur, name="Rope", slot=slot)
    for name in "ABC":
        game.act("put_item", pig=game.babe, name=name, slot="carried")
    with game.refused("carries 3"):
        game.act("put_item", pig=game.babe, name="D", slot="carried")
    with game.refused("with a backpack"):
        game.act("drop_item", pig=game.babe, index=1)


def test_an_item_taken_from_the_backpack_swaps_and_adds_its_own_bonus(game):
    game.act("put_item", pig=game.babe, name="Cannon", slot="carried")
    game.act("put_item", pig=game.babe, index=2, name="Cannon", slot="held", bonus=5)
    assert [item.slot for item in game.state.pig(game.babe).items] == ["carried", "worn", "held"]
    game.act("declare", pig=game.babe, attribute="feralness", items=["held"])
    game.throw("side", "side")
    assert game.state.roll.total == 7


def test_a_sheet_can_be_edited_and_keeps_what_the_pig_has_won(game):
    sheet = {
        key: value
        for key, value in asdict(game.state.pig(game.wilbur)).items()
        if key not in ("id", "items", "boosted", "status")
    }
    game.act(
        "edit_pig", pig=game.wilbur, **sheet | {"name": "Sir W", "calmness": 4, "background": "Pig Punk"}
    )
    pig = game.state.pig(game.wilbur)
    assert (pig.name, pig.calmness, pig.items[0].name) == ("Sir W", 4, "Guitar")
    game.act("drop_item", pig=game.wilbur, index=0)
    game.act("edit_pig", pig=game.wilbur, **sheet)
    assert [item.name for item in game.state.pig(game.wilbur).items] == ["Cool leather jacket"]
