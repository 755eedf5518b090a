"""`skillspan serve` on loopback: throughput, added latency, fairness and memory."""

import subprocess
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from itertools import takewhile
from pathlib import Path
from typing import Annotated, Any

import httpx
import numpy as np
import psutil
from measuring import SKILLSPAN, Data, command_rate, publish, real_postings, snippets, word_count
from typer import Option

import spacy_skillspan
from spacy_skillspan.cli.running import run_script
from spacy_skillspan.records import MAX_CHARACTERS

CLIENTS = 16
PAUSE_SECONDS = 0.1


def seconds(function: Callable, argument: Any) -> float:
    started = time.perf_counter()
    function(argument)
    return time.perf_counter() - started


@contextmanager
def serving(*options: Any) -> Iterator[tuple[psutil.Popen, Callable[[str], None]]]:
    """The service's process, and a function that has it tag one text."""
    command = [*SKILLSPAN, "serve", "--port", "0", *map(str, options)]
    server = psutil.Popen(command, stderr=subprocess.PIPE, text=True)
    try:
        address = next(line for line in server.stderr if line.startswith("Serving")).split()[-1]
        with httpx.Client(base_url=address, timeout=None) as client:

            def post(text: str) -> None:
                reply = client.post("/v1/extract", json={"postings": [{"text": text}]})
                if error := reply.raise_for_status().json()["results"][0]["error"]:
                    raise SystemExit(error)

            yield server, post
    finally:
        server.terminate()


def waits_beside(text: str, sentences: Iterable[str], *options: Any) -> dict[str, Any]:
    """How long one-sentence requests take while the only worker tags `text`, from start to end.

    The service's CPU time during a request is a guide where other programs disturb the clock.
    """
    with serving("--workers", 1, *options) as (server, post), ThreadPoolExecutor(1) as pool:
        post("You know Python and will prepare budgets.")
        long, waits = pool.submit(seconds, post, text), []
        for sentence in takewhile(lambda _: not long.done(), sentences):
            used = sum(server.cpu_times()[:2])
            waits.append((seconds(post, sentence), sum(server.cpu_times()[:2]) - used))
            time.sleep(PAUSE_SECONDS)
        results: dict[str, Any] = {"characters": len(text), "long_seconds": long.result()}
    results["requests"] = len(waits)
    for name, values in zip(("ms", "cpu_ms"), 1000 * np.array(waits).T, strict=True):
        spread = np.percentile(values, [50, 95, 100]).tolist()
        results[name] = dict(zip(("median", "p95", "longest"), spread, strict=True))
    return results


def main(
    data: Data,
    postings: int = 60,
    latencies: int = 40,
    requests: int = 20_000,
    fairness: Annotated[bool, Option(help="Time short requests beside a long one.")] = False,
    characters: Annotated[int, Option(help="The long posting's length.")] = MAX_CHARACTERS,
    taxonomy: Annotated[Path | None, Option(help="An index, for --fairness.")] = None,
) -> None:
    everything = real_postings(data)
    if fairness:
        text = "\n\n".join(everything)[: characters - 1000]  # repairs can lengthen it a little
        options = ["--taxonomy", taxonomy] if taxonomy else []
        publish("fairness", waits_beside(text, snippets(everything, requests, 20), *options))
        return
    texts = everything[:postings]
    with tempfile.TemporaryDirectory() as folder:
        results: dict[str, Any] = {"command": command_rate(texts, Path(folder))}
    with serving() as (server, post), ThreadPoolExecutor(CLIENTS) as pool:

        def post_all(batch: list[str]) -> None:
            list(pool.map(post, batch))

        results[f"{CLIENTS} clients, words a second"] = word_count(texts) / seconds(post_all, texts)
        # A request has one thread, so the pipeline it is compared with has one too.
        nlp = spacy_skillspan.load(threads=1)
        nlp("Python")
        long = [words for words in map(str.split, everything[postings:]) if len(words) >= 500]
        cut = [" ".join(words[:500]) for words in long[:latencies]]
        direct, served = np.percentile(
            [(seconds(nlp, t), seconds(post, t)) for t in cut], 95, axis=0
        )
        results["p95_ms"] = {"direct": 1000 * float(direct), "served": 1000 * float(served)}
        short, step, memory = snippets(everything, requests, 2), requests // 5, {}
        for start in range(0, requests, max(step, 1)):
            post_all(short[start : start + step])
            memory[start + step] = server.memory_info().rss / 1e6
        results["mb_after_requests"] = memory
    publish("service", results)


if __name__ == "__main__":
    run_script(main)
