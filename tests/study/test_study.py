import pandas as pd
import pytest
import spacy
from filelock import FileLock

from spacy_skillspan import SkillSpanError
from spacy_skillspan.corpus.postings import Sentence, to_doc
from spacy_skillspan.study import analysis
from spacy_skillspan.study.grid import Grid
from spacy_skillspan.study.plan import Plan, Run, read_plan
from spacy_skillspan.study.report import write_report
from spacy_skillspan.training.run import merge_configs


@pytest.fixture(scope="module")
def grid(root, sample, tmp_path_factory):
    folder = tmp_path_factory.mktemp("study")
    plan = Plan(
        configs=[root / "configs" / "base.cfg", root / "configs" / "smoke.cfg"],
        settings={"training.max_steps": 12},
        encoders={
            "<i>Tiny": {"settings": {"encoder.name": str(sample / "encoder")}},
            "Absent": {"settings": {"encoder.name": str(folder / "absent")}},
        },
        seeds=[0, 1],
    )
    grid = Grid(plan, sample, folder / "runs")
    grid.train_missing(-1, print)
    write_report(grid, folder / "report")
    return grid


@pytest.fixture
def started(monkeypatch):
    runs = []
    monkeypatch.setattr(Grid, "_train", lambda self, run, gpu_id: runs.append(run.name))
    return runs


def test_the_report_has_every_table_and_figure(grid, page):
    folder = grid.folder.with_name("report")
    figures = {"aso", "f1", "f1-by-length", "predicted-lengths", "span-lengths"}
    assert {path.stem for path in folder.glob("*.png")} == figures
    scores = pd.read_csv(folder / "scores.csv")
    assert len(scores) == 2 * 2 * 3 * 3 and set(scores["seeds"]) == {2}
    assert scores["f1 mean"].max() > 0
    page.goto((folder / "report.html").as_uri())
    assert page.locator("img").count() == len(figures)
    assert "<i>Tiny, single-task" in page.inner_text("table.scores")
    assert "Absent, multi-task\tnot run" in page.inner_text("table.scores")


def test_the_page_is_readable_in_every_view(grid, page, check_views, view):
    page.goto((grid.folder.with_name("report") / "report.html").as_uri())
    check_views()
    scales = """images => Promise.all(images.map(async (image) => {
        await new Promise(requestAnimationFrame);
        await image.decode();
        return image.width / image.naturalWidth;
    }))"""
    for name in ("phone", "print"):
        view(name)
        # The smallest text in a figure is 9 pt, or 12 px.
        assert min(page.locator("img").evaluate_all(scales)) * 12 >= 9, name


def test_only_new_or_changed_runs_are_trained_and_held_ones_are_passed_over(grid, started):
    grid.train_missing(-1, print)
    assert started == []
    more = Grid(grid.plan.model_copy(update={"seeds": [0, 1, 2]}), grid.corpus, grid.folder)
    with FileLock(grid.folder / "i-tiny-single-2.lock"):
        more.train_missing(-1, print)
    assert started == ["i-tiny-multi-2"]
    longer = grid.plan.model_copy(update={"settings": {"training.max_steps": 13}})
    assert list(Grid(longer, grid.corpus, grid.folder).predictions()) == []


def test_scores_by_seed_and_by_length():
    tags = {"skill": [1, 2, 0, 1], "knowledge": [0, 1, 0, 0]}
    corpus = {"test": [to_doc(spacy.blank("en").vocab, [Sentence(list("abcd"), tags)])]}
    perfect = [[0, "skill", 0, 2], [0, "skill", 3, 4], [0, "knowledge", 1, 2]]
    flawed = [[0, "skill", 0, 1], [0, "skill", 3, 4]]
    runs = [(Run("E", "multi", seed), {"test": s}) for seed, s in enumerate([perfect, flawed])]
    matches = analysis.match(corpus, runs)
    summary = analysis.over_seeds(analysis.run_scores(matches), ["source", "group"]).iloc[0]
    assert (summary["source"], summary["group"]) == ("ALL", "combined")
    assert summary["precision mean"] == 75 and summary["f1 mean"] == pytest.approx(70)
    assert summary["f1 std"] == pytest.approx(60 / 2**0.5)
    by_length = analysis.scores_by_length(matches).set_index(["group", "length"])["f1 mean"]
    assert by_length["skill"].tolist() == pytest.approx([(100 + 200 / 3) / 2, 50])
    assert analysis.corpus_statistics(corpus)["overlapping"].tolist() == [1]


def test_aso_tells_a_better_system_and_corrects_for_the_number_of_pairs(monkeypatch):
    monkeypatch.setattr(analysis, "BOOTSTRAPS", 100)
    f1 = {"high": [60, 62, 63, 65, 66], "low": [58, 59, 61, 62, 67]}
    alone = analysis.aso_matrix(f1)
    among_more = analysis.aso_matrix(f1 | {"lowest": [40, 41, 42, 43, 44], "one seed": [50]})
    assert among_more.loc["high", "lowest"] < 0.05 and among_more.loc["lowest", "high"] > 0.95
    assert alone.loc["high", "low"] < among_more.loc["high", "low"]
    assert "one seed" not in among_more


def test_the_shipped_plans_name_real_configs_and_settings(root, monkeypatch):
    monkeypatch.chdir(root)
    plans = {path.stem: read_plan(path) for path in (root / "configs" / "studies").iterdir()}
    for plan in plans.values():
        for recipe in plan.encoders.values():
            merge_configs(plan.configs + recipe.configs, plan.settings | recipe.settings)
    assert (len(plans["paper"].runs), len(plans["small"].runs)) == (50, 20)


@pytest.mark.parametrize("content", ["seeds: [0", "seed: [0]", "seeds: []\nencoders: {A: {}}", ""])
def test_a_bad_plan_gets_a_clear_error(tmp_path, content):
    (tmp_path / "plan.yml").write_text(content)
    with pytest.raises(SkillSpanError, match="is no study plan"):
        read_plan(tmp_path / "plan.yml")
