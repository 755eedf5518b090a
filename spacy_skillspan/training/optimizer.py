"""AdamW for thinc, with a rate each for the encoder, the heads and the CRFs."""

from typing import Any

import torch
from thinc.api import Optimizer, xp2torch
from torch.optim.adamw import adamw

# After a resume the moments start from nothing, so the first updates are damped.
_SETTLING_UPDATES = 20


class GroupedAdamW(Optimizer):
    """Uses torch's fused kernel, which is over five times as fast as thinc's Adam on a CPU.

    The rates rise linearly over the first `warmup` share of the steps, then fall again. At both
    ends they are `lowest_share` of the peak. The encoder waits for `encoder_delay` steps.
    With `steps` 0 the end of the run is unknown, and the rates stay at their peak.
    """

    def __init__(
        self,
        *,
        encoder_rate: float,
        head_rate: float,
        crf_rate: float,
        steps: int,
        warmup: float,
        weight_decay: float,
        beta2: float,
        lowest_share: float = 0.0,
        encoder_delay: int = 0,
    ) -> None:
        super().__init__(encoder_rate, L2=weight_decay, beta2=beta2, use_averages=False)
        self.head_rate, self.crf_rate = head_rate, crf_rate
        self.steps, self.warmup_steps, self.step = steps, max(warmup * steps, 1), 0
        self.lowest_share, self.encoder_delay = lowest_share, encoder_delay
        self.moments: dict[tuple[int, str], list[torch.Tensor]] = {}
        self._is_unscheduled = False

    def step_schedules(self) -> None:
        self.step += 1
        self._is_unscheduled = False

    def rate(self, name: str) -> float:
        is_encoder = name.startswith("transformer.")
        peak = self.learn_rate if is_encoder else self.crf_rate if name == "crf" else self.head_rate
        # A loop of nlp.update() never steps the schedule, and would stay at its lowest rate.
        if self._is_unscheduled:
            return peak
        if is_encoder and self.step < self.encoder_delay:
            return 0.0
        if not self.steps:
            return peak
        rising = (self.step + 1) / self.warmup_steps
        falling = (self.steps - self.step) / max(self.steps - self.warmup_steps, 1)
        return peak * (self.lowest_share + (1 - self.lowest_share) * max(min(rising, falling), 0.0))

    def __call__(
        self, key: tuple[int, str], weights: Any, gradient: Any, *, lr_scale: float = 1.0
    ) -> tuple[Any, Any]:
        # Arrays read from disk are read-only. The tensors below share the arrays' memory.
        if not getattr(weights.flags, "writeable", True):
            weights = weights.copy()
        values, slopes = xp2torch(weights), xp2torch(gradient)
        if key not in self.moments:
            count = torch.zeros((), device=values.device)
            self.moments[key] = [torch.zeros_like(values), torch.zeros_like(values), count]
        first, second, count = self.moments[key]
        self.nr_update[key] += 1
        self._is_unscheduled |= self.step == 0 and self.nr_update[key] > 1
        settled = min(self.nr_update[key] / _SETTLING_UPDATES, 1.0)
        adamw(
            [values],
            [slopes],
            [first],
            [second],
            [],
            [count],
            fused=True,
            amsgrad=False,
            maximize=False,
            beta1=self.b1,
            beta2=self.b2,
            eps=self.eps,
            lr=self.rate(key[1]) * lr_scale * settled,
            weight_decay=self.L2 if values.dim() > 1 and key[1] != "crf" else 0.0,
        )
        slopes.zero_()
        return weights, gradient
