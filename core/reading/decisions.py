"""What the user has chosen, and the record of all that was decided in reading their columns."""

import shlex
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from hazardlab.core.errors import DataError

from .recipe import Recipe


@dataclass(frozen=True)
class Choices:
    """`time` is a duration, or with `start` the date on which follow-up ended.

    `entry` is when a row comes under observation, on the same clock. Rows with the same `id`
    belong together.

    Each field but the last two is the command's option of that name. With `ask_statuses`, further
    statuses are never taken as censoring without a question. `answers` has what was chosen on the
    page, by the topic of each `Decision`.
    """

    time: str
    event: str
    start: str | None = None
    event_values: Sequence[str] = ()
    group: str | None = None
    covariates: Sequence[str] = ()
    categorical: Sequence[str] = ()
    references: Mapping[str, str] = field(default_factory=dict)
    dates: str | None = None
    decimal: str | Mapping[str, str] | None = None  # for every column, or by column
    fill_time: str | None = None
    start_means: str | None = None
    earliest_year: int | None = None
    missing: Sequence[str] = ()  # each is CODE, or COLUMN=CODE
    not_missing: Sequence[str] = ()
    spellings: Mapping[str, str] = field(default_factory=dict)
    use_rows: Sequence[str] = ()
    skip_rows: Sequence[str] = ()
    id: str | None = None
    entry: str | None = None
    origin: str | None = None
    competing_values: Sequence[str] = ()
    censored_values: Sequence[str] = ()
    strata: Sequence[str] = ()
    ask_statuses: bool = False
    answers: Mapping[str, tuple[str, ...]] = field(default_factory=dict)


class Answer(NamedTuple):
    words: str
    flags: str  # as the command takes it


def flag(option: str, value: str) -> str:
    return f"--{option}{'=' if value.startswith('-') else ' '}{shlex.quote(value)}"


def answers_to(option: str, words: Mapping[str, str]) -> dict[str, Answer]:
    """Answers that are each a value of one option."""
    return {value: Answer(text, flag(option, value)) for value, text in words.items()}


class AmbiguousFileError(DataError):
    """The file can be read in more than one way. `option` names what settles it."""

    def __init__(self, message: str, option: str, answers: Mapping[str, Answer]) -> None:
        super().__init__(message)
        self.option, self.answers = option, answers

    def __reduce__(self) -> tuple[type[AmbiguousFileError], tuple[str, str, dict[str, Answer]]]:
        return AmbiguousFileError, (str(self), self.option, dict(self.answers))


@dataclass(frozen=True)
class Decision:
    """A `fact` about the file, and what was made of it. Nothing is `chosen` while it is open.

    The `topic` is the command's option and then the columns, so that an answer never carries over
    to others. `suggests` is a field of `Choices` and a column for it, which would remove the doubt.
    """

    topic: str
    fact: str
    question: str
    answers: Mapping[str, Answer]
    chosen: tuple[str, ...]
    has_default: bool
    many: bool = False  # several answers may hold at once
    suggests: tuple[str, str] | None = None

    @property
    def option(self) -> str:
        return self.topic.split("\n")[0]

    @property
    def about(self) -> str:
        return self.topic.split("\n")[1]

    def __str__(self) -> str:
        return " ".join([self.fact, *(self.answers[each].words for each in self.chosen)])


def topic_of(option: str, *about: str) -> str:
    return "\n".join([option, *about])


class Record:
    """Makes each decision from the user's choices or a default, and keeps them in order."""

    def __init__(self, choices: Choices) -> None:
        self.choices = choices
        self.decisions: list[Decision] = []
        self.notes: list[str] = []
        self.recipe = Recipe()

    def decide(
        self,
        topic: Sequence[str],
        fact: str,
        question: str,
        answers: Mapping[str, Answer],
        *,
        given: str | None,
        default: str | None = None,
        other_ways: Mapping[str, Answer] | None = None,
        suggests: tuple[str, str] | None = None,
    ) -> str:
        """`topic` is an option's name and then what it is about. `given` is that option's value.

        `other_ways` are choices that would remove the doubt, and so are not answers to it.
        """
        name = topic_of(*topic)
        offered = [*self.choices.answers.get(name, [given]), default]
        chosen = tuple(each for each in offered if each is not None and each in answers)[:1]
        self.decisions.append(
            Decision(name, fact, question, answers, chosen, bool(default), suggests=suggests)
        )
        if not chosen:
            ways = {**(other_ways or {}), **answers}
            if suggests:
                ways[suggests[0]] = Answer(f"Choose {suggests[1]}.", flag(*suggests))
            raise AmbiguousFileError(f"{fact} {question}", topic[0], ways)
        return chosen[0]

    def decide_many(
        self,
        topic: Sequence[str],
        fact: str,
        question: str,
        answers: Mapping[str, Answer],
        usual: Sequence[str] | None,
    ) -> tuple[str, ...]:
        """The answers chosen on the page, or else the `usual` ones, which may be none at all."""
        name = topic_of(*topic)
        if name in self.choices.answers:
            usual = [each for each in self.choices.answers[name] if each in answers] or None
        chosen = tuple(usual or ())
        self.decisions.append(Decision(name, fact, question, answers, chosen, False, many=True))
        if usual is None:
            raise AmbiguousFileError(f"{fact} {question}", topic[0], answers)
        return chosen

    def skips(
        self,
        kind: str,
        fact: str,
        question: str,
        *,
        about: Sequence[str] = (),
        default: str | None = None,
        skip: str = "They are left out.",
        use: str = "They are used.",
        suggests: tuple[str, str] | None = None,
    ) -> bool:
        """Whether to leave out a `kind` of rows."""
        answers = {
            "skip": Answer(skip, flag("skip-rows", kind)),
            "use": Answer(use, flag("use-rows", kind)),
        }
        given = "use" if kind in self.choices.use_rows else None
        given = "skip" if kind in self.choices.skip_rows else given
        topic = ["skip-rows", kind, *about]
        answer = self.decide(
            topic, fact, question, answers, given=given, default=default, suggests=suggests
        )
        return answer == "skip"
