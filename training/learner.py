"""Backpropagation through a Network, and the optimiser."""

import numpy as np

from gwhist_bots.champion.network import Network

MOMENTUM = 0.9
WEIGHT_DECAY = 0.01
SCORE_STEP = 0.03
AVERAGING = 0.02


def new_network(inputs, suit_width, hand_width, outputs, rng):
    def layer(rows, columns, gain):
        return (rng.standard_normal((rows, columns)) * gain / rows**0.5).astype(np.float32)

    return Network(
        read=layer(inputs, suit_width, 1.4),
        pool=layer(2 * suit_width, hand_width, 1.4),
        think=layer(hand_width, hand_width, 1.4),
        spread=layer(hand_width, suit_width, 1),
        keep=layer(suit_width, suit_width, 1),
        score=layer(suit_width, outputs, 0.05),
    )


def gradients(network, inputs, output_gradient):
    """`output_gradient` maps the network's outputs to the loss's gradient at them."""
    suits, pooled, whole, thought, mixed, outputs = network.layers(inputs)
    width = suits.shape[-1]
    d_outputs = _flat(output_gradient(outputs).astype(np.float32))
    d_mixed = np.dot(d_outputs, network.score.T)
    d_mixed *= _flat(mixed) > 0
    d_spread = d_mixed.reshape(mixed.shape).sum(axis=0)
    d_thought = (d_spread @ network.spread.T) * (thought > 0)
    d_whole = (d_thought @ network.think.T) * (whole > 0)
    d_pooled = d_whole @ network.pool.T
    d_suits = (d_mixed @ network.keep.T).reshape(suits.shape)
    d_suits[0] += d_pooled[:, :width]
    d_suits[1:] += d_pooled[:, width:] / 2
    d_suits *= suits > 0
    return Network(
        read=_flat(inputs).T @ _flat(d_suits),
        pool=pooled.T @ d_whole,
        think=whole.T @ d_thought,
        spread=thought.T @ d_spread,
        keep=_flat(suits).T @ d_mixed,
        score=_flat(mixed).T @ d_outputs,
    )


class Learner:
    """Muon (momentum, made orthogonal) for the inner layers, and RMS scaling for the last."""

    def __init__(self, network):
        self.network = network
        self.average = Network(*(weights.copy() for weights in network))
        """A running mean of the weights, which is steadier than they are."""
        self._momenta = [np.zeros_like(weights) for weights in network]
        self._score_square = 0

    def step(self, inputs, output_gradient, rate):
        found = gradients(self.network, inputs, output_gradient)
        for weights, momentum, gradient in zip(self.network, self._momenta, found, strict=True):
            momentum += (1 - MOMENTUM) * (gradient - momentum)
            if weights is self.network.score:
                square = np.mean(gradient**2)
                self._score_square = 0.99 * (self._score_square or square) + 0.01 * square
                change = SCORE_STEP * momentum / (self._score_square**0.5 + 1e-12)
            else:
                change = _orthogonal(MOMENTUM * momentum + (1 - MOMENTUM) * gradient)
            weights -= rate * (change + WEIGHT_DECAY * weights)
        for mean, weights in zip(self.average, self.network, strict=True):
            mean += AVERAGING * (weights - mean)


def _orthogonal(matrix):
    """Newton-Schulz steps, which bring every singular value near to 1."""
    if matrix.shape[0] > matrix.shape[1]:
        return _orthogonal(matrix.T).T
    matrix = matrix / (np.linalg.norm(matrix) + 1e-12)
    for _ in range(4):
        gram = matrix @ matrix.T
        matrix = 3.4445 * matrix + (-4.775 * gram + 2.0315 * (gram @ gram)) @ matrix
    return matrix


def _flat(by_suit):
    return by_suit.reshape(-1, by_suit.shape[-1])
