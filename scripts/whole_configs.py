"""Write each pipeline's config in full, as stock `spacy train` needs it."""

from pathlib import Path

from wasabi import msg

from spacy_skillspan.cli.running import run_script
from spacy_skillspan.training.run import merge_configs

PIPELINES = (
    "bert jobbert jobspanbert longformer minilm modernbert roberta roberta-large spanbert"
).split()
HEADER = "# Made by scripts/whole_configs.py from base.cfg and {name}.cfg. Edit those instead.\n\n"


def whole_config(configs: Path, name: str) -> str:
    config = merge_configs([configs / "base.cfg", configs / f"{name}.cfg"], {})
    return HEADER.format(name=name) + config.to_str(interpolate=False) + "\n"


def main(configs: Path = Path("configs")) -> None:
    (configs / "whole").mkdir(exist_ok=True)
    for name in PIPELINES:
        (configs / "whole" / f"{name}.cfg").write_text(whole_config(configs, name), "utf-8")
    msg.good(f"Wrote {len(PIPELINES)} configs to {configs / 'whole'}")


if __name__ == "__main__":
    run_script(main)
