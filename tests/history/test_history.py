import csv
import io

import pytest

from tests.support import METRICS


def statuses(repo, *options):
    return [task["status"] for task in repo.aet("history", "--json", *options).json["tasks"]]


def test_the_list_is_newest_first_and_unknown_values_stay_unknown(past):
    report = past.aet("history", "--json").json
    assert [task["status"] for task in report["tasks"]] == ["open", "abandoned", "success", "success", "success"]
    _, abandoned, silent, told, by_hand = report["tasks"]
    assert (told["model_tier"], told["input_tokens"], told["output_tokens"], told["escalated"]) == (
        "cheap",
        1200,
        None,
        False,
    )
    assert silent["model_tier"] is silent["human_fix_required"] is abandoned["duration_minutes"] is None
    assert (by_hand["date"], by_hand["measured"], told["measured"]) == ("2025-03-01", False, True)
    summary = report["summary"]
    assert (summary["success_rate"], summary["human_fixes"]) == (0.75, {"total": 1, "known": 2})
    assert summary["by_tier"]["unknown"]["input_tokens"] == {"total": None, "known": 0}


def test_filters(past):
    assert statuses(past, "--status", "open", "--status", "Abandoned") == ["open", "abandoned"]
    assert len(statuses(past, "--type", "docs")) == len(statuses(past, "--path", "./docs/*.md")) == 1
    assert len(statuses(past, "--until", "2025-03-01")) == 1 and len(statuses(past, "--since", "2025-03-02")) == 4
    assert "No task matches" in past.aet("history", "--path", "nowhere").stdout
    assert "not a date" in past.aet("history", "--since", "yesterday", code=2).output


def test_one_task(past):
    shown = past.aet("history", "explain").stdout
    assert all(words in shown for words in ("Explain prices", "modified  docs/guide.md", "passed", "by Test User"))
    assert past.refuses("history", "../../nothing").codes == past.refuses("history", "20").codes == ["task-unknown"]


def test_text_stays_text_in_a_terminal_and_a_spreadsheet(past):
    assert "\x1b" not in past.aet("history", "--verbose").output + past.aet("history", "hyperlink").output
    text = past.aet("history", "--csv").stdout
    assert text.startswith("\ufeff")
    rows = list(csv.DictReader(io.StringIO(text[1:])))
    assert rows[3]["goal"].startswith("'=HYPERLINK(1);'+2") and "价格" in rows[3]["goal"]
    assert (rows[3]["input_tokens"], rows[3]["output_tokens"]) == ("1200", "")


@pytest.mark.parametrize(
    ("name", "content"),
    [("result.json", "{"), ("result.json", '{"status": []}'), ("approval.json", "{}"), ("metrics.json", b"\xff")],
)
def test_a_damaged_entry_is_named_and_skipped(past, name, content):
    path = f"ai/project/archive/20250301-by-hand/{name}"
    past.write({path: content})
    run = past.aet("history", "--json")
    assert run.problems == [("archive-damaged", path)] and len(run.json["tasks"]) == 4
    run = past.aet("history", "--csv")
    assert path in run.output and path not in run.stdout


def test_odd_values_in_a_hand_written_record_are_unknown(past):
    folder = "ai/project/archive/20250301-by-hand"
    past.patch(
        f"{folder}/metrics.json",
        model_tier=[],
        duration_minutes="soon",
        input_tokens_estimated=10**400,
        unknown_fields=3,
    )
    past.patch(
        f"{folder}/result.json", files_changed=[1, {"file": "a", "reason": 2}], receipt={"commands": 1}, issues="x"
    )
    task = past.aet("history", "by-hand", "--json", "--html", "page.html").json["tasks"][0]
    assert task["model_tier"] is task["duration_minutes"] is task["input_tokens"] is None


def test_nothing_yet(installed):
    assert installed.aet("history", "--json", "--html", "page.html").json["tasks"] == []
    assert "no tasks yet" in installed.read("page.html") and installed.load(METRICS)["task_id"] == ""


def test_the_page_replaces_only_itself(past):
    for _ in range(2):
        past.aet("history", "--html", "out/page.html")
    assert past.refuses("history", "--html", "docs/guide.md").codes == ["file-exists"]


def test_values_as_agents_type_them_and_a_failure_that_was_given_up(past):
    folder = "ai/project/archive/20250301-by-hand"
    past.patch(f"{folder}/metrics.json", model_tier="Strong", duration_minutes="20")
    past.patch(f"{folder}/result.json", status="Partial", files_changed=["lib/a.py"])
    [task] = past.aet("history", "--json", "--path", str(past / "lib")).json["tasks"]
    assert (task["status"], task["model_tier"], task["duration_minutes"]) == ("partial", "strong", 20)
    past.finish("--blocked", "No access", status="blocked")
    past.aet("archive", "--abandon")
    assert statuses(past, "--status", "blocked") == ["blocked"]
