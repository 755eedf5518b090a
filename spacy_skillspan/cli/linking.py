"""`skillspan index` and `skillspan link`"""

import json
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer import Argument, Option

from ..errors import SkillSpanError
from .options import AsJson, Encoding, Model, OverridesFile, TopK, Workers
from .running import printable, say

if TYPE_CHECKING:
    from ..linking.linker import Linker

Result = dict[str, Any]
_LONGEST_PHRASE = 100_000


def index(
    sources: Annotated[
        list[Path], Argument(help="ESCO's CSV downloads (zips or folders), or tables.")
    ],
    output: Annotated[Path, Option("--output", "-o", help="The index folder to write.")],
    label_column: Annotated[str | None, Option(help="Holds a table's labels.")] = None,
    encoder: Annotated[
        str | None, Option(help="An ONNX sentence encoder's name or folder.")
    ] = None,
    encoding: Encoding = "utf-8",
    workers: Workers = None,
) -> None:
    """Build a taxonomy index, for --taxonomy."""
    from ..cores import available_cores
    from ..linking.embedder import DEFAULT_ENCODER, fetch_embedder
    from ..linking.index import build_index, check_destination
    from ..linking.taxonomy import read_taxonomy

    check_destination(output, [*sources, encoder])
    concepts = read_taxonomy(sources, label_column=label_column, encoding=encoding, notify=say)
    encoder = encoder or DEFAULT_ENCODER
    built = build_index(
        concepts,
        fetch_embedder(encoder, threads=1, notify=say),
        encoder=encoder,
        sources=[source.resolve().name for source in sources],
        workers=workers or available_cores(),
    )
    built.save(output, sources)
    say(f"Indexed {len(concepts):,} concepts in {output}. {built.about.get('credit', '')}".strip())


def link(
    taxonomy: Annotated[Path | None, Option(help="An index from `skillspan index`.")] = None,
    phrases: Annotated[list[str] | None, Argument(help="Default: lines of standard input.")] = None,
    as_json: AsJson = False,
    top_k: TopK = 3,
    overrides: OverridesFile = None,
    sentences: Annotated[
        bool, Option("--sentences", help="Take whole sentences, and rank the concepts of each.")
    ] = False,
    model: Model = None,
) -> None:
    """Say what bare phrases are counted as, and link them to a taxonomy's concepts."""
    from ..items.counting import ItemFinder
    from ..items.overrides import read_overrides
    from ..linking.index import load_index
    from ..linking.linker import Linker

    if not phrases and sys.stdin.isatty():
        raise SkillSpanError("Give phrases as arguments, or pipe them in, one per line.")
    if sentences and taxonomy is None:
        raise SkillSpanError("--sentences ranks a taxonomy's concepts. Give --taxonomy too.")
    if model and not sentences:
        raise SkillSpanError("--model finds the spans of --sentences. Give both, or neither.")
    finder = ItemFinder(read_overrides(overrides) if overrides else None)
    linker = Linker(load_index(taxonomy, threads=1), finder) if taxonomy else None
    lines = map(_checked, phrases or _piped_phrases())
    results: Iterable[Result]
    if linker is None:
        results = ({"phrase": phrase, "items": finder.of_phrase(phrase)} for phrase in lines)
    elif sentences:
        results = _ranked_sentences(linker, lines, model, top_k)
    else:
        results = ({"phrase": phrase, **linker.link(phrase, top_k=top_k)} for phrase in lines)
    for result in results:
        for line in [json.dumps(result)] if as_json else map(printable, _as_text(result)):
            typer.echo(line)


def _ranked_sentences(
    linker: "Linker", sentences: Iterable[str], model: str | None, top_k: int
) -> Iterator[Result]:
    from ..extraction.tagging import SpanFinder

    find_spans = SpanFinder(model, None, top_k, workers=1)
    for sentence in sentences:
        spans = [(span["text"], span["label"].lower()) for span in find_spans(sentence)]
        yield {"sentence": sentence, "candidates": linker.rank_sentence(sentence, spans, top_k)}


def _as_text(result: Result) -> list[str]:
    text = result.get("sentence") or result.get("phrase", "")
    if "sentence" in result or result.get("concept"):
        links = result["candidates"] if "sentence" in result else [result["concept"]]
        return [f"{text}\t{link['label']}\t{link['score']:.2f}\t{link['uri']}" for link in links]
    if "concept" in result:
        return [f"{text}\t(no link)"]
    return [f"{text}\t{' | '.join(item['name'] for item in result['items'])}"]


def _checked(phrase: str) -> str:
    if len(phrase) > _LONGEST_PHRASE:
        raise SkillSpanError(
            f"A line is over the limit of {_LONGEST_PHRASE:,} characters. "
            "For whole postings, use: skillspan extract"
        )
    return phrase


def _piped_phrases() -> Iterator[str]:
    try:
        yield from filter(None, (line.decode("utf-8-sig").strip() for line in sys.stdin.buffer))
    except UnicodeDecodeError as error:
        raise SkillSpanError("The phrases are not UTF-8. Convert them, as with iconv.") from error
