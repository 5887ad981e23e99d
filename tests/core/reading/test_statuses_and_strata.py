"""Statuses besides the event, and columns to stratify on."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from pytest import approx

from hazardlab.core import DataError, fit_cox
from hazardlab.core.reading import AmbiguousFileError, Choices, prepare, read_table, try_to_prepare
from hazardlab.ui.report.account import account_as_json, understood

RNG = np.random.default_rng(0)
PEOPLE = pd.DataFrame(
    {
        "t": RNG.integers(1, 900, 1200),
        "e": ["relapse", "death", "alive", "lost", "relapse"] * 240,
        "arm": RNG.choice(["A", "B", "C"], 1200),
        "centre": [f"site {i % 300}" for i in range(1200)],
        "weight": RNG.normal(70, 10, 1200).round(3),
    }
)
RELAPSE = Choices("t", "e", event_values=["relapse"])


def table(frame):
    text = frame if isinstance(frame, str) else frame.to_csv(index=False)
    return read_table(text.encode(), "a.csv")


def load(frame=PEOPLE, **choices):
    return prepare(table(frame), replace(RELAPSE, **choices))


def said(prepared):
    return "\n".join(understood(prepared))


def test_once_a_competing_event_is_named_the_rest_are_censoring():
    prepared = load(competing_values=["Death"])
    assert prepared.data.competing.tolist() == (PEOPLE.e == "death").tolist()
    assert not prepared.unsettled_statuses
    assert "A competing event, by e: death (240)." in said(prepared)
    assert "Censored, by e: alive (240) and lost (240)." in said(prepared)
    account = account_as_json(prepared)
    assert (account["event_values"], account["competing_values"]) == (["relapse"], ["death"])


def test_statuses_that_nobody_explained_are_censoring_and_are_announced():
    prepared = load()
    assert prepared.data.competing is None
    assert prepared.unsettled_statuses == ["alive", "death", "lost"]
    assert "all count as censoring" in said(prepared)
    assert not load(censored_values=["alive", "death", "lost"]).unsettled_statuses
    with pytest.raises(AmbiguousFileError, match="Is “death” censoring, or a competing event"):
        load(censored_values=["alive", "lost"])


@pytest.mark.parametrize("slip", ["relpase", "<b>relapse</b>", "deaths"])
def test_a_rare_status_that_looks_like_an_event_is_pointed_out(slip):
    frame = PEOPLE.assign(e=PEOPLE.e.replace("alive", "no relapse").mask(PEOPLE.index == 0, slip))
    (note,) = load(frame, competing_values=["death"]).notes
    assert note.startswith(f"“{slip}” counts as censoring in 1 row, but looks like")


def test_the_page_is_asked_about_every_status_at_once_and_waits_for_all():
    choices = replace(RELAPSE, ask_statuses=True)
    _, *topics = [each.topic for each in try_to_prepare(table(PEOPLE), choices)[0]]
    answers = dict(zip(topics, [("censored",), ("competing",), ("censored",)], strict=True))
    with pytest.raises(AmbiguousFileError, match="lost"):
        load(ask_statuses=True, answers=dict(list(answers.items())[:2]))
    assert load(ask_statuses=True, answers=answers).competing_values == ["death"]


def test_a_single_other_status_needs_no_question_but_can_compete():
    two = PEOPLE[PEOPLE.e.isin(["relapse", "death"])]
    assert load(two, ask_statuses=True).data.competing is None
    assert not load(two).unsettled_statuses
    assert load(two, competing_values=["death"]).data.n_competing_events == 240


@pytest.mark.parametrize(
    ("choices", "message"),
    [
        ({"competing_values": ["dead"]}, "never holds “dead”, only “alive”, “death”"),
        ({"censored_values": ["gone"]}, "never holds “gone”"),
        ({"competing_values": ["RELAPSE"]}, "both the event and a competing event"),
        ({"censored_values": ["relapse"]}, "both the event and censoring"),
        ({"competing_values": ["lost"], "censored_values": ["lost"]}, "competing event and cens"),
        ({"strata": ["weight"]}, "“weight” makes 1,1.. strata of 1,200 rows.*measurement"),
        ({"strata": ["t"]}, "two different roles"),
        ({"strata": ["nowhere"]}, "no column “nowhere”"),
    ],
)
def test_refusals(choices, message):
    with pytest.raises(DataError, match=message):
        load(**choices)


def test_losing_the_competing_events_is_uneven_loss_and_a_second_column_fills_them():
    died = (PEOPLE.e == "death") & (PEOPLE.index < 600)
    frame = PEOPLE.assign(t=PEOPLE.t.mask(died), died=PEOPLE.t.where(died))
    with pytest.raises(AmbiguousFileError, match="120 of 240 with a competing event"):
        load(frame, competing_values=["death"])
    filled = load(frame, competing_values=["death"], fill_time="died")
    assert "0 of them with an event and 120 with a competing event" in said(filled)


def test_a_competing_event_is_not_dropped_in_silence_and_nothing_follows_it():
    rows = "id,in,t,e\na,0,5,alive\na,5,9,relapse\nb,0,4,death\n"
    choices = {"id": "id", "entry": "in", "competing_values": ["death"]}
    with pytest.raises(AmbiguousFileError, match="time of a competing event in row 5"):
        load(rows + "c,3,3,death", **choices)
    with pytest.raises(DataError, match="“b” has one in row 4, and is at risk again in row 5"):
        load(rows + "b,4,6,alive", **choices)
    assert len(load(rows + "b,0,6,alive", **choices, use_rows=["overlapping"]).data) == 4


@pytest.mark.parametrize("also", [[], ["centre"]])
def test_three_hundred_centres_are_one_column(also):
    prepared = load(covariates=["weight", *also], strata=["CENTRE"])
    assert (list(prepared.data.covariates), prepared.strata) == (["weight", "centre"], ("centre",))
    by_hand = prepared.data.assign(centre=PEOPLE.index % 300)
    fit = fit_cox(prepared.data, strata=prepared.strata)
    assert fit.coef.value == approx(fit_cox(by_hand, strata="centre").coef.value)
    assert "Strata, by centre: 300 levels" in said(prepared)
    assert list(account_as_json(prepared)["ranges"]) == ["weight"]


def test_the_group_as_a_stratum_keeps_its_levels_and_has_no_coefficient():
    prepared = load(group="arm", covariates=["weight"], strata=["arm"])
    assert list(prepared.categories["arm"].counts) == ["A", "B", "C"]
    assert list(fit_cox(prepared.data, strata=prepared.strata).summary.index) == ["weight"]


def test_rows_with_no_stratum_are_counted_and_pairs_survive_that():
    pairs = PEOPLE.assign(pair=(PEOPLE.index // 2).astype(str).where(PEOPLE.index > 6, "NA"))
    assert load(pairs, strata=["pair"]).dropped == {"have no value for “pair”": 7}
    with pytest.raises(DataError, match="Together, “pair”, “centre” make"):
        load(pairs, strata=["pair", "centre"])


def test_a_measurement_is_refused_though_each_person_has_several_rows():
    first = PEOPLE.assign(id=PEOPLE.index, start=0, t=0.5, e="alive")
    rows = pd.concat([first, PEOPLE.assign(id=PEOPLE.index, start=0.5)])
    with pytest.raises(DataError, match="strata of 1,200 IDs"):
        load(rows, id="id", entry="start", strata=["weight"])
