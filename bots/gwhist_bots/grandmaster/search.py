"""Tries the policy's best few cards on guesses at the hidden cards."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from gwhist import Card, Observation
from gwhist.solver import COMPILED
from gwhist_bots.champion.network import Network
from gwhist_bots.champion.policy import card_in_slot, inputs_for, options_of, scores_of
from gwhist_bots.champion.tables import Tables
from gwhist_bots.champion.view import View, card_at, view_of
from gwhist_bots.grandmaster.belief import Belief, Layout, adding_up_to, draw_hands, my_room
from gwhist_bots.grandmaster.playouts import play_out


class Plan(NamedTuple):
    """The work for a turn."""

    candidates: int
    guesses: int
    further_tricks: int
    solving: bool
    policy_weight: float


EARLY = Plan(4, 96, 0, False, 0.003)
LATE = {
    11: Plan(4, 128, 2, False, 0.002),
    12: Plan(4, 160, 1, True, 0.003),
    13: Plan(13, 96, 0, True, 0.001),
}
"""By the trick's number, from 1."""
HOPELESS = 0.1
"""A card that starts this far behind the policy's choice is not tried."""
EVEN_SHARE = 0.25
"""The belief misreads opponents that are unlike the champion, so even chances are mixed in."""
_TABLES_AT_ONCE = 384
"""Larger arrays take fresh memory from the system each time, which is slower."""


def choose_card(
    networks: Mapping[str, Network], obs: Observation, belief: Belief, rng: np.random.Generator
) -> Card:
    plan = LATE.get(len(obs.tricks) + 1, EARLY)
    view = view_of([obs])
    options = options_of(view)
    scores = scores_of(networks["reply" if obs.led else "lead"], inputs_for(view), options)[0]
    merits = plan.policy_weight * (scores - scores.max())
    slots = np.argsort(-merits, kind="stable")[: plan.candidates]
    slots = slots[merits[slots] > -HOPELESS]
    copies = np.zeros_like(slots)
    rows, bits = card_in_slot(view.pick(copies), options[copies], slots)
    best = 0
    if len(slots) > 1:
        tables = _guess(networks, obs, view, belief, plan.guesses, rng)
        # Every card meets the same guesses and the same draws.
        evenly = (np.arange(plan.guesses) + 0.5) / plan.guesses
        shares = rng.permuted(np.tile(evenly, (plan.further_tricks, 2, 1)), axis=2)
        solving = plan.solving and COMPILED
        trials = np.arange(len(slots) * plan.guesses)
        values = []
        for some in np.array_split(trials, -(-len(trials) // _TABLES_AT_ONCE)):
            card, guess = np.divmod(some, plan.guesses)
            tried = tables.pick(guess), rows[card], bits[card], shares[:, :, guess]
            values.append(play_out(networks, *tried, solving))
        means = np.concatenate(values).reshape(len(slots), -1).mean(axis=1)
        best = int((merits[slots] + means).argmax())
    return card_at(obs, int(rows[best]), int(bits[best]))


def _guess(
    networks: Mapping[str, Network],
    obs: Observation,
    view: View,
    belief: Belief,
    guesses: int,
    rng: np.random.Generator,
) -> Tables:
    chances = belief.catch_up(obs, networks, rng)
    room = view.room[[(card.suit - obs.trump) % 4 for card in obs.unseen], 0]
    chances = chances + EVEN_SHARE * (adding_up_to(room / len(room), belief.hidden) - chances)
    hands = draw_hands(chances, belief.hidden, guesses, rng)
    theirs = Layout(obs, obs.tricks).of_hands(obs.unseen, hands)
    view = view.pick(np.zeros(guesses, dtype=np.intp))
    me = view.mine, my_room(obs, obs.tricks, None).repeat(guesses, axis=1)
    opponent = theirs | view.known, view.room
    (leader, leader_room), (follower, follower_room) = (opponent, me) if obs.led else (me, opponent)
    stock, public = view.unseen ^ theirs, view.shown | view.known
    return Tables(
        leader, follower, stock, public, view.prize, view.led, leader_room, follower_room, view.free
    )
