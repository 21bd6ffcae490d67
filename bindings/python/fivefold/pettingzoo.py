"""A PettingZoo environment for every rule and size. It needs the extra: `pip install fivefold[pettingzoo]`."""

from typing import Any, ClassVar

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray
from pettingzoo import AECEnv
from pettingzoo.utils.wrappers import OrderEnforcingWrapper

from fivefold._core import Position

Observation = dict[str, NDArray[np.int8]]

COLOURS = {"player_0": "black", "player_1": "white"}


class FiveInARow(AECEnv[str, Observation, int | None]):
    """`player_0` is Black. An action is a cell's index, y * width + x.

    An observation has `observation`, of shape (height, width, 3): the agent's stones, the opponent's, and
    all ones if the agent is Black. Its `action_mask` leaves out taken and forbidden cells. A win is worth 1
    and a loss -1. A forbidden move loses, and a move that cannot be played raises ValueError.
    """

    metadata: ClassVar[dict[str, Any]] = {  # type: ignore[misc]
        "name": "fivefold_v0",
        "render_modes": ["ansi", "human"],
        "is_parallelizable": False,
    }

    def __init__(
        self, rule: str = "freestyle", size: int | str | tuple[int, int] = 15, render_mode: str | None = None
    ) -> None:
        if render_mode not in [None, *self.metadata["render_modes"]]:
            raise ValueError(f"render_mode must be 'ansi', 'human' or None, not {render_mode!r}")
        self.render_mode = render_mode
        self.position = Position(rule=rule, size=size)
        self.possible_agents = list(COLOURS)
        width, height = self.position.size
        self.action_spaces: dict[str, spaces.Space[Any]] = {agent: spaces.Discrete(width * height) for agent in COLOURS}
        shapes = {"observation": (height, width, 3), "action_mask": (width * height,)}
        self.observation_spaces: dict[str, spaces.Space[Any]] = {
            agent: spaces.Dict({name: spaces.Box(0, 1, shape, np.int8) for name, shape in shapes.items()})
            for agent in COLOURS
        }

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """Nothing is random, so the seed changes nothing."""
        self.position = Position(rule=self.position.rule, size=self.position.size)
        self.agents = list(COLOURS)
        self.agent_selection = self.agents[0]
        self.rewards = dict.fromkeys(COLOURS, 0.0)
        self._cumulative_rewards = dict.fromkeys(COLOURS, 0.0)
        self.terminations = dict.fromkeys(COLOURS, False)
        self.truncations = dict.fromkeys(COLOURS, False)
        self.infos = {agent: {} for agent in COLOURS}

    def observe(self, agent: str) -> Observation:
        is_to_move = COLOURS[agent] == self.position.to_move
        own, enemy, is_black = self.position.planes()
        planes = [own, enemy, is_black] if is_to_move else [enemy, own, 1 - is_black]
        mask = self.position.legal_mask()
        # With nothing else left, Black must play a forbidden move.
        mask = (mask if mask.any() else self.position.forbidden_mask()).ravel() & is_to_move
        return {"observation": np.stack(planes, axis=-1), "action_mask": mask.astype(np.int8)}

    def step(self, action: int | None) -> None:
        if self.terminations[self.agent_selection] or self.truncations[self.agent_selection]:
            self._was_dead_step(action)
            return
        if action is None:
            raise ValueError("the game goes on, so the action must be a cell")
        self.position.play(action)
        if result := self.position.result:
            worth = {"black": 1.0, "white": -1.0, "draw": 0.0}[result]
            self.rewards = dict(zip(COLOURS, [worth, -worth], strict=True))
            self.terminations = dict.fromkeys(COLOURS, True)
        self.agent_selection = self.possible_agents[self.position.to_move == "white"]
        self._accumulate_rewards()
        if self.render_mode == "human":
            self.render()

    def render(self) -> str | None:
        if self.render_mode == "human":
            print(self.position)
        return str(self.position) if self.render_mode == "ansi" else None

    def close(self) -> None:
        """It holds nothing."""


def env(
    rule: str = "freestyle", size: int | str | tuple[int, int] = 15, render_mode: str | None = None
) -> AECEnv[str, Observation, int | None]:
    """The environment, with PettingZoo's check that it is reset before use."""
    return OrderEnforcingWrapper(FiveInARow(rule, size, render_mode))
