"""Any spec as a `pyspiel.Game`, with a chance node for each draw."""

import operator
import os
from collections.abc import Callable, Mapping
from functools import lru_cache
from typing import Any, NamedTuple
from urllib.parse import parse_qsl, quote, unquote, urlencode

from interpreter.decode.moves import Move
from interpreter.errors import Fault
from interpreter.execute.explicit_chance import DrivenMachine, Wanted
from interpreter.execute.runner import Engine
from interpreter.ir import LARGEST
from interpreter.ir.program import Position
from ruleset.adapters import needing_rl
from ruleset.adapters.numbering import Choices, Numbering
from ruleset.adapters.recall import History, describe
from ruleset.adapters.rewards import Rewards
from ruleset.api import Game
from ruleset.diagnostics import IllegalMove, RulesetError
from ruleset.engine.faults import play_error
from ruleset.spec.load import files
from ruleset.spec.load.document import Document
from ruleset.spec.text.source import Source

with needing_rl():
    import numpy as np
    import pyspiel

    from ruleset.adapters.tensors import Encoder

__all__ = ["load"]

MOST_OUTCOMES = 1_000_000
STEPWISE = {"auto": None, "always": True, "never": False}
# OpenSpiel saves a game as these, and has no way to escape a value, so they are quoted as in a URL.
DEFAULTS = {"spec": "", "players": 0, "params": "", "engine": "auto", "stepwise": "auto"}


def load(
    spec: str | os.PathLike[str],
    players: int | None = None,
    params: Mapping[str, object] | None = None,
    engine: Engine = "auto",
    *,
    stepwise: bool | None = None,
) -> Any:
    """Returns a spec as a `pyspiel.Game`. The first four arguments are those of `ruleset.load`."""
    name = os.fspath(spec)
    given = {
        "spec": quote(os.path.abspath(name) if os.path.isfile(name) else name),
        "players": operator.index(players or 0),
        "params": quote(urlencode({key: str(value) for key, value in (params or {}).items()})),
        "engine": engine,
        "stepwise": "auto" if stepwise is None else "always" if stepwise else "never",
    }
    return SpielGame({key: value for key, value in given.items() if value != DEFAULTS[key]})


class _Parts:
    """All that is derived from a spec. It is cached, as restoring a state loads its game again."""

    def __init__(self, game: Game, stepwise: bool | None) -> None:
        self.game, self.program = game, game.program
        if self.program.most_outcomes > MOST_OUTCOMES:
            message = f"a `roll` or `random` in {game.name} has no known bound on its outcomes"
            raise RulesetError(f"{message}; use `min(…, 100)`, or give the var a `range`")
        self.machine = DrivenMachine(game.program, game.engine)
        self.numbering = Numbering(game.program, stepwise)
        self.encoder = Encoder(game.program, self.numbering.steps)
        self.rewards = Rewards(game.program)
        self.choices = lru_cache(64)(lambda history: Choices(self.numbering, history.moves))
        self.opening = _advance(self, _Now(), ())


@lru_cache(8)
def _parts(
    texts: tuple[tuple[str, str], ...], players: int, params: str, engine: Engine, stepwise: str
) -> _Parts:
    if stepwise not in STEPWISE:
        raise ValueError(f"stepwise is one of {', '.join(STEPWISE)}, not {stepwise!r}")
    document = Document.from_sources([Source(*text) for text in texts])
    game = Game(document, players or None, dict(parse_qsl(unquote(params), True)), engine)
    return _Parts(game, STEPWISE[stepwise])


def _game_type(parts: _Parts | None = None) -> Any:
    kinds, total = pyspiel.GameType, parts.rewards.total if parts else None
    chance, secrets = kinds.ChanceMode.EXPLICIT_STOCHASTIC, kinds.Information.IMPERFECT_INFORMATION
    if parts and not parts.program.most_outcomes:
        chance = kinds.ChanceMode.DETERMINISTIC
    if parts and not parts.program.has_secrets:
        secrets = kinds.Information.PERFECT_INFORMATION
    utilities = {None: kinds.Utility.GENERAL_SUM, 0: kinds.Utility.ZERO_SUM}
    return kinds(
        short_name="ruleset",
        long_name=parts.game.name if parts else "A Ruleset spec",
        dynamics=kinds.Dynamics.SEQUENTIAL,
        chance_mode=chance,
        information=secrets,
        utility=utilities.get(total, kinds.Utility.CONSTANT_SUM),
        reward_model=kinds.RewardModel.TERMINAL,
        max_num_players=parts.game.player_counts[-1] if parts else 16,
        min_num_players=parts.game.player_counts[0] if parts else 1,
        provides_information_state_string=True,
        provides_information_state_tensor=False,
        provides_observation_string=True,
        provides_observation_tensor=True,
        parameter_specification=DEFAULTS,
        default_loadable=False,
    )


class SpielGame(pyspiel.Game):  # type: ignore[misc]
    def __init__(self, given: Mapping[str, Any]) -> None:
        options: dict[str, Any] = {**DEFAULTS, **given}
        document = files.read(files.locate(unquote(options.pop("spec"))))
        parts = _parts(tuple((s.name, s.text) for s in document.sources), **options)
        program, rewards = parts.program, parts.rewards
        info = pyspiel.GameInfo(
            num_distinct_actions=parts.numbering.size,
            max_chance_outcomes=program.most_outcomes,
            num_players=program.players,
            min_utility=rewards.low,
            max_utility=max(rewards.high, rewards.low + 1),
            utility_sum=rewards.total,
            # OpenSpiel doubles this, in 32 bits, for a bound that counts chance too.
            max_game_length=min(program.most_decisions * parts.numbering.longest, LARGEST // 2),
        )
        changed = {key: value for key, value in given.items() if value != DEFAULTS[key]}
        super().__init__(_game_type(parts), info, changed)
        self.parts = parts

    def __reduce__(self) -> tuple[Any, ...]:
        return SpielGame, (self.get_parameters(),)

    def new_initial_state(self) -> "SpielState":
        return SpielState(self, self.parts.opening)

    def max_chance_nodes_in_history(self) -> int:
        program = self.parts.program
        draws = (program.most_decisions + 1) * program.array("script").size
        return min(draws, LARGEST // 2) if program.most_outcomes else 0

    def make_py_observer(self, kind: Any = None, params: Any = None) -> "SpielObserver":
        if params or isinstance(kind, dict) and kind:
            raise ValueError(f"an observer takes no parameters, and was given {params or kind}")
        if not isinstance(kind, pyspiel.IIGObservationType):
            return SpielObserver(self.parts, False)
        if not kind.public_info or kind.private_info != pyspiel.PrivateInfoType.SINGLE_PLAYER:
            raise ValueError("an observer sees what one player does: the public and their own")
        return SpielObserver(self.parts, kind.perfect_recall)


class _Now(NamedTuple):
    """The whole of a state: the game so far, and the move that is under way.

    `taken` has the ids of that move so far. Once the move is complete, `draws` collects the
    outcomes of its chance nodes, for as long as the engine has `wanted` more.
    """

    history: History | None = None
    taken: tuple[int, ...] = ()
    draws: tuple[int, ...] = ()
    wanted: range = range(0)

    def __deepcopy__(self, memo: dict[int, Any]) -> "_Now":
        return self


def _advance(parts: _Parts, now: _Now, draws: tuple[int, ...]) -> _Now:
    """Tries the move that has been taken, or the setup, with these draws."""
    history, slots, code, move = now.history, None, 0, None
    if history:
        made = parts.choices(history).after(now.taken)
        if not isinstance(made, int):
            return now
        slots, code, move = (
            history.position.slots,
            history.position.codes[made],
            history.moves[made],
        )
    try:
        result = parts.machine.drive(slots, code, draws)
    except Fault as fault:
        moves = [*(past.move for past in (history.past() if history else ())), move]
        raise play_error(fault, 0, [str(move) for move in moves if move]) from None
    if isinstance(result, Wanted):
        return now._replace(draws=draws, wanted=result.bounds)
    return _Now(_history(parts, history, move, result))


def _history(
    parts: _Parts, before: History | None, move: Move | None, position: Position
) -> History:
    return History(before, move, position, parts.game.compiled.namer.names(*position[:2]))


class SpielState(pyspiel.State):  # type: ignore[misc]
    """A state. OpenSpiel copies and pickles every attribute, so it has one, which is immutable."""

    def __init__(self, game: SpielGame, now: _Now) -> None:
        super().__init__(game)
        self.now = now

    @property
    def parts(self) -> _Parts:
        parts: _Parts = self.get_game().parts
        return parts

    @property
    def position(self) -> Position:
        """The last position that play has reached."""
        history = self.now.history
        return history.position if history else Position(self.parts.program.initial, [], ())

    def current_player(self) -> int:
        if self.now.wanted or self.is_terminal():
            return int(pyspiel.PlayerId.CHANCE if self.now.wanted else pyspiel.PlayerId.TERMINAL)
        return self.parts.program.read(self.position.slots, "player")

    def is_terminal(self) -> bool:
        return not (self.now.wanted or self.position.codes)

    def returns(self) -> list[float]:
        parts = self.parts
        over = self.is_terminal()
        return parts.rewards.of(self.position.slots) if over else [0.0] * parts.program.players

    def chance_outcomes(self) -> list[tuple[int, float]]:
        bound = self.now.wanted.start
        return [(outcome, 1 / bound) for outcome in range(bound)]

    def _legal_actions(self, player: int) -> list[int]:
        return self.parts.choices(self.now.history).legal(self.now.taken)

    def _apply_action(self, action: int) -> None:
        now = self.now
        if action not in (range(now.wanted.start) if now.wanted else self.legal_actions()):
            raise IllegalMove(f"action {action} is not legal now")
        if now.wanted[1:]:
            self.now = now._replace(draws=(*now.draws, action), wanted=now.wanted[1:])
        elif now.wanted:
            self.now = _advance(self.parts, now, (*now.draws, action))
        else:
            self.now = _advance(self.parts, now._replace(taken=(*now.taken, action)), ())

    def _action_to_string(self, player: int, action: int) -> str:
        if player == pyspiel.PlayerId.CHANCE:
            return f"draw {action}"
        if player == self.current_player() and action in self._legal_actions(player):
            return self.parts.choices(self.now.history).text((*self.now.taken, action))
        return self.parts.numbering.describe(action)

    def under_way(self, seat: int | None) -> str:
        """Returns a line about the move that is being made, if the seat is the one making it."""
        now, parts = self.now, self.parts
        if not now.taken or seat not in (None, parts.program.read(self.position.slots, "player")):
            return ""
        return f"\nunder way: {parts.choices(now.history).text(now.taken)}"

    def resample_from_infostate(self, seat: int, sampler: Callable[[], float]) -> "SpielState":
        """Returns a random state with the same information state for the seat.

        The seat keeps its history. For the other seats, the game begins here.
        """
        parts, (history, taken, _, wanted) = self.parts, self.now
        if history is None or wanted:
            raise ValueError("a chance node cannot be resampled; play on to a decision")
        if seat not in range(parts.program.players):
            raise ValueError(f"the seats are 0 to {parts.program.players - 1}, not {seat!r}")
        seed = int(sampler() * 2**53)
        try:
            position = parts.game.compiled.machine.resample(history.position.slots, seat, seed)
        except Fault as fault:
            raise play_error(fault, seed, []) from None
        guess = _history(parts, None, None, position)
        guess.observations[seat] = history.recall(parts.program, seat)
        return SpielState(
            self.get_game(), _Now(guess, taken if seat == self.current_player() else ())
        )

    def __str__(self) -> str:
        whole = describe(self.parts.program, self.position.slots, None) + self.under_way(None)
        return f"{whole}\ndraws: {list(self.now.draws)}" if self.now.wanted else whole


class SpielObserver:
    """Gives a seat's observation. With `recall` it gives the information state, as a string."""

    def __init__(self, parts: _Parts, recall: bool) -> None:
        self.parts, self.recall = parts, recall
        self.tensor = None if recall else np.zeros(parts.encoder.size, np.float32)
        named = parts.encoder.parts.items()
        self.dict = {} if self.tensor is None else {n: part.of(self.tensor) for n, part in named}

    def set_from(self, state: SpielState, player: int) -> None:
        if self.tensor is not None:
            taken = () if state.now.wanted else state.now.taken
            self.tensor[:] = self.parts.encoder.encode(state.position.slots, player, taken)

    def string_from(self, state: SpielState, player: int) -> str:
        program, history = self.parts.program, state.now.history
        if self.recall:
            seen = history.recall(program, player) if history else ""
        else:
            seen = describe(program, state.position.slots, player)
        return f"I am P{player + 1}\n{seen}{state.under_way(player)}"


pyspiel.register_game(_game_type(), SpielGame)
