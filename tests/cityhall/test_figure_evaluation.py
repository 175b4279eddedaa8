from cityhall.evaluation.claims import Report
from cityhall.evaluation.figures import evaluate
from cityhall.evaluation.trial import Trial

TABLE = [["In thousands", "2019", "2018"], ["Tents", "1,340", "1,215"], ["Vans", "877", "652"]]


def test_true_and_false_claims_are_put_to_the_api(api, tmp_path):
    report = Report(
        id="a",
        context_id="a",
        context="\n".join(map(" | ".join, TABLE)),
        table=TABLE,
        question="What was the change in tents?",
        answer=125,
        scale="thousand",
        derivation="1,340-1,215",
    )
    (tmp_path / "tatqa").mkdir()
    (tmp_path / "tatqa" / "questions.jsonl").write_text(report.model_dump_json())
    rates = evaluate(Trial(api, None, background=False), tmp_path, None)["all"]

    assert rates["true_flagged"] == 0
    assert rates["altered_caught"] == rates["wrong_row_or_year_caught"] == 1
