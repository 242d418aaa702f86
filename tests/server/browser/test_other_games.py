"""A whole game of each, with camera throws, a correction and a restart."""

import re

from playwright.sync_api import expect


def throw_foul(evening, table, phone):
    """A lean, an escape and a jostle, none of which counts."""
    before = evening.server.state_when(bool)["game"]["state"]
    for hogs, jostles, reason in (
        (("razorback", "trotter wall"), None, "A pig is leaning against the wall"),
        (("trotter", "side escaped"), None, "A pig escaped"),
        (("side",), "razorback", "Only one pig was thrown"),
    ):
        evening.throw(*hogs, jostles=jostles)
        if "trotter wall" in hogs:
            evening.answer(phone, "Leaning against the wall", "Trotter")
        for page in (table, phone):
            expect(page.locator("#refusal")).to_contain_text(f"Not counted. {reason}.")
    assert evening.server.state_when(bool)["game"]["state"] == before


def throw_unseen(evening, phone, *hogs):
    """It counts, and the thrower's phone can say that it was none."""
    evening.throw(*hogs, lost=True)
    expect(phone.locator("#unsure")).to_contain_text(re.compile("Counted.*Not a throw", re.S))


def throw_three(evening, phone, first, second):
    """The phone says which two are in play."""
    evening.throw(first.lower(), second.lower(), "side")
    expect(phone.locator("#question")).to_contain_text("There are 3 pigs")
    evening.answer(phone, f"{first} + {second}", f"{second} + {first}", first, second)


def test_pass_the_pigs(evening):
    table, swineherd, overlay, ann = evening.begin("Pass the Pigs", ["Ann"])
    tap, throw = evening.tap, evening.throw
    tap(ann, "Add the player")
    table.get_by_label("A player's name").fill("Bo")
    tap(table, "Add the player")
    tap(table, "Show hints")
    throw("trotter", "razorback")
    expect(ann.locator(".hint")).to_contain_text("throw again")
    evening.restart()
    throw_foul(evening, table, ann)
    evening.drop("trotter")
    expect(table.locator("#unsure")).to_contain_text(re.compile("Not counted.*Count it anyway", re.S))
    evening.look("pass-uncounted", table, ann)
    throw_unseen(evening, ann, "side", "side_dot")
    tap(ann, "Not a throw", "#unsure")
    throw("razorback", "razorback")
    expect(overlay.locator(".outcome")).to_have_text("30 this turn")
    evening.look("pass", table, swineherd, overlay, ann)
    tap(ann, "Bank")
    throw("side", "trotter")
    evening.correct(table, "Trotter", "Side, dot up")
    expect(table.locator(".whose, .outcome")).to_have_text(["Bo", "Pig Out", "Ann to throw"])
    throw("snouter", "snouter")
    evening.answer(ann, "Snouter")
    throw_three(evening, ann, "Snouter", "Snouter")
    expect(table.locator("#party h2")).to_have_text("Ann wins!")
    expect(table.locator(".score")).to_have_text(["110", "0"])
    tap(table, re.compile("^Undo"))
    expect(ann.get_by_role("button", name="Bank")).to_be_visible()


def test_roll_pig(evening):
    table, swineherd, overlay, *phones = evening.begin("Roll Pig Game", ["Ann", "Bo"])
    (ann, bo), tap = phones, evening.tap
    for phone in phones:
        tap(phone, "Make the pig")
    tap(table, "Start the episode")
    tap(ann, re.compile("^Hoof"))
    throw_foul(evening, table, ann)
    throw_unseen(evening, ann, "trotter", "side")
    expect(overlay.locator(".outcome")).to_have_text("Success")
    evening.look("roll-opening", table, swineherd, overlay, ann)
    evening.correct(ann, "Trotter", "Razorback")
    expect(table.locator(".total")).to_have_text("3")

    tap(table, "Next scene")
    tap(table, "To whom?")
    prompts = table.locator(".prompts").inner_text()
    evening.restart()
    expect(evening.open("").get_by_role("timer")).to_have_text(re.compile("^[89]:"))
    assert table.locator(".prompts").inner_text() == prompts
    tap(table, "Pause")

    tap(table, "Next scene")
    for part in ("Mud", "soup", "hot"):
        ann.get_by_label("Ann:").fill(f"Ann's {part}")
        table.get_by_label("Bo:").fill(f"Bo's {part}")  # who uses the shared screen
        evening.look("roll-ads", table, ann)
        tap(ann, "Pass it on")
        tap(table, "Pass it on")
    for phone, name in zip(phones, ("Ann", "Bo"), strict=True):
        tap(phone, f"Start {name}'s pitch")
        expect(table.locator(".prompts")).to_contain_text(
            re.compile("Ann's Mud.*Bo's soup.*Ann's hot|Bo's Mud.*Ann's soup.*Bo's hot")
        )
    evening.look("roll-vote", table, ann)
    tap(ann, "Vote for Bo")
    tap(table, "Bo wins")

    tap(table, "Next scene")
    tap(ann, "Shine")
    tap(bo, "Use the product")
    expect(table.locator("#news")).to_contain_text("automatic Success")
    for name in ("Next scene", "Next scene", "Start Ann's pitch", "Start Bo's pitch"):
        tap(table, name)
    expect(table.locator(".prompts")).to_contain_text(".99")
    tap(table, "Next scene")
    while not table.locator(".outcome").count():
        tap(table, "d4: 1")
    tap(table, "Who tries next?")
    champion = ann if "Ann" in table.locator(".whose").inner_text() else bo
    throw_three(evening, champion, "Razorback", "Razorback")
    expect(overlay.locator("#episode")).to_contain_text("has won!")


def test_the_pig_is_sus(evening):
    table, guide, overlay, *phones = evening.begin("The Pig Is Sus", ["Ann", "Bo"])
    (ann, bo), tap, throw = phones, evening.tap, evening.throw

    def allocate(phone, **dice):
        for deed, count in dice.items():
            phone.get_by_role("group", name=deed).get_by_text(str(count)).click()

    def type_die(phone, value):
        phone.get_by_label("Or a real").fill(str(value))
        tap(phone, "Count the die")

    for phone in phones:
        tap(phone, "Reanimate")
    guide.get_by_role("button", name="New Pattern").click()
    editor = guide.locator("#pattern-new")
    editor.get_by_label("The Pattern's name").fill("Sulk")
    editor.get_by_label("The Pig does").first.fill("Glare")
    evening.look("sus-editor", guide)
    tap(guide, "Save the Pattern")
    tap(guide, "Announce Violence")

    allocate(ann, Rush=2, Attack=2)
    ann.get_by_role("button", name="Spend the five dice").click()
    expect(ann.locator("#toast")).to_have_text("Allocate exactly 5 dice, not 4.")
    expect(ann.locator(".odds")).to_contain_text("31.5%")
    allocate(ann, Attack=3)
    allocate(bo, Defend=5)
    evening.look("sus-plan", table, ann)
    for phone in phones:
        tap(phone, "Spend the five dice")
    throw_foul(evening, table, ann)
    throw_unseen(evening, ann, "side", "trotter")
    evening.correct(table, "Trotter", "Side, dot up")
    tap(table, re.compile("^Undo"))
    tap(table, re.compile("^Undo"))
    throw_three(evening, ann, "Snouter", "Snouter")
    expect(table.locator(".timeline [aria-current]")).to_contain_text("20 Ann: attack")
    evening.restart()
    type_die(ann, 16)
    throw("razorback", "side")
    evening.look("sus-round", table, guide, overlay, ann)
    for name in ("Smash!", "Move!", "Roll for me", "Stomp!"):
        tap(guide, name)

    guide.get_by_role("button", name="Edit The Piglet").click()
    guide.locator("#edit-piglet").get_by_label("Grit Dice").fill("8")
    tap(guide, "Save The Piglet")
    tap(guide, "Announce Sulk")
    for phone in phones:
        allocate(phone, Attack=5)
        tap(phone, "Spend the five dice")
    type_die(ann, 20)
    type_die(ann, 1)
    expect(overlay.locator(".outcome")).to_have_text("The Pig is eliminated")
