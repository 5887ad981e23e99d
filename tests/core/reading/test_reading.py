"""Files as people save them give the result of a clean one, or a message that names the cause."""

import io
import zipfile
from dataclasses import replace

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from hazardlab.core import fit_cox, kaplan_meier
from hazardlab.core.reading import AmbiguousFileError, Choices, prepare, read_table
from hazardlab.tests.locations import REFERENCE

CLEAN = pd.DataFrame(
    {
        "time": [1.5, 2.25, 1300.0, 4.0, 5.0, 6.0],
        "status": [1, 0, 1, 1, 0, 1],
        "arm": ["None", "Thé vert", "None", "NA-1", "Thé vert", "NA-1"],
        "weight": [70.5, -0.25, 81.0, 64.0, 90.125, 55.0],
    }
)
CHOICES = Choices("time", "status", covariates=["arm", "weight"])
CSV = CLEAN.to_csv(index=False, lineterminator="\n")
EUROPEAN = CLEAN.to_csv(index=False, sep=";", decimal=",", lineterminator="\r\n")
D = "t,e,x\n1,{0},0\n2,{1},1\n3,{0},0\n4,{0},1\n5,{1},1\n6,{0},0\n"


def load(content, choices=CHOICES, name="data.csv", **options):
    content = content.encode() if isinstance(content, str) else content
    return prepare(read_table(content, name, **options), choices)


def saved(write, **options):
    buffer = io.BytesIO()
    write(buffer, **options)
    return buffer.getvalue()


def workbook(**sheets):
    book = openpyxl.Workbook()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    return saved(book.save)


ROWS = [list(CLEAN.columns), *CLEAN.to_numpy().tolist()]
QUOTED = CLEAN.assign(arm='"' + CLEAN["arm"] + '"')
FILES = {
    "clean": CSV,
    "tabs": CSV.replace(",", "\t"),
    "bars": CSV.replace(",", "|"),
    "semicolons and decimal commas": EUROPEAN,
    "thousands": EUROPEAN.replace("1300,0", "1.300,0"),
    "quoted thousands": CSV.replace("1300.0", '"1,300.0"'),
    "byte-order mark": CSV.encode("utf-8-sig"),
    "Windows": EUROPEAN.encode("cp1252"),
    "UTF-16": CSV.replace(",", "\t").encode("utf-16"),
    "old Mac line ends": CSV.replace("\n", "\r"),
    "title": "Results of the trial\nExported on 3 May, by the data team\n\n" + CSV,
    "title from Excel": "sep=;\nTrial results;;;\nSite;12;;\n;;;\n" + EUROPEAN,
    "empty rows": CSV.replace("\n", "\n\n,,,\n"),
    "stray spaces": CSV.replace(",", " ,\u00a0 "),
    "header case": CSV.replace("time,status", "TIME,Status"),
    "trailing delimiter": CSV.replace("\n", ",\n"),
    "a stray NUL": CSV.replace("None", "No\0ne"),
    "real minus": CSV.replace("-0.25", "−0.25"),
    "repeated header": CSV.replace("4.0,1", CSV.splitlines()[0] + "\n4.0,1", 1),
    "totals": CSV + "Total,4,,361\n",
    "R's write.csv": CLEAN.to_csv(),
    "R's write.table": CLEAN.to_csv(sep=" ", index_label=False),
    "aligned with spaces": QUOTED.to_string(index=False),
    "aligned, under a title": "Results of our trial\n\n" + QUOTED.to_string(index=False),
    "spaces, under a title with a comma": "Trial 7, final\n" + QUOTED.to_string(index=False),
    "tabs and decimal commas": EUROPEAN.replace(";", "\t"),
    "Excel": workbook(data=[["A title"], [], *ROWS]),
}


@pytest.mark.parametrize("form", [*FILES, "Stata"])
def test_every_form_gives_the_clean_result(form):
    if form == "Stata":
        content = saved(CLEAN.to_stata, write_index=False, version=118)
        data = load(content, name="DATA.DTA").data
    else:
        data = load(FILES[form]).data
    assert data.time.tolist() == CLEAN["time"].tolist()
    assert data.event.tolist() == (CLEAN["status"] == 1).tolist()
    assert data.covariates.to_dict("list") == {
        "arm=None": [1, 0, 1, 0, 0, 0],
        "arm=Thé vert": [0, 1, 0, 0, 1, 0],
        "weight": CLEAN["weight"].tolist(),
    }


@pytest.mark.parametrize(
    ("event", "other", "named"),
    [
        ("1", "0", None),
        ("1.0", "0.0", None),
        ("TRUE", "False", None),
        ("2", "1", "2"),
        ("dead", "alive", "Dead"),
        ("Yes", "no", "yes"),
    ],
)
def test_only_0_and_1_or_true_and_false_need_no_question(event, other, named):
    content, choices = D.format(event, other), Choices("t", "e", covariates=["x"])
    if named:
        with pytest.raises(AmbiguousFileError, match=rf"“{event}” \(4\)") as asked:
            load(content, choices)
        assert asked.value.option == "event-value"
        choices = replace(choices, event_values=[named])
    prepared = load(content, choices)
    assert sorted(prepared.statuses.values()) == [(2, False), (4, True)]
    assert fit_cox(prepared.data).summary["coef"]["x"] == approx(-0.9406, abs=5e-5)
    assert kaplan_meier(prepared.data).survival_at(3).value == approx(0.625)


def test_of_three_statuses_any_can_be_events():
    content = "t,e\n1,relapse\n2,death\n3,alive\n"
    assert load(content, Choices("t", "e", event_values=["death", "relapse"])).data.n_events == 2
    with pytest.raises(AmbiguousFileError, match="never holds “dead”"):
        load(content, Choices("t", "e", event_values=["dead"]))


def test_spellings_of_a_level_are_one_and_any_can_be_the_reference():
    content = "t,e,sex,site\n1,1,Male,10\n2,1,male ,2\n3,1,FEMALE,2.0\n4,1,Male,1\n"
    choices = Choices("t", "e", group="sex", covariates=["site"], references={"SITE": "2"})
    prepared = load(content, choices)
    assert prepared.categories["sex"].counts == {"FEMALE": 1, "Male": 3}
    assert list(prepared.data.covariates) == ["sex=Male", "site=1", "site=10"]


def test_only_chosen_columns_drop_rows_and_each_is_counted():
    content = "t,e,a,b,unused\n1,1,,1,\n2,1,NA,.,\n3,0,1,2,\n4,1,2,1,NA\n,1,3,3,3\n"
    prepared = load(content, Choices("t", "e", covariates=["a", "b"]))
    assert (prepared.rows, len(prepared.data)) == (5, 2)
    assert prepared.missing == {"t": 1, "a": 2, "b": 1}


@pytest.mark.parametrize(
    "form",
    [
        *("%Y-%m-%d", "%Y/%m/%d", "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y", "%Y%m%d", "%m/%d/%y"),
        *("%d %b %Y", "%d-%b-%y", "%B %d, %Y", "%d%b%Y", "%d%b%Y:%H:%M:%S"),
        *("%Y-%m-%dT%H:%M:%SZ", "%d/%m/%Y %H:%M", "%m/%d/%Y %I:%M %p"),
    ],
)
def test_the_usual_spellings_of_dates(form):
    start = pd.to_datetime(["2020-02-03", "2019-12-25", "2021-05-01"])
    end = start + pd.to_timedelta([29, 400, 0], "D")
    frame = pd.DataFrame({"in": start.strftime(form), "out": end.strftime(form), "e": 1})
    assert load(frame.to_csv(index=False), Choices("out", "e", "in")).data.time.tolist() == [
        29,
        400,
        0,
    ]


def test_dates_in_a_workbook():
    days = pd.to_datetime(["2020-02-03", "2020-03-04"]).to_pydatetime()
    content = workbook(data=[["in", "out", "e"], [*days, True]])
    assert load(content, Choices("out", "e", "in")).data.time.tolist() == [30]


def test_day_or_month_first_is_asked():
    content, choices = "in,out,e\n01/02/2020,03/04/2020,1\n", Choices("out", "e", "in")
    with pytest.raises(AmbiguousFileError, match="“01/02/2020” in row 2") as asked:
        load(content, choices)
    assert list(asked.value.answers) == ["dmy", "mdy"]
    days = [load(content, replace(choices, dates=order)).data.time[0] for order in ("dmy", "mdy")]
    assert days == [62, 62]
    assert load(content.replace("03/04", "01/03"), replace(choices, dates="mdy")).data.time == [1]


def test_a_decimal_mark_is_asked_unless_the_file_shows_it():
    content, choices = "t;e;x\n1.234;1;5\n980;0;7\n", Choices("t", "e")
    with pytest.raises(AmbiguousFileError, match=r"“1\.234” in row 2"):
        load(content, choices)
    assert load(content, replace(choices, decimal="point")).data.time[0] == 1.234
    assert load(content.replace(";5", ";5,5"), choices).data.time[0] == 1234


def test_one_of_several_sheets_is_asked():
    content = workbook(notes=[["Read me", "first"]], data=ROWS)
    with pytest.raises(AmbiguousFileError, match="several sheets"):
        load(content)
    assert len(load(content, sheet="Data").data) == 6


@pytest.mark.parametrize(
    ("content", "changes", "message"),
    [
        ("t,e\n1,1\n\n-1,0\n", {}, "“t” is negative in row 4"),
        ("t,e\n1,1\ninf,0\n", {}, "looks like numbers, but has “inf” in row 3"),
        ("t,e\n1,1\n1e999,0\n", {}, "“1e999” in row 3"),
        ('t,e\n1.5,1\n"2,5",0\n', {}, "mixes decimal marks"),
        ("t,e\n2020-01-02,1\n", {}, "holds dates. Choose a start date too"),
        ("s,t,e\n2020-03-01,2020-01-02,1\n", {"start": "s"}, "“t” is before “s” in row 2"),
        (
            "s,t,e\n2020-02-30,2020-03-02,1\n",
            {"start": "s"},
            "“2020-02-30” in row 2, which is not a",
        ),
        ("s,t,e\n13/01/2020,01/14/2020,1\n", {"start": "s"}, "not written like the others"),
        (
            "t,e,x\n1,1,5\n2,0,>9\n3,1,7\n",
            {"covariates": ["x"]},
            "looks like numbers, but has “>9”",
        ),
        ("t,e,x\n1,1,a\n2,1,a\n3,0,b,c\n", {}, "Row 4 has 4 cells, but the header has 3"),
        ("t e x\n1 1 5\n2 7\n3 1 4\n", {}, "Row 3 has 2 cells"),
        ('t,e,x\n1,1,a\n2,0,"b\n3,1,c\n', {}, "quotation mark in row 3 is never closed"),
        ("t,e,e\n1,1,0\n", {}, "More than one column is called “e”"),
        ("t,e\n1,1\n", {"group": "arm"}, "no column “arm”. There are “t”, “e”"),
        ("t,e\n1,1\n", {"covariates": ["t"]}, "two different roles"),
        ("t,e,x\n1,1,\n", {"covariates": ["x"]}, "remaining ones have no value for “x”"),
        ("1,1\n2,0\n", {}, "Add a row of column names"),
        ("t,e\n", {}, "no rows"),
        ("", {}, "No table"),
        (b"\x89PNG\r\n\x1a\n" + bytes(range(256)) * 9, {}, "not text, Excel, Stata"),
        (b"PK\x03\x04broken", {}, "cannot be read as an Excel workbook"),
        (b"\xd0\xcf\x11\xe0broken", {}, "cannot be read as an Excel workbook"),
    ],
)
def test_bad_files_name_the_cause(content, changes, message):
    with pytest.raises(ValueError, match=message):
        load(content, replace(Choices("t", "e"), **changes))


def test_a_time_of_zero_and_near_ties_are_accepted():
    data = load(f"t,e\n{0.1 + 0.2!r},1\n0.3,0\n1,1\n0,0\n2,1\n", Choices("t", "e")).data
    assert kaplan_meier(data).survival_at(0.5).value == approx(0.75)


def test_limits():
    def table(**columns):
        return pd.DataFrame({"t": 1, "e": 1, **columns}).to_csv(index=False)

    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("sheet.xml", bytes(51 << 20))
    wide = {f"x{j}": [1, 2] for j in range(101)}
    for content, covariates, message in [
        (bytes(50 * 2**20 + 1), [], "larger than 50 MB"),
        (packed.getvalue(), [], "Unpacked, the workbook is larger than 50 MB.*as CSV"),
        ("t,e\n" + "1,1\n" * 200_001, [], "more than 200,000 rows"),
        (table(**wide), list(wide), "more than 100 columns"),
        (table(id=[f"P{i}" for i in range(60)]), ["id"], "60 different values.*Is it an ID"),
    ]:
        with pytest.raises(ValueError, match=message):
            load(content, Choices("t", "e", covariates=covariates))
    assert len(load("t,e\n" + "1,1\n" * 200_000, Choices("t", "e")).data) == 200_000


@given(st.binary(max_size=60) | st.text(',;\t"\n 01.te-', max_size=60).map(lambda s: "t,e\n" + s))
def test_anything_else_is_read_or_refused_in_words(content):
    try:
        prepared = load(content, Choices("t", "e"))
    except ValueError as error:
        assert str(error).endswith((".", "?"))  # noqa: PT017
    else:
        assert np.isfinite(prepared.data.time).all()


def test_a_file_of_one_huge_line_is_refused():
    with pytest.raises(ValueError, match="a line of over 1 MB"):
        load("1," * 2_000_000)


def test_an_old_workbook_keeps_its_dates_and_levels():
    content = (REFERENCE / "dates.xls").read_bytes()
    prepared = load(content, Choices("b", "e", "a", group="arm"), "dates.xls")
    assert prepared.data.time.tolist() == [62, 2]
    assert list(prepared.categories["arm"].counts) == ["None", "NA-1"]  # NA-1 has no event
