"""Both games in plain Python, which shares nothing with the compiler.

Each model is a generator. It yields (seat, legal moves), is sent the move, and returns the result.
`peek()` gives the engine's zones, from which a model takes only the outcome of each shuffle.
"""

CELLS = [f"{column}{row}" for row in range(1, 10) for column in "abcdefghi"]
GATES = {"e9", "e1", "a5", "i5"}
SECTIONS = {
    "a": "c9 c8 d8 a7 b7 c7 d7",
    "b": "g8 h8 f7 g7 h7 g6 h6",
    "c": "b4 c4 b3 c3 d3 b2 c2",
    "d": "h4 i4 g3 h3 g2 h2 g1",
    "e": "d6 e6 d5 e5 f5 e4 f4",
}


def district(number):
    row, column = divmod(number - 1, 3)
    cells = {f"{c}{9 - 3 * row - r}" for c in "abcdefghi"[3 * column :][:3] for r in range(3)}
    return cells - GATES


def beside(cell):
    column, row = ord(cell[0]), int(cell[1])
    around = ((column + 1, row), (column - 1, row), (column, row + 1), (column, row - 1))
    return [near for c, r in around if (near := f"{chr(c)}{r}") in CELLS]


def walks_round(lava):
    walks, queue = dict.fromkeys(GATES, 0), list(GATES)
    for cell in queue:
        for near in beside(cell):
            if near not in walks and near not in lava:
                walks[near] = walks[cell] + 1
                queue.append(near)
    return walks


def pompeii(players, params, starter, peek):
    deck, hands = peek()["deck"], [peek()[f"P{seat + 1}.hand"] for seat in range(players)]
    supply, board, lava, seat = [params["pieces"]] * players, {}, set(), 0
    waiting = params["eruptions"]
    while waiting:
        hand = hands[seat]
        omens = [card for card in hand if card.startswith("eruption")]
        moves = {"erupt"} if omens else set()
        for card in () if omens else hand:
            for cell in district(int(card[-1])) - lava:
                moves |= {f"place {card} {cell}"} if supply[seat] else set()
                mine = [at for at in board if board[at] == seat and cell not in board]
                moves |= {f"relocate {card} {at} {cell}" for at in mine}
        action, *picks = (yield seat, moves or {f"discard {card}" for card in hand}).split()
        hand.remove(picks[0] if picks else omens[0])
        if action == "erupt":
            lava |= set(SECTIONS[omens[0][-1]].split())
            board = {cell: owner for cell, owner in board.items() if cell not in lava}
            waiting -= 1
        elif action == "place":
            if picks[1] in board:
                supply[board[picks[1]]] += 1
            board[picks[1]] = seat
            supply[seat] -= 1
        elif action == "relocate":
            board[picks[2]] = board.pop(picks[1])
        hand += [deck.pop(0)] if deck else []
        seat = (seat + 1) % players
    in_play = [list(board.values()).count(owner) for owner in range(players)]
    walks, scores, steps = walks_round(lava), [0] * players, 0
    board = {cell: owner for cell, owner in board.items() if cell in walks}
    for cell in {"a1", "a9", "i1", "i9"} & set(board):
        scores[board[cell]] += params["star_bonus"]
    while board:
        pairs = [(at, to) for at in board if board[at] == seat for to in beside(at)]
        moves = {
            f"step {at} {to}"
            for at, to in pairs
            if to not in board and walks.get(to, 99) < walks[at]
        }
        if moves:
            _, at, to = (yield seat, moves).split()
            board[to] = board.pop(at)
            if to in GATES:
                scores[board.pop(to)] += 1
            steps += 1
            if params["lava_spread"] and steps % params["lava_spread"] == 0:
                lava |= {near for cell in lava for near in beside(cell)} - GATES
                walks = walks_round(lava)
                board = {cell: owner for cell, owner in board.items() if cell in walks}
        seat = (seat + 1) % players
    return scores, [max(range(players), key=lambda p: (scores[p], in_play[p], -p))], "city_empty"


def sunset(players, params, starter, peek):
    zones, seat = peek(), starter
    deck, galleries, display = zones["deck"], zones["gallery_deck"], zones["display"]
    hands = [zones[f"P{p + 1}.hand"] for p in range(players)]
    painters = [zones[f"P{p + 1}.painter"][0] for p in range(players)]
    studios, scores, discard, passes = [[] for _ in hands], [0] * players, [], 0

    def draw():
        nonlocal passes
        if deck:
            hands[seat].append(deck.pop(0))
            passes += not deck
            if not deck and passes < params["deck_cycles"]:
                # The engine may already have drawn from its new deck.
                drawn = [card for card in peek()[f"P{seat + 1}.hand"][::-1] if card in discard]
                order = [card for card in peek()["deck"] if card in discard]
                assert sorted(drawn + order) == sorted(discard)
                deck.extend(drawn + order)
                discard.clear()

    def shared(landscape, gallery):
        return len(set(landscape.split("_")) & set(gallery.split("_")))

    def sales(verb, wanted):
        pairs = ((card, gallery) for card in studios[seat] for gallery in display)
        return {f"{verb} {c} {g}" for c, g in pairs if bool(shared(c, g)) == wanted}

    def may(moves):
        action, *picks = (yield seat, moves | {"skip"}).split() if moves else ["skip"]
        if action not in ("skip", "sell"):
            painters[seat] = None
        if action.startswith("sell"):
            studios[seat].remove(picks[0])
            scores[seat] += max(1, shared(*picks)) if params["scoring"] == "per_match" else 1
        if picks:
            display.remove(picks[-1])
            display.extend([galleries.pop(0)] if galleries else [])
        return action

    while galleries and deck:
        hand = hands[seat]
        if not hand:
            draw()
        early = {"collector": {"draw_extra"}, "wanderer": {"wander"}}
        early["curator"] = {f"curate {gallery}" for gallery in display}
        action = yield from may(early.get(painters[seat], set()))
        draws = {"draw_extra": 1, "wander": len(hand)}.get(action, 0)
        if action == "wander":
            discard += hand
            hand.clear()
        for _ in range(draws):
            draw()
        action, card = (yield seat, {f"{v} {c}" for v in ("paint", "pass") for c in hand}).split()
        hand.remove(card)
        (studios[seat] if action == "paint" else discard).append(card)
        draw()
        freely = sales("sell_freely", False) if painters[seat] == "charmer" else set()
        if (yield from may(sales("sell", True) | freely)) == "sell" and painters[seat] == "dealer":
            yield from may(sales("sell_again", True))
        seat = (seat + 1) % players
    winners = [p for p in range(players) if scores[p] == max(scores)]
    return scores, winners, "deck_spent" if galleries else "galleries_gone"
