"""The chance that the opponent holds each unseen card, judged by how it has played.

After each of its plays, many possible hands are drawn and weighted by how likely the champion's
policy is to make that play from them. Only each card's chance is carried to the next play.
"""

from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gwhist import DECK, Card, Observation, Trick
from gwhist_bots.champion.masks import Floats, Masks
from gwhist_bots.champion.network import Network
from gwhist_bots.champion.policy import inputs_for, options_of, scores_of
from gwhist_bots.champion.view import HAND_SIZE, View

Chances = NDArray[np.float64]

SAMPLES = 300
TEMPERATURE = 1.5
"""Above 1, since the opponent is not the policy itself."""
SLIP = 0.02
"""The likelihood of a play that the policy would never make."""
_SMALL = 1e-6


class Layout:
    """Each card's place in the champion's masks, after some tricks."""

    def __init__(self, obs: Observation, tricks: Sequence[Trick]) -> None:
        gone = {card for trick in tricks for card in (trick.lead, trick.reply)}
        self.places: dict[Card, tuple[int, int]] = {}
        sizes = [0] * 4
        for card in reversed(DECK):
            if card not in gone:
                row = (card.suit - obs.trump) % 4
                self.places[card] = row, 1 << sizes[row]
                sizes[row] += 1

    def of(self, cards: Collection[Card | None]) -> Masks:
        """One column of masks."""
        masks = [0] * 4
        for card in filter(None, cards):
            row, bit = self.places[card]
            masks[row] |= bit
        return np.array(masks, dtype=np.int16)[:, None]

    def of_hands(self, cards: Sequence[Card], hands: Floats) -> Masks:
        """A column of masks for each of `hands`, which are from `draw_hands`."""
        bits = np.zeros((4, len(cards)), dtype=np.float32)
        for column, card in enumerate(cards):
            row, bit = self.places[card]
            bits[row, column] = bit
        return (bits @ hands.T).astype(np.int16)


class Play(NamedTuple):
    """A card of the opponent's."""

    card: Card
    led: Card | None
    prize: Card | None


class Belief:
    """Follows one hand, so that each play is weighed once."""

    def __init__(self) -> None:
        self._plays: list[Play] = []
        self._chances = dict.fromkeys(DECK, 0.5)
        self._draws = 0
        self.hidden = HAND_SIZE
        """How many unseen cards the opponent holds."""

    def follows(self, obs: Observation) -> bool:
        """Whether `obs` can be a later turn of the same hand."""
        plays = _plays_of(obs)
        seen = len(self._plays)
        return plays[:seen] == self._plays and all(
            card in self._chances for card in _in_doubt(obs, plays[seen:])
        )

    def catch_up(
        self, obs: Observation, networks: Mapping[str, Network], rng: np.random.Generator
    ) -> Chances:
        """The chances for `obs.unseen`."""
        plays, seen = _plays_of(obs), len(self._plays)
        cards = _in_doubt(obs, plays[seen:])
        chances = np.array([self._chances[card] for card in cards])
        chances = adding_up_to(chances, self.hidden)
        for number, play in enumerate(plays[seen:], start=seen):
            chances = self._after_draws(chances, obs.tricks[:number])
            if play.card in cards:
                chances = np.delete(chances, cards.index(play.card))
                cards.remove(play.card)
                self.hidden -= 1
            if play.led and play.led.suit != play.card.suit and obs.rules != "free":
                chances = chances * [card.suit != play.led.suit for card in cards]
            chances = adding_up_to(chances, self.hidden)
            if 0 < self.hidden < len(cards):
                hands = draw_hands(chances, self.hidden, SAMPLES, rng)
                weights = _likelihoods(networks, obs, number, play, cards, hands)
                chances = adding_up_to(_reweighted(chances, hands, weights), self.hidden)
        chances = self._after_draws(chances, obs.tricks)
        self._plays, self._chances = plays, dict(zip(cards, chances.tolist(), strict=True))
        return chances

    def _after_draws(self, chances: Chances, tricks: Sequence[Trick]) -> Chances:
        while self._draws < sum(trick.i_won for trick in tricks):
            chances = chances + (1 - chances) / (len(chances) - self.hidden)
            self._draws += 1
            self.hidden += 1
        return chances


def draw_hands(chances: Chances, size: int, hands: int, rng: np.random.Generator) -> Floats:
    """A row for each hand, with 1 for each of its `size` cards (Pareto sampling)."""
    # Evenly spread shares are less noisy than chance.
    shares = rng.permuted(np.tile(np.arange(hands) + 0.5, (len(chances), 1)), axis=1).T / hands
    order = (shares / (1 - shares) / _odds(chances)).argsort(axis=1)
    held = np.zeros(order.shape, dtype=np.float32)
    np.put_along_axis(held, order[:, :size], 1, axis=1)
    return held


def _plays_of(obs: Observation) -> list[Play]:
    plays = [
        Play(t.reply, t.lead, t.face_up) if t.i_led else Play(t.lead, None, t.face_up)
        for t in obs.tricks
    ]
    return [*plays, Play(obs.led, None, obs.face_up)] if obs.led else plays


def _in_doubt(obs: Observation, plays: Sequence[Play]) -> list[Card]:
    """The cards that may have been hidden in the opponent's hand before those plays."""
    public = {trick.face_up for trick in obs.tricks}
    return [*obs.unseen, *(play.card for play in plays if play.card not in public)]


def _odds(chances: Chances) -> Chances:
    chances = chances.clip(_SMALL, 1 - _SMALL)
    return chances / (1 - chances)


def adding_up_to(chances: Chances, total: int) -> Chances:
    """Scales all the odds alike."""
    odds = _odds(chances)
    for _ in range(12):
        chances = odds / (1 + odds)
        excess = chances.sum() - total
        if abs(excess) < 0.01:
            break
        odds *= np.exp(-min(max(excess / (chances @ (1 - chances)), -2), 2))
    return chances


def _reweighted(chances: Chances, hands: Floats, weights: Floats) -> Chances:
    """Bayes' rule for each card. One more hand of mean weight steadies a card that is rare."""
    weights = weights / weights.mean()
    holding, weight = hands.sum(axis=0), weights @ hands
    if_held = (weight + 1) / (holding + 1)
    if_not = (len(hands) - weight + 1) / (len(hands) - holding + 1)
    odds = _odds(chances) * if_held / if_not
    updated: Chances = odds / (1 + odds)
    return updated


def _likelihoods(
    networks: Mapping[str, Network],
    obs: Observation,
    number: int,
    play: Play,
    cards: Sequence[Card],
    hands: Floats,
) -> Floats:
    """For each of `hands`, how likely the opponent was to make that play in trick `number`."""
    tricks = obs.tricks[:number]
    layout = Layout(obs, tricks)
    live = layout.places.keys() - {play.led}
    its_prizes = layout.of({t.face_up for t in tricks if not t.i_won} & live)
    my_prizes = layout.of({t.face_up for t in tricks if t.i_won} & live)
    card, prize = layout.of([play.card]), layout.of([play.prize])
    hand = layout.of_hands(cards, hands) | its_prizes | card
    unseen = layout.of(live) & ~(hand | my_prizes | prize)
    shown, known, prize, led, room = (
        column.repeat(len(hands), axis=1)
        for column in (
            its_prizes,
            my_prizes,
            prize,
            layout.of([play.led]),
            my_room(obs, tricks, play.led),
        )
    )
    free = np.full(len(hands), obs.rules == "free")
    view = View(hand, shown, known, unseen, prize, led, room, free)
    options = options_of(view)
    scores = scores_of(networks["reply" if play.led else "lead"], inputs_for(view), options)
    odds = np.exp(np.maximum((scores - scores.max(axis=1, keepdims=True)) / TEMPERATURE, -30))

    # An option stands for a whole run of equal cards.
    row, bit = layout.places[play.card]
    slots = np.arange(options.shape[1]).reshape(4, -1)[row]
    held = hand[row, :, None]
    is_played = held & ~(held + options[:, slots]) & bit != 0
    likelihoods: Floats = (odds[:, slots] * is_played).sum(axis=1) / odds.sum(axis=1)
    return likelihoods + SLIP


def my_room(obs: Observation, tricks: Sequence[Trick], led: Card | None) -> Masks:
    """`View.room` as the opponent sees it, after those tricks and a lead of mine."""
    room, hidden = [HAND_SIZE] * 4, HAND_SIZE
    public = {trick.face_up for trick in tricks}

    def play(card: Card) -> None:
        nonlocal room, hidden
        if card not in public:
            hidden -= 1
            room[(card.suit - obs.trump) % 4] -= 1
            room = [min(cards, hidden) for cards in room]

    for trick in tricks:
        play(trick.lead if trick.i_led else trick.reply)
        if not trick.i_led and trick.reply.suit != trick.lead.suit and obs.rules != "free":
            room[(trick.lead.suit - obs.trump) % 4] = 0
        if not trick.i_won:
            room, hidden = [cards + 1 for cards in room], hidden + 1
    if led:
        play(led)
    return np.array(room, dtype=np.int16)[:, None]
