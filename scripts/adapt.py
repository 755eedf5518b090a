"""Continue an encoder's pre-training on unlabelled postings."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Annotated

from typer import Argument, Option
from wasabi import msg

from spacy_skillspan import read_postings
from spacy_skillspan.cli.options import Encoding, TextColumns
from spacy_skillspan.cli.running import run_script, say
from spacy_skillspan.corpus.postings import read_sentences
from spacy_skillspan.errors import needs_extra
from spacy_skillspan.extraction.stream import cleaned
from spacy_skillspan.records import Posting
from spacy_skillspan.training.distillation.transfer_set import HeldOut

with needs_extra("train"):
    from spacy_skillspan.training.adaptation.run import Objective, Recipe, adapt


def main(
    postings: Annotated[list[Path], Argument(help="Files or folders, as for `extract`.")],
    encoder: Annotated[str, Option(help="A name or a folder.")],
    output: Annotated[Path, Option(help="The encoder folder to write.")],
    objective: Annotated[Objective, Option(help="JobBERT's, or SpanBERT's.")] = Recipe.objective,
    from_scratch: Annotated[bool, Option(help="Take only the tokenizer and the shape.")] = False,
    epochs: Annotated[float, Option(min=0.001)] = Recipe.epochs,
    batch_size: Annotated[int, Option(min=1)] = Recipe.batch_size,
    window: Annotated[int, Option(min=8, max=508, help="In wordpieces.")] = Recipe.window,
    rate: Annotated[float, Option(min=0)] = Recipe.rate,
    seed: int = Recipe.seed,
    exclude: Annotated[list[Path] | None, Option(help="A corpus to keep out.")] = None,
    text_columns: TextColumns = None,
    sheet: str | None = None,
    encoding: Encoding = "utf-8",
) -> None:
    found = read_postings(
        *postings, text_columns=text_columns or (), sheet=sheet, encoding=encoding, notify=say
    )
    excluded = HeldOut((s.words for corpus in exclude or () for s in read_sentences(corpus)), ())
    recipe = Recipe(encoder, objective, from_scratch, epochs, batch_size, window, rate, seed)
    summary = adapt(texts_of(found), output, recipe, excluded)
    if summary["new_head"]:
        msg.warn(f"{encoder} has no masked-LM head, so the first loss is that of a random one.")
    losses = "{loss_before:.2f} before, {loss_after:.2f} after".format(**summary)
    msg.good(f"Wrote {output}. Held-out loss: {losses}")


def texts_of(postings: Iterable[Posting]) -> Iterator[str]:
    for posting in (cleaned(posting, html=True) for posting in postings):
        if posting.error:
            say(f"Left out {posting.id}: {posting.error}")
        else:
            yield posting.text or ""


if __name__ == "__main__":
    run_script(main)
