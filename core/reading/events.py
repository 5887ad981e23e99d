"""Which statuses mean that the event happened."""

import re

import numpy as np

from hazardlab.core.errors import DataError

from .cells import quoted
from .column import Column
from .decisions import Record, answers_to
from .levels import Levels, count_levels, level_key, levels_of
from .limits import MAX_STATUSES

# Under such a name, 1 is the event in some files and its opposite in others.
_DOUBTFUL_NAME = re.compile(r"cnsr|(?<!li)[cz]ens(?!us)|alive|living|surviv(ed|or)|free\b|_free")
_TRUE, _FALSE = ({level_key(word) for word in words} for words in (("1", "true"), ("0", "false")))


def statuses_of(column: Column, record: Record) -> tuple[Levels, list[int]]:
    """The statuses, and the positions of those that are events. No cell may be missing."""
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
    return statuses, [names.index(name) for name in chosen]


def _usual_events(column: Column, statuses: Levels) -> list[str] | None:
    """1 or true, if the only other status is 0 or false, and no label says otherwise."""
    keys = [level_key(spellings[-1]) for spellings in statuses.spellings]
    labels = [column.labels.get(code, usual).casefold() for code, usual in ("0n", "1y")]
    agree = labels[0] in ("n", "no", "false") and labels[1] in ("y", "yes", "true")
    if agree and set(keys) <= _TRUE | _FALSE:
        return [name for name, key in zip(statuses.names, keys, strict=True) if key in _TRUE]
    return None
