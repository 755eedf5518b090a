"""`skillspan index` and `skillspan link`"""

import json
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from ..errors import SkillSpanError
from .options import AsJson, Encoding, TopK, Workers
from .running import printable, say


def index(
    sources: Annotated[
        list[Path], Argument(help="ESCO's CSV download (zip or folder), or tables of labels.")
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
    taxonomy: Annotated[Path, Option(help="An index from `skillspan index`.")],
    phrases: Annotated[list[str] | None, Argument(help="Default: lines of standard input.")] = None,
    as_json: AsJson = False,
    top_k: TopK = 3,
) -> None:
    """Link bare phrases to a taxonomy's concepts."""
    from ..linking.index import load_index
    from ..linking.linker import Linker

    if not phrases and sys.stdin.isatty():
        raise SkillSpanError("Give phrases as arguments, or pipe them in, one a line.")
    linker = Linker(load_index(taxonomy, threads=1))
    for phrase in phrases or _piped_phrases():
        result = linker.link(phrase, top_k=top_k)
        if as_json:
            typer.echo(json.dumps({"phrase": phrase, **result}))
        elif concept := result["concept"]:
            typer.echo(
                printable(f"{phrase}\t{concept['label']}\t{concept['score']:.2f}\t{concept['uri']}")
            )
        else:
            typer.echo(printable(f"{phrase}\t(no link)"))


def _piped_phrases() -> Iterator[str]:
    try:
        yield from filter(None, (line.decode("utf-8-sig").strip() for line in sys.stdin.buffer))
    except UnicodeDecodeError as error:
        raise SkillSpanError("The phrases are not UTF-8. Convert them, as with iconv.") from error
