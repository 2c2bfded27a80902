"""Forms that designers write by habit: each works, or gets advice that leads to what does."""

import pytest
from helpers import legal, play, write

import ruleset

KILNS = "components: {zones: {kiln: {of: card, per: 1..2}}}\n"


@pytest.mark.parametrize("engine", ["python", "native"])
def test_pass_a_table_beside_a_list_and_listed_values(make, engine):
    text = """
        components:
          zones: {kiln: {of: card, per: 1..2}}
          vars: {tolls: {per: 0..2, start: [4, 5, 6]}}
          items: {card: {attrs: {pays: int per 0..2}, changes: {joker: {pays: [7, 8, 9]}}}}
        phases: {play: {turn: "while may take: pass"}}
        actions: {take: {pick: {place: "kiln + [pile]"}, do: n += 1}}
    """
    state = make(text, engine=engine).start(1)
    assert legal(state) == {"take kiln[1]", "take kiln[2]", "take pile", "skip"}
    assert play(state, "take pile", "take kiln[2]").eval("[n, turn]") == [2, 1]
    assert state.eval("[tolls[2], first(c for c in deck if c == joker).pays[1]]") == [6, 8]


def test_a_cell_can_list_a_value_for_each_key(make, tmp_path):
    write(tmp_path / "cards.csv", 'id,pays\nmill,"4, 5, 6"\nbarn,[7 8 9]\n')
    kind = "{attrs: {suit: null, rank: null, pays: int per 0..2}, list: cards.csv}"
    state = make(f"components: {{items: {{card: {kind}}}}}").start(1)
    assert state.eval("[card.pays[n] for card in deck for n in 0..2]") == [4, 5, 6, 7, 8, 9]


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        (
            'actions: {wait: {pick: {two: "[s for s in subsets(pile, 2) if count(s) > 1]"}}}',
            "pick from that, and put any condition on the choice under `when`",
        ),
        (KILNS + "actions: {wait: {pick: {place: kiln + pile}}}", "write `[pile]`"),
        ("actions: {wait: {pick: {one: pile + top(deck)}}}", "write `[top(deck)]`"),
        ("components: {vars: {tolls: {per: 0..2, start: [4, 5]}}}", "or a list of 3 fixed ones"),
        (
            "components:\n items: {card: {attrs: {p: int per 0..2}, changes: {joker: {p: [7]}}}}",
            "or a list of all 3 in order",
        ),
    ],
)
def test_advice(make, text, advice):
    with pytest.raises(ruleset.SpecError) as caught:
        make(text)
    assert advice in caught.value.diagnostics[0].message


@pytest.mark.parametrize("engine", ["python", "native"])
def test_a_blank_cell_names_its_card(make, tmp_path, engine):
    write(tmp_path / "cards.csv", "name,rank\nOld Mill,2\nNew Barn,\nTall Tower,\n")
    uses = {
        "adding": "for c in deck: n += c.rank",
        "summing": "n = sum(c.rank for c in deck)",
        "naming": "for c in deck: let r = c.rank; n = r + 1",
        "passing": "for c in deck: n = more(c.rank)",
        "indexing": "n = 1 + deck[1].rank",
    }
    actions = ", ".join(f'{name}: {{do: "{code}"}}' for name, code in uses.items())
    text = f"""
        components: {{items: {{card: {{attrs: {{suit: null}}, list: cards.csv}}}}}}
        define: {{more(x): x + 1}}
        phases: {{play: {{turn: choose {" | ".join(uses)}}}}}
        actions: {{{actions}}}
    """
    state = make(text, engine=engine).start(1)
    for name in uses:
        with pytest.raises(ruleset.PlayError, match="cannot be used: `New Barn` has no `rank`"):
            state.play(name)
