"""Reasons, prices, prompts, counters, the log and the result, with no browser."""

import json

import pytest
from helpers import game
from matches import begin, loaded, played, scene

from ruleset.play.match import MatchStep
from ruleset.play.refusals import why_not
from ruleset.play.rulebook import rulebook, without_code
from ruleset.saves.format import Note


def arranged(own, given, phase=None):
    match = begin(own)
    return match._replace(steps=(MatchStep(match.loaded.game.start(1, given=given, phase=phase)),))


def view(match, seat=0):
    return json.loads(scene(match, seat).packed.body)


def picker(match):
    return scene(match, match.state.player).picker


@pytest.mark.parametrize(
    ("name", "moves", "path", "key", "reason"),
    [
        ("pompeii", [], ["i:P1.hand#1"], "z:a1", "The cell must have the card's number."),
        ("pompeii", [], [], "z:a1", "That is chosen later in the move. Choose a card."),
        ("pompeii", [], [], "i:P1.supply#1", "That is not one of the choices. Choose a card."),
        ("pig", [], [], "p:1", "Nothing on the table is chosen now."),
        ("dice", [], [], "i:P1.sheet#1", "“Fill a box” comes at another point"),
        ("deck-builder", ["skip"], [], "i:P1.table#1", "Choose from the market."),
        ("pompeii", [], [], "i:P2.hand#1", "That is not one of the choices."),
        ("pompeii", [], [], "z:nowhere", "That is not one of the choices."),
        ("kalah", [], [], "z:pit9", "You can sow only from the small pits on your own side."),
        ("connect-four", ["drop 1"] * 6, [], "z:a3", "The column must have room."),
        ("workers", ["send forest"], [], "z:forest", "The site must have room for another worker."),
        (
            "chess",
            ["move e2 e4", "move f7 f6", "move d1 h5"],
            [],
            "z:a7",
            "No move can be made with that. Your king must not",
        ),
    ],
)
def test_a_click_on_something_unlit_has_a_reason(name, moves, path, key, reason):
    assert why_not(picker(played(begin(game(name)), *moves)), path, key).startswith(reason)


SHOP = """
    components: {vars: {goods: {per: [player, suit], start: 1}, favour: {per: player, start: 1}}}
    setup: move [clubs1, clubs2, clubs3] to pile; P1.coins = 2
    phases: {play: {turn: "repeat 2: may buy | bribe", until: round > size}}
    actions:
      buy:
        doc: Take one of {size} cards.
        pick: {card: pile}
        when: card != clubs1
        pay: {me.coins: card.rank}
        do: move card to me.hand
      bribe: {pay: {me.goods: {hearts: 1}, me.favour: 1}}
"""


def test_prices_show_before_the_choice_and_a_rule_with_no_words_falls_back_on_the_doc(make):
    match = begin(make(SHOP))
    own = picker(match)
    question, keys = own.ask([]), {o.label: o.key for o in own.options.values()}
    assert (question.prompt, question.price) == ("Buy: choose card (1 of 2)", "2 coins")
    assert [(one.label, one.price) for one in question.options[1:]] == [
        ("Bribe", "1 hearts, 1 favour"),
        ("None of these", ""),
    ]
    assert own.ask(["a:bribe"]).prompt == "Confirm your move" and own.ask([keys["clubs2"]]).move
    reasons = {
        why_not(own, [], f"i:pile#{n}") for n in (1, 2, 3) if f"i:pile#{n}" != keys["clubs2"]
    }
    assert reasons == {
        "That costs 3 coins, and you have 2 coins.",
        "The rules do not allow that. Take one of 3 cards.",
    }
    (dear,) = picker(played(match, "bribe")).ask([]).too_dear
    assert dear.about == "That costs 1 hearts, 1 favour, and you have 0 hearts, 0 favour."
    after = view(played(match, "buy clubs2"))
    assert (after["round"], after["log"][-1]) == ("Round 1 of 3", ["change", "P1: coins 2 → 0", 0])


def test_a_rule_that_reads_a_secret_is_not_named(make):
    spec = """
        setup: shuffle deck; move [clubs1, clubs2] to pile
        phases: {play: {turn: choose take}}
        actions:
          take:
            pick: {card: pile}
            when: {the deck's top must be high: card == clubs1 or top(deck).rank == 9}
    """
    own = picker(begin(make(spec)))
    (unlit,) = {"i:pile#1", "i:pile#2"} - own.options.keys()
    assert why_not(own, [], unlit) == "That is not one of the choices. Take: choose card."


def test_a_move_after_else_says_what_comes_first():
    match = arranged(game("pompeii"), "move eruption_a to P1.omen")
    assert (
        why_not(picker(match), [], "i:P1.hand#1") == "Another move comes first: Play the eruption."
    )


@pytest.mark.parametrize(
    ("name", "fact"),
    [
        ("workers", ["season", "1 of 6"]),
        ("co-op", ["breached", "0 of 6"]),
        ("hanabi", ["fuses", "3 of 3"]),
    ],
)
def test_a_counter_shows_its_limit(name, fact):
    assert fact in view(begin(game(name)))["shared"]["facts"]


def test_the_cards_that_were_passed_are_told_only_to_who_gets_them():
    match = begin(game("hearts", 4, passing=True))
    for _ in range(4):
        match = match.played(match.state.moves()[0])
    log = [text for _, text, _ in view(match)["log"]]
    assert "P2 passes a hidden card ×3." in log
    (gift,) = (text for text in log if text.startswith("You get"))
    new = {*match.state.view(0)["zones"]["P1.hand"]} - {
        *match.steps[0].state.view(0)["zones"]["P1.hand"]
    }
    assert len(new) == 3 and all(match.loaded.words.spoken(id) in gift for id in new)


def test_the_result_has_the_numbers_that_broke_a_tie(make):
    spec = """
        setup: P1.coins = 4; P2.coins = 3
        phases: {play: {turns: once_each}}
        end: {rank: {score: me.score, debts: -me.coins}}
    """
    last = view(played(begin(make(spec)), "wait", "wait"))
    assert last["standings"] == [["Debts", ["4", "3"]]]
    assert last["result"] == [
        "The game is over after 2 moves.",
        "P1 and P2 tied on score; debts broke the tie.",
        "P2 wins.",
    ]


def test_a_stalemate_is_called_one():
    moves = "e2 e3,a7 a5,d1 h5,a8 a6,h5 a5,h7 h5,h2 h4,a6 h6,a5 c7,f7 f6,c7 d7,e8 f7,d7 b7,d8 d3,"
    moves += "b7 b8,d3 h7,b8 c8,f7 g6,c8 e6"
    result = view(played(begin(game("chess")), *(f"move {one}" for one in moves.split(","))))[
        "result"
    ]
    assert (result[0].startswith("Stalemate"), result[-1]) == (True, "The game is a draw.")


def test_a_note_outlives_the_move_that_is_taken_back():
    match = played(begin(game("tic-tac-toe"), sandbox=True), "mark a1")
    match = match.noted(Note(seat=0, step=1, text="Hmm")).undone(0)
    assert [view(match, seat)["log"][-1][0] for seat in (0, 1)] == ["note", "phase"]


def test_the_rulebook_of_a_game_with_no_words_still_has_no_code(make):
    sections = without_code(rulebook(begin(make(SHOP, size=5)).loaded.look))
    (buy, bribe) = [e for s in sections for e in s.entries if e.title in ("Buy", "Bribe")]
    assert (buy.prose, buy.points) == ("Take one of 5 cards.", ["It has a price, paid from coins."])
    assert bribe.points == ["It costs 1 hearts, 1 favour."]
    assert "card.rank" not in str(sections)


def test_a_founding_games_rulebook_is_wholly_in_persian():
    for name in ("pompeii", "sunset"):
        entries = (e for s in without_code(rulebook(loaded(name, "fa").look)) for e in s.entries)
        words = "".join(text for e in entries for text in (e.title, e.prose, *e.points))
        assert not any(letter.isascii() and letter.isalpha() for letter in words)
