ruleset: 1
name: Gin Rummy
doc: One hand. Draw and discard until the cards outside your sets and runs are worth ten or less, then knock.
players: 2
params: {ranks: {default: 13, range: 7..13}, hand_size: {default: 10, range: 7..10}}
components:
  enums: {suit: [clubs, diamonds, hearts, spades]}
  items:
    card:
      attrs: {suit: suit, rank: int, pips: int}
      start: stock
      list: [{id: "{suit}{rank}", each: {suit: suit, rank: 1..ranks}, pips: "min(rank, 10)"}]
  zones:
    stock: {of: card, visible: none}
    pile: {of: card}
    laid_off: {of: card}
    hand: {of: card, per: player, visible: owner}
    melds: {of: card, per: [player, 1..3]}
  vars: {knocker: {type: player}, offered: {type: card}, returns: 0, takes: 0, opened: false, dead: false}
define:
  worth(cards): sum(c.pips for c in cards)
  without(cards, gone): "[c for c in cards if c not in gone]"
  is_run(m): all(c.suit == m[0].suit for c in m) and max(c.rank for c in m) - min(c.rank for c in m) < count(m)
  is_meld(m): all(c.rank == m[0].rank for c in m) or is_run(m)
  has_friend(card, cards): any(c != card and is_meld([card, c]) for c in cards)
  deadwood(cards): |
    let useful = [c for c in cards if has_friend(c, cards)]
    min([worth(cards)] + [deadwood(without(cards, m)) for m in subsets(useful, 3..5) if is_meld(m)])
  can_knock(cards): any(deadwood(without(cards, [c])) <= 10 for c in cards)
  extends(card, m): not empty(m) and (is_meld(m + [card]) or any(is_run(m + [c]) and is_run(m + [c, card]) for c in laid_off))
  lay_melds(p, limit): "if may meld(limit) by p always: lay_melds(p, limit)"
  lay_offs(p): "if may lay_off by p always: lay_offs(p)"
setup: shuffle stock; move top(stock) to pile; move top(stock, hand_size) to P1.hand; move top(stock, hand_size) to P2.hand
phases:
  play:
    doc: Take or draw a card, and then discard or knock. At first each player may only take the face-up card or refuse it.
    turn: |
      offered = top(pile)
      if count(stock) == 2: dead = true; may last_knock always; end_turn
      if opened: choose take | draw
      elif turn > 2: choose draw
      elif not (may take): end_turn
      opened = true
      if not dead: choose discard | knock
    until: knocker != none or dead
    next: end if dead else showdown
  showdown:
    doc: The knocker discards and lays out melds. The other player adds cards to those, unless it is gin, and then lays out their own.
    enter: |
      let defender = after(knocker)
      reveal knocker.hand to players; choose last_discard by knocker
      while worth(knocker.hand) > 10: choose meld(10) by knocker
      lay_melds(knocker, 10); reveal defender.hand to players
      if not empty(knocker.hand): lay_offs(defender)
      lay_melds(defender, 100)
      let margin = worth(defender.hand) - worth(knocker.hand)
      knocker.score = margin + (25 if empty(knocker.hand) else -25 if margin < 0 else 0); defender.score = -knocker.score
actions:
  take: {doc: Take the top card of the pile., do: "move top(pile) to me.hand; takes += 1 if opened else 0; dead = takes == 50"}
  draw: {doc: Draw the top card of the stock., do: move top(stock) to me.hand}
  discard:  # The hand is dead if both players in a row give back the card that they took.
    doc: Put a card on the pile, which ends your turn.
    pick: {card: me.hand}
    do: move card to pile; returns = returns + 1 if card == offered else 0; dead = returns == 2
  knock: {doc: "End the play. You then discard one card, and lay out your melds.", when: can_knock(me.hand), do: knocker = me}
  last_knock: {doc: "With two cards left in the stock, take the top of the pile and knock.", when: "can_knock(me.hand + [top(pile)])", do: move top(pile) to me.hand; knocker = me; dead = false}
  last_discard: {doc: Put one card on the pile before you lay out your melds., pick: {card: me.hand}, when: "deadwood(without(me.hand, [card])) <= 10", do: move card to pile}
  meld(limit):
    doc: Lay out three to five cards as a set or a run.
    pick: {cards: "subsets(me.hand, 3..5)"}
    when: {a set or a run: is_meld(cards), little is left: "deadwood(without(me.hand, cards)) <= limit"}
    do: move cards to me.melds[first(n for n in 1..3 if empty(me.melds[n]))]
  lay_off: {doc: "Add a card to one of the knocker's melds, so that it does not count against you.", pick: {card: me.hand}, when: "any(extends(card, m) for m in knocker.melds)", do: move card to laid_off}
end: {doc: "The game is one hand. Nobody scores if the stock is down to two cards with no knock, or if both players in a row put back the card that they took.", payoff: {range: -123..123, total: 0}}
look:
  hide: [offered, returns, takes, opened, dead, pips]
  stack: pile
  clicks: {take: [pile], draw: [stock]}
  layout: |
    others
    stock pile laid_off
    me
  items:
    card:
      label: "{it.rank}"
      back: "#2c4a8a"
      cases:
        clubs: {symbol: ♣, tint: black}
        diamonds: {symbol: ♦, tint: "#c92a2a"}
        hearts: {symbol: ♥, tint: "#c92a2a"}
        spades: {symbol: ♠, tint: black}
        jack: {when: it.rank == 11, label: J}
        queen: {when: it.rank == 12, label: Q}
        king: {when: it.rank == 13, label: K}
        ace: {when: it.rank == 1, label: A}
words:
  setup: Deal {hand_size} cards to each player, and turn one up to begin the pile. The rest are the stock.
  scoring: |
    The knocker wins the difference in deadwood. Having none at all is gin, which wins 25 more.
    If the other player has less deadwood, they win the difference and 25 more. The loser loses as much.
  about:
    card: An ace is low and counts 1, a jack, queen or king counts 10, and any other card its rank.
    melds: A meld is a set of three or four cards of one rank, or a run of three or more in one suit. Cards in no meld are deadwood.
    laid_off: Cards that the other player has added to the knocker's melds.
  rules:
    can_knock(me.hand): After one discard, your deadwood must count 10 or less
    "can_knock(me.hand + [top(pile)])": After one discard, your deadwood must count 10 or less
    "deadwood(without(me.hand, [card])) <= 10": The deadwood that you keep must count 10 or less
    is_meld(cards): The cards must be a set or a run
    "deadwood(without(me.hand, cards)) <= limit": The knocker must be able to get down to 10 or less
    any(extends(card, m) for m in knocker.melds): The card must fit one of the knocker's melds
  moves:
    take: {label: Take the face-up card, tell: "{me} takes the face-up card"}
    draw: {label: Draw from the stock, tell: "{me} draws from the stock"}
    discard: {ask: {card: Choose a card to discard}, tell: "{me} discards the {card}"}
    knock: {tell: "{me} knocks", confirm: true}
    last_knock: {label: Take the card and knock, tell: "{me} takes the face-up card, and knocks"}
    last_discard: {label: Discard after knocking, ask: {card: Choose your last discard}, tell: "{me} discards the {card}"}
    meld: {ask: {cards: Choose the cards of one meld}, done: Lay out this meld, tell: "{me} lays out {cards}"}
    lay_off: {ask: {card: Add a card to one of the knocker's melds}, tell: "{me} lays off the {card}"}
  decisions:
    choose take | draw: Get a card
    may take: {prompt: "Do you want the face-up card?", skip: Refuse it, tell: "{me} refuses the face-up card"}
    choose discard: "Discard, or knock if your deadwood would then be 10 or less. It is now {deadwood(me.hand)}"
    may last_knock: {prompt: The stock has run out, skip: Let the hand end with no score}
    may meld: {skip: Lay out no more}
    may lay_off: {skip: Add no more}
  endings: {last_phase: "The hand is over. It scores only if somebody has knocked"}
text:
  en:
    names: {"{suit}{rank}": "{rank} of {suit}", rank 1: ace, rank 11: jack, rank 12: queen, rank 13: king}
tests:
  gin scores 25 more, and nothing can be laid off:
    params: {ranks: 7, hand_size: 7}
    given: |
      move P1.hand + P2.hand + pile to stock; move [c for c in stock if c.suit == clubs] to P1.hand
      move [hearts1, hearts3, hearts5, hearts7, spades2, spades4, spades6] to P2.hand; move spades7 to pile
    play: [take, knock, last_discard spades7, meld clubs1+clubs2+clubs3, meld clubs4+clubs5+clubs6+clubs7, skip, skip]
    expect: P1.score == 25 + 28
