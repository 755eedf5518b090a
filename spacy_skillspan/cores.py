"""How many cores this process may use."""

import sys


def available_cores() -> int:
    """The fewest that the machine, the process's CPU affinity and a container's quota allow."""
    from joblib import cpu_count  # too slow to import for `skillspan --help`

    return int(cpu_count())


def set_torch_threads(threads: int) -> None:
    """With 0, torch keeps its own number unless fewer cores are available."""
    if torch := sys.modules.get("torch"):
        torch.set_num_threads(threads or min(torch.get_num_threads(), available_cores()))
