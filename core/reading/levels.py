"""A category's levels, and which spellings are the same one."""

import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass

import numpy as np

from hazardlab.core.arrays import Indices

from .cells import quoted, some, tidy
from .column import Column
from .decisions import Answer, Record, flag

_PLAIN_NUMBER = re.compile(r"[-+]?\d{1,15}([.,]0+)?|[-+]?\d*\.\d+")
_GENOTYPE = re.compile(r"(?:([a-z])\W?\1\W?)+")  # each letter twice, as in Aa or A/a


@dataclass(frozen=True, eq=False)
class Levels:
    """The levels are in order. `spellings` has each one's names, and `codes` each row's level."""

    names: list[str]
    spellings: list[list[str]]
    codes: Indices

    def find(self, wanted: str) -> int | None:
        """The level with this name, or else the only one that is spelled so in another case."""
        for same in (tidy, level_key):
            found = [i for i, each in enumerate(self.spellings) if same(wanted) in map(same, each)]
            if len(found) == 1:
                return found[0]
        return None


def level_key(text: str) -> tuple[int, float, str]:
    """Equal for texts that may be one level, and in the order that levels are listed."""
    text = tidy(text).casefold()
    text = text.rstrip(".") or text
    return (0, float(text.replace(",", ".")), "") if _PLAIN_NUMBER.fullmatch(text) else (1, 0, text)


def count_levels(column: Column) -> int:
    """Count the fewest levels that there can be, since spellings may yet be kept apart."""
    return len({level_key(text) for text in column.texts.tolist()})


def levels_of(column: Column, record: Record) -> Levels:
    """Each level is named by its label, or else by its commonest spelling."""
    texts = column.texts.tolist()
    by_key: defaultdict[Hashable, list[str]] = defaultdict(list)
    for key, _, text in sorted(zip(map(level_key, texts), -column.counts, texts, strict=True)):
        by_key[key].append(text)
    groups = list(by_key.values())
    clashes = [group for group in groups if len(group) > 1]
    defaults = set(map(_default_for, clashes))
    default = defaults.pop() if len(defaults) == 1 else None
    if clashes and not merges_spellings(
        column.name, clashes, record, noun="level", default=default
    ):
        groups = [[text] for group in groups for text in sorted(group)]
        names = [text for (text,) in groups]
    else:
        keys = [level_key(group[0]) for group in groups]
        names = [g[0] if key[0] else f"{key[1]:.15g}" for g, key in zip(groups, keys, strict=True)]

    labels = [column.labels.get(name, name or "(empty)") for name in names]
    uses = Counter(labels)
    names = [f"{a} ({b})" if uses[a] > 1 else a for a, b in zip(labels, names, strict=True)]
    record.recipe.spellings[column.name] = dict(zip(names, groups, strict=True))
    position = {text: i for i, group in enumerate(groups) for text in group}
    codes = np.array([position[text] for text in texts])[column.codes]
    return Levels(names, [[name, *group] for name, group in zip(names, groups, strict=True)], codes)


def merges_spellings(
    name: str, clashes: Sequence[Sequence[str]], record: Record, *, noun: str, default: str | None
) -> bool:
    answers = {
        value: Answer(words, flag("spellings", f"{name}={value}"))
        for value, words in (
            ("merge", f"They are one {noun}."),
            ("keep", f"They are separate {noun}s."),
        )
    }
    more = f", and {len(clashes) - 3} more such sets" if len(clashes) > 3 else ""
    answer = record.decide(
        ["spellings", name],
        f"Column {quoted(name)} has the spellings {'; '.join(map(some, clashes[:3]))}{more}.",
        "Do they mean the same?",
        answers,
        given=record.choices.spellings.get(name),
        default=default,
    )
    return answer == "merge"


def _default_for(spellings: Sequence[str]) -> str | None:
    """Case means nothing in a word, and everything in a genotype. In a short code it may."""
    kind, _, folded = level_key(spellings[0])
    if _GENOTYPE.fullmatch(folded) and not re.fullmatch("i+|x+", folded):  # but for Roman numerals
        return "keep"
    usual_case = all(
        word.isupper() or word[1:] == word[1:].lower()
        for text in spellings
        for word in re.findall(r"[^\W\d_]+", text)
    )
    is_word = folded == "no" or sum(map(str.isalpha, folded)) > 2
    return "merge" if kind == 0 or (is_word and usual_case) else None
