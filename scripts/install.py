"""Build the library's wheel beside a pipeline's wheel, and install the pipeline."""

import hashlib
import subprocess
import sys
from importlib.metadata import distributions
from pathlib import Path

from wasabi import msg

from spacy_skillspan.cli.running import run_script
from spacy_skillspan.release.wheels import build_library_wheel


def main(wheel: Path) -> None:
    msg.good(f"Library wheel: {build_library_wheel(Path.cwd(), wheel.parent)}")
    checksum = hashlib.sha256(wheel.read_bytes()).hexdigest()
    installed = distributions(name=wheel.name.split("-")[0])
    if any(checksum in (package.read_text("direct_url.json") or "") for package in installed):
        msg.info(f"Skipping {wheel.name}: it is installed")
        return
    # No index is asked: the name spacy-skillspan is not ours on any.
    options = ["--quiet", "--no-deps", "--no-index", "--force-reinstall"]
    subprocess.run([sys.executable, "-m", "pip", "install", *options, str(wheel)], check=True)
    msg.good(f"Installed {wheel.name}")


if __name__ == "__main__":
    run_script(main)
