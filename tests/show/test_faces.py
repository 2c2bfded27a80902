"""What an item's face says."""

from matches import loaded

from ruleset.play.loaded_game import LoadedGame
from ruleset.play.seat_view import SeatView
from ruleset.show.words import Words


def note(own, state, seat, zone):
    number = [one.name for one in own.game.program.zones].index(zone)
    return SeatView(own, state.slots, seat).groups(number)[0].face.note


def test_a_cards_worth_is_worked_out_for_the_player_who_has_it():
    own = loaded("deck-builder")
    given = "move all shilling to P2.discards\nmove orchard to P2.discards"
    given += "\nmove orchard to P3.discards"
    state = own.game.start(1, given=given)
    assert state.eval("[count(cards_of(p)) // 8 for p in players]") == [1, 2, 1]
    for seat in (0, 1, 2, None):
        notes = [note(own, state, seat, zone) for zone in ("P2.discards", "P3.discards")]
        assert notes == ["worth 2", "worth 1"]


def test_a_formula_that_reads_a_hand_is_shown_only_to_its_holder(make):
    own = LoadedGame(
        Words(
            make("""
        components:
          items:
            card:
              attrs: {worth: formula}
              list:
                - {id: "k{rank}", each: {rank: 1..3}, worth: sum(c.rank for c in me.hand)}
          zones:
            front: {of: card, per: player}
        setup: move k1 to P1.front; move k2 to P1.hand; move k3 to P2.hand
        look: {items: {card: {note: "worth {it.worth}"}}}
    """)
        )
    )
    notes = [note(own, own.game.start(1), seat, "P1.front") for seat in (0, 1, None)]
    assert notes == ["worth 2", "", "worth 2"]
