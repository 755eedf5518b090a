"""`skillspan serve` on loopback: throughput, added latency, and memory."""

import subprocess
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import httpx
import numpy as np
import psutil
from measuring import SKILLSPAN, Data, command_rate, publish, real_postings, snippets, word_count

import spacy_skillspan
from spacy_skillspan.cli.running import run_script

CLIENTS = 16


def seconds(function: Callable, argument: Any) -> float:
    started = time.perf_counter()
    function(argument)
    return time.perf_counter() - started


def main(data: Data, postings: int = 60, latencies: int = 40, requests: int = 20_000) -> None:
    everything = real_postings(data)
    texts = everything[:postings]
    with tempfile.TemporaryDirectory() as folder:
        results: dict[str, Any] = {"command": command_rate(texts, Path(folder))}
    server = psutil.Popen([*SKILLSPAN, "serve", "--port", "0"], stderr=subprocess.PIPE, text=True)
    try:
        address = next(line for line in server.stderr if line.startswith("Serving")).split()[-1]
        with (
            httpx.Client(base_url=address, timeout=300) as client,
            ThreadPoolExecutor(CLIENTS) as pool,
        ):

            def post(text: str) -> None:
                client.post("/v1/extract", json={"postings": [{"text": text}]}).raise_for_status()

            def post_all(batch: list[str]) -> None:
                list(pool.map(post, batch))

            results[f"{CLIENTS} clients, words a second"] = word_count(texts) / seconds(
                post_all, texts
            )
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
    finally:
        server.terminate()
    publish("service", results)


if __name__ == "__main__":
    run_script(main)
