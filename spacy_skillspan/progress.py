"""One progress bar for every long job, with the rate and the time remaining."""

import sys
from collections.abc import Iterable
from typing import Any

from tqdm import tqdm


def progress(items: Iterable[Any] | None = None, **options: Any) -> tqdm:
    # A log file gets a line now and then, and a short job none.
    seconds = 0.5 if sys.stderr.isatty() else 20
    return tqdm(items, mininterval=seconds, maxinterval=60, delay=seconds, leave=False, **options)
