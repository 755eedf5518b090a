import numpy as np
import pytest

from spacy_skillspan import SkillSpanError
from spacy_skillspan.corpus.postings import read_corpus, to_sentences
from spacy_skillspan.evaluation.docs import gold_example
from spacy_skillspan.evaluation.pipelines import predict, score_by_source
from spacy_skillspan.pipeline.segmenter import read_doc
from spacy_skillspan.release.export import export
from spacy_skillspan.training.distillation import teacher
from spacy_skillspan.training.distillation.transfer_set import HeldOut, build_transfer_set


@pytest.fixture(scope="module")
def exported(trained):
    return export(trained, int8=False)


@pytest.fixture(scope="module")
def gold(trained, sample):
    return list(read_corpus(trained.vocab, sample / "train.spacy"))


def test_float32_export_gives_the_spans_and_scores_of_torch(trained, exported, gold, spans_of):
    for text in [doc.text for doc in gold[:6]] + ["• SQL;Java\n\n🚀 review code", ""]:
        ours, theirs = exported(text), trained(text)
        assert spans_of(ours) == spans_of(theirs)
        for name, group in theirs.spans.items():
            assert ours.spans[name].attrs["scores"] == pytest.approx(
                group.attrs["scores"], abs=1e-3
            )


def test_int8_export_is_smaller_and_as_right(trained, exported, gold):
    small = export(trained)
    assert (
        len(small.get_pipe("skillspan").to_bytes())
        < len(exported.get_pipe("skillspan").to_bytes()) / 2
    )
    assert score_by_source(predict(small, gold))["ALL"]["combined"]["f"] > 0.95


def test_the_transfer_set_leaves_held_out_sentences_out(gold):
    secret, quoted = "You tame dragons.", "You negotiate treaties with distant kingdoms."
    runs = build_transfer_set(
        gold=[sentence for doc in gold for sentence in to_sentences(doc)],
        adverts=[secret, "You bake bread."],
        postings=[f"{quoted} You drive vans."],
        names=["Zorblax"],
        held_out=HeldOut([["you", "tame", "dragons"]], [f"id,text\n1,Intro. {quoted.upper()}"]),
        words=2000,
        seed=0,
    )
    words = {word for run in runs for sentence in run for word in sentence}
    assert {"bread", "vans", "Zorblax"} <= words
    assert not {"dragons", "treaties"} & words


def test_labelling_resumes_and_a_student_learns_from_it(
    exported, gold, tmp_path, monkeypatch, make_config, fit
):
    monkeypatch.setattr(teacher, "_RUNS_IN_A_SHARD", 20)
    runs = [[s.words for s in to_sentences(doc)[i : i + 3]] for doc in gold for i in (0, 3, 6)]
    teachers = [exported.get_pipe("skillspan").onnx]
    teacher.label(teachers, runs, tmp_path, workers=2)
    first, second, _ = sorted(tmp_path.glob("*.spacy"))
    written = first.stat().st_mtime_ns
    second.unlink()
    teacher.label(teachers, runs, tmp_path, workers=1)
    assert second.exists() and first.stat().st_mtime_ns == written
    with pytest.raises(SkillSpanError, match="another teacher or text"):
        teacher.label(teachers, runs[1:], tmp_path, workers=1)
    student = fit(make_config(**{"paths.train": str(tmp_path)}))
    assert score_by_source(predict(student, gold))["ALL"]["combined"]["f"] > 0.8


def test_a_student_equal_to_its_teacher_has_no_gradient(trained, exported, tmp_path, monkeypatch):
    monkeypatch.setattr(teacher, "_TEMPERATURE", 1.0)
    words = "You will zxq budgets and Python faults".split()
    teacher.label([exported.get_pipe("skillspan").onnx], [[words]], tmp_path, workers=1)
    (example,) = map(gold_example, read_corpus(trained.vocab, tmp_path))
    tagger = trained.get_pipe("skill")
    scores = tagger.model.predict([trained.get_pipe("transformer")(example.predicted)])
    divergence, ((soft,), _) = tagger.get_loss([example], scores)
    assert divergence == pytest.approx(0, abs=1e-4)
    example.reference.user_data.clear()
    _, ((hard,), _) = tagger.get_loss([example], scores)
    assert np.abs(soft).max() < np.abs(hard).max() / 20


def test_a_mixed_batch_keeps_each_kind_of_label_and_logs_the_loss_it_optimises(
    trained, exported, gold, tmp_path
):
    words = "You will zxq budgets and Python faults".split()
    teacher.label([exported.get_pipe("skillspan").onnx], [[words]], tmp_path, workers=1)
    examples = [gold_example(doc) for doc in (*read_corpus(trained.vocab, tmp_path), gold[0])]
    tagger, rng = trained.get_pipe("skill"), np.random.default_rng(0)
    scores = [rng.normal(size=(len(eg.predicted), 3)).astype("float32") for eg in examples]
    loss, (gradients, _) = tagger.get_loss(examples, scores)
    words_in = [len(read_doc(eg.predicted).words) for eg in examples]
    for place, share in enumerate(np.divide(words_in, sum(words_in))):
        _, ((alone,), _) = tagger.get_loss([examples[place]], [scores[place]])
        assert gradients[place] == pytest.approx(alone * share, abs=1e-6)
    step = 0.02 * np.sign(gradients[0])
    moved, _ = tagger.get_loss(examples, [scores[0] + step, scores[1]])
    assert moved - loss == pytest.approx(np.vdot(gradients[0], step), rel=0.05)
