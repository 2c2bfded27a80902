"""Bots that follow a short script for one game, as a yardstick for the bots that know no game."""

from ruleset import Move
from ruleset.bots import Decision


class Money:
    """Plays `deck-builder`. It buys treasure, two scribes and castles, and lesser land late."""

    def __init__(self) -> None:
        self.scribes = 0

    def choose(self, decision: Decision) -> Move:
        view, moves = decision.view, {str(move): move for move in decision.moves}
        late = view["zones"]["market"].count("castle") <= 2 or view["round"] > 21
        wanted = {
            "block watchtower": True,
            "play scribe": True,
            "buy castle": True,
            "buy farm": late,
            "buy crown": True,
            "buy scribe": self.scribes < 2,
            "buy shilling": True,
            "buy cottage": late,
            **{f"discard {card}": True for card in ("castle", "farm", "cottage", "penny")},
            "skip": True,
        }
        wish = next((move for move, now in wanted.items() if now and move in moves), None)
        self.scribes += wish == "buy scribe"
        return moves[wish] if wish else decision.moves[0]


class HoldAt20:
    """Plays `pig`. It rolls until the pot has 20 points."""

    def choose(self, decision: Decision) -> str:
        can_roll = "roll" in map(str, decision.moves)
        return "roll" if can_roll and decision.view["vars"]["pot"] < 20 else "stop"
