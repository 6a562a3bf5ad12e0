"""Tries the policy's best few cards on guesses at the hidden cards."""

from collections.abc import Callable, Mapping

import numpy as np

from gwhist import Card, Observation
from gwhist.solver import COMPILED
from gwhist_bots.champion.masks import Floats, Indexes
from gwhist_bots.champion.network import Network
from gwhist_bots.champion.policy import card_in_slot, inputs_for, options_of, scores_of
from gwhist_bots.champion.tables import Tables
from gwhist_bots.champion.view import HAND_SIZE, View, card_at, view_of
from gwhist_bots.grandmaster.belief import Belief, Layout, adding_up_to, draw_hands, my_room
from gwhist_bots.grandmaster.playouts import play_out

CANDIDATES = 4
"""In the last trick of stage one, every card is tried."""
FURTHER_TRICKS = 2
GUESSES = 64
"""In each round."""
PLAY_OUTS = 704
"""At most, in all the rounds of a turn."""
STANDARD_ERRORS = 1.7
"""A card stays for the next round if it is within this many of the best."""
POLICY_WEIGHT = 0.001
HOPELESS = 0.05
"""A card that starts this far behind the policy's choice is not tried."""
EVEN_SHARE = 0.25
"""The belief misreads opponents that are unlike the champion, so even chances are mixed in."""


def choose_card(
    networks: Mapping[str, Network], obs: Observation, belief: Belief, rng: np.random.Generator
) -> Card:
    view, tricks_left = view_of([obs]), HAND_SIZE - 1 - len(obs.tricks)
    options = options_of(view)
    scores = scores_of(networks["reply" if obs.led else "lead"], inputs_for(view), options)[0]
    merits = POLICY_WEIGHT * (scores - scores.max())
    slots = np.argsort(-merits, kind="stable")[: CANDIDATES if tricks_left else HAND_SIZE]
    slots = slots[merits[slots] > -HOPELESS]
    copies = np.zeros_like(slots)
    rows, bits = card_in_slot(view.pick(copies), options[copies], slots)

    def values_of(cards: Indexes) -> Floats:
        """A row for each. Every card meets the same guesses and the same draws."""
        tables = _guess(networks, obs, view, belief, rng)
        evenly, further = (np.arange(GUESSES) + 0.5) / GUESSES, min(FURTHER_TRICKS, tricks_left)
        shares = rng.permuted(np.tile(evenly, (further, 2, 1)), axis=2)
        card, guess = cards.repeat(GUESSES), np.tile(np.arange(GUESSES), len(cards))
        tried = tables.pick(guess), rows[card], bits[card], shares[:, :, guess]
        solving = COMPILED and tricks_left < FURTHER_TRICKS
        return play_out(networks, *tried, solving).reshape(len(cards), GUESSES)

    best = _best_in_rounds(merits[slots], values_of)
    return card_at(obs, int(rows[best]), int(bits[best]))


def _best_in_rounds(merits: Floats, values_of: Callable[[Indexes], Floats]) -> int:
    """Each round drops the cards that are clearly behind, so close ones get most of the work."""
    cards, values = np.arange(len(merits)), np.zeros((len(merits), 0), dtype=np.float32)
    best = done = 0
    while len(cards) > 1 and (not done or done + GUESSES * len(cards) <= PLAY_OUTS):
        done += GUESSES * len(cards)
        values = np.hstack([values, values_of(cards)])
        means = merits[cards] + values.mean(axis=1)
        errors = (values - values[means.argmax()]).std(axis=1) / values.shape[1] ** 0.5
        best, stays = int(cards[means.argmax()]), means + STANDARD_ERRORS * errors > means.max()
        stays[means.argmax()] = True
        cards, values = cards[stays], values[stays]
    return best


def _guess(
    networks: Mapping[str, Network],
    obs: Observation,
    view: View,
    belief: Belief,
    rng: np.random.Generator,
) -> Tables:
    chances = belief.catch_up(obs, networks, rng)
    room = view.room[[(card.suit - obs.trump) % 4 for card in obs.unseen], 0]
    chances = chances + EVEN_SHARE * (adding_up_to(room / len(room), belief.hidden) - chances)
    hands = draw_hands(chances, belief.hidden, GUESSES, rng)
    theirs = Layout(obs, obs.tricks).of_hands(obs.unseen, hands)
    view = view.pick(np.zeros(GUESSES, dtype=np.intp))
    me = view.mine, my_room(obs, obs.tricks, None).repeat(GUESSES, axis=1)
    opponent = theirs | view.known, view.room
    (leader, leader_room), (follower, follower_room) = (opponent, me) if obs.led else (me, opponent)
    stock, public = view.unseen ^ theirs, view.shown | view.known
    return Tables(
        leader, follower, stock, public, view.prize, view.led, leader_room, follower_room, view.free
    )
