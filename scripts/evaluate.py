"""Score a pipeline by source, on gold tokens and from raw text."""

from pathlib import Path
from typing import Annotated, Any

import srsly
from typer import Option
from wasabi import msg

import spacy_skillspan
from spacy_skillspan.cli.running import run_script
from spacy_skillspan.corpus.postings import read_corpus
from spacy_skillspan.evaluation.pipelines import predict, score_by_source, score_cases
from spacy_skillspan.release.card import SCORE_HEADER, score_rows


def main(
    model: str,
    corpora: list[Path],
    output: Annotated[Path, Option()],
    raw: Annotated[bool, Option(help="Also score the last corpus from raw text.")] = True,
    cases: Path | None = None,
    gpu_id: int = -1,
    threads: int = 0,
) -> None:
    if gpu_id >= 0:
        from spacy import require_gpu

        require_gpu(gpu_id)
    nlp = spacy_skillspan.load(model, threads=threads)
    metrics: dict[str, Any] = {"encoder": nlp.meta.get("encoder", "unknown"), "scores": {}}
    for corpus in corpora:
        gold = list(read_corpus(nlp.vocab, corpus))
        scores = metrics["scores"][corpus.stem] = {}
        scores["gold tokens"] = score_by_source(predict(nlp, gold))
        if raw and corpus == corpora[-1]:
            scores["raw text"] = score_by_source(predict(nlp, gold, raw=True))
    msg.divider(f"Encoder: {metrics['encoder']}")
    msg.table(score_rows(metrics), header=SCORE_HEADER, divider=True)
    if cases:
        result = metrics["cases"] = score_cases(nlp, srsly.read_jsonl(cases))
        msg.text(f"Cases: {result['met']} of {result['total']}. Missed: {result['missed']}")
    output.parent.mkdir(parents=True, exist_ok=True)
    srsly.write_json(output, metrics)


if __name__ == "__main__":
    run_script(main)
