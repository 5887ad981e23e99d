"""Which statuses mean that the event happened, and which that it no longer can."""

import re
from collections.abc import Sequence
from difflib import SequenceMatcher
from itertools import product
from typing import NamedTuple

import numpy as np

from hazardlab.core.arrays import Flags
from hazardlab.core.errors import DataError

from .cells import counted, quoted, some
from .column import Column
from .decisions import AmbiguousFileError, Answer, Record, answers_to, flag
from .levels import Levels, count_levels, level_key, levels_of
from .limits import MAX_STATUSES

# Under such a name, 1 is the event in some files and its opposite in others.
_DOUBTFUL_NAME = re.compile(r"cnsr|(?<!li)[cz]ens(?!us)|alive|living|surviv(ed|or)|free\b|_free")
_TRUE, _FALSE = ({level_key(word) for word in words} for words in (("1", "true"), ("0", "false")))
_RARE_BESIDE = 10  # a slip is at least this many times rarer than the status that was meant
_ALIKE = 0.8

TWO_MEANINGS = (
    "Censoring means that follow-up stopped while the event could still happen, and a competing "
    "event, such as death from another cause, means that it no longer can."
)


class Statuses(NamedTuple):
    """The lists hold positions among the `levels`. What is in neither of the first two is censored.

    The `unsettled` ones are censored only because nobody said what they mean.
    """

    levels: Levels
    events: list[int]
    competing: list[int]
    unsettled: list[int]

    def names(self, positions: list[int]) -> list[str]:
        return [self.levels.names[i] for i in positions]


def statuses_of(column: Column, record: Record) -> Statuses:
    """What each of the column's values means. No cell may be missing."""
    if (count := count_levels(column)) > MAX_STATUSES:
        raise DataError(
            f"Column {quoted(column.name)} has {count:,} different values, too many to say whether "
            "an event happened."
        )
    statuses = levels_of(column, record)
    names, wanted = statuses.names, record.choices.event_values
    found = [statuses.find(value) for value in wanted]
    counts = np.bincount(statuses.codes)
    held = ", ".join(f"{quoted(name)} ({n:,})" for name, n in zip(names, counts, strict=True))
    lead = f"never holds {quoted(wanted[found.index(None)])}, only" if None in found else "holds"
    doubt = ""
    if _DOUBTFUL_NAME.search(column.name.casefold()):
        doubt = " Under such a name, 1 is the event in some files and 0 is in others."
    usual = None if doubt else _usual_events(column, statuses)
    if wanted:
        usual = None if None in found else [names[i] for i in found if i is not None]
    chosen = record.decide_many(
        ["event-value", column.name],
        f"Column {quoted(column.name)} {lead} {held}.{doubt}",
        "Which means that the event happened?",
        answers_to("event-value", {name: name for name in names}),
        usual,
    )
    events = [names.index(name) for name in chosen]
    competing, unsettled = _further_statuses(column.name, statuses, events, record)
    _note_likely_slips(statuses, [*events, *competing], record)
    return Statuses(statuses, events, competing, unsettled)


def _note_likely_slips(statuses: Levels, named: list[int], record: Record) -> None:
    """A mistyped event would pass for censoring. A common status is taken as meant."""
    counts, names = np.bincount(statuses.codes), statuses.names
    for i, j in product(range(len(names)), named):
        odd, usual = names[i].casefold(), names[j].casefold()
        if i in named or counts[i] * _RARE_BESIDE > counts[j] or len(usual) < 4:
            continue
        if usual in odd or SequenceMatcher(None, odd[:100], usual[:100]).ratio() >= _ALIKE:
            record.notes.append(
                f"{quoted(names[i])} counts as censoring in {counted(counts[i])}, but looks like "
                f"{quoted(names[j])}. If it is a slip, correct the file."
            )


def _further_statuses(
    name: str, statuses: Levels, events: list[int], record: Record
) -> tuple[list[int], list[int]]:
    """The competing events, and the statuses that are left unsettled."""
    choices = record.choices
    competing = _positions(name, statuses, choices.competing_values)
    censored = _positions(name, statuses, choices.censored_values)
    for both, meanings in (
        (competing.intersection(events), "the event and a competing event"),
        (censored.intersection(events), "the event and censoring"),
        (competing & censored, "a competing event and censoring"),
    ):
        if both:
            value = quoted(statuses.names[min(both)])
            raise DataError(f"In column {quoted(name)}, {value} cannot be both {meanings}.")
    others = [i for i in range(len(statuses.names)) if i not in events]
    if len(others) < 2:
        return sorted(competing), []
    if not (competing or censored or choices.ask_statuses):
        record.notes.append(
            f"{some([statuses.names[i] for i in others], MAX_STATUSES)} all count as censoring, as "
            f"nothing says otherwise. {TWO_MEANINGS} Say which each is with --competing-value V or "
            "--censored-value V."
        )
        return [], others

    found, questions = [], []
    for i in others:  # each is asked about before any is raised, so that a page can show them all
        given = "competing" if i in competing else None
        given = given or ("censored" if competing or i in censored else None)
        try:
            if _is_competing(name, statuses, i, given, record):
                found.append(i)
        except AmbiguousFileError as question:
            questions.append(question)
    if questions:
        raise questions[0]
    return found, []


def _positions(name: str, statuses: Levels, values: Sequence[str]) -> set[int]:
    found = [statuses.find(value) for value in values]
    if None in found:
        raise DataError(
            f"Column {quoted(name)} never holds {quoted(values[found.index(None)])}, only "
            f"{some(statuses.names, MAX_STATUSES)}."
        )
    return {i for i in found if i is not None}


def _is_competing(name: str, statuses: Levels, i: int, given: str | None, record: Record) -> bool:
    value = statuses.names[i]
    answer = record.decide(
        ["competing-value", name, value],
        f"Column {quoted(name)} has {quoted(value)} in {counted((statuses.codes == i).sum())}.",
        f"Is {quoted(value)} censoring, or a competing event?",
        {
            "censored": Answer("It is censoring.", flag("censored-value", value)),
            "competing": Answer("It is a competing event.", flag("competing-value", value)),
        },
        given=given,
    )
    return answer == "competing"


class Endings(NamedTuple):
    """Which rows end in the event, and which in a competing event."""

    event: Flags
    competing: Flags

    @property
    def censored(self) -> Flags:
        return ~self.event & ~self.competing

    def subset(self, keep: Flags) -> Endings:
        return Endings(self.event[keep], self.competing[keep])


def _usual_events(column: Column, statuses: Levels) -> list[str] | None:
    """1 or true, if the only other status is 0 or false, and no label says otherwise."""
    keys = [level_key(spellings[-1]) for spellings in statuses.spellings]
    labels = [column.labels.get(code, usual).casefold() for code, usual in ("0n", "1y")]
    agree = labels[0] in ("n", "no", "false") and labels[1] in ("y", "yes", "true")
    if agree and set(keys) <= _TRUE | _FALSE:
        return [name for name, key in zip(statuses.names, keys, strict=True) if key in _TRUE]
    return None
