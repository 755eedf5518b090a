"""Join exported pipelines into one that averages their scores."""

from pathlib import Path
from typing import Annotated

import spacy
from typer import Option
from wasabi import msg

from spacy_skillspan.cli.running import run_script
from spacy_skillspan.io.replacing import A_PIPELINE, replacing_folder
from spacy_skillspan.pipeline.loading import locate
from spacy_skillspan.release.ensemble import join


def main(
    members: list[str],
    output: Annotated[Path, Option()],
    name: Annotated[str, Option(help="For the results, without 'en_'.")] = "skillspan_ensemble",
) -> None:
    folders = list(map(locate, members))
    with replacing_folder(output, A_PIPELINE, folders) as draft:
        join([spacy.load(folder) for folder in folders], name).to_disk(draft)
    msg.good(f"Joined {len(members)} pipelines into {output}")


if __name__ == "__main__":
    run_script(main)
