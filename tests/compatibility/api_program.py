"""A user's program that calls the whole documented Python API, and prints what it gets.

Every later version must run this file unchanged, and print the same.
"""

import copy
import pickle
import random
import tempfile
from pathlib import Path

import pyspiel

import ruleset
from ruleset.adapters.openspiel import load as load_openspiel
from ruleset.adapters.pettingzoo import env
from ruleset.bots import BotError, Bots, Decision

VIEW_KEYS = "zones details vars player phase turn round scores active winners ended_by"
STUCK = "ruleset: 1\nname: Stuck\nplayers: 1\nphases: {play: {turn: choose go}}\n"
STUCK += "actions: {go: {when: turn < 2}}\n"


class Sampler:
    def choose(self, decision):
        assert isinstance(decision, Decision) and isinstance(decision.random, random.Random)
        assert decision.sample().view(decision.seat) == decision.view
        assert all(isinstance(event, ruleset.Event) for event in decision.log)
        return str(decision.moves[-1])


def show(label, *values):
    print(f"{label}:", *values)


def raised(kind, call, *args, **options):
    try:
        call(*args, **options)
    except kind as error:
        return error
    raise AssertionError(f"{call} raised no {kind}")


def games_and_states():
    game = ruleset.load(spec="pompeii", players=3, params={"pieces": 6}, engine="python")
    show("game", isinstance(game, ruleset.Game), game.name, game.players, game.player_counts)
    show("params", game.params)
    show("a fresh seed", type(game.start().seed))
    state = game.start(seed=1, given="move top(P1.supply) to e2", phase="escape", watch=True)
    (move,) = state.moves()
    show("move", isinstance(move, ruleset.Move), move, move.action, move.picks)
    show("why", state.why_illegal(move), state.why_illegal("step e2 e3").partition(" (")[0])
    before = state.copy()
    state.play(move)
    show("before", isinstance(before, ruleset.State), before.over, before.player, before.seed)
    show("after", state.over, state.player, state.scores, state.winners, state.ended_by)
    show("ranks", state.ranks, [str(move) for move in state.history])
    show("watched", [event.view["scores"] for event in state.log() if event.kind == "phase_end"])
    for engine in ("python", "native", "auto"):
        state = ruleset.load("sunset", engine=engine).start(2)
        while not state.over:
            state.play(str(state.moves()[0]))
        show(engine, len(state.history), state.scores, state.ended_by)


def views_and_events():
    state = ruleset.load("starter", 3).start(seed=1)
    state.play(state.moves()[0])
    for label, view in (("view", state.view(seat=1)), ("snapshot", state.snapshot())):
        show(label, [view[key] for key in VIEW_KEYS.split()])
    show("eval", *map(state.eval, ("me", "top(P1.hand)", "P1.hand", "count(deck) + 1")))
    for twin in (pickle.loads(pickle.dumps(state)), copy.deepcopy(state)):
        show("twin", twin.snapshot() == state.snapshot(), twin.history == state.history)
    guess = state.resample(seat=0, seed=5)
    show("guess", guess.view(0) == state.view(0), guess.history, guess.snapshot()["zones"])
    show("a fresh guess", state.resample(1).view(1) == state.view(1))
    sealed = ruleset.load("goofspiel").start(seed=1)
    sealed.play(sealed.moves()[0])
    for event in (*state.log(seat=1, since=1), *sealed.log(0, 1), *sealed.log(1, 1)):
        show("event", event.kind, event.text, event.player, event.move, event.view)


def errors(folder):
    (folder / "stuck.yaml").write_text(STUCK, "utf-8")
    (folder / "typo.yaml").write_text(STUCK.replace("turn < 2", "trun < 2"), "utf-8")
    (found,) = raised(ruleset.SpecError, ruleset.load, folder / "typo.yaml").diagnostics
    show("diagnostic", isinstance(found, ruleset.Diagnostic), Path(found.file).name)
    show("place", found.line, found.column, found.severity, found.code, found.message)
    game = ruleset.load(str(folder / "stuck.yaml"))
    state = game.start(7)
    show("illegal", str(raised(ruleset.IllegalMove, state.play, "stop")).partition(" (")[0])
    error = raised(ruleset.PlayError, state.play, "go")
    show("fault", error.diagnostic.code, error.seed, error.moves, state.history)
    kinds = ruleset.SpecError, ruleset.IllegalMove, ruleset.PlayError, BotError
    show("bases", [issubclass(kind, ruleset.RulesetError) for kind in kinds])
    raised(BotError, Bots, game, "nobody")
    raised(ValueError, state.view, 5)
    raised(ValueError, game.start, -1)
    raised(ValueError, game.start, phase="nowhere")
    raised(ValueError, ruleset.load, "pig", engine="steam")


def bots():
    game = ruleset.load("connect-four")
    for names in ("random", "greedy", "mcts", ["mcts:50", "random"], "__main__:Sampler,random"):
        state, seated = game.start(seed=1), Bots(game, names)
        first = seated.choose(state)
        seated.play_out(state)
        show("bots", names, first, len(state.history), state.winners)


def pettingzoo():
    table = env("connect-four", players=2, params={"columns": 5}, stepwise=None, render_mode="ansi")
    table.reset(seed=1)
    seen, inner = table.last()[0], table.unwrapped
    show("agents", table.agents, inner.action_text(0), type(table.render()))
    show("parts", {name: part.shape for name, part in inner.parts(seen["observation"]).items()})
    for agent in table.agent_iter():
        seen, reward, terminated, _, _ = table.last()
        if terminated:
            show("reward", agent, reward)
        table.step(None if terminated else int(seen["action_mask"].argmax()))
    show("state", inner.game_state.ended_by)


def openspiel():
    game = load_openspiel("kuhn-poker", players=2, params={}, engine="python", stepwise=False)
    state = game.new_initial_state()
    while state.is_chance_node():
        state.apply_action(state.chance_outcomes()[0][0])
    show("actions", game.num_distinct_actions(), state.legal_actions())
    show("observation", state.observation_string(0), state.observation_tensor(0))
    guess = state.resample_from_infostate(0, pyspiel.UniformProbabilitySampler(0.0, 1.0))
    show("guess", guess.information_state_string(0) == state.information_state_string(0))
    while not state.is_terminal():
        state.apply_action(state.legal_actions()[-1])
    show("returns", state.returns())
    show("by name", pyspiel.load_game("ruleset(spec=hearts)").num_players())


if __name__ == "__main__":
    games_and_states()
    views_and_events()
    with tempfile.TemporaryDirectory() as scratch:
        errors(Path(scratch))
    bots()
    pettingzoo()
    openspiel()
