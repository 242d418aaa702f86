"""A whole evening: a swineherd, three phones, the table and the overlay."""

import re

from playwright.sync_api import expect


def test_an_evening(evening):
    table, swineherd, overlay = (
        evening.open("", "tv"),
        evening.open("swineherd"),
        evening.open("overlay?picture=1"),
    )
    wilbur, babe, ham = phones = [evening.open("join", "phone") for _ in range(3)]
    tap, press, throw = evening.tap, evening.press, evening.throw

    def shows(total, outcome):
        for page in (table, swineherd, overlay, *phones):
            expect(page.locator(".total")).to_have_text(str(total))
            expect(page.locator(".outcome")).to_have_text(outcome)

    def add_clock(name, kind, filled):
        swineherd.keyboard.press("n")
        form = swineherd.locator("#new-clock")
        form.get_by_label("Name", exact=True).fill(name)
        form.get_by_label("Kind").select_option(kind)
        form.get_by_label("Segments").select_option("4")
        form.get_by_label("Filled already").fill(str(filled))
        tap(swineherd, "Add the clock")

    for phone, name in zip(phones, ("Wilbur", "Babe", "Ham"), strict=True):
        phone.get_by_label("Your pig's name").fill(name)
    for phone in phones:  # What the others have typed outlasts each one's joining.
        phone.get_by_label("Background").select_option("Pig Knight")
        phone.get_by_label("Feralness and calmness").select_option("3")
        tap(phone, "Make the pig")
    add_clock("Storm the sty", "obstacle", 0)
    add_clock("Guards alerted", "threat", 1)
    add_clock("The sleuth", "mystery", 0)
    assert "sleuth" not in table.content() + overlay.content() + babe.content()

    # An ordinary roll is two taps.
    tap(wilbur, "Feralness 3")
    throw("side", "side_dot")
    evening.answer(wilbur, "Side, dot down", "Side, dot up")
    shows(2, "Failure")
    tap(wilbur, "Keep it")
    evening.look("failure", table, swineherd, overlay, wilbur)
    tap(swineherd, "“Guards alerted” +3")
    expect(table.locator("#news")).to_contain_text("“Guards alerted” is full")

    # A throw before its declaration; an item, a helper and a clock; and a re-roll of one hog.
    throw("razorback", "side")
    expect(table.locator(".card")).to_contain_text("Thrown before a declaration")
    tap(babe, "Calmness 2")
    shows(5, "Partial Success")
    tap(babe, "Sword +2")
    tap(ham, "Help")
    tap(babe, "Fill it", "[aria-label='Storm the sty']")
    evening.look("partial", table, swineherd, overlay, babe, ham)
    throw("trotter")
    shows(16, "Success")
    expect(table.locator(".rerolls")).to_contain_text("2 re-rolls left")
    press(swineherd, "k")
    expect(overlay.get_by_label("Storm the sty")).to_contain_text("2 of 4")

    # A correction is two taps, and takes the clock back. So does its undo bring it on again.
    table.get_by_role("button", name="Misread?").click()
    evening.look("correcting", table)
    tap(table, "Side, dot up", ".sheet:popover-open .fixing:has([aria-pressed=true]:text-is('Trotter'))")
    shows(7, "Partial Success")
    expect(overlay.get_by_label("Storm the sty")).to_contain_text("0 of 4")
    press(swineherd, "u")
    shows(16, "Success")

    # A doubt is one tap, even across a power cut.
    press(swineherd, "3", "f")
    throw("leaning_jowler", "snouter", "side")
    evening.restart()
    expect(ham.locator("#question")).to_contain_text("There are 3 pigs")
    expect(wilbur.locator("#question button")).to_have_count(0)
    expect(table.locator("#offline")).to_be_hidden()
    evening.look("doubt", table, swineherd, overlay, ham)
    evening.answer(ham, "Leaning jowler", "Snouter", "Leaning jowler + Snouter", "Snouter + Leaning jowler")
    shows(35, "Super Pig")
    expect(table.locator("#party")).to_have_text("Super Pig!")

    tap(wilbur, "Calmness 2")
    throw("side", "razorback", contact="touching")
    evening.answer(table, "Touching")
    expect(table.locator(".outcome")).to_have_text("Pigtastrophe")
    expect(wilbur.get_by_role("button", name="Feralness 3")).to_have_count(0)
    swineherd.keyboard.press("s")
    press(swineherd, "Enter")

    tap(wilbur, "Feralness 3")
    throw("trotter", "trotter", contact="piggyback")
    evening.answer(table, "One astride the other")
    expect(table.locator(".outcome")).to_have_text("Ultra Pig")
    expect(table.locator("#party img")).to_have_js_property("naturalWidth", 480)
    expect(overlay.get_by_role("timer")).to_contain_text("4:")
    evening.look("ultra", table, swineherd, overlay, wilbur)

    history = evening.open("history", "tablet")
    expect(history.locator(".past h3:visible")).to_contain_text(
        ["Ultra Pig", "Pigtastrophe", "Super Pig", "Success", "Partial", "Failure"]
    )

    # A leaning hog is thrown again for free. That re-roll is owed, so it counts though the hand hides it.
    tap(babe, "Feralness 3")
    throw("razorback", "trotter wall")
    evening.answer(babe, "Leaning against the wall", "Trotter")
    expect(table.locator(".next")).to_contain_text("Throw the hog that leans on the wall again, for free.")
    evening.look("lean", table, swineherd, babe)
    evening.drop("trotter")
    shows(14, "Success")
    expect(table.locator(".rerolls")).to_contain_text("3 re-rolls left")
    for page in (table, swineherd, babe):
        expect(page.locator("#unsure")).to_contain_text(re.compile("Counted.*Not a throw", re.S))
    expect(ham.locator("#unsure button")).to_have_count(0)
    evening.look("unsure", table, swineherd, overlay, babe)

    # A jostled hog's new pose stands. An escaped one scores nothing, and the other plays on.
    throw("side", jostles="trotter")
    shows(11, "Success")
    throw("trotter escaped", "razorback")
    shows(4, "Failure")
    throw("trotter")
    shows(10, "Success")

    # That roll is over, so an unsure throw isn't counted, and isn't held for the next roll, until one tap.
    throw("razorback", "side", lost=True)
    shows(10, "Success")
    expect(overlay.locator("#unsure")).to_contain_text("Not counted")
    evening.look("uncounted", table, swineherd, overlay, babe, evening.open("history", "tablet"))
    tap(ham, "Feralness 3")
    expect(table.locator(".next")).to_have_text("Throw both hogs.")
    tap(ham, "Count it", "#unsure")
    shows(5, "Partial Success")

    press(swineherd, "2", "z")
    evening.look(
        "end",
        history,
        evening.open("", "tablet"),
        evening.open("", "phone"),
        evening.open("swineherd", "phone"),
    )
