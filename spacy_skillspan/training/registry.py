"""The functions that training configs name. spaCy may import this where torch is missing."""

from collections.abc import Callable, Iterable, Iterator
from functools import cache
from itertools import count, islice
from pathlib import Path
from typing import IO, Any

import spacy
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from spacy.training.loggers import console_logger
from spacy.util import registry
from thinc.api import Optimizer

from .._moved import moved_names
from ..corpus.gold import check_gold, group_spans
from ..corpus.postings import _corpus_paths, read_corpus
from ..errors import needs_extra
from ..pipeline.tagger import CrfTagger
from ..progress import progress
from ..tagging.windows import Windower
from .examples import WindowSampler, batch_by_pieces, gold_example
from .resume import Checkpointer, load_weights, steps_done
from .tasks import _match_shape, starting_weights

Reader = Callable[[Language], Iterable[Example]]


@registry.optimizers("spacy_skillspan.AdamW.v1")
def make_optimizer(
    steps: int | str,
    encoder_rate: float = 6e-5,
    head_rate: float = 1e-3,
    crf_rate: float = 2e-2,
    warmup: float = 0.1,
    weight_decay: float = 0.01,
    beta2: float = 0.99,
    lowest_share: float = 0.0,
    encoder_delay: int = 0,
) -> Optimizer:
    """AdamW with three rates, which rise and then fall over the run.

    steps: the length of the run. With 0, and outside `spacy train`, the rates stay at their peak.
    encoder_rate, head_rate, crf_rate: the peak rates of the transformer, of the other layers,
        and of the CRFs' weights.
    warmup: the share of the steps over which the rates rise.
    weight_decay, beta2: as in torch's AdamW.
    lowest_share: the rates at both ends of the run, as a share of their peak.
    encoder_delay: the steps before the transformer starts to learn.
    """
    with needs_extra("train"):
        from .optimizer import GroupedAdamW
    if isinstance(steps, str):
        # nlp.create_optimizer() does not fill in variables such as ${training.max_steps}.
        steps = 0 if steps.startswith("${") else int(steps)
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
    extra: str | list[str] | None = None,
    window: int = 160,
    single_share: float = 0.25,
    empty_share: float = 1.0,
    augment: bool = True,
    seed: int = 0,
) -> Reader:
    """Reads a training corpus as windows of sentences. Each call gives the next epoch.

    path, extra: a `.spacy` file or a folder of them, and another, or a list of others, to mix in.
    encoder, window: the encoder's name, and the most of its wordpieces in a window.
    single_share: the share of windows that are a single sentence.
    empty_share: the share of windows without any span that is kept.
    augment: whether to add commas, names and changes of case, as real postings have them.
    """
    epochs: Iterator[Iterator[Example]] | None = None

    def read(nlp: Language) -> Iterator[Example]:
        nonlocal epochs
        if epochs is None:
            with needs_extra("train"):
                from ..layers.pretrained import tokenizer_json
            windower = Windower(tokenizer_json(encoder), size=window)
            sampler = WindowSampler(windower, single_share, empty_share, augment)
            corpora = _corpus_paths(path, extra)
            docs = [doc for corpus in corpora for doc in read_corpus(nlp.vocab, corpus)]
            _take_gold(nlp, docs)
            epochs = sampler.epochs(nlp.vocab, docs, seed)
        return next(epochs)

    return read


def _take_gold(nlp: Language, docs: list[Doc]) -> None:
    """Cutting windows would hide spans that overlap or lie under another key."""
    for _, pipe in nlp.pipeline:
        if isinstance(pipe, CrfTagger):
            check_gold(docs, pipe.group, pipe.spans_key)
            for doc in docs if pipe.spans_key != pipe.group else ():
                doc.spans[pipe.group] = group_spans(doc, pipe.group, pipe.spans_key)


@registry.readers("spacy_skillspan.Postings.v1")
def make_posting_reader(path: str, every: int = 1) -> Reader:
    """Reads whole postings with their gold tokens and sentences, for scoring.

    path: a `.spacy` file or a folder of them.
    every: take only every so many postings, to save time.
    """
    return lambda nlp: map(gold_example, islice(read_corpus(nlp.vocab, Path(path)), 0, None, every))


@registry.batchers("spacy_skillspan.batch_by_pieces.v1")
def make_batcher(
    size: int, seed: int = 0, checkpoint: str | None = None, max_windows: int | None = None
) -> Callable:
    """Batches of windows of similar length.

    size, max_windows: about this many wordpieces in a batch, and at most this many windows.
    checkpoint: the file of a run that was killed. The batches that it had done are skipped.
    """
    epochs, steps = count(), count()

    @cache
    def done_before() -> int:
        return steps_done(Path(checkpoint) if checkpoint else None)

    def batcher(examples: Iterable[Example]) -> Iterator[list[Example]]:
        for batch in batch_by_pieces(examples, size, max_windows, seed + next(epochs)):
            yield batch if next(steps) >= done_before() else []

    return batcher


@registry.callbacks("spacy_skillspan.checkpoint.v1")
def make_checkpointer(path: str | None = None, seconds: float = 120.0) -> Callable:
    """For `training.before_update`: saves the weights to `path` every `seconds`, and resumes."""
    return Checkpointer(Path(path) if path else None, seconds)


@registry.callbacks("spacy_skillspan.start_from.v1")
def make_warm_start(pipeline: str | None = None) -> Callable[[Language], Language]:
    """For `initialize.after_init`: takes the first weights from a trained `pipeline`."""

    def start_from(nlp: Language) -> Language:
        if pipeline:
            trained = spacy.load(pipeline)
            _match_shape(nlp, trained)
            load_weights(nlp, starting_weights(nlp, trained))
        return nlp

    return start_from


@registry.callbacks("spacy_skillspan.record_encoder.v1")
def make_encoder_recorder(name: str) -> Callable[[Language], Language]:
    """For `training.before_to_disk`: writes the encoder's `name` into the pipeline's meta."""

    def record_encoder(nlp: Language) -> Language:
        nlp.meta["encoder"] = name
        return nlp

    return record_encoder


@registry.loggers("spacy_skillspan.ProgressLogger.v1")
def make_logger() -> Callable:
    """spaCy's table of scores, with a progress bar that also reaches a log file."""

    def set_up(nlp: Language, stdout: IO, stderr: IO) -> tuple[Callable, Callable]:
        log_scores, _ = console_logger(progress_bar=False)(nlp, stdout, stderr)
        steps = nlp.config["training"]["max_steps"]
        bar = progress(total=steps + 1 if steps else None, unit="step")

        def log_step(info: dict[str, Any] | None) -> None:
            if info and info["losses"]:  # steps skipped on a resume have none
                bar.clear()
                log_scores(info)
            bar.update()

        return log_step, bar.close

    return set_up


__getattr__ = moved_names(__name__)
