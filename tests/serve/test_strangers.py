"""What lets a stranger play: words, reasons, prompts, what has happened, layout and playtests."""

import json
from contextlib import ExitStack

import pytest
from axe_playwright_python.sync_playwright import Axe
from helpers import game, write
from matches import begin, loaded, played
from playwright.sync_api import expect
from printed_games import ART
from serving import IDLE, click, seated, served_here, serving
from sweeps import sample

from ruleset.play.match import MatchStep

expect.set_options(timeout=60_000)


class Hand:
    """Presses things on a page with a mouse, a finger or the keyboard."""

    def __init__(self, page, device):
        self.page, self.device = page, device

    def press(self, selector):
        target = self.page.locator(selector).first
        if self.device == "keyboard":
            self.reach(target)
            self.page.keyboard.press("Enter")
        else:
            target.tap() if self.device == "touch" else target.click()
        self.page.wait_for_selector(IDLE)
        self.page.wait_for_timeout(30)  # A second press on one spot must not be a double click.

    def on(self, key):
        self.press(f'main [data-key="{key}"], [data-option="{key}"]')

    def reach(self, target):
        """Focuses a button as Tab does, and anything else as Shift and an arrow do."""
        target.evaluate("n => { if (n.tabIndex < 0) n.tabIndex = -1; n.focus(); }")

    def enlarge(self, key):
        target = self.page.locator(f'main [data-key="{key}"]')
        if self.device == "keyboard":
            self.reach(target)
            self.page.keyboard.press("?")
        elif self.device == "mouse":
            target.click(button="right")
        else:
            target.dispatch_event("pointerdown", {"pointerType": "touch"})
        return self.page.locator("#enlarged[open]")


@pytest.fixture(params=["mouse", "touch", "keyboard"])
def sit(request, chromium, tmp_path):
    """Opens a seat's page for a match, and gives the hand that works it."""
    is_phone = request.param == "touch"
    with ExitStack() as stack:
        links = []

        def open_seat(match=None, seat=0, **options):
            links.extend(stack.enter_context(served_here(match, tmp_path)) if match else ())
            size = (390, 800) if is_phone else (1280, 800)
            page = seated(chromium, links[seat], *size, True, has_touch=is_phone, **options)
            return Hand(stack.enter_context(page), request.param)

        yield open_seat


def moves(folder):
    return json.loads((folder / "game.json").read_text("utf-8"))["moves"]


def serious_faults(page):
    found = Axe().run(page).response["violations"]
    return [
        (one["id"], one["nodes"][0]["html"])
        for one in found
        if one["impact"] in ("serious", "critical")
    ]


def arranged(name, given, players=2):
    match = begin(game(name, players))
    return match._replace(steps=(MatchStep(match.loaded.game.start(1, given=given)),))


def test_the_rules_have_this_tables_params_and_only_a_sandbox_has_code(sit):
    hand = sit(begin(game("pompeii", pieces=7), sandbox=True))
    hand.press("#show-rules")
    rules = hand.page.locator("#rules")
    for words in (
        "has 7 pieces",
        "nearer to a gate",
        "is its district",
        "A tie goes by",
        "city4 ×4",
    ):
        expect(rules).to_contain_text(words)
    expect(rules).not_to_contain_text("target.walk")
    hand.press("#show-code")
    expect(rules).to_contain_text("target.walk < source.walk")


def test_a_wrong_click_says_why_and_a_choice_can_be_changed(sit, tmp_path):
    hand = sit(begin(game("chess")))
    page = hand.page
    for key, reason in [
        ("z:e7", "one of your own pieces"),
        ("z:a1", "No move can be made with that"),
    ]:
        hand.on(key)
        expect(page.locator("#remark")).to_contain_text(reason)
    hand.on("z:e2")
    hand.on("z:e5")
    expect(page.locator("#remark")).to_contain_text("must be able to reach the square")
    hand.on("z:g1")
    expect(page.locator("#status")).to_contain_text("where the knight goes")
    hand.on("z:g1")
    expect(page.locator(".chosen")).to_have_count(0)
    expect(hand.enlarge("z:b8")).to_contain_text("It jumps two squares")
    assert moves(tmp_path) == []


def test_dice_are_kept_by_clicking_them_and_the_buttons_say_what_they_do(sit, tmp_path):
    hand = sit(match := begin(game("dice", 1)))
    page, dice = hand.page, match.state.eval("[die for die in dice]")
    expect(page.locator("#status")).to_contain_text("Rolls left: 2")
    labels = ["Keep these dice and roll the rest", "Stop rolling and fill a box"]
    expect(page.locator("button.option")).to_have_text(labels)
    for number in (1, 2, 4, 2):
        hand.press(f".die:nth-child({number})")
    expect(page.locator(".die.chosen")).to_have_count(2)
    hand.on("done")
    expect(page.locator("#status")).to_contain_text("Rolls left: 1")
    assert moves(tmp_path) == [f"keep {'+'.join(map(str, sorted([dice[0], dice[3]])))}"]


def test_a_power_that_works_once_is_confirmed_first(sit, tmp_path):
    given = (
        "for p in players: move all p.painter to box\nmove curator to P1.painter; next_player = P1"
    )
    hand = sit(arranged("sunset", given))
    hand.on("i:display#1")
    expect(hand.page.locator("#status")).to_contain_text("Confirm your move")
    assert moves(tmp_path) == []
    hand.press("button.finish")
    assert [move.split()[0] for move in moves(tmp_path)] == ["curate"]


COUNT_FLIGHTS = """{
    window.flown = 0;
    const count = (changes) => changes.forEach((one) => (flown += one.addedNodes.length));
    new MutationObserver(count).observe(document.querySelector("#flights"), { childList: true });
}"""


def test_the_last_move_is_shown_marked_and_told(sit):
    mover = sit(played(begin(game("kalah")), "sow pit1", "sow pit8"))
    calm = sit(seat=1, reduced_motion="reduce").page
    for page in (mover.page, calm):
        page.evaluate(COUNT_FLIGHTS)
    mover.on("z:pit3")
    for page, flights in ((mover.page, 5), (calm, 0)):
        expect(page.locator("#log .change")).to_have_text(["P1: score 0 → 1"])
        expect(page.locator(".cell.arrived")).to_have_count(5)
        assert page.evaluate("flown") == flights
    first, last = (calm.locator(f'[data-key="z:pit{n}"]').bounding_box()["y"] for n in (1, 8))
    assert first < last  # The second seat has its own row nearest.


def test_a_trick_lies_between_its_players_and_stays_on_view(sit):
    match = begin(loaded("hearts"))
    while len(match.steps) < 4 or match.state.player != 0:
        match = match.played(match.state.moves()[0])
    hand = sit(match)
    page = hand.page
    left, trick, right = (
        page.locator(f'[data-key="{key}"]').bounding_box()["x"] for key in ("p:1", "z:trick", "p:3")
    )
    assert left < trick < right
    hand.press(".pickable")
    expect(page.locator(".pile.last .by")).to_have_count(4)
    assert sorted(page.locator(".pile.last .by").all_inner_texts()) == ["P1", "P2", "P3", "P4"]
    assert serious_faults(page) == []


def test_names_hints_and_notes(sit, tmp_path):
    first = sit(played(begin(game("tic-tac-toe")), "mark a1", "mark b1", "mark a2", "mark b2"))
    other, name = sit(seat=1).page, "<b>P2 & Ann</b>"
    for button, text in (("#name", name), ("#note", "P2 <i>missed</i> it")):
        first.press(button)
        first.page.keyboard.type(text)
        first.press("#save-typed")
        expect(first.page.locator("dialog[open]")).to_have_count(0)
    expect(other.locator("#log")).to_contain_text(f"{name} marks a1.")
    expect(first.page.locator("#log .note")).to_have_text(f"✎ {name}: P2 <i>missed</i> it")
    assert other.locator("#log .note, main b:not(.score b)").count() == 0
    first.press("#hint")
    expect(first.page.locator("#remark")).to_have_text("A bot would choose: Mark (a3).")
    first.press(".hinted")
    expect(other.locator("#log .note")).to_contain_text("<i>missed</i>")
    expect(other.locator("#result h2")).to_contain_text(name)
    table = json.loads((tmp_path / "game.json").read_text("utf-8"))["table"]
    assert (table["names"], [note["step"] for note in table["notes"]]) == ([name, ""], [4])


def test_shift_and_the_arrows_reach_what_is_not_lit(chromium, tmp_path):
    with (
        served_here(played(begin(game("tic-tac-toe")), "mark b1"), tmp_path) as links,
        seated(chromium, links[1], hurry=True) as page,
    ):
        for key in ("ArrowRight", "Shift+ArrowRight", "Enter"):
            page.keyboard.press(key)
        expect(page.locator("#remark")).to_contain_text("The cell must be empty.")


def test_the_steppers_buttons_stay_under_the_pointer(chromium, tmp_path):
    match = begin(game("pompeii"))
    while not match.state.over:
        match = match.played(match.state.moves()[0])
    with served_here(match, tmp_path) as links, seated(chromium, links[0]) as page:
        box, last = page.locator("#earlier").bounding_box(), len(match.steps) - 1
        assert serious_faults(page) == []
        for step in (last - 1, last - 2):
            page.mouse.click(box["x"] + 5, box["y"] + 5)
            expect(page.locator("#stepper output")).to_have_text(f"Move {step} of {last}")
            assert page.locator("#earlier").bounding_box() == box


@pytest.mark.parametrize(
    ("name", "language"), sample([("sunset", "fa"), ("duel", "en"), ("island", "en")], 1)
)
def test_the_table_and_its_dialogs_have_no_serious_fault_of_access(
    chromium, tmp_path, name, language
):
    with (
        served_here(match := begin(loaded(name, language)), tmp_path) as links,
        seated(chromium, links[match.state.player], hurry=True) as page,
    ):
        assert serious_faults(page) == []
        page.click("#enlarge")
        page.locator("main .thing").last.click()
        assert (page.locator("#enlarged[open]").count(), serious_faults(page)) == (1, [])
        page.keyboard.press("Escape")
        page.click("#show-rules")
        assert serious_faults(page) == []


def test_a_king_castles_by_two_clicks_and_check_is_shown(chromium, tmp_path):
    opening = ["e2 e4", "f7 f6", "g1 f3", "a7 a6", "f1 c4", "a6 a5"]
    with (
        served_here(
            played(begin(game("chess")), *(f"move {one}" for one in opening)), tmp_path
        ) as links,
        seated(chromium, links[0], hurry=True) as white,
        seated(chromium, links[1], hurry=True) as black,
    ):
        for page, keys in (
            (white, "e1 g1"),
            (black, "a5 a4"),
            (white, "b2 b4"),
            (black, "a4 b3"),
            (white, "c4 f7"),
        ):
            for key in keys.split():
                click(page, f"z:{key}")
        expect(black.locator("#status .tag")).to_have_text("in check")
    assert moves(tmp_path)[6::3] == ["castle kingside", "en_passant b3 a4"]


ARTFUL = """
    extends: starter
    params: {hand_size: 9}
    require: hand_size * count(players) <= 27
    look:
      items: {card: {back_image: back.svg, cases: {sun: {image: sun.svg}, moon: {image: moon.svg}}}}
    setup: move [sun1] to P1.hand; move [moon1] to P2.hand
"""


def test_art_is_asked_for_only_when_it_is_seen_and_the_host_runs_the_evening(chromium, tmp_path):
    write(tmp_path / "game.yaml", ARTFUL)
    for name in ("back", "sun", "moon"):
        write(tmp_path / f"{name}.svg", ART)
    with (
        serving(tmp_path, "game.yaml", "--bots=human", "--save=game.json") as server,
        seated(chromium, server.url(server.seats[0]), hurry=True) as page,
        seated(chromium, server.url(server.host), hurry=True) as host,
    ):
        card = server.ask(f"{server.seats[0]}/layout")["kinds"]["card"]
        shown = {
            src.rpartition("=")[2]
            for src in page.locator("img").evaluate_all("all => all.map(n => n.src)")
        }
        assert shown == {card["backImage"], card["images"][0]}
        expect(page.locator(".own img")).to_have_js_property("naturalHeight", 90)
        assert host.locator("select").first.locator("option").all_inner_texts() == ["2", "3"]
        expect(host.locator("img.qr").last).not_to_have_js_property("naturalWidth", 0)
        server.ask(f"{server.seats[0]}/name", {"name": "Ann"})
        server.move("play sun1")
        expect(host.locator("#tables")).to_contain_text("moves so far: 1")
        expect(host.locator("#tables")).to_contain_text("Ann")
        assert serious_faults(host) == []
        host.click("#close-0")
        expect(page.locator(".notice")).to_contain_text("The host has closed this table.")
    with serving(tmp_path, "game.yaml", "game.json", "--resume") as again:
        assert again.raw(f"{server.seats[0]}/view")[0] == 410
        again.ask(f"{again.host}/close", {"table": 0, "closed": False})
        assert again.ask(f"{server.seats[0]}/view")["players"][0]["name"] == "Ann"
        for path, body, cause in [
            ("name", {"name": "x" * 25}, b"The most is 24"),
            ("name", {"name": " ann\n"}, b"has that name"),
            ("note", {"step": 0, "text": "x" * 501}, b"The most is 500"),
            ("note", {"step": 2, "text": "x"}, b"moved on"),
        ]:
            status, _, answer = again.raw(f"{server.seats[1]}/{path}", body)
            assert (status, cause in answer) == (409, True)
