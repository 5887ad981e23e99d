"""For random tables saved in random ordinary ways, every row is used or is counted."""

import csv
import io

import numpy as np
import openpyxl
from hypothesis import given, settings
from hypothesis import strategies as st

from hazardlab.core.reading import Choices, prepare, read_table

MISSING = ["", "NA", "N/A", ".", "--", "#DIV/0!", "[Not Available]"]
ARMS = [("Control", "Drug"), ("Total", "Partial"), ("AA", "Aa", "aa"), ("Thé", "a, b; c")]


def random_people(rng):
    """Rows of ID, arm, age, days and status, and the times of those with no missing cell."""
    size, arms = rng.integers(25, 250), ARMS[rng.integers(len(ARMS))]
    statuses = [("0", "1"), ("Alive", "Dead")][rng.integers(2)]
    people = [
        [f"P{i:03}", arms[i % len(arms)], rng.integers(20, 90), rng.integers(1, 4000) / 4, status]
        for i, status in enumerate(rng.choice(statuses, size).tolist())
    ]
    incomplete = set(rng.integers(size, size=rng.integers(4)).tolist())
    times = [person[3] for i, person in enumerate(people) if i not in incomplete]
    for i in incomplete:
        people[i][rng.integers(1, 5)] = MISSING[rng.integers(len(MISSING))]
    return people, times, statuses[1]


def decorated(rng, header, people):
    """With the other rows that people put in a table, and its columns in any order."""
    order, blank = rng.permutation(5), [""] * 5
    body = [*people]
    if rng.random() < 0.3:
        body.insert(0, ["", "", "years", "in days", ""])
    for extra in (blank, blank, header):
        if rng.random() < 0.3:
            body.insert(rng.integers(1, len(body)), extra)
    header, *body = ([row[j] for j in order] for row in [header, *body])
    above = [["Results of the trial"], ["# Exported on 3 May, 2021"], ["Site", "12"], blank]
    totals = ["Total", *({3: 98765, 4: 1234}.get(j, "") for j in order[1:])]
    below = [blank, totals, ["Source: the registry"]]
    return [
        *(r for r in above if rng.random() < 0.3),
        header,
        *body,
        *(r for r in below if rng.random() < 0.3),
    ]


def saved(rng, rows):
    if rng.random() < 0.2:
        book, file = openpyxl.Workbook(), io.BytesIO()
        for row in rows:
            book.active.append([cell if isinstance(cell, str) else float(cell) for cell in row])
        book.save(file)
        return file.getvalue()
    separator, text = str(rng.choice(list(",;\t|"))), io.StringIO()
    if separator != "," and rng.random() < 0.5:
        rows = [[str(c).replace(".", ",") if isinstance(c, float) else c for c in r] for r in rows]
    quoting, ending = rng.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]), rng.choice(["\n", "\r\n"])
    csv.writer(text, delimiter=separator, quoting=int(quoting), lineterminator=ending).writerows(
        rows
    )
    return text.getvalue().encode(rng.choice(["utf-8", "utf-8-sig", "utf-16", "cp1252"]))


@given(st.integers(0, 10**6))
@settings(max_examples=150)
def test_rows_used_and_rows_accounted_for_add_up_to_rows_written(seed):
    rng = np.random.default_rng(seed)
    people, times, event = random_people(rng)
    age = str(rng.choice(["age", "2020", "âge (ans)"]))
    rows = decorated(rng, ["patient", "arm", age, "days", "status"], people)
    choices = Choices("days", "status", event_values=[event], group="arm", covariates=[age])
    prepared = prepare(read_table(saved(rng, rows), "table"), choices)
    assert prepared.data.time.tolist() == times
    accounted = sum(prepared.skipped.values()) + sum(prepared.dropped.values())
    assert len(times) + accounted + 1 == len(rows)
