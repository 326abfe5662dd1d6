"""Where the arithmetic runs, and in what precision."""

from __future__ import annotations

from functools import cache
from typing import Any

import torch
from numpy.typing import NDArray
from torch.nn.functional import linear, pad


@cache
def device() -> torch.device:
    return torch.accelerator.current_accelerator(check_available=True) or torch.device("cpu")


@cache
def precision() -> torch.dtype:
    """bfloat16 is four times as fast where the hardware has it, and far slower where not."""
    if device().type == "cuda":
        is_native = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        is_native = device().type == "cpu" and torch.cpu._is_avx512_bf16_supported()
    return torch.bfloat16 if is_native else torch.float32


class WideLinear(torch.nn.Linear):
    """A layer that is large enough to gain from the lower precision."""

    def forward(self, input: torch.Tensor) -> torch.Tensor:
        # A kernel is compiled for each new shape, which takes longer than running it.
        padded = pad(input.to(precision()), (0, 0, 0, -len(input) % 64))
        return linear(padded, self.weight.to(precision()))[: len(input)].float() + self.bias


def tensor(array: NDArray[Any]) -> torch.Tensor:
    return torch.from_numpy(array).to(device())


def array(values: torch.Tensor) -> NDArray[Any]:
    return values.detach().cpu().numpy()
