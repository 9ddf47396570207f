"""A bidirectional LSTM (Graves and Schmidhuber, 2005) and its gradient, in NumPy.

    i, f, o = σ(x_t W + h_{t-1} U)    g = tanh(x_t W + h_{t-1} U)    each with its own quarter of W and U
    c_t = f ⊙ c_{t-1} + i ⊙ g         h_t = o ⊙ tanh(c_t)

The inputs x are (steps, windows, width), the `kernel` W is (2, width, 4 size) and the `recurrent` kernel U is
(2, size, 4 size). Both directions run in one loop, along the axis of two.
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


def run(inputs: np.ndarray, kernel: np.ndarray, recurrent: np.ndarray) -> Trace:
    """The forward pass. Its `output` is (steps, windows, 2 size)."""
    steps, windows, width = inputs.shape
    size = recurrent.shape[1]
    gates = (_both_ways(inputs).reshape(2, -1, width) @ kernel).reshape(2, steps, windows, 4 * size)
    cells, states = np.zeros((2, 2, steps + 1, windows, size), inputs.dtype)
    scale, shift = _activation_scale(size, inputs.dtype)
    for step in range(steps):
        step_gates = gates[:, step]
        step_gates += states[:, step] @ recurrent
        step_gates *= scale
        np.tanh(step_gates, out=step_gates)
        step_gates *= scale
        step_gates += shift
        input_gate, forget_gate, output_gate, candidate = _split_gates(step_gates)
        cell = np.multiply(forget_gate, cells[:, step], out=cells[:, step + 1])
        cell += input_gate * candidate
        np.multiply(output_gate, np.tanh(cell), out=states[:, step + 1])
    return Trace(gates, cells, states)


def gradients(
    inputs: np.ndarray, kernel: np.ndarray, recurrent: np.ndarray, trace: Trace, d_output: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Backpropagation in time: the gradients of `inputs`, `kernel` and `recurrent`, given the output's."""
    steps, windows, width = inputs.shape
    size = recurrent.shape[1]
    d_states = np.stack([d_output[..., :size], d_output[::-1, :, size:]])
    transposed = np.ascontiguousarray(recurrent.transpose(0, 2, 1))
    scale, shift = _activation_scale(size, inputs.dtype)
    d_gates = np.empty_like(trace.gates)
    d_state, d_cell = np.zeros((2, 2, windows, size), inputs.dtype)
    for step in reversed(range(steps)):
        gates, d_step = trace.gates[:, step], d_gates[:, step]
        input_gate, forget_gate, output_gate, candidate = _split_gates(gates)
        tanh_cell = np.tanh(trace.cells[:, step + 1])
        d_state += d_states[:, step]
        d_cell += d_state * output_gate * (1 - tanh_cell * tanh_cell)
        parts = [d_cell * candidate, d_cell * trace.cells[:, step], d_state * tanh_cell, d_cell * input_gate]
        np.multiply(np.concatenate(parts, axis=-1), scale * scale - np.square(gates - shift), out=d_step)
        d_cell *= forget_gate
        d_state = d_step @ transposed
    flat = d_gates.reshape(2, -1, 4 * size)
    d_inputs = (flat @ kernel.transpose(0, 2, 1)).reshape(2, steps, windows, width)
    return (
        d_inputs[0] + d_inputs[1, ::-1],
        _both_ways(inputs).reshape(2, -1, width).transpose(0, 2, 1) @ flat,
        trace.states[:, :-1].reshape(2, -1, size).transpose(0, 2, 1) @ flat,
    )


def _both_ways(inputs: np.ndarray) -> np.ndarray:
    return np.stack([inputs, inputs[::-1]])


def _split_gates(gates: np.ndarray) -> list[np.ndarray]:
    size = gates.shape[-1] // 4
    return [gates[..., part * size : (part + 1) * size] for part in range(4)]


def _activation_scale(size: int, dtype: np.dtype) -> tuple[np.ndarray, np.ndarray]:
    """One tanh serves all four parts, since the logistic function is tanh(x/2)/2 + 1/2."""
    scale = np.repeat(np.array([0.5, 0.5, 0.5, 1], dtype), size)
    return scale, 1 - scale
