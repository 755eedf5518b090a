from spacy_skillspan.context.classifier import SECTIONS, LineClassifier
from spacy_skillspan.training.sections import Example, fit, headed_lines, posting_lines


def test_headings_label_their_lines_until_the_layout_changes():
    text = "Hello there.\n\nDuties\n- Fix pumps\n- Order parts\n\nWe are Acme.\n\nPerks: Free lunch"
    labelled = [(e.line.strip(), e.section) for e in headed_lines(text, posting_lines(text), 1)]
    assert labelled == [
        ("Fix pumps", "duties"),
        ("Order parts", "duties"),
        ("Free lunch", "benefits"),
    ]


def test_a_fitted_classifier_is_saved_whole_and_never_sees_held_out_lines(tmp_path):
    examples = [Example(f"{name} {word}", name, 1) for name in SECTIONS for word in "abcdefgh"]
    secrets = [Example(f"secret {word}", "duties", 1) for word in "abcd"]
    assert "secret" in fit(examples + secrets).rows
    with (tmp_path / "model.npz").open("wb") as file:
        fit(examples + secrets, [example.line.upper() for example in secrets]).save(file)
    loaded = LineClassifier.load(tmp_path / "model.npz")
    assert "secret" not in loaded.rows
    assert loaded.probabilities(SECTIONS).argmax(axis=1).tolist() == [0, 1, 2, 3, 4]
