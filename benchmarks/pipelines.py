"""Words per CPU-second from raw text to spans, against the way the paper's models are run."""

import random
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from typing import Annotated, Any

import psutil
from measuring import Data, publish, real_postings, snippets, word_count
from spacy.util import minibatch
from typer import Option

import spacy_skillspan
from spacy_skillspan.cli.running import run_script
from spacy_skillspan.training.distillation.transfer_set import split_sentences

BASELINE = "two BERT-base pipelines"
BASELINE_BATCH = 8
SENTENCES_IN_A_TEXT = 24


def load_baseline() -> Callable[[str], Any]:
    """The heads are untrained, which does not change the work."""
    import torch
    from transformers import AutoModelForTokenClassification, AutoTokenizer, pipeline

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


def sampled_sentences(texts: list[str], words: int) -> list[str]:
    """One sentence from each of many postings, joined into texts of a posting's length."""
    rng, sentences = random.Random(0), []
    for text in texts:
        sentences.append(" ".join(rng.choice(split_sentences(text))))
        if word_count(sentences) >= words:
            break
    return ["\n\n".join(batch) for batch in minibatch(sentences, SENTENCES_IN_A_TEXT)]


def measure(model: str, sample: list[str], postings: list[str], seconds: float) -> dict[str, Any]:
    """Every model tags the whole `sample`, and then whole postings for `seconds`."""
    started = time.perf_counter()
    tag = load_baseline() if model == BASELINE else spacy_skillspan.load(model, threads=1)
    tag("You know Python.")
    result = {"load_seconds": time.perf_counter() - started}
    started = time.process_time()
    for text in sample:
        tag(text)
    result["sample_words_per_cpu_second"] = word_count(sample) / (time.process_time() - started)
    costs, peak = [], megabytes()
    for text in postings:
        started = time.process_time()
        tag(text)
        costs.append(time.process_time() - started)
        peak = max(peak, megabytes())
        if sum(costs) > seconds:
            break
    done = postings[: len(costs)] or sample
    rate = word_count(done) / sum(costs) if costs else result["sample_words_per_cpu_second"]
    return result | {"postings": len(costs), "words_per_cpu_second": rate, "peak_mb": peak}


def rates_in_turns(models: list[str], postings: list[str], seconds: float) -> dict[str, float]:
    """The models take turns at each posting, so that a machine's changing speed slows all alike."""
    pipelines = {model: spacy_skillspan.load(model, threads=1) for model in models}
    costs, words = dict.fromkeys(models, 0.0), 0
    for text in postings:
        for model, tag in pipelines.items():
            started = time.process_time()
            tag(text)
            costs[model] += time.process_time() - started
        words += word_count([text])
        if max(costs.values()) > seconds:
            break
    return {model: words / cost for model, cost in costs.items()}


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
    sample_words: Annotated[int, Option(help="The words that all pipelines share.")] = 6_000,
) -> None:
    texts = real_postings(data)
    sample = sampled_sentences(texts, sample_words)
    results: dict[str, Any] = {BASELINE: in_new_process(measure, BASELINE, sample, [], 0)}
    names = ["en_skillspan_sm", *(model or [])]
    for name in names:
        result = results[name] = in_new_process(measure, name, sample, texts[:500], seconds)
        baseline_rate = results[BASELINE]["words_per_cpu_second"]
        result["times_baseline"] = result["sample_words_per_cpu_second"] / baseline_rate
    if model:
        results["rates_in_turns"] = in_new_process(rates_in_turns, names, texts[:500], seconds)
    if memory_postings:
        short = snippets(texts, memory_postings, memory_words)
        results["mb_after_postings"] = in_new_process(memory_over, short)
    publish("pipelines", results)


if __name__ == "__main__":
    run_script(main)
