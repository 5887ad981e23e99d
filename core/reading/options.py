"""Every decision about a file as a plain option, so that it can be read again with no question."""

import shlex
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from .decisions import Choices, Decision
from .preparing import Prepared

_LISTS = ("missing", "not_missing", "categorical", "use_rows", "skip_rows")


def settled_choices(prepared: Prepared) -> Choices:
    """The choices that give the same data, with no `answers` and no reliance on a default."""
    choices = prepared.choices
    fields: dict[str, Any] = {name: list(getattr(choices, name)) for name in _LISTS}
    fields |= {"references": {}, "spellings": dict(choices.spellings)}
    decimals = {}
    for each in prepared.decisions:
        if each.option == "reference":
            fields["references"][each.about] = each.chosen[0]
        elif each.option == "spellings":
            fields["spellings"][each.about] = each.chosen[0]
        elif each.option == "decimal":
            decimals[each.about] = each.chosen[0]
        elif each.option not in ("event-value", "competing-value"):
            for name, value in _options(each):
                if name in _LISTS:
                    fields[name].append(value)
                else:
                    fields[name] = int(value) if name == "earliest_year" else value
    for name in prepared.categories:  # as a category, a column may be asked about these
        fields["missing"] += [f"{name}={code}" for code in prepared.missing_codes.get(name, ())]
    fields |= {name: list(dict.fromkeys(fields[name])) for name in _LISTS}
    # A reference already says that its column is a category.
    fields["categorical"] = [n for n in fields["categorical"] if n not in fields["references"]]
    if choices.start is None:
        fields["start_means"] = None
    is_settled = len(prepared.censored_values) > 1 and not prepared.unsettled_statuses
    return replace(
        choices,
        **fields,
        covariates=[name for name in choices.covariates if name != choices.group],
        decimal=choices.decimal or decimals or None,
        event_values=prepared.event_values,
        competing_values=prepared.competing_values,
        censored_values=prepared.censored_values if is_settled else (),
        ask_statuses=False,
        answers={},
    )


def _options(decision: Decision) -> Iterator[tuple[str, str]]:
    """Each field of `Choices` that the chosen answer's flags set, and its value."""
    words = iter(shlex.split(decision.answers[decision.chosen[0]].flags))
    for word in words:
        option, equals, value = word.removeprefix("--").partition("=")
        yield option.replace("-", "_"), value if equals else next(words)
