"""The report's scripts are run on the original files, and must print the report's numbers."""

import ast
import html
import io
import re
from dataclasses import replace

import openpyxl
import pandas as pd
import pytest

from hazardlab.core.datasets.survival import read_study
from hazardlab.core.reading import Choices
from hazardlab.core.reading.decisions import topic_of
from hazardlab.tests.locations import REFERENCE
from hazardlab.tests.redone import Case
from hazardlab.tests.rscript import Script, run_r
from hazardlab.ui.report.document import report_html
from hazardlab.ui.report.scripts.literals import python, r_text

FILES = REFERENCE / "files"
CLEAN = pd.read_csv(FILES / "clean.csv")
DATES = pd.read_csv(FILES / "month-names.csv", parse_dates=["randomised", "seen"])
USUAL = Choices("days", "died", group="arm")
DATED = Choices("seen", "status", "randomised", ["Dead"], "arm")
NASTY = [
    '"); system("echo hi',
    "it's `x` \\ {y} %s \\u0041 # \\",
    "</script></code></pre><img src=x>",
    "Größe 年齢 😀",
    "a\nb fit_cox( tidy",
]


def sample(name, choices=USUAL, **changes):
    return Case(name, (FILES / name).read_bytes(), replace(choices, **changes))


def saved(frame, choices=USUAL, *, cuts=(), form=None, **changes):
    frame.to_csv(content := io.BytesIO(), index=False, **(form or {}))
    return Case("data.csv", content.getvalue(), replace(choices, **changes), cuts=cuts)


def workbook():
    """It has a title, merged and hidden cells, dates, an error, a total and a second sheet."""
    book, frame = openpyxl.Workbook(), DATES.sort_values("arm")
    sheet = book.create_sheet('My "trial" #2')
    book.active.append(["notes", "here"])
    for row in [["A title"], [], list(frame), *frame.to_numpy().tolist(), ["Total", "", "", "n"]]:
        sheet.append(row)
    sheet.merge_cells("B4:B43")
    sheet.row_dimensions[9].hidden = True
    sheet["D20"] = "#DIV/0!"
    book.save(content := io.BytesIO())
    return Case("a.xlsx", content.getvalue(), replace(DATED, skip_rows=["hidden"]), sheet.title)


def stata():
    frame = CLEAN.assign(dose=(0.1 * (CLEAN.index % 3)).astype("f4"))
    frame.to_stata(content := io.BytesIO())
    choices = replace(USUAL, covariates=["dose"], references={"dose": "0.1"})
    return Case("a.dta", content.getvalue(), choices)


def nasty():
    time, event, group, covariate, stratum = NASTY
    frame = pd.DataFrame(
        {
            time: CLEAN["days"],
            event: CLEAN["died"].map({1: NASTY[0], 0: NASTY[1]}),
            group: [*NASTY[:4]] * 20,
            covariate: CLEAN["age"],
            stratum: [NASTY[4]] * 40 + ["NULL or not"] * 40,
        }
    )
    choices = Choices(time, event, None, NASTY[:1], group, [covariate], strata=[stratum])
    return replace(saved(frame, choices, cuts=(300,)), name='a"); q("no\n\\ {é}#`<b>.csv')


def answered_on_the_page():
    """Each column has its own decimal mark, and a word among numbers makes a category."""
    frame = CLEAN.assign(
        days=CLEAN["days"].map("1,{:03}".format),
        age=CLEAN["age"].map("1,{:03}".format),
        stage=["1", "2", "2", "1", "X"] * 16,
        died=CLEAN["died"].mask(CLEAN.index < 12, 2),
    )
    answers = {
        ("event-value", "died"): "1",
        ("competing-value", "died", "0"): "censored",
        ("competing-value", "died", "2"): "competing",
        ("decimal", "days"): "comma",
        ("decimal", "age"): "point",
        ("categorical", "stage", "X"): "category",
        ("reference", "arm"): "Drug",
    }
    answers = {topic_of(*topic): (answer,) for topic, answer in answers.items()}
    return saved(frame, covariates=["age", "stage"], ask_statuses=True, answers=answers)


def messy_text():
    frame = CLEAN.assign(
        arm=["Thé", "drug ", "The\u0301", "Drug\u200b"] * 20,
        days=(CLEAN["days"] * 10.5).map(lambda x: f"{x:,.1f}".replace(",", "\u00a0")),
        note=["5@ tall", "a; b", "two\nlines", ""] * 20,
    )
    case = saved(frame, form={"sep": ";"})
    text = "A title\n\n" + case.content.decode().replace("@", '"')
    return replace(case, content=text.replace("\n", "\r\n").encode("utf-16"))


def messy_dates():
    styles = ["%A, %d of %B %Y", "%d/%m/%y", "%Y-%m-%dT%H:%M+02:00", "%b %d %Y 3:30 pm", "%Y%m%d"]
    seen = [day.strftime(styles[i % 5]) for i, day in enumerate(DATES["seen"])]
    return saved(DATES.assign(seen=seen), DATED, dates="dmy")


def dated_rows():
    heart = read_study("heart")
    begun = pd.Timestamp("1970-01-01") + pd.to_timedelta(7 * heart["id"], "D")
    frame = heart.assign(
        start=begun + pd.to_timedelta(heart["start"], "D"),
        stop=begun + pd.to_timedelta(heart["stop"], "D"),
        id=heart["id"].astype(str).mask(heart.index == 3, "003"),
        age=heart["age"].mask(heart.index == 4),
    )
    choices = Choices("stop", "event", group="surgery", covariates=["age", "transplant"])
    return saved(frame, choices, id="id", entry="start", origin="own", spellings={"id": "merge"})


def competing_on_the_scale_of_age():
    mgus = read_study("mgus2")[:400]
    frame = mgus.assign(
        exit=mgus["age"] + mgus["ptime"] / 12, end=mgus["pstat"].where(mgus["pstat"] == 1, 2)
    )
    frame.loc[(mgus["pstat"] == 0) & (mgus["death"] == 0), "end"] = 0
    choices = Choices("exit", "end", event_values=["1"], group="sex", covariates=["hgb"])
    return saved(frame, choices, entry="age", competing_values=["2"])


CASES = {
    "covariates and periods": lambda: saved(CLEAN, covariates=["age"], cuts=(150, 400.5)),
    "no group": lambda: sample("clean.csv", group=None),
    "french": lambda: sample("french.csv", Choices("durée", "état", None, ["Décédé"], "traité")),
    "comments": lambda: sample("comment-rows.tsv"),
    "row names": lambda: sample("r-write-table.txt", strata=["band"]),
    "month names": lambda: sample("month-names.csv", DATED),
    "a code": lambda: sample("age-999.csv", covariates=["age"], missing=["999"]),
    "NA is a level": lambda: sample("region-na.csv", not_missing=["NA"]),
    "repeats": lambda: sample("repeated-people.csv", skip_rows=["duplicates"]),
    "filled": lambda: sample(
        "two-time-columns.csv", time="days_to_death", fill_time="days_to_last_visit"
    ),
    "no header": lambda: replace(
        sample("no-header.csv", Choices("column4", "column3", None, ["dead"], "column2")),
        header_row=0,
    ),
    "labels": lambda: sample("labels.dta", covariates=["site"]),
    "old workbook": lambda: sample("merged-and-hidden.xls", skip_rows=["hidden"]),
    "a group with no events": lambda: saved(
        pd.read_csv(REFERENCE / "arm-without-events.csv"), cuts=(200,)
    ),
    "the group is a stratum": lambda: saved(CLEAN, covariates=["age"], strata=["arm"]),
    "frailty": lambda: saved(
        read_study("kidney"), Choices("time", "status", None, (), "sex", ["age"]), id="id"
    ),
    "recurrent": lambda: saved(
        pd.read_csv(REFERENCE / "cgd.csv")[:90],
        Choices("tstop", "status", group="treat", id="id", entry="tstart"),
        cuts=(150,),
    ),
    **{
        each.__name__: each
        for each in (
            *(workbook, stata, nasty, answered_on_the_page, messy_text, messy_dates),
            *(dated_rows, competing_on_the_scale_of_age),
        )
    },
}


@pytest.mark.parametrize("name", CASES)
def test_python_prints_the_reports_numbers(name):
    case = CASES[name]()
    case.check_python()
    assert "answers" not in case.python


def test_r_prints_the_reports_numbers(subtests):
    cases = {name: make() for name, make in CASES.items()}
    outputs = run_r(*(case.r for case in cases.values()))
    for (name, case), output in zip(cases.items(), outputs, strict=True):
        with subtests.test(name):
            case.check_r(output)


def test_another_file_stops_both_scripts():
    case, fewer = saved(CLEAN), saved(CLEAN[:-1]).content
    said = r"There are 79 rows(,| and) 5\d events, but the report has 80 rows(,| and) 54 events"
    with pytest.raises(SystemExit, match=said):
        case.run_python(fewer)
    with pytest.raises(AssertionError, match=f"R stopped: {said}"):
        run_r(Script(case.r.text, {case.name: fewer}))


def test_a_script_does_not_grow_with_the_data():
    small = CLEAN.drop(columns="patient").assign(site=CLEAN.index % 2)
    large = pd.concat([small] * 20, ignore_index=True).assign(site=lambda d: d.index % 300)
    one, other = (saved(frame, strata=["site"], cuts=(200,)) for frame in (small, large))
    assert len(other.r.text) < len(one.r.text) + 50
    assert len(other.python) < len(one.python) + 50


def test_names_are_only_ever_in_strings():
    """With its strings blanked, a script is what it would be under any other names."""
    case = nasty()
    strings = r'"(?:[^"\\\n]|\\.)*"'
    for script in (case.python, case.r.text):
        assert not re.search("system|script>|img|Größe|`x`|{y}", re.sub(strings, "", script))
    assert case.r.text.isascii()
    texts = [*NASTY, "\r\t\x1b\u2028\u202e", "", "\\"]
    assert [ast.literal_eval(python(text)) for text in texts] == texts
    lines = (f'cat("{i}:", 0, utf8ToInt({r_text(text)}), "\\n")' for i, text in enumerate(texts))
    (output,) = run_r(Script("\n".join(lines)))
    assert list(output.numbers.values()) == [[0, *map(ord, text)] for text in texts]


def test_the_report_ends_with_the_scripts_as_text():
    case = nasty()
    horizon, periods = case.settings
    page = report_html(case.analysis, case.name, horizon, periods=periods)
    page = page[page.index("<main") : page.index("</main>")]
    scripts = re.findall(r'<code class="language-\w+">([^<]*)</code></pre>', page)
    assert list(map(html.unescape, scripts)) == [case.python, case.r.text]
    assert not re.search("<img|</script|<b>\\.csv", page)
    assert page.rindex("<h2") > page.index("A draft of your methods") > page.index("understood")
