"""The encoder's matrix products, which are nearly all of its time, done by NumPy."""

from typing import Any

import torch


class _Product(torch.autograd.Function):
    """x Wᵀ by NumPy's OpenBLAS, which with AVX2 was a third faster than PyTorch's MKL."""

    @staticmethod
    def forward(context: Any, inputs: torch.Tensor, weight: torch.Tensor) -> torch.Tensor:
        context.save_for_backward(inputs, weight)
        return _product(inputs, weight.T)

    @staticmethod
    def backward(context: Any, *gradients: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
        inputs, weight = context.saved_tensors
        return _product(gradients[0], weight), _product(gradients[0].T, inputs)


class _Linear(torch.nn.Module):
    def __init__(self, original: torch.nn.Linear) -> None:
        super().__init__()
        self.weight, self.bias = original.weight, original.bias

    def forward(self, inputs: torch.Tensor) -> torch.Tensor:
        rows: torch.Tensor = _Product.apply(inputs.flatten(0, -2), self.weight)  # type: ignore[no-untyped-call]
        return rows.unflatten(0, inputs.shape[:-1]) + self.bias


def use_numpy_products(encoder: torch.nn.Module) -> None:
    """In place. The parameters keep their names."""
    for parent in list(encoder.modules()):
        for name, child in parent.named_children():
            if isinstance(child, torch.nn.Linear):
                setattr(parent, name, _Linear(child))


def _product(left: torch.Tensor, right: torch.Tensor) -> torch.Tensor:
    return torch.from_numpy(left.detach().numpy() @ right.detach().numpy())
