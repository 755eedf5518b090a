"""What the benchmarks share: real postings, the CPU's name, and timing a command."""

import random
import subprocess
import sys
import time
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

import cpuinfo
import psutil
import srsly
from typer import Option
from wasabi import msg

from spacy_skillspan import read_postings

Data = Annotated[Path, Option(envvar="SKILLSPAN_EXTRA_DATA", help="Holds postings/.")]
SKILLSPAN = [sys.executable, "-m", "spacy_skillspan"]


def real_postings(data: Path) -> list[str]:
    """All different, in a fixed random order."""
    texts = sorted({posting.text or "" for posting in read_postings(data / "postings")})
    return random.Random(0).sample(texts, len(texts))


def snippets(texts: list[str], count: int, words: int) -> list[str]:
    """Short texts that all differ, so that many fit in a run and no cache helps."""
    rng = random.Random(0)
    chosen = (texts[number % len(texts)].split() for number in range(count))
    starts = ((text, rng.randrange(len(text))) for text in chosen)
    return [" ".join([*text[i : i + words], f"ref{n}"]) for n, (text, i) in enumerate(starts)]


def word_count(texts: Iterable[str]) -> int:
    return sum(len(text.split()) for text in texts)


@dataclass
class Usage:
    seconds: float
    peak_mb: float


def run(*command: Any) -> Usage:
    started, peak = time.perf_counter(), 0
    process = psutil.Popen(list(map(str, command)), stdout=subprocess.DEVNULL)
    while process.poll() is None:
        peak = max(peak, process.memory_info().rss)
        time.sleep(0.02)
    if process.returncode:
        raise SystemExit(f"Failed: {command}")
    return Usage(time.perf_counter() - started, peak / 1e6)


def extract(texts: list[str], folder: Path, *options: Any) -> Usage:
    srsly.write_jsonl(folder / "in.jsonl", ({"text": text} for text in texts))
    return run(*SKILLSPAN, "extract", folder / "in.jsonl", "-o", folder / "out.jsonl", *options)


def command_rate(texts: list[str], folder: Path, *options: Any) -> dict[str, float]:
    """Words a second through `skillspan extract`, once it has started."""
    start_up, usage = extract(["Python"], folder, *options), extract(texts, folder, *options)
    rate = word_count(texts) / (usage.seconds - start_up.seconds)
    return {"words_per_second": rate, "start_seconds": start_up.seconds, "peak_mb": usage.peak_mb}


def publish(name: str, results: dict[str, Any]) -> None:
    cpu = cpuinfo.get_cpu_info()
    has_vnni = any("vnni" in flag for flag in cpu["flags"])
    results = {"cpu": f"{cpu['brand_raw']}, {'with' if has_vnni else 'no'} VNNI", **results}
    Path("metrics").mkdir(exist_ok=True)
    srsly.write_json(f"metrics/benchmark-{name}.json", results)
    msg.table(
        {key: str(_rounded(value)) for key, value in results.items()}, title=name, max_col=110
    )


def _rounded(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _rounded(item) for key, item in value.items()}
    return round(value, 2) if isinstance(value, float) else value
