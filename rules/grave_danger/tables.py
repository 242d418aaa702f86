"""The book's tables for making a pig. Each has twelve rows, in the order of the d12."""

BACKPACK, REGULAR_PIG = "Backpack", "Regular Pig"

# What each starts out holding, and wearing.
BACKGROUNDS: dict[str, tuple[str, ...]] = {
    "Pig Knight": ("Sword", "Helmet"),
    "Pig Thief": ("Grappling hook", "Balaclava"),
    "Pig Adventurer": ("Bag of ball bearings", BACKPACK),
    "Pig Wizard": ("Wand of fireballs", "Pointy hat"),
    "Pig Scholar": ("Magnifying glass", "Monocle"),
    "Pig Ranger": ("Bow and arrows", "Ghillie suit"),
    "Pig Wanderer": ("Quarterstaff", "Fancy boots"),
    "Pig Punk": ("Guitar", "Cool leather jacket"),
    "Pig Mystic": ("Crystal ball", "Jazzy scarf"),
    "Pig Cleric": ("Holy symbol", "Fancy robes"),
    "Pig Smuggler": ("Concealed knife", "Top hat with trick compartment"),
    REGULAR_PIG: (),
}

DEMEANOURS = (
    "Jovial",
    "Truculent",
    "Sneaky",
    "Mirthful",
    "Anxious",
    "Bewildered",
    "Miserable",
    "Easy-going",
    "Tricky",
    "Hopeful",
    "Boisterous",
    "Violent",
)

FEATURES = (
    "Wears an eyepatch",
    "Smells surprisingly good",
    "Smells surprisingly bad",
    "Really small",
    "Covered in gnarly scars",
    "Accompanied by a foul-tempered bird",
    "Haunted by a detailed backstory",
    "Mohawk",
    "Markings that resemble something unusual",
    "Twirly moustache",
    "Thick fur",
    "Wears shutter sunglasses",
)
