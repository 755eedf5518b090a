"""Words per CPU-second from raw text to spans, against the way the paper's models are run."""

import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from typing import Annotated, Any

import psutil
from measuring import Data, publish, real_postings, snippets, word_count
from typer import Option

import spacy_skillspan
from spacy_skillspan.cli.running import run_script

BASELINE = "two BERT-base pipelines"
BASELINE_BATCH = 8


def load_baseline() -> Callable[[str], Any]:
    """The heads are untrained, which does not change the work."""
    import torch
    from transformers import AutoModelForTokenClassification, AutoTokenizer, pipeline

    from spacy_skillspan.training.distillation.transfer_set import split_sentences

    torch.set_num_threads(1)
    name, labels = "google-bert/bert-base-cased", {0: "B", 1: "I", 2: "O"}
    classifiers = [
        pipeline(
            "token-classification",
            model=AutoModelForTokenClassification.from_pretrained(name, id2label=labels),
            tokenizer=AutoTokenizer.from_pretrained(name),
            aggregation_strategy="first",
        )
        for _ in range(2)
    ]

    def tag(text: str) -> Any:
        sentences = [" ".join(words) for words in split_sentences(text)]
        return [classify(sentences, batch_size=BASELINE_BATCH) for classify in classifiers]

    return tag


def megabytes() -> float:
    return float(psutil.Process().memory_info().rss / 1e6)


def measure(model: str, texts: list[str], seconds: float) -> dict[str, Any]:
    started = time.perf_counter()
    tag = load_baseline() if model == BASELINE else spacy_skillspan.load(model, threads=1)
    tag("You know Python.")
    load_seconds, costs, peak = time.perf_counter() - started, [], 0.0
    for text in texts:
        started = time.process_time()
        tag(text)
        costs.append(time.process_time() - started)
        peak = max(peak, megabytes())
        if sum(costs) > seconds:
            break
    return {"costs": costs, "load_seconds": load_seconds, "peak_mb": peak}


def memory_over(texts: list[str]) -> dict[int, float]:
    docs = enumerate(spacy_skillspan.load(threads=1).pipe(texts), start=1)
    return {done: megabytes() for done, _ in docs if done % (len(texts) // 5) == 0}


def in_new_process(function: Callable, *arguments: Any) -> Any:
    with ProcessPoolExecutor(1, mp_context=get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()


def main(
    data: Data,
    model: Annotated[list[str] | None, Option(help="Further pipelines to measure.")] = None,
    seconds: Annotated[float, Option(help="CPU time for each pipeline.")] = 60,
    memory_postings: int = 10_000,
    memory_words: Annotated[int, Option(help="The length of those postings.")] = 20,
) -> None:
    texts = real_postings(data)
    results: dict[str, Any] = {}
    for name in (BASELINE, "en_skillspan_sm", *(model or [])):
        result = results[name] = in_new_process(measure, name, texts[:500], seconds)
        costs = result.pop("costs")
        if name == BASELINE:
            baseline_costs = costs
        shared = min(len(costs), len(baseline_costs))  # the ratio is taken on the same postings
        result["postings"] = len(costs)
        result["words_per_cpu_second"] = word_count(texts[: len(costs)]) / sum(costs)
        result["times_baseline"] = sum(baseline_costs[:shared]) / sum(costs[:shared])
    if memory_postings:
        short = snippets(texts, memory_postings, memory_words)
        results["mb_after_postings"] = in_new_process(memory_over, short)
    publish("pipelines", results)


if __name__ == "__main__":
    run_script(main)
