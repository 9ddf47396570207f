"""A linear-chain conditional random field (Lafferty, McCallum and Pereira, 2001) over BIES tags.

Tag 0 is outside every name; a category then has four: begin, inside, end and single. Scores are
(step, window, tag). A window may open or close in the middle of a name.
"""

from functools import cache

import numpy as np

BEGIN, INSIDE, END, SINGLE = range(4)
#: The target of a token whose tag the annotation leaves open.
OPEN = -1


def tag(category: int, role: int) -> int:
    return 1 + 4 * category + role


def marginals(scores: np.ndarray, transitions: np.ndarray) -> np.ndarray:
    """The probability of each tag at each step."""
    return _forward_backward(_potentials(scores), _moves(transitions))[0]


def gradients(
    scores: np.ndarray, transitions: np.ndarray, targets: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The gradients of minus the log-likelihood of `targets`, summed over the tags left `OPEN`."""
    potentials, moves = _potentials(scores), _moves(transitions)
    permitted = (targets[..., None] == np.arange(len(moves))) | (targets[..., None] == OPEN)
    expected, expected_moves = _forward_backward(potentials, moves)
    observed, observed_moves = _forward_backward(potentials * permitted, moves)
    return expected - observed, expected_moves - observed_moves


def _potentials(scores: np.ndarray) -> np.ndarray:
    # The floor keeps products clear of subnormal numbers, which are slow, and of zero.
    return np.asarray(np.exp(np.maximum(scores - scores.max(axis=-1, keepdims=True), -25)))


def _moves(transitions: np.ndarray) -> np.ndarray:
    return np.asarray(np.exp(transitions) * _legal(len(transitions)))


@cache
def _legal(tags: int) -> np.ndarray:
    category, role = np.divmod(np.arange(tags) - 1, 4)
    unfinished, continuing = np.isin(role, [BEGIN, INSIDE]), np.isin(role, [INSIDE, END])
    within = unfinished[:, None] & continuing & (category[:, None] == category)
    return np.asarray(within | (~unfinished[:, None] & ~continuing))


def _forward_backward(potentials: np.ndarray, moves: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each tag's probability at each step, and each transition's expected count (Rabiner's scaling)."""
    steps, windows, tags = potentials.shape
    forward, backward = potentials.copy(), np.ones_like(potentials)
    totals = np.empty((steps, windows, 1), potentials.dtype)
    for step in range(steps):
        if step:
            forward[step] *= forward[step - 1] @ moves
        totals[step] = forward[step].sum(axis=-1, keepdims=True)
        forward[step] /= totals[step]
    arriving = potentials / totals
    for step in range(steps - 1, 0, -1):
        arriving[step] *= backward[step]
        backward[step - 1] = arriving[step] @ moves.T
    return forward * backward, moves * (forward[:-1].reshape(-1, tags).T @ arriving[1:].reshape(-1, tags))
