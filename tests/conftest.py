import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import spacy
from hypothesis import settings

import spacy_skillspan
from spacy_skillspan.corpus.postings import read_corpus, write_corpus
from spacy_skillspan.corpus.skillspan import SPLITS, read_split
from spacy_skillspan.training.run import merge_configs

ROOT = Path(__file__).parent.parent
VIEWS = {
    "desktop": (1200, {}),
    "phone": (390, {}),
    "dark": (1200, {"color_scheme": "dark"}),
    "forced": (1200, {"color_scheme": "dark", "forced_colors": "active"}),
    "print": (700, {"media": "print", "color_scheme": "dark"}),  # A4, less its margins
}

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def root():
    return ROOT


@pytest.fixture(scope="session")
def nlp():
    return spacy_skillspan.load(threads=1)


@pytest.fixture(scope="session")
def sample(tmp_path_factory):
    """A folder with the sample corpus as DocBins, and a tiny encoder for it."""
    from spacy_skillspan.layers.tiny import make_tiny_encoder

    folder = tmp_path_factory.mktemp("sample")
    files = {path.name: path for path in (ROOT / "corpus" / "sample").iterdir()}
    vocab = spacy.blank("en").vocab
    for split in SPLITS:
        write_corpus(read_split(vocab, files, split), folder / f"{split}.spacy")
    words = [token.text for doc in read_corpus(vocab, folder / "train.spacy") for token in doc]
    make_tiny_encoder(words, folder / "encoder")
    return folder


@pytest.fixture(scope="session")
def make_config(sample):
    def make(*configs, **overrides):
        paths = [ROOT / "configs" / f"{name}.cfg" for name in ("base", *configs, "smoke")]
        defaults = {
            "paths.train": str(sample / "train.spacy"),
            "paths.dev": str(sample / "dev.spacy"),
            "encoder.name": str(sample / "encoder"),
        }
        return merge_configs(paths, defaults | overrides)

    return make


@pytest.fixture(scope="session")
def fit():
    """`spacy train` in this process."""
    from spacy.training.initialize import init_nlp
    from spacy.training.loop import train

    return lambda config: train(init_nlp(config))[0]


@pytest.fixture(scope="session")
def trained(make_config, fit):
    return fit(make_config(**{"corpora.train.augment": False}))


@pytest.fixture(scope="session")
def spans_of():
    return lambda doc: {g: [(s.start_char, s.end_char) for s in doc.spans[g]] for g in doc.spans}


@pytest.fixture(scope="session")
def cli():
    """Runs `skillspan` in this process. A SkillSpanError is raised, where the command prints it."""
    from typer.testing import CliRunner

    from spacy_skillspan.cli.main import app

    return lambda *arguments, **options: CliRunner().invoke(
        app, list(map(str, arguments)), catch_exceptions=False, **options
    )


@pytest.fixture(scope="session")
def taxonomy(cli, tmp_path_factory):
    """A small index. It downloads the default sentence encoder."""
    folder = tmp_path_factory.mktemp("taxonomy") / "index"
    cli("index", ROOT / "examples" / "taxonomy.csv", "-o", folder)
    return folder


@pytest.fixture(scope="session")
def program():
    """Finds a program. Without it a test is skipped, except in CI, where it fails."""

    def find(name):
        if path := shutil.which(name):
            return path
        return (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{name} is not on PATH")

    return find


@pytest.fixture
def page(program):
    """A Chromium page. It fails the test on a dialog, a script error or a request to elsewhere."""
    from playwright.sync_api import sync_playwright

    executable = program(os.environ.get("CHROMIUM", "chromium"))
    faults = []

    def allow_only_ours(route):
        if route.request.url.startswith(("file:", "http://127.0.0.1:")):
            route.continue_()
        else:
            faults.append(route.request.url)
            route.abort()

    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=executable).new_page()
        page.route("**/*", allow_only_ours)
        page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
        page.on("pageerror", lambda error: faults.append(error))
        yield page
    assert not faults


@pytest.fixture
def view(page):
    """Shows the page in one of VIEWS, and returns what is then unreadable or out of reach."""

    def show(name):
        settings = {"media": "screen", "color_scheme": "light", "forced_colors": "none"}
        width, changes = VIEWS[name]
        page.set_viewport_size({"width": width, "height": 900})
        page.emulate_media(**settings | changes)
        return page.evaluate((ROOT / "tests" / "page_faults.js").read_text())

    return show


@pytest.fixture
def check_views(view):
    """Asserts that the page, as it stands, is readable in every view."""

    def check():
        assert {name: faults for name in VIEWS if (faults := view(name))} == {}
        view("desktop")

    return check


@pytest.fixture(scope="session")
def start_server():
    """Starts `skillspan serve` on a free port, and gives its process and its address."""
    processes = []

    def start(*options, **environment):
        command = [
            sys.executable,
            "-m",
            "spacy_skillspan",
            "serve",
            "--port",
            "0",
            *map(str, options),
        ]
        process = subprocess.Popen(
            command, stderr=subprocess.PIPE, text=True, env=os.environ | environment
        )
        processes.append(process)
        address = next(line for line in process.stderr if line.startswith("Serving")).split()[-1]
        return process, address

    yield start
    for process in processes:
        process.kill()
        process.communicate()


@pytest.fixture(scope="session")
def server(start_server, taxonomy):
    return start_server("--taxonomy", taxonomy)[1]
