"""Score a pipeline by source, on gold tokens and from raw text."""

from pathlib import Path
from typing import Annotated, Any

import srsly
from typer import Option
from wasabi import msg

import spacy_skillspan
from spacy_skillspan.cli.running import run_script
from spacy_skillspan.corpus.green import read_adverts
from spacy_skillspan.corpus.postings import read_corpus
from spacy_skillspan.evaluation.out_of_domain import score_by_overlap, score_case_records
from spacy_skillspan.evaluation.pipelines import _as_record, predict, score_by_source, score_cases
from spacy_skillspan.io.replacing import replace_text
from spacy_skillspan.release.card import SCORE_HEADER, score_rows


def main(
    model: str,
    corpora: list[Path],
    output: Annotated[Path, Option()],
    raw: Annotated[bool, Option(help="Also score the last corpus from raw text.")] = True,
    cases: Path | None = None,
    gpu_id: int = -1,
    threads: int = 0,
    scraped: Annotated[Path | None, Option(help="Cases to score through `extract`.")] = None,
    adverts: Annotated[Path | None, Option(help="Green's adverts, to score by overlap.")] = None,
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
        metrics["cases"] = score_cases(nlp, srsly.read_jsonl(cases))
    if scraped:
        rows = list(srsly.read_jsonl(scraped))
        records = spacy_skillspan.extract((row["text"] for row in rows), model)
        metrics["scraped"] = score_case_records(rows, records)
    for name in ("cases", "scraped"):
        if result := metrics.get(name):
            msg.text(f"{name}: {result['met']} of {result['total']}. Missed: {result['missed']}")
    if adverts:
        texts, skills = zip(*read_adverts(adverts), strict=True)
        pairs = zip(map(_as_record, nlp.pipe(texts)), skills, strict=True)
        overlap = metrics["adverts"] = score_by_overlap(pairs)
        msg.text(f"Adverts, by overlap: precision {overlap['p']:.1%}, recall {overlap['r']:.1%}")
    replace_text(output, srsly.json_dumps(metrics, 2), [*corpora, cases, scraped, adverts])


if __name__ == "__main__":
    run_script(main)
