"""The functions that training configs name. spaCy may import this where torch is missing."""

from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import IO, Any

import spacy
from spacy.language import Language
from spacy.training import Example
from spacy.training.loggers import console_logger
from spacy.util import registry
from thinc.api import Optimizer

from .._moved import moved_names
from ..corpus.postings import read_corpus
from ..errors import needs_extra
from ..progress import progress
from ..tagging.windows import Windower
from .examples import WindowSampler, batch_by_pieces, gold_example
from .resume import Checkpointer, load_weights, steps_done
from .tasks import starting_weights

Reader = Callable[[Language], Iterable[Example]]


@registry.optimizers("spacy_skillspan.AdamW.v1")
def make_optimizer(
    steps: int,
    encoder_rate: float = 6e-5,
    head_rate: float = 1e-3,
    crf_rate: float = 2e-2,
    warmup: float = 0.1,
    weight_decay: float = 0.01,
    beta2: float = 0.99,
    lowest_share: float = 0.0,
    encoder_delay: int = 0,
) -> Optimizer:
    with needs_extra("train"):
        from .optimizer import GroupedAdamW
    return GroupedAdamW(
        encoder_rate=encoder_rate,
        head_rate=head_rate,
        crf_rate=crf_rate,
        steps=steps,
        warmup=warmup,
        weight_decay=weight_decay,
        beta2=beta2,
        lowest_share=lowest_share,
        encoder_delay=encoder_delay,
    )


@registry.readers("spacy_skillspan.Windows.v1")
def make_window_reader(
    path: str,
    encoder: str,
    extra: str | None = None,
    window: int = 160,
    single_share: float = 0.25,
    empty_share: float = 1.0,
    augment: bool = True,
    seed: int = 0,
) -> Reader:
    def read(nlp: Language) -> Iterator[Example]:
        with needs_extra("train"):
            from ..layers.pretrained import tokenizer_json
        windower = Windower(tokenizer_json(encoder), size=window)
        sampler = WindowSampler(windower, single_share, empty_share, augment)
        corpora = [Path(corpus) for corpus in (path, extra) if corpus]
        docs = [doc for corpus in corpora for doc in read_corpus(nlp.vocab, corpus)]
        return sampler.stream(nlp.vocab, docs, seed)

    return read


@registry.readers("spacy_skillspan.Postings.v1")
def make_posting_reader(path: str, every: int = 1) -> Reader:
    return lambda nlp: map(gold_example, islice(read_corpus(nlp.vocab, Path(path)), 0, None, every))


@registry.batchers("spacy_skillspan.batch_by_pieces.v1")
def make_batcher(
    size: int, seed: int = 0, checkpoint: str | None = None, max_windows: int | None = None
) -> Callable:
    def batcher(examples: Iterable[Example]) -> Iterator[list[Example]]:
        done = steps_done(Path(checkpoint) if checkpoint else None)
        for step, batch in enumerate(batch_by_pieces(examples, size, max_windows, seed)):
            yield batch if step >= done else []

    return batcher


@registry.callbacks("spacy_skillspan.checkpoint.v1")
def make_checkpointer(path: str | None = None, seconds: float = 120.0) -> Callable:
    return Checkpointer(Path(path) if path else None, seconds)


@registry.callbacks("spacy_skillspan.start_from.v1")
def make_warm_start(pipeline: str | None = None) -> Callable[[Language], Language]:
    def start_from(nlp: Language) -> Language:
        if pipeline:
            load_weights(nlp, starting_weights(nlp, spacy.load(pipeline)))
        return nlp

    return start_from


@registry.callbacks("spacy_skillspan.record_encoder.v1")
def make_encoder_recorder(name: str) -> Callable[[Language], Language]:
    def record_encoder(nlp: Language) -> Language:
        nlp.meta["encoder"] = name
        return nlp

    return record_encoder


@registry.loggers("spacy_skillspan.ProgressLogger.v1")
def make_logger() -> Callable:
    """spaCy's table of scores, with a progress bar that also reaches a log file."""

    def set_up(nlp: Language, stdout: IO, stderr: IO) -> tuple[Callable, Callable]:
        log_scores, _ = console_logger(progress_bar=False)(nlp, stdout, stderr)
        bar = progress(total=nlp.config["training"]["max_steps"] + 1, unit="step")

        def log_step(info: dict[str, Any] | None) -> None:
            if info and info["losses"]:  # steps skipped on a resume have none
                bar.clear()
                log_scores(info)
            bar.update()

        return log_step, bar.close

    return set_up


__getattr__ = moved_names(__name__)
