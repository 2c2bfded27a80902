"""Any spec as a PettingZoo AEC environment."""

import os
from collections.abc import Mapping
from typing import Any

from interpreter.execute import seeds
from interpreter.execute.runner import Engine
from ruleset.adapters import needing_rl
from ruleset.adapters.numbering import Choices, Numbering, Tree
from ruleset.adapters.recall import describe
from ruleset.adapters.rewards import Rewards
from ruleset.api import Game, load
from ruleset.diagnostics import IllegalMove
from ruleset.engine.seeds import check_seed, fresh_seed

with needing_rl():
    import numpy as np
    from gymnasium import spaces
    from pettingzoo import AECEnv

    from ruleset.adapters.choices_cache import ChoicesCache, legal_ids
    from ruleset.adapters.ordering import InOrder
    from ruleset.adapters.tensors import Encoder

__all__ = ["env"]

RENDER_MODES = ["ansi", "human"]


def env(
    spec: str | os.PathLike[str],
    players: int | None = None,
    params: Mapping[str, object] | None = None,
    engine: Engine = "auto",
    *,
    stepwise: bool | None = None,
    render_mode: str | None = None,
) -> Any:
    """Returns a spec as an AEC environment.

    The first four arguments are those of `ruleset.load`.
    """
    if render_mode not in (None, *RENDER_MODES):
        raise ValueError(f"render_mode is None, 'ansi' or 'human', not {render_mode!r}")
    game = load(spec, players, params, engine)
    return InOrder(Environment(game, stepwise, render_mode))


class Environment(AECEnv):  # type: ignore[misc]
    agent_selection: str
    _choices: Choices
    _taken: tuple[int, ...]  # the ids of the move that is being made
    _following: Tree  # the ids that can come next

    def __init__(self, game: Game, stepwise: bool | None, render_mode: str | None) -> None:
        super().__init__()
        self.game, self.render_mode = game, render_mode
        self.metadata = {
            "name": game.name,
            "render_modes": RENDER_MODES,
            "is_parallelizable": False,
        }
        self.possible_agents = [f"player_{seat}" for seat in range(game.players)]
        self._numbering = Numbering(game.program, stepwise)
        self._encoder = Encoder(game.program, self._numbering.steps)
        self._cache = ChoicesCache(self._numbering)
        self._rewards = Rewards(game.program)
        self._seed, self._games = fresh_seed(), 0
        self._ids, numbers = max(1, self._numbering.size), self._encoder.size
        self.action_spaces = {agent: spaces.Discrete(self._ids) for agent in self.possible_agents}
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=spaces.Box(-(2.0**43), 2.0**43, (numbers,), np.float32),
                action_mask=spaces.Box(0, 1, (self._ids,), np.int8),
            )
            for agent in self.possible_agents
        }

    def observation_space(self, agent: str) -> Any:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Any:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: Mapping[str, Any] | None = None) -> None:
        """Starts the game of `Game.start(seed)`.

        Later resets with no seed derive theirs from it.
        """
        if seed is not None:
            self._seed, self._games = check_seed(seed), 0
        own = seeds.batch_seed(self._seed, self._games) if self._games else self._seed
        self._games += 1
        self.game_state = self.game.start(own)
        self.agents = self.possible_agents[:]
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
        self._enter_decision()

    def step(self, action: Any) -> None:
        if self.terminations[self.agent_selection]:
            self._was_dead_step(action)
            return
        made = None if action is None else self._following.get(int(action))
        if made is None:
            raise IllegalMove(f"action {action} is not legal now; see the `action_mask`")
        if isinstance(made, int):
            self.game_state.play(self._choices.moves[made])
            self._enter_decision()
        else:
            self._taken, self._following = (*self._taken, int(action)), made
            self._legal = legal_ids(made)

    def _enter_decision(self) -> None:
        state = self.game_state
        self._choices, self._legal = self._cache.of(state.moves())
        self._taken, self._following = (), self._choices.tree
        self.agent_selection = self.possible_agents[state.player or 0]
        if state.over:
            rewards = self._rewards.of(state.slots)
            self.rewards = dict(zip(self.agents, rewards, strict=True))
            self.terminations = dict.fromkeys(self.agents, True)
            self._accumulate_rewards()
        if self.render_mode == "human":
            self.render()

    def observe(self, agent: str) -> dict[str, Any]:
        seat, state = self.possible_agents.index(agent), self.game_state
        mask = np.zeros(self._ids, np.int8)
        if seat == state.player:
            mask[self._legal] = 1
        tensor = self._encoder.encode(state.slots, seat, self._taken)
        return {"observation": tensor, "action_mask": mask}

    def parts(self, observation: Any) -> dict[str, Any]:
        """Cuts an observation's vector into named arrays."""
        return {name: part.of(observation) for name, part in self._encoder.parts.items()}

    def action_text(self, action: int) -> str:
        if action in self._choices.legal(self._taken):
            return self._choices.text((*self._taken, action))
        return self._numbering.describe(action)

    def render(self) -> str | None:
        """Returns or prints the whole position, with nothing hidden."""
        text = describe(self.game.program, self.game_state.slots, None)
        if self.render_mode != "human":
            return text
        print(text)
        return None

    def close(self) -> None:
        """There is nothing to release, but PettingZoo wants this beside `render`."""
