"""Environments for reinforcement learning. They need the extra `rl`.

An action is a card's index, and an observation is `gwhist.batch.encode`'s. An episode is one hand,
with a reward of 1 or -1 at its end. As in the arena, an illegal card loses the hand.
"""

import random
from typing import Any, ClassVar, SupportsIndex

import numpy as np
from numpy.typing import NDArray

from gwhist._bot import Bot, HandResult, MatchInfo
from gwhist._cards import DECK, Card
from gwhist._game import Game, IllegalPlay
from gwhist._rules import check_rules
from gwhist.batch import FEATURES, encode
from gwhist.local import deal
from gwhist.solver import solve

try:
    import gymnasium
    import pettingzoo
    from gymnasium import spaces
    from pettingzoo.utils.wrappers import OrderEnforcingWrapper
except ImportError as missing:
    raise ImportError(f"{missing}: in gwhist's folder, run pip install '.[rl]'") from None

__all__ = ["gymnasium_env", "pettingzoo_env"]

_AGENTS = ("leader", "dealer")
_Encoding = NDArray[np.float32]
_Info = dict[str, Any]


def pettingzoo_env(
    rules: str = "standard", *, stage_one_only: bool = False, render_mode: str | None = None
) -> Any:
    """An AEC environment for the agents `leader` and `dealer`.

    With `stage_one_only`, a hand ends after trick 13 with the result of a perfect stage two.
    """
    return OrderEnforcingWrapper(_BothSeats(_Hand(rules, stage_one_only), render_mode))


def gymnasium_env(
    opponent: Bot,
    rules: str = "standard",
    *,
    stage_one_only: bool = False,
    render_mode: str | None = None,
) -> gymnasium.Env[_Encoding, SupportsIndex]:
    """One seat, drawn for each hand, against a bot. The info has `action_mask`."""
    if not isinstance(opponent, Bot):
        raise TypeError("the opponent must be an instance of Bot: write MyBot(), not MyBot")
    return _OneSeat(opponent, _Hand(rules, stage_one_only), render_mode)


class _Hand:
    def __init__(self, rules: str, stage_one_only: bool) -> None:
        check_rules(rules)
        self.rules, self._stage_one_only = rules, stage_one_only
        self.deal(random.Random(0))

    def deal(self, rng: random.Random) -> None:
        self.game: Game = deal(rng, self.rules)
        self.winner: int | None = None
        self.forfeit: str | None = None

    def play(self, card: Card) -> None:
        game = self.game
        try:
            game.play(card)
        except IllegalPlay:
            self.winner, self.forfeit = 1 - game.turn, "illegal"
            return
        self.winner = game.winner
        if self._stage_one_only and not game.stock:
            tricks = solve(game.hand(game.turn), game.hand(1 - game.turn), game.trump)
            self.winner = game.turn if tricks >= 7 else 1 - game.turn

    def observe(self, seat: int) -> tuple[_Encoding, NDArray[np.int8]]:
        """The encoding and the action mask."""
        encoding = encode([self.game.observe(seat)])[0]
        return encoding, encoding[:, FEATURES.index("legal")].astype(np.int8)

    def reward(self, seat: int) -> float:
        return 0.0 if self.winner is None else 1.0 if self.winner == seat else -1.0


def _encodings() -> spaces.Space[Any]:
    return spaces.Box(0, 1, (len(DECK), len(FEATURES)), np.float32)


class _BothSeats(pettingzoo.AECEnv):  # type: ignore[misc]
    metadata: ClassVar = {"name": "gwhist_v0", "render_modes": ["ansi"], "is_parallelizable": False}

    def __init__(self, hand: _Hand, render_mode: str | None) -> None:
        super().__init__()
        self._hand, self._rng, self.render_mode = hand, random.Random(), render_mode
        self.possible_agents = list(_AGENTS)
        self.action_spaces = {agent: spaces.Discrete(len(DECK)) for agent in _AGENTS}
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=_encodings(), action_mask=spaces.Box(0, 1, (len(DECK),), np.int8)
            )
            for agent in _AGENTS
        }

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: _Info | None = None) -> None:
        if seed is not None:
            self._rng.seed(int(seed))
        self._hand.deal(self._rng)
        self.agents, self.agent_selection = list(_AGENTS), _AGENTS[0]
        self.rewards = dict.fromkeys(_AGENTS, 0.0)
        self._cumulative_rewards = self.rewards.copy()
        self.terminations = dict.fromkeys(_AGENTS, False)
        self.truncations = self.terminations.copy()
        self.infos: dict[str, _Info] = {agent: {} for agent in _AGENTS}

    def observe(self, agent: str) -> _Info:
        encoding, mask = self._hand.observe(_AGENTS.index(agent))
        return {"observation": encoding, "action_mask": mask}

    def step(self, action: SupportsIndex) -> None:
        if self.terminations[self.agent_selection]:
            self._was_dead_step(action)
            return
        self._hand.play(Card.from_index(action))
        self.agent_selection = _AGENTS[self._hand.game.turn]
        self.rewards = {agent: self._hand.reward(seat) for seat, agent in enumerate(_AGENTS)}
        self.terminations = dict.fromkeys(_AGENTS, self._hand.winner is not None)
        self._accumulate_rewards()

    def render(self) -> str | None:
        return str(self._hand.game) if self.render_mode else None

    def close(self) -> None:
        pass


class _OneSeat(gymnasium.Env[_Encoding, SupportsIndex]):
    def __init__(self, opponent: Bot, hand: _Hand, render_mode: str | None) -> None:
        self.metadata, self.render_mode = {"render_modes": ["ansi"], "render_fps": 1}, render_mode
        self.observation_space, self.action_space = _encodings(), spaces.Discrete(len(DECK))
        self._opponent, self._hand = opponent, hand
        self._seat, self._number = 0, -1
        opponent.on_match_start(MatchInfo("learner", hand.rules, 2**31, None, 1, 50, 10, ""))

    def reset(
        self, *, seed: int | None = None, options: _Info | None = None
    ) -> tuple[_Encoding, _Info]:
        super().reset(seed=seed)
        deal_seed, bot_seed = self.np_random.integers(2**63, size=2).tolist()
        self._opponent.rng = random.Random(bot_seed)
        self._seat, self._number = int(self.np_random.integers(2)), self._number + 1
        self._hand.deal(random.Random(deal_seed))
        return self._until_my_turn()

    def step(self, action: SupportsIndex) -> tuple[_Encoding, float, bool, bool, _Info]:
        if self._number < 0 or self._hand.winner is not None:
            raise gymnasium.error.ResetNeeded("no hand is under way: call reset")
        self._hand.play(Card.from_index(action))
        encoding, info = self._until_my_turn()
        return encoding, self._hand.reward(self._seat), self._hand.winner is not None, False, info

    def action_masks(self) -> NDArray[np.bool_]:
        """The name that sb3-contrib's MaskablePPO looks for."""
        return self._hand.observe(self._seat)[1].astype(np.bool_)

    def render(self) -> Any:
        return str(self._hand.game.observe(self._seat)) if self.render_mode else None

    def _until_my_turn(self) -> tuple[_Encoding, _Info]:
        hand, seat = self._hand, 1 - self._seat
        while hand.winner is None and hand.game.turn == seat:
            (card,) = self._opponent.play_many([hand.game.observe(seat, hand_number=self._number)])
            hand.game.copy().play(card)  # A mistake of the opponent's raises, and is no reward.
            hand.play(card)
        if hand.winner is not None:
            last = hand.game.observe(seat, hand_number=self._number)
            self._opponent.on_hand_end(
                HandResult(self._number, hand.winner == seat, hand.forfeit, last)
            )
        encoding, mask = hand.observe(self._seat)
        return encoding, {"action_mask": mask}
