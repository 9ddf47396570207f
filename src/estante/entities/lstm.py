"""A bidirectional LSTM (Graves and Schmidhuber, 2005) and its gradient, in NumPy.

Arrays are (step, window, feature). Both directions run in one loop, along a further axis of two.
"""

from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True, slots=True)
class Trace:
    """What a pass leaves for its gradient, by direction and step; cells and states start with zeros."""

    gates: np.ndarray
    cells: np.ndarray
    states: np.ndarray

    @property
    def output(self) -> np.ndarray:
        """The two directions' states side by side, in the order of the text."""
        return np.concatenate([self.states[0, 1:], self.states[1, :0:-1]], axis=-1)


def run(inputs: np.ndarray, entry: np.ndarray, loop: np.ndarray) -> Trace:
    """`entry` weighs the inputs and `loop` the previous state, for the gates i, f, o and the candidate."""
    steps, windows, width = inputs.shape
    size = loop.shape[1]
    gates = (_both_ways(inputs).reshape(2, -1, width) @ entry).reshape(2, steps, windows, 4 * size)
    cells, states = np.zeros((2, 2, steps + 1, windows, size), inputs.dtype)
    scale, shift = _squashing(size, inputs.dtype)
    for step in range(steps):
        now = gates[:, step]
        now += states[:, step] @ loop
        now *= scale
        np.tanh(now, out=now)
        now *= scale
        now += shift
        admit, keep, show, candidate = _parts(now)
        cell = np.multiply(keep, cells[:, step], out=cells[:, step + 1])
        cell += admit * candidate
        np.multiply(show, np.tanh(cell), out=states[:, step + 1])
    return Trace(gates, cells, states)


def gradients(
    inputs: np.ndarray, entry: np.ndarray, loop: np.ndarray, trace: Trace, error: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The gradients of `inputs`, `entry` and `loop`, given that of the output."""
    steps, windows, width = inputs.shape
    size = loop.shape[1]
    errors = np.stack([error[..., :size], error[::-1, :, size:]])
    back = np.ascontiguousarray(loop.transpose(0, 2, 1))
    scale, shift = _squashing(size, inputs.dtype)
    slopes = np.empty_like(trace.gates)
    state, cell = np.zeros((2, 2, windows, size), inputs.dtype)
    for step in reversed(range(steps)):
        gates, slope = trace.gates[:, step], slopes[:, step]
        admit, keep, show, candidate = _parts(gates)
        squashed = np.tanh(trace.cells[:, step + 1])
        state += errors[:, step]
        cell += state * show * (1 - squashed * squashed)
        parts = [cell * candidate, cell * trace.cells[:, step], state * squashed, cell * admit]
        np.multiply(np.concatenate(parts, axis=-1), scale * scale - np.square(gates - shift), out=slope)
        cell *= keep
        state = slope @ back
    flat = slopes.reshape(2, -1, 4 * size)
    spread = (flat @ entry.transpose(0, 2, 1)).reshape(2, steps, windows, width)
    return (
        spread[0] + spread[1, ::-1],
        _both_ways(inputs).reshape(2, -1, width).transpose(0, 2, 1) @ flat,
        trace.states[:, :-1].reshape(2, -1, size).transpose(0, 2, 1) @ flat,
    )


def _both_ways(inputs: np.ndarray) -> np.ndarray:
    return np.stack([inputs, inputs[::-1]])


def _parts(gates: np.ndarray) -> list[np.ndarray]:
    size = gates.shape[-1] // 4
    return [gates[..., part * size : (part + 1) * size] for part in range(4)]


def _squashing(size: int, dtype: np.dtype) -> tuple[np.ndarray, np.ndarray]:
    """One tanh serves all four parts, since the logistic function is tanh(x/2)/2 + 1/2."""
    scale = np.repeat(np.array([0.5, 0.5, 0.5, 1], dtype), size)
    return scale, 1 - scale
