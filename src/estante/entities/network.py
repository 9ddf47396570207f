"""The network: word features, a bidirectional LSTM and a CRF (Lample and others, 2016).

Three further softmax outputs on the same states give a name's type, gender and number, and a second CRF may
give plain tags. For each token t,

    x_t = tanh([vectors, Σ embeddings, flags] · mix)
    scores_t = [BiLSTM(x)_t, the last NEAR of x_{t-1}, x_t, x_{t+1}] · output + bias

The LSTM's kernel is stored as ``entry``, and its recurrent kernel as ``loop``.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from estante.entities import crf, lstm
from estante.entities.features import BUCKETS, FLAGS, VECTORS, TokenFeatures
from estante.entities.lexicon import TaggerLexicon
from estante.entities.scheme import TagSet

Weights = dict[str, np.ndarray]
#: Gives the factors for an array of that shape, of which that share is dropped.
Dropout = Callable[[tuple[int, ...], float], np.ndarray]

EMBEDDING = 48
#: The outputs also read this many of the inputs directly, for the word and the one on each side.
NEAR = 64
_SHIFTS = (-1, 0, 1)
#: The weight in the loss of the type, the gender and the number, beside 1 for the tags.
HEAD_WEIGHTS = (0.4, 0.15, 0.1)
#: The share of capitalised words that training hides, so that a name is learnt from its context.
DROP_NAMES = 0.35
#: The shares that training drops of the embeddings, the vectors, the LSTM's inputs and its states.
DROP_EMBEDDINGS, DROP_VECTORS, DROP_INPUTS, DROP_STATES = 0.55, 0.5, 0.15, 0.5


@dataclass(frozen=True, slots=True)
class NetworkSize:
    """The width of the LSTM's inputs, and that of its state in each direction."""

    width: int = 128
    state: int = 96

    @classmethod
    def of(cls, weights: Weights) -> "NetworkSize":
        return cls(weights["entry"].shape[1], weights["loop"].shape[1])


def shapes(scheme: TagSet, size: NetworkSize) -> dict[str, tuple[int, ...]]:
    """Every array. Flags stand in for the first layer's bias, a constant input for the LSTM's."""
    return {
        "embeddings": (BUCKETS, EMBEDDING),
        "mix": (VECTORS + EMBEDDING + FLAGS, size.width),
        "entry": (2, size.width, 4 * size.state),
        "loop": (2, size.state, 4 * size.state),
        "output": (2 * size.state + len(_SHIFTS) * NEAR, scheme.outputs),
        "bias": (scheme.outputs,),
        **{name: (tags.stop - tags.start,) * 2 for name, tags in scheme.chains.items()},
    }


def initial(scheme: TagSet, size: NetworkSize, random: np.random.Generator) -> Weights:
    """Matrices drawn from N(0, 0.7² / fan-in); the rest starts at zero."""
    weights = {name: np.zeros(shape, np.float32) for name, shape in shapes(scheme, size).items()}
    for name in ("mix", "entry", "loop", "output"):
        weights[name] += random.normal(0, 0.7 * weights[name].shape[-2] ** -0.5, weights[name].shape)
    weights["entry"][:, 0, size.state : 2 * size.state] = 1  # the forget gates start open
    weights["bias"][[tags.start for tags in scheme.chains.values()]] = 3  # most words are outside every name
    return weights


@dataclass(frozen=True, slots=True)
class Network:
    """Reads features of shape (step, window, ...)."""

    weights: Weights
    scheme: TagSet
    lexicon: TaggerLexicon

    def probabilities(self, features: TokenFeatures) -> np.ndarray:
        """(step, window, outputs): the distributions of the scheme's parts, side by side."""
        weights = self.weights
        embedded = weights["embeddings"][features.buckets].sum(axis=-2)
        projected = _matmul(_concatenated(features.vectors(self.lexicon), embedded, features), weights["mix"])
        inputs = _with_constant(np.tanh(projected))
        output = lstm.run(inputs, weights["entry"], weights["loop"]).output
        states = np.concatenate([output, *_near(inputs)], axis=-1)
        scores = _matmul(states, weights["output"]) + weights["bias"]
        for name, tags in self.scheme.chains.items():
            scores[..., tags] = crf.marginals(scores[..., tags], weights[name])
        for head in self.scheme.heads:
            scores[..., head] = _softmax(scores[..., head])
        return np.asarray(scores)

    def gradients(self, features: TokenFeatures, targets: np.ndarray, dropout: Dropout) -> Weights:
        """Of the loss: that of each CRF + Σ `HEAD_WEIGHTS` · cross-entropy, summed over the tokens.

        `targets` is laid out as `probabilities`, with zeros for a part that is left open.
        """
        weights, tokens = self.weights, features.rows.shape[:2]
        word_mask = ((dropout(tokens, DROP_NAMES) > 0) | ~features.capitalised)[..., None]
        bucket_mask = dropout(features.buckets.shape, DROP_EMBEDDINGS) * word_mask
        embedded = (bucket_mask[..., None, :] @ weights["embeddings"][features.buckets])[..., 0, :]
        vectors = features.vectors(self.lexicon) * dropout((*tokens, VECTORS), DROP_VECTORS) * word_mask
        encoded = _concatenated(vectors, embedded, features)
        projected = np.tanh(_matmul(encoded, weights["mix"]))
        input_mask = dropout(projected.shape, DROP_INPUTS)
        inputs = _with_constant(projected * input_mask)
        trace = lstm.run(inputs, weights["entry"], weights["loop"])
        output = trace.output
        state_mask = dropout(output.shape, DROP_STATES)
        states = np.concatenate([output * state_mask, *_near(inputs)], axis=-1)

        scores = _matmul(states, weights["output"]) + weights["bias"]
        d_scores, transitions = self._loss_gradients(scores, targets)
        d_states, d_near = np.split(_matmul(d_scores, weights["output"].T), [output.shape[-1]], axis=-1)
        d_states = d_states * state_mask
        d_inputs, entry, loop = lstm.gradients(inputs, weights["entry"], weights["loop"], trace, d_states)
        for shift, part in zip(_SHIFTS, np.split(d_near, len(_SHIFTS), axis=-1), strict=True):
            d_inputs[..., -NEAR:] += _shifted(part, -shift)
        d_projected = d_inputs * input_mask * (1 - projected * projected)
        d_projected[..., 0] = 0
        d_embedded = _matmul(d_projected, weights["mix"][VECTORS : VECTORS + EMBEDDING].T)
        return {
            "embeddings": _scattered(features.buckets, bucket_mask, d_embedded),
            "mix": _outer(encoded, d_projected),
            "entry": entry,
            "loop": loop,
            "output": _outer(states, d_scores),
            "bias": d_scores.sum(axis=(0, 1)),
            **transitions,
        }

    def _loss_gradients(self, scores: np.ndarray, targets: np.ndarray) -> tuple[np.ndarray, Weights]:
        """The gradients of the scores and of each CRF's transitions."""
        errors, transitions = np.empty_like(scores), {}
        for name, tags in self.scheme.chains.items():
            errors[..., tags], transitions[name] = crf.gradients(
                scores[..., tags], self.weights[name], targets[..., tags]
            )
        for head, weight in zip(self.scheme.heads, HEAD_WEIGHTS, strict=True):
            mass = targets[..., head].sum(axis=-1, keepdims=True)
            errors[..., head] = weight * (mass * _softmax(scores[..., head]) - targets[..., head])
        return errors, transitions


def _concatenated(vectors: np.ndarray, embedded: np.ndarray, features: TokenFeatures) -> np.ndarray:
    return np.concatenate([vectors * 0.5, embedded, features.flags * np.float32(2)], axis=-1)


def _near(inputs: np.ndarray) -> list[np.ndarray]:
    return [_shifted(inputs[..., -NEAR:], shift) for shift in _SHIFTS]


def _shifted(steps: np.ndarray, shift: int) -> np.ndarray:
    """Each step's values moved to the next (1) or the previous (-1), with zeros at the edge."""
    moved = np.roll(steps, shift, axis=0)
    if shift:
        moved[min(shift, 0)] = 0
    return moved


def _with_constant(inputs: np.ndarray) -> np.ndarray:
    inputs[..., 0] = 1
    return inputs


def _matmul(tokens: np.ndarray, matrix: np.ndarray) -> np.ndarray:
    """One large product, where ``tokens @ matrix`` would make a small one for each step."""
    return np.asarray(tokens.reshape(-1, len(matrix)) @ matrix).reshape(*tokens.shape[:-1], -1)


def _outer(inputs: np.ndarray, errors: np.ndarray) -> np.ndarray:
    return np.asarray(inputs.reshape(-1, inputs.shape[-1]).T @ errors.reshape(-1, errors.shape[-1]))


def _scattered(buckets: np.ndarray, factors: np.ndarray, errors: np.ndarray) -> np.ndarray:
    """Each token's gradient added to its rows of the embeddings."""
    from scipy.sparse import csc_array

    starts = np.arange(0, buckets.size + 1, buckets.shape[-1])
    uses = csc_array((factors.ravel(), buckets.ravel(), starts), shape=(BUCKETS, len(starts) - 1))
    return np.asarray(uses @ errors.reshape(-1, EMBEDDING))


def _softmax(scores: np.ndarray) -> np.ndarray:
    exponentials = np.exp(scores - scores.max(axis=-1, keepdims=True))
    return np.asarray(exponentials / exponentials.sum(axis=-1, keepdims=True))
