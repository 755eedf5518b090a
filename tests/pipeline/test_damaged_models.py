import shutil

import pytest

from spacy_skillspan import SkillSpanError, load

FILES = ["config.cfg", "meta.json", "vocab/strings.json"]
FILES += [f"skillspan/{name}" for name in ("encoder.onnx", "tokenizer.json", "settings.json")]


@pytest.fixture
def model(root, tmp_path):
    return shutil.copytree(root / "tests" / "releases" / "0.1.0" / "exported", tmp_path / "model")


@pytest.mark.parametrize("share", [0, 0.5])
@pytest.mark.parametrize("name", FILES)
def test_a_file_that_was_cut_short_gets_one_line(model, name, share):
    content = (model / name).read_bytes()
    (model / name).write_bytes(content[: int(share * len(content))])
    with pytest.raises(SkillSpanError, match="^Cannot load the model in .*copy it again.$"):
        load(model, threads=1)


@pytest.mark.parametrize("name", ["meta.json", "skillspan/encoder.onnx"])
@pytest.mark.parametrize("command", ["extract", "evaluate"])
def test_commands_name_the_model_and_write_nothing(cli, root, model, tmp_path, command, name):
    (model / name).write_text("version https://git-lfs.github.com/spec/v1")
    with pytest.raises(SkillSpanError, match="Cannot load the model"):
        cli(command, root / "examples/labels.jsonl", "--model", model, "-o", tmp_path / "out.html")
    assert list(tmp_path.iterdir()) == [model]
