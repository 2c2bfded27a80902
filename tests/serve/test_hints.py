"""Clues at the table, in Chromium."""

from playwright.sync_api import expect
from serving import IDLE, seated, serving


def test_a_hint_is_written_on_the_cards_that_their_owner_cannot_see(chromium, tmp_path):
    with (
        serving(tmp_path, "hanabi", "--seed=1", "--bots=human,human") as server,
        seated(chromium, server.url(server.seats[0]), hurry=True) as giver,
        seated(chromium, server.url(server.seats[1]), hurry=True) as owner,
    ):
        hand = '[data-key="z:P2.hand"] .thing'
        expect(owner.locator(f"{hand}.back")).to_have_count(5)
        ranks = giver.locator(f"{hand} .symbol").all_inner_texts()
        for key in ("a:tell_rank", "p:1", f"v:{ranks[0]}"):
            giver.click(f'.lit[data-key="{key}"], [data-option="{key}"]')
            giver.wait_for_selector(IDLE)
        clues = [f"rank {'' if rank == ranks[0] else 'not '}{ranks[0]}" for rank in ranks]
        expect(owner.locator(f"{hand}.back .clue")).to_have_text(clues)
        expect(giver.locator(f"{hand}:not(.back) .clue")).to_have_text(clues)
        expect(owner.locator("#log")).to_contain_text(f"{clues[0]} for P2's hand #1")
