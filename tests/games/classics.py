"""How each classic's moves, chance and result are written in OpenSpiel, to play both together."""

import re
from collections.abc import Callable
from typing import NamedTuple

import pyspiel

SUITS = ["clubs", "diamonds", "hearts", "spades"]
COLOURS = ["red", "yellow", "green", "white", "blue"]


def cell(column, row):
    return f"{'abcdefghijklmnopqrstuvwxyz'[column]}{row + 1}"


def wins(state):
    """As OpenSpiel scores most games."""
    if len(state.winners) == state.game.players:
        return [0] * state.game.players
    loss = -1 / (state.game.players - 1)
    return [1 if seat in state.winners else loss for seat in range(state.game.players)]


def scores(state):
    return state.scores


class Peer(NamedTuple):
    """`move` gives our text for one of its actions. `chance` gives the outcome that we have had."""

    game: Callable
    move: Callable
    chance: Callable = None
    result: Callable = wins
    seat: Callable = lambda player: player


def breakthrough(theirs, action):
    """Its first player starts at the top."""
    size = theirs.get_game().get_parameters()["rows"]
    ends = re.findall(r"([a-z])(\D|\d)", theirs.action_to_string(action))
    return "step " + " ".join(f"{column}{size + 1 - (ord(row) - ord('0'))}" for column, row in ends)


def chess(theirs, action):
    text = theirs.action_to_string(action).rstrip("+#")
    if text.startswith("O-O"):
        return "castle queenside" if text == "O-O-O" else "castle kingside"
    move = pyspiel.chess.action_to_move(action, theirs.board()).to_lan()
    source, target, promotion = move[:2], move[2:4], move[4:]
    if promotion:
        kind = {"q": "queen", "r": "rook", "b": "bishop", "n": "knight"}[promotion]
        return f"promote {source} {target} {kind}"
    if text[0].islower() and "x" in text and target == str(theirs).split()[3]:
        return f"en_passant {target} {source}"
    return f"move {source} {target}"


def pig_die(ours, theirs):
    said = [event.text for event in ours.log(since=len(ours.history)) if event.kind == "say"]
    return int(said[0][2]) - 1


def dealt(cards):
    """For the pokers, which deal to each player and then to the table."""

    def chance(ours, theirs):
        zone = ["P1.hand", "P2.hand", "table"][min(2, len(theirs.history()))]
        return cards.index(ours.eval(zone)[0])

    return chance


def prize(ours, theirs):
    return int(ours.eval("top(shown).value")) - 1


def heart(action):
    return f"{SUITS[action % 4]}{action // 4 + 2}"


def hearts_deal(ours, theirs):
    """It draws the direction of the pass, and then deals round the table."""
    if not theirs.history():
        said = [event.text for event in ours.log() if event.kind == "say"]
        return int(said[0].split()[2]) if said else 0
    place, seat = divmod(len(theirs.history()) - 1, 4)
    return [*map(heart, range(52))].index(ours.eval(f"P{seat + 1}.hand")[place])


def firework(theirs, action):
    """It counts the places of a hand from 0, and names a friend by how far round they sit."""
    verb, *words = theirs.action_to_string(action).strip("()").lower().split()
    seat = theirs.current_player()
    if verb != "reveal":
        return f"{verb} P{seat + 1}.hand#{int(words[0]) + 1}"
    friend = f"P{(seat + int(words[1])) % theirs.num_players() + 1}"
    if words[2] == "rank":
        return f"tell_rank {friend} {words[3]}"
    return f"tell_colour {friend} {COLOURS['rygwb'.index(words[3])]}"


def hanabi_deal(ours, theirs):
    """It fills each hand in turn, and then deals to whoever has just used a card."""
    if ours.history:
        seat, place = (len(ours.history) - 1) % ours.game.players, -1
    else:
        seat, place = divmod(len(theirs.history()), ours.game.params["hand_size"])
    card = ours.snapshot()["zones"][f"P{seat + 1}.hand"][place]
    return COLOURS.index(card[:-1]) * 5 + int(card[-1]) - 1


def go_point(theirs, action):
    size = theirs.get_game().get_parameters()["board_size"]
    return "pass" if action == size * size else f"place {cell(action % size, action // size)}"


def havannah_cell(theirs, action):
    """Its rows run from the top."""
    width = 2 * theirs.get_game().get_parameters()["board_size"] - 1
    return f"place {cell(action % width, width - 1 - action // width)}"


def box_side(theirs, action):
    """It names a line by the dot at its top or left end. We name it after its first box."""
    rows = theirs.get_game().get_parameters()["num_rows"]
    way, down, column = re.findall(r"[hv]|\d+", theirs.action_to_string(action)[2:])
    column, row = int(column), rows - int(down) - (way == "v")
    if way == "h":
        return f"draw {cell(column, max(0, row - 1))}_{'north' if row else 'south'}"
    return f"draw {cell(max(0, column - 1), row)}_{'east' if column else 'west'}"


def rummy_card(text):
    return f"{SUITS['cdhs'.index(text[1])]}{'A23456789TJQK'.index(text[0]) + 1}"


def rummy_move(theirs, action):
    text = theirs.action_to_string(action).partition("Action: ")[2]
    phase = re.search(r"Phase: (\w+)", str(theirs))[1]
    words = {"Draw upcard": "take", "Draw stock": "draw", "Pass": "skip"}
    if text in words or text == "Knock":
        return words.get(text, "last_knock" if phase == "Wall" else "knock")
    cards = sorted(re.findall("..", text), key=lambda one: (one[1], "A23456789TJQK".index(one[0])))
    verb = {"Discard": "discard", "Knock": "last_discard", "Layoff": "lay_off"}[phase]
    return f"{'meld' if cards[1:] else verb} {'+'.join(map(rummy_card, cards))}"


def rummy_deal(ours, theirs):
    """It fills each hand in turn, turns a card up, and then deals to whoever has drawn."""
    size, dealt, zones = (
        ours.game.params["hand_size"],
        len(theirs.history()),
        ours.snapshot()["zones"],
    )
    if ours.history:
        card = zones[f"P{ours.player + 1}.hand"][0]
    else:
        card = (zones["P1.hand"] + zones["P2.hand"] + zones["pile"])[: 2 * size + 1][dealt]
    names = {rummy_card(theirs.action_to_string(n)[-2:]): n for n in theirs.legal_actions()}
    return names[card]


def named(verb):
    return lambda theirs, action: f"{verb}{theirs.action_to_string(action).lower()}"


def plain(name):
    return lambda game: name


PEERS = {
    "tic-tac-toe": Peer(plain("tic_tac_toe"), lambda _, a: f"mark {cell(a % 3, a // 3)}"),
    "connect-four": Peer(
        lambda game: "connect_four(rows={rows},columns={columns})".format(**game.params),
        lambda _, action: f"drop {action + 1}",
    ),
    "breakthrough": Peer(
        lambda game: "breakthrough(rows={size},columns={size})".format(**game.params), breakthrough
    ),
    "othello": Peer(
        plain("othello"), lambda _, a: "pass" if a == 64 else f"place {cell(a % 8, a // 8)}"
    ),
    "hex": Peer(lambda game: "hex(board_size={size})".format(**game.params), named("place ")),
    "kalah": Peer(plain("mancala"), lambda _, action: f"sow pit{action}"),
    "pig": Peer(
        lambda game: f"pig(winscore={game.params['target']},players={game.players})",
        named(""),
        pig_die,
    ),
    "kuhn-poker": Peer(plain("kuhn_poker"), named(""), dealt(["jack", "queen", "king"]), scores),
    "leduc-poker": Peer(
        plain("leduc_poker"),
        named(""),
        dealt([f"{suit}{rank}" for rank in (1, 2, 3) for suit in ("spades", "hearts")]),
        scores,
    ),
    "goofspiel": Peer(
        lambda game: (
            "turn_based_simultaneous_game(game=goofspiel(points_order=random,"
            f"num_cards={game.params['cards']},players={game.players},returns_type=total_points))"
        ),
        lambda _, action: f"bid card{action + 1}",
        prize,
        scores,
    ),
    "hearts": Peer(plain("hearts"), lambda _, action: f"play {heart(action)}", hearts_deal, scores),
    "hanabi": Peer(
        lambda game: f"hanabi(players={game.players},hand_size={game.params['hand_size']})",
        firework,
        hanabi_deal,
        scores,
    ),
    "go": Peer(lambda game: "go(board_size={size},komi={komi}.5)".format(**game.params), go_point),
    "havannah": Peer(
        lambda game: "havannah(board_size={size})".format(**game.params), havannah_cell
    ),
    "dots-and-boxes": Peer(
        lambda game: "dots_and_boxes(num_rows={rows},num_cols={columns})".format(**game.params),
        box_side,
    ),
    "gin-rummy": Peer(
        lambda game: "gin_rummy(num_ranks={ranks},hand_size={hand_size})".format(**game.params),
        rummy_move,
        rummy_deal,
        scores,
    ),
    "chess": Peer(plain("chess"), chess, seat=lambda player: 1 - player),
}
