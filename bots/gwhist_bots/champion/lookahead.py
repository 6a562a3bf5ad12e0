"""Tries the policy's best few cards on guesses at the hidden cards, to the end of the trick."""

from collections.abc import Mapping

import numpy as np

from gwhist_bots.champion.critic import critic_inputs, value_of
from gwhist_bots.champion.masks import Floats, Indexes, Masks, count
from gwhist_bots.champion.network import Network
from gwhist_bots.champion.policy import card_in_slot, choose, inputs_for, options_of, scores_of
from gwhist_bots.champion.tables import Tables, card_from
from gwhist_bots.champion.view import HAND_SIZE, View

GUESSES = 48
CANDIDATES = 4
POLICY_WEIGHT = 0.005
"""The policy knows which hands an opponent is likely to hold, which even guesses do not."""

# Evenly spread and always the same: that is less noisy than chance, and makes play repeatable.
_SHARES = np.random.default_rng(0).permuted(
    np.tile((np.arange(GUESSES) + 0.5) / GUESSES, (HAND_SIZE, 1)), axis=1
)


def choose_ahead(networks: Mapping[str, Network], role: str, view: View) -> tuple[Indexes, Masks]:
    """The row and bit of the best card in each hand. `role` is `lead` or `reply`."""
    options = options_of(view)
    scores = scores_of(networks[role], inputs_for(view), options)
    slots = np.argsort(-scores, axis=1)[:, :CANDIDATES]
    merits = POLICY_WEIGHT * np.take_along_axis(scores, slots, axis=1)
    is_real = np.take_along_axis(options, slots, axis=1) != 0
    hands, places = np.nonzero(is_real & is_real[:, 1:2])
    if len(hands):
        rows, bits = card_in_slot(view.pick(hands), options[hands], slots[hands, places])
        guesses = _guess(view, role).pick((hands[:, None] * GUESSES + np.arange(GUESSES)).ravel())
        values = _play_out(networks, role, guesses, rows.repeat(GUESSES), bits.repeat(GUESSES))
        merits[hands, places] += values.reshape(-1, GUESSES).mean(axis=1)
    return card_in_slot(view, options, slots[np.arange(len(slots)), merits.argmax(axis=1)])


def _guess(view: View, role: str) -> Tables:
    hands = len(view.free)
    view = view.pick(np.arange(hands).repeat(GUESSES))
    hidden = count(view.mine).sum(axis=0) - count(view.known | view.led).sum(axis=0)
    theirs = np.zeros_like(view.unseen)
    for dealt in range(hidden.max()):
        possible = (view.unseen ^ theirs) * ((count(theirs) < view.room) & (dealt < hidden))
        theirs |= card_from(possible, np.tile(_SHARES[dealt], hands))
    my_room = np.zeros_like(theirs) + count(view.mine ^ view.shown).sum(axis=0, dtype=np.int16)
    me, opponent = (view.mine, my_room), (theirs | view.known, view.room)
    (leader, leader_room), (follower, follower_room) = (
        (me, opponent) if role == "lead" else (opponent, me)
    )
    stock, public = view.unseen ^ theirs, view.shown | view.known
    return Tables(
        leader, follower, stock, public, view.prize, view.led, leader_room, follower_room, view.free
    )


def _play_out(
    networks: Mapping[str, Network], role: str, tables: Tables, rows: Indexes, bits: Masks
) -> Floats:
    """What each table is worth to the player of that card."""
    if role == "lead":
        tables = tables.lead(rows, bits)
        rows, bits = choose(networks["reply"], tables.follower_view())
    after, reply_won = tables.reply(rows, bits)
    to_winner = value_of(networks["critic"](critic_inputs(after)))
    return np.where(reply_won == (role == "reply"), to_winner, -to_winner)
