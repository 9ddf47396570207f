"""A linear-chain conditional random field (Lafferty, McCallum and Pereira, 2001) over BIES tags.

Tag 0 is outside every name; a category then has four: begin, inside, end and single. Scores are
(step, window, tag). A window may open or close in the middle of a name. With transitions A (tag, tag),

    P(y | x) = exp(Σ_t scores[t, y_t] + Σ_t A[y_{t-1}, y_t]) / Z(x), over the paths y that BIES allows.
"""

from functools import cache

import numpy as np

BEGIN, INSIDE, END, SINGLE = range(4)
#: The target of a token whose tag the annotation leaves open.
OPEN = -1


def tag(category: int, role: int) -> int:
    """The number of a category's tag for `BEGIN`, `INSIDE`, `END` or `SINGLE`."""
    return 1 + 4 * category + role


def marginals(scores: np.ndarray, transitions: np.ndarray) -> np.ndarray:
    """(step, window, tag): P(y_t = tag | x)."""
    return _forward_backward(_potentials(scores), _transition_potentials(transitions))[0]


def gradients(
    scores: np.ndarray, transitions: np.ndarray, targets: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The gradients of the loss by `scores` and `transitions`: expected less observed counts.

    `targets` is (step, window, tag): each token's distribution q_t, or zeros where its tag is left open. The
    loss is the cross-entropy to Q(y) ∝ Π_t q_t(y_t), which for sure tags is −log P(y | x). In a window
    with open tags it is −log Σ_y P(y | x) Π q_t(y_t), the product being over the other tokens.
    """
    potentials, transition_potentials = _potentials(scores), _transition_potentials(transitions)
    by_scores, by_transitions = _forward_backward(potentials, transition_potentials)
    is_open = np.asarray(~targets.any(axis=-1, keepdims=True))
    partial = is_open.any(axis=(0, 2))
    for windows, observed, moves in (
        (partial, np.where(is_open, potentials, potentials * targets), transition_potentials),
        (~partial, targets, _legal(len(transitions)).astype(scores.dtype)),
    ):
        if windows.any():
            counts, pairs = _forward_backward(observed[:, windows], moves)
            by_scores[:, windows] -= counts
            by_transitions -= pairs
    return by_scores, by_transitions


def _potentials(scores: np.ndarray) -> np.ndarray:
    # The floor keeps products clear of subnormal numbers, which are slow, and of zero.
    return np.asarray(np.exp(np.maximum(scores - scores.max(axis=-1, keepdims=True), -25)))


def _transition_potentials(transitions: np.ndarray) -> np.ndarray:
    return np.asarray(np.exp(transitions) * _legal(len(transitions)))


@cache
def _legal(tags: int) -> np.ndarray:
    category, role = np.divmod(np.arange(tags) - 1, 4)
    unfinished, continuing = np.isin(role, [BEGIN, INSIDE]), np.isin(role, [INSIDE, END])
    within = unfinished[:, None] & continuing & (category[:, None] == category)
    return np.asarray(within | (~unfinished[:, None] & ~continuing))


def _forward_backward(
    potentials: np.ndarray, transition_potentials: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The marginals α_t ⊙ β_t, and the (tag, tag) expected counts of transitions, with Rabiner's scaling."""
    steps, windows, tags = potentials.shape
    forward, backward = potentials.copy(), np.ones_like(potentials)
    normalisers = np.empty((steps, windows, 1), potentials.dtype)
    for step in range(steps):
        if step:
            forward[step] *= forward[step - 1] @ transition_potentials
        normalisers[step] = forward[step].sum(axis=-1, keepdims=True)
        forward[step] /= normalisers[step]
    messages = potentials / normalisers
    for step in range(steps - 1, 0, -1):
        messages[step] *= backward[step]
        backward[step - 1] = messages[step] @ transition_potentials.T
    pairs = forward[:-1].reshape(-1, tags).T @ messages[1:].reshape(-1, tags)
    return forward * backward, transition_potentials * pairs
