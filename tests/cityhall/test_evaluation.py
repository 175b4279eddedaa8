import json

import pytest

from cityhall.evaluation.metrics import ndcg_at_10, percentile, recall_at_5
from tests.support.hall import cityhall

CORPUS = {
    "bees": "Bees make honey from nectar. They live in hives.",
    "tin": "Tin is a soft metal. It is mined in Malaysia.",
    "rain": "Rain falls from clouds. It fills the rivers.",
}


@pytest.fixture
def data(tmp_path):
    corpus = [{"id": id, "title": id.title(), "text": text} for id, text in CORPUS.items()]
    asked = [
        {"id": "1", "question": "Who makes honey?", "gold_ids": ["bees"]},
        {"id": "2", "question": "Where is tin mined?", "gold_ids": ["tin", "absent"]},
    ]
    for name in ("scifact", "hotpotqa", "musique", "squad2"):
        (tmp_path / name).mkdir()
        for file, rows in {"corpus": corpus, "queries": asked, "questions": asked}.items():
            (tmp_path / name / f"{file}.jsonl").write_text("\n".join(map(json.dumps, rows)))
    return tmp_path


def evaluate(*arguments):
    result = cityhall("eval", *arguments, "--json")
    assert result.returncode == 0, result.stderr
    return json.loads(result.stdout)


def test_a_document_counts_once_in_ndcg_and_each_passage_takes_a_place_in_recall():
    assert ndcg_at_10(["a", "a", "a", "b", "gold"], {"gold"}) == 0.5
    assert recall_at_5(["a", "a", "a", "a", "x", "y"], {"x", "y"}) == 0.5
    assert percentile(range(1, 101), 0.95) == 95


def test_eval_search_prints_ranking_speed_and_recall(hall, data):
    figures = evaluate("search", "--data", data, "--limit", 1, "--passages", 12)
    assert (figures["queries"], figures["ndcg_at_10"], figures["passages"]) == (1, 1, 3)
    assert set(figures["ndcg_at_10_by_mode"]) == {"graph", "hybrid", "bm25", "vector"}
    large = figures["large_project"]
    assert (large["passages"], large["recall_against_exact"]) == (12, 1)


def test_eval_multihop_prints_recall_with_and_without_the_graph(hall, data):
    musique = evaluate("multihop", "--data", data, "--facts", 1)["musique"]
    assert musique["recall_at_5"]["all"] == musique["recall_at_5_without_graph"]["all"] == 0.75


def test_a_folder_without_the_data_is_named(tmp_path):
    result = cityhall("eval", "search", "--data", tmp_path)
    assert result.returncode == 1
    assert f"Cannot read {tmp_path}/scifact" in result.stderr
