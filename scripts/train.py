"""Train a pipeline from configs, of which each changes the ones before it."""

import json
from pathlib import Path
from typing import Annotated, Any

from spacy.util import dot_to_object, set_dot_to_object
from typer import Option
from wasabi import msg

from spacy_skillspan.cli.running import run_script
from spacy_skillspan.errors import needs_extra
from spacy_skillspan.training.run import ENCODER_SETTING, _is_trained, merge_configs, train
from spacy_skillspan.training.tasks import Tasks

with needs_extra("train"):
    from spacy_skillspan.layers.pretrained import choose_encoder


def main(
    configs: list[Path],
    output: Annotated[Path, Option()],
    train_corpus: Annotated[Path, Option("--train")],
    dev_corpus: Annotated[Path, Option("--dev")],
    encoder: Annotated[str, Option(help="A name or a folder, or 'config'.")] = "config",
    tasks: Annotated[Tasks, Option(help="One shared encoder, or one for each group.")] = "multi",
    seed: int = 0,
    gpu_id: int = -1,
    settings: Annotated[list[str] | None, Option("--set", help="section.key=value")] = None,
) -> None:
    overrides: dict[str, Any] = {
        "paths.train": str(train_corpus),
        "paths.dev": str(dev_corpus),
        "system.seed": seed,
    }
    overrides.update(map(parse_setting, settings or []))
    config = merge_configs(configs, overrides)
    configured = dot_to_object(config, ENCODER_SETTING)
    requested = None if encoder == "config" else encoder
    chosen = choose_encoder(configured, requested or overrides.get(ENCODER_SETTING))
    if not requested and chosen != configured:
        msg.divider("THE DEFAULT ENCODER IS NOT AVAILABLE")
        msg.warn(f"{configured} cannot be downloaded. TRAINING WITH {chosen} INSTEAD.")
    set_dot_to_object(config, ENCODER_SETTING, chosen)
    if _is_trained(config, output, tasks):
        msg.info(f"Kept {output / 'model'}: its settings, its data and the code are unchanged.")
    else:
        msg.good(f"Trained {train(config, output, tasks=tasks, gpu_id=gpu_id)} from {chosen}")


def parse_setting(setting: str) -> tuple[str, Any]:
    name, _, value = setting.partition("=")
    try:
        return name, json.loads(value)
    except ValueError:
        return name, value


if __name__ == "__main__":
    run_script(main)
