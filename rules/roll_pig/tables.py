"""The book's tables. A d44's first die picks the row, and its second the column."""

from ..play import Moment

Grid = tuple[tuple[str, ...], ...]


def _grid(*rows: str) -> Grid:
    return tuple(tuple(row.split(" | ")) for row in rows)


def d44(table: Grid, now: Moment) -> str:
    return now.pick(now.pick(table))


# The stat that each raises.
CLASSES = {"Roll Pig": "squeal", "Role Pig": "special", "Rule Pig": "snout", "Raw Pig": "hoof"}
TRAITS = {
    "origin": ("The Country", "The City", "Space", "Dimension {P}"),
    "coat": ("Black", "Red", "White", "Spotted"),
    "mark": ("Faux-hawk", "Tusks", "Prehensile tail", "Cool tattoo"),
    "quirk": ("Talkative", "Paranoid", "Angsty", "God Complex"),
}
NAMES = _grid(
    "Wicked | Winston | Warlord | Wilhelmina",
    "Babylon | Brother | Bishop | Biogenesis",
    "Colonel | Castor | Captain | Cutie",
    "Mother | Messiah | Mister | More Pork",
)
CATCH_PHRASES = _grid(
    "That'll do, pig. | Slop if you got 'em. | When pigs fly! | That's the real squeal, right there.",
    "That'll do. | Some animals are more equal. | For pork and farm! | Two legs better!",
    "Let's get piggy with it. | Snuffle, truffle. | "
    "I don't want to boar you, hehe. | Collaborationist cutlets!",
    "Oink, baby, oink. | Smooth like fine-grade mud. | If it fools a bug ... | Don't make me pork chop ya.",
)

OPENING = {
    "Where": ("At home", "Traveling", "At a regular haunt", "Somewhere unique"),
    "Doing": ("Eating", "Playing", "Plotting", "Hunting"),
    "And": ("Arguing", "Investigating", "Chasing", "Running Away"),
    "With": ("A friend", "An enemy", "A treasure", "A mystery"),
}
CHARACTERS = _grid(
    "Farmers | City Slickers | Corporate Types | Butchers",
    "Wolves or Dogs | Meddling Kids | Government Agents | Sheep",
    "Bears | Laboratory Mice | Birds | Cows",
    "Tree People | Aliens | Machine Pigs | Pigbearman",
)
DEEDS = _grid(
    "Attack | Rob | Plot | Reanimate",
    "Chase | Dupe | Destroy | Raid",
    "Eat | Flee | Burn | Convert",
    "Harangue | Vivisect | Build | Command",
)
LOCATIONS = _grid(
    "Volcano | Tropical Island | Spaceship | Museum",
    "Farm | Yacht | Roadside | Capitol",
    "Diner | Factory | Castle | Slaughterhouse",
    "Cafe with Big Couch | Warehouse | Secret Military Laboratory | Cabin in the Woods",
)
COMPLICATIONS = _grid(
    "It's gonna blow | Zombies | Bikers | Infectious virus",
    "Out of ammo | Out of gas | Out of love | Betrayal",
    "Hostage | Declaration of love | Monologue | Secret twin",
    "Mistaken identity | Abduction | Drugs | Marching band",
)
