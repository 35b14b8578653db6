import re
from pathlib import Path

import pytest

import tankarena

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.M | re.S)


# The blocks of integrations.md need extras, and run with each trainer's own tests.
WITH_CODE = [page for page in PAGES if blocks(page, "python") and page.stem != "integrations"]


@pytest.mark.parametrize("page", WITH_CODE, ids=lambda page: page.name)
def test_the_python_in_a_page_runs_from_top_to_bottom(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("MPLBACKEND", "agg")
    for block in blocks(page, "json"):
        (tmp_path / "crossing.json").write_text(block)
    names = {}
    for block in blocks(page, "python"):
        exec(block, names)
    assert names["tankarena"] is tankarena


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\(([^)#:]+)[#)]", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_every_feature_event_and_rule_is_documented():
    text = "".join(page.read_text("utf-8") for page in PAGES)
    features = [name.rpartition(".")[2] for name in tankarena.BatchEnv("Flags").feature_layout]
    channels = tankarena.BatchEnv("Duel", observation="grid").channels
    names = {*features, *channels, *tankarena.EVENTS, *tankarena.Rules.model_fields}
    assert {name for name in names if f"`{name}`" not in text} == set()
