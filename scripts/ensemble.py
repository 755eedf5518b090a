"""Join exported pipelines into one that averages their scores."""

from pathlib import Path
from typing import Annotated

import spacy
from typer import Option
from wasabi import msg

from spacy_skillspan.cli.running import run_script
from spacy_skillspan.pipeline.loading import locate
from spacy_skillspan.release.ensemble import join


def main(members: list[str], output: Annotated[Path, Option()]) -> None:
    ensemble = join([spacy.load(locate(member)) for member in members])
    output.parent.mkdir(parents=True, exist_ok=True)
    ensemble.to_disk(output)
    msg.good(f"Joined {len(members)} pipelines into {output}")


if __name__ == "__main__":
    run_script(main)
