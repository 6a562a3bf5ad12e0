"""Plays stage one against itself, and notes what each network should learn from it.

At every turn several cards are tried on the same deal and the critic values each result. That
tells a policy far more than who won the hand.
"""

from typing import NamedTuple

import numpy as np

from gwhist_bots.champion.critic import critic_inputs, value_of
from gwhist_bots.champion.policy import card_in_slot, inputs_for, options_of, scores_of
from training.dealing import draw
from training.endgame import leader_reward

TRICKS = 13
LEADS_TRIED = 4
REPLIES_TRIED = 5  # All that there can be.
# Replies are also learned for leads that the policy would not make, since other bots make them.
SHARE_OF_ODD_LEADS = 0.3
TD_LAMBDA = 0.6


class Lesson(NamedTuple):
    """Turns, and what the options that were tried there proved to be worth."""

    inputs: np.ndarray
    slots: np.ndarray
    tried: np.ndarray
    values: np.ndarray


class Turn:
    """A turn on every table, with a few options drawn from the policy. The first is its play."""

    def __init__(self, network, view, tries, rng):
        self._view = view
        self._inputs = inputs_for(view)
        self._options = options_of(view)
        scores = scores_of(network, self._inputs, self._options)
        # Sorting after adding Gumbel noise samples without replacement.
        noise = np.log(rng.standard_exponential(scores.shape, dtype=np.float32) + 1e-20)
        self.slots = np.argsort(noise - scores, axis=1)[:, :tries]
        self.tried = np.take_along_axis(self._options, self.slots, axis=1) != 0

    def cards(self, tables, tries):
        view = self._view.pick(tables)
        return card_in_slot(view, self._options[tables], self.slots[tables, tries])

    def lesson(self, tables, values):
        real = self.tried[tables, 1]
        kept = tables[real]
        return Lesson(
            self._inputs.take(kept, axis=1), self.slots[kept], self.tried[kept], values[real]
        )


def play(networks, tables, rng):
    """Returns the lessons for each policy, and the critic's inputs and targets."""
    leads, replies, seen, values, turned = [], [], [], [], []
    for _ in range(TRICKS):
        lead, reply, tables, inputs, value, won = _play_trick(networks, tables, rng)
        for notes, note in zip(
            (leads, replies, seen, values, turned), (lead, reply, inputs, value, won), strict=True
        ):
            notes.append(note)
        tables = draw(tables, rng)

    targets = [leader_reward(tables)]
    for value, won in zip(values[:0:-1], turned[:0:-1], strict=True):
        blend = TD_LAMBDA * targets[0] + (1 - TD_LAMBDA) * value
        targets.insert(0, np.where(won, -blend, blend))
    return _joined(leads), _joined(replies), np.concatenate(seen, axis=1), np.concatenate(targets)


def _play_trick(networks, tables, rng):
    lead = Turn(networks["lead"], tables.leader_view(), LEADS_TRIED, rng)
    table_of, lead_of = np.nonzero(lead.tried)
    led = tables.pick(table_of).lead(*lead.cards(table_of, lead_of))
    played = np.flatnonzero(lead_of == 0)

    # Each lead gets one reply, and one lead on each table gets them all.
    reply = Turn(networks["reply"], led.follower_view(), REPLIES_TRIED, rng)
    odd = rng.random(len(played)) < SHARE_OF_ODD_LEADS
    studied = played + odd * rng.integers(lead.tried.sum(axis=1))
    wanted = np.zeros_like(reply.tried)
    wanted[:, 0] = True
    wanted[studied] = reply.tried[studied]
    led_of, reply_of = np.nonzero(wanted)
    after, won = led.pick(led_of).reply(*reply.cards(led_of, reply_of))

    inputs = critic_inputs(after)
    value = value_of(networks["critic"](inputs))
    reply_values = np.zeros(wanted.shape, dtype=np.float32)
    reply_values[wanted] = np.where(won, value, -value)
    lead_values = np.zeros(lead.tried.shape, dtype=np.float32)
    lead_values[lead.tried] = -reply_values[:, 0]

    real = np.flatnonzero(reply_of == 0)[played]
    return (
        lead.lesson(np.arange(len(played)), lead_values),
        reply.lesson(studied, reply_values[studied]),
        after.pick(real),
        inputs.take(real, axis=1),
        value[real],
        won[real],
    )


def _joined(lessons):
    inputs, *rest = zip(*lessons, strict=True)
    return Lesson(np.concatenate(inputs, axis=1), *map(np.concatenate, rest))
