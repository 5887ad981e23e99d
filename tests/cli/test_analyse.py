"""`hazardlab analyse`, and the report for data that leave little to analyse."""

import json
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest
from pytest import approx

from hazardlab.cli.findings import as_json, as_text
from hazardlab.core.analysis import Analysis
from hazardlab.core.reading import Choices, prepare, read_table
from hazardlab.tests.locations import REFERENCE
from hazardlab.ui.report.document import report_html

OUTCOME = ["--time", "time", "--event", "event"]


def analyse(path, *options):
    command = [Path(sys.executable).with_name("hazardlab"), "analyse", path, *options]
    return subprocess.run(
        command, capture_output=True, encoding="utf-8", cwd=path.parent, check=False
    )


def test_json_holds_rs_answers():
    r = json.loads((REFERENCE / "r_regressions.json").read_text())["lung"]
    covariates = "age,ph.ecog,ph.karno,pat.karno,meal.cal,WT.LOSS"
    options = [*OUTCOME, "--group", "sex", "--covariates", covariates, "--json"]
    result = json.loads(analyse(REFERENCE / "lung.csv", *options).stdout)
    assert (result["n"], result["events"]) == (168, 121)
    for key in ("coef", "se"):
        assert [row[key] for row in result["cox"].values()] == approx(r["cox"][key], rel=1e-6)
    assert result["proportional_hazards"]["global"]["p"] == approx(r["cox"]["score_p"][-1])
    assert len(result["selected"]) == 4


def test_an_arm_without_events_is_not_pooled_with_the_reference():
    options = ["--time", "days", "--event", "died", "--group", "arm", "--json"]
    result = json.loads(analyse(REFERENCE / "arm-without-events.csv", *options).stdout)
    assert result["cox"]["arm=B"]["hazard_ratio"] == approx(1)
    assert re.search("No one with arm=C has an event.* links no other", result["reading"][1])
    assert list(result["not_estimable"]) == ["arm=C"]
    assert result["selected"]["hare_free"] == result["selected"]["hare_proportional"] == []


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("plus-minus.csv", []),
        ("cnsr.csv", ["--event", "CNSR"]),
        ("two-time-columns.csv", ["--time", "days_to_death"]),
        ("repeated-people.csv", []),
    ],
)
def test_a_question_is_one_line_and_one_of_its_options_gives_the_clean_result(name, options):
    path = REFERENCE / "files" / name
    options = ["--time", "days", "--event", "died", "--group", "arm", "--json", *options]
    (line,) = analyse(path, *options).stderr.splitlines()
    ways = line.partition("Say so with ")[2].removesuffix(".").split(" or ")
    answer = ways[-1] if name == "plus-minus.csv" else ways[0]
    result = json.loads(analyse(path, *options, *shlex.split(answer)).stdout)
    assert (result["n"], result["log_rank"]["p"]) == (80, approx(0.01267, abs=5e-6))
    written = len(path.read_text().splitlines())
    assert 80 + sum(result["dropped"].values()) == result["rows"] == written - 1


def test_the_report_names_the_sheet_the_columns_and_what_was_done(tmp_path):
    frame = pd.read_csv(REFERENCE / "files" / "month-names.csv")
    frame.loc[0, "arm"], frame.loc[1, "arm"] = "control", "#REF!"
    frame.to_excel(path := tmp_path / "a.xlsx", sheet_name="Cohort 2", startrow=1, index=False)
    options = "--start randomised --time seen --event status --event-value dead --group arm"
    printed = analyse(path, *options.split(), "--report", "out.html").stdout
    assert "To overrule that: --spellings arm=keep" in printed
    for fact in (
        "The sheet is “Cohort 2”",
        "days from randomised to seen",
        "An event, by status: Dead",
        "Rows dropped as they have no value for “arm”: 1",
        "the spellings “Control”, “control”. They are one level",
    ):
        assert fact in printed
        assert fact in (tmp_path / "out.html").read_text(encoding="utf-8")


def test_a_bug_keeps_its_traceback():
    code = (
        "from hazardlab import cli; from hazardlab.core import analysis; "
        "analysis.fit_cox = lambda data, strata: data.time + [1, 2]; cli.main()"
    )
    command = [sys.executable, "-c", code, "analyse", REFERENCE / "lung.csv", *OUTCOME]
    result = subprocess.run(command, capture_output=True, text=True)
    assert (result.returncode, result.stdout) == (1, "")
    assert re.search(r"(?s)^Traceback.*ValueError: operands", result.stderr)


def test_the_report_is_written_though_no_one_reads_the_output(tmp_path):
    report = tmp_path / "report.html"
    command = [Path(sys.executable).with_name("hazardlab"), "analyse", REFERENCE / "lung.csv"]
    with subprocess.Popen([*command, *OUTCOME, "--report", report], stdout=subprocess.PIPE) as run:
        run.stdout.close()
    assert "What was understood" in report.read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        (
            "time,event\n1,2\n2,1\n",
            [],
            "“1” \\(1\\), “2” \\(1\\).*--event-value 1 or --event-value 2",
        ),
        ("s,time,event\n1/2/2020,3/4/2020,1\n", ["--start", "s"], "--dates dmy or --dates mdy"),
        ("time,event\n1,1\n", ["--horizon", "5"], "--horizon must be from 0 to 1"),
        ("time,event\n1,1\n", ["--report", "data.csv"], "would overwrite the data"),
        (None, [], "No such file"),
    ],
)
def test_a_problem_is_one_line(tmp_path, content, options, message):
    if content:
        (tmp_path / "data.csv").write_text(content)
    result = analyse(tmp_path / "data.csv", *OUTCOME, *options)
    assert (result.returncode, result.stdout, result.stderr.count("\n")) == (1, "", 1)
    assert re.search(message, result.stderr)


@pytest.mark.parametrize(
    ("rows", "said"),
    [
        ([(t, t in (5, 18), t % 2, t % 7) for t in range(1, 31)], "needs at least 10 events"),
        ([(t, False, t % 2, t % 7) for t in range(1, 31)], "There are no events"),
        ([(t, t % 3 > 0, t % 2, t % 3 > 0) for t in range(1, 31)], "x has no estimate"),
        ([(t, True, 1, 5) for t in range(1, 31)], "same for everyone"),
        ([(0, True, t % 2, t) for t in range(12)], "every time is 0"),
        ([(3, t % 3 > 0, t % 2, t) for t in range(30)], "two or more times"),
        ([(t * 1e-7, t % 2 > 0, t % 2, t % 5 * 1e9) for t in range(1, 40)], "No one with g=0 has"),
        ([(1, True, 0, 0)], "association and not cause"),
    ],
)
def test_awkward_data_are_explained_and_still_reported(rows, said):
    content = "t,e,g,x\n" + "".join(f"{t},{e},{g},{x * 1}\n" for t, e, g, x in rows)
    choices = Choices("t", "e", group="g", covariates=["x"])
    analysis = Analysis(prepare(read_table(content.encode(), "data.csv"), choices))
    horizon = analysis.longest_horizon
    assert said in as_text(analysis, horizon)
    assert json.loads(json.dumps(as_json(analysis, horizon), allow_nan=False))["n"] == len(rows)
    words = report_html(analysis, "data.csv", horizon).partition("</main>")[0]
    assert said in words
    assert not re.search(r"\bnan\b", words.partition("<main")[2])
