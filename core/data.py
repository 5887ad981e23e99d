"""Right-censored data, checked once so that no method has to check it again."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from .arrays import Flags, Floats, Indices, Labels, require_choice, require_positive
from .columns import (
    beside,
    checked_competing,
    checked_covariates,
    checked_events,
    checked_follow_up,
    checked_labels,
    checked_numbers,
    column_of,
    merge_near_ties,
)
from .errors import DataError


@dataclass(frozen=True, eq=False)
class SurvivalData:
    """Right-censored survival data. A row is a person, or one interval of a person's follow-up.

    It keeps its own copy, and its arrays are read-only. Derive other data from it only with its
    methods, which carry every field along.

    Parameters
    ----------
    time : array_like, shape (n,)
        Each row's time of event or censoring. Without an `entry`, it may be 0.
    event : array_like, shape (n,)
        1 or true for an event, and 0 or false for censoring.
    covariates : DataFrame, shape (n, p)
        Finite numbers. It may have no columns.
    entry : array_like, shape (n,), optional
        When each row comes under observation. It is at risk after its entry, up to and including
        its time. This gives delayed entry (left truncation), and start–stop rows.
    cluster : array_like, shape (n,), optional
        Labels, as numbers or text. Rows with the same label are not independent: they are one
        person's, or one family's.
    competing : array_like, shape (n,), optional
        1 or true where a row ends in a competing event, after which the event cannot happen. Its
        `event` must be 0. Hazards, their ratios and their tests are then cause-specific, and the
        risk of the event is given by `cumulative_incidence`.

    Raises
    ------
    DataError
        If the data are invalid. The message names the column and the rows.
    """

    time: Floats
    event: Flags
    covariates: pd.DataFrame
    entry: Floats | None = None
    cluster: Labels | None = None
    competing: Flags | None = None

    def __post_init__(self) -> None:
        if not isinstance(self.covariates, pd.DataFrame):
            raise DataError("The covariates must be a pandas DataFrame. It may have no columns.")
        rows = self.covariates.index
        time, event = beside(rows, "time", self.time), beside(rows, "event", self.event)
        entry, cluster, competing = (
            None if (values := getattr(self, name)) is None else beside(rows, name, values)
            for name in ("entry", "cluster", "competing")
        )
        self._store(
            **checked_follow_up(time, entry),
            event=(is_event := checked_events(event)),
            competing=None if competing is None else checked_competing(competing, None, is_event),
            covariates=checked_covariates(self.covariates),
            cluster=None if cluster is None else checked_labels(cluster),
        )

    def _store(self, **fields: Any) -> None:
        for values in fields.values():
            if isinstance(values, np.ndarray):
                values.flags.writeable = False
        vars(self).update(fields)

    def _derived(self, **changes: Any) -> Self:
        """Every other field is kept. The changes must keep the data valid, as none is checked."""
        derived = object.__new__(type(self))
        derived._store(**{**vars(self), **changes})
        return derived

    def _take(self, rows: Indices) -> Self:
        return self._derived(**{name: each.take(rows, axis=0) for name, each in self._by_row()})

    def _by_row(self) -> list[tuple[str, Any]]:
        """The fields that are given. Each has one entry a row."""
        return [(name, values) for name, values in vars(self).items() if values is not None]

    @classmethod
    def from_frame(
        cls,
        frame: pd.DataFrame,
        *,
        time: str,
        event: str,
        covariates: Sequence[str] = (),
        event_value: object = None,
        competing_value: object = None,
        entry: str | None = None,
        cluster: str | None = None,
    ) -> Self:
        """Take the named columns of a table. Missing values are refused, and never dropped.

        Parameters
        ----------
        frame : DataFrame, shape (n, any)
        time, event : str
            The columns of times and of statuses.
        covariates : str or sequence of str
            Numeric columns.
        event_value : object, optional
            The status that means an event. A column of 0/1 or true/false needs none.
        competing_value : object or list, optional
            The status, or statuses, after which the event cannot happen, such as death from another
            cause. Every other status is censoring.
        entry : str, optional
            The column of times at which rows come under observation. Each must be before its time.
        cluster : str, optional
            The column that says which rows belong together, such as a patient's ID.

        Returns
        -------
        SurvivalData
        """
        if len(frame) == 0:
            raise DataError("The table has no rows.")
        entries = None if entry is None else column_of(frame, entry)
        follow_up = checked_follow_up(column_of(frame, time), entries)
        status = column_of(frame, event)
        names = [covariates] if isinstance(covariates, str) else covariates
        values = {name: column_of(frame, name).array for name in names}
        is_event, competing = checked_events(status, event_value), None
        if competing_value is not None:
            competing = checked_competing(status, competing_value, is_event)
        return cls(
            **follow_up,
            event=is_event,
            competing=competing,
            covariates=pd.DataFrame(values, index=frame.index),
            cluster=None if cluster is None else checked_labels(column_of(frame, cluster)),
        )

    def __len__(self) -> int:
        return len(self.time)

    @property
    def n_events(self) -> int:
        return int(self.event.sum())

    @property
    def n_competing_events(self) -> int:
        return 0 if self.competing is None else int(self.competing.sum())

    def with_any_event(self) -> Self:
        """Make the event whichever comes first: the event, or a competing event."""
        if self.competing is None:
            return self
        return self._derived(event=self.event | self.competing, competing=None)

    def with_events_swapped(self) -> Self:
        """Make the competing event the one that is studied, and the event its competitor."""
        if self.competing is None:
            raise DataError("These data have no competing event.")
        return self._derived(event=self.competing, competing=self.event)

    @property
    def n_clusters(self) -> int:
        """The number of independent units. Without a `cluster`, each row is one."""
        return len(self) if self.cluster is None else len(pd.unique(self.cluster))

    def numbered_clusters(self) -> tuple[Indices, Labels]:
        """Give each row's cluster as a number from 0, and the label of each number, in order."""
        if self.cluster is None:
            return np.arange(len(self)), np.arange(len(self))
        return pd.factorize(self.cluster, sort=True)

    def without_cluster(self) -> Self:
        """Treat the rows as independent. If they are not, tests and intervals are then wrong."""
        return self._derived(cluster=None)

    def has_two_values(self, name: str) -> bool:
        values = self.covariates[name].to_numpy()
        return bool(((values == values.min()) | (values == values.max())).all())

    def subset(self, keep: ArrayLike) -> Self:
        """Keep some of the rows.

        Parameters
        ----------
        keep : array_like of bool, shape (n,)
            It is matched to the rows by position, and must keep someone.

        Returns
        -------
        SurvivalData
        """
        mask = np.asarray(keep)
        if mask.dtype != bool or mask.shape != self.time.shape:
            raise ValueError(f"A subset needs one true or false for each of the {len(self)} rows.")
        if not mask.any():
            raise DataError("The subset has no rows.")
        return self._take(np.flatnonzero(mask))

    def censored_at(self, time: float) -> Self:
        """End follow-up early, as administrative censoring does.

        Parameters
        ----------
        time : float
            Everyone still followed after this is censored at it. A row that has not entered before
            it has no follow-up, and is left out.

        Returns
        -------
        SurvivalData
        """
        require_positive("The end of follow-up", time)
        if self.entry is not None and self.entry.min() >= time:
            raise DataError(f"No row has entered before {time:g}, so none has any follow-up.")
        begun = self if self.entry is None else self.subset(self.entry < time)
        seen = begun.time <= time
        return begun._derived(
            time=np.minimum(begun.time, time),
            event=begun.event & seen,
            competing=None if begun.competing is None else begun.competing & seen,
        )

    def drop(self, covariates: str | Sequence[str]) -> Self:
        """Leave out covariates.

        Parameters
        ----------
        covariates : str or sequence of str

        Returns
        -------
        SurvivalData
        """
        names = [covariates] if isinstance(covariates, str) else list(covariates)
        for name in names:
            require_choice("A covariate", name, list(self.covariates.columns))
        return self._derived(covariates=self.covariates.drop(columns=names))

    def keep(self, *covariates: str) -> Self:
        """Leave out every covariate that is not named. With no names, only the outcome is left."""
        return self.drop([name for name in self.covariates.columns if name not in covariates])

    def assign(self, **covariates: Any) -> Self:
        """Add or replace covariates. Their values are matched to the rows by position."""
        rows = self.covariates.index
        given = {
            name: checked_numbers(beside(rows, name, each)) for name, each in covariates.items()
        }
        return self._derived(covariates=self.covariates.assign(**given))

    def with_times(self, time: Floats) -> Self:
        """Replace the times, which are checked as new ones are."""
        return replace(self, time=time)

    def stacked(self, *others: Self) -> Self:
        """Append the rows of the `others`, which must have the same fields and covariates.

        Rows that have one label are in one cluster, whichever data set they came from.
        """
        if not all(each.covariates.columns.equals(self.covariates.columns) for each in others):
            raise ValueError("Data sets can be stacked only if they have the same covariates.")
        given = dict(self._by_row()).keys()
        if any(dict(each._by_row()).keys() != given for each in others):
            raise ValueError(
                "To be stacked, all data sets or none must have an entry or a cluster or competing "
                "events."
            )
        fields: dict[str, Any] = {}
        for name, values in self._by_row():
            parts = [values, *(getattr(each, name) for each in others)]
            is_table = isinstance(values, pd.DataFrame)
            fields[name] = (
                pd.concat(parts, ignore_index=True) if is_table else np.concatenate(parts)
            )
        clocks = [name for name in ("time", "entry") if name in fields]
        merged = merge_near_ties(np.concatenate([fields[name] for name in clocks]))
        return self._derived(
            **fields | dict(zip(clocks, np.split(merged, len(clocks)), strict=True))
        )

    def sorted(self) -> Self:
        return self._take(self.sorting_order())

    def sorting_order(self) -> Indices:
        """Order by time, status and all else, so that the order of the input leaves no trace."""
        order = np.argsort(self.time)
        tied = np.diff(self.time[order]) == 0
        crowded = np.append(tied, False) | np.append(False, tied)
        rows = order[crowded]
        x = self.covariates.to_numpy(np.float64)[rows]
        keys = [*x.T[::-1], self.event[rows], self.time[rows]]
        if self.competing is not None:
            keys.insert(0, self.competing[rows])
        if self.entry is not None:
            keys.insert(0, self.entry[rows])
        if self.cluster is not None:
            keys.insert(0, self.numbered_clusters()[0][rows])
        order[crowded] = rows[np.lexsort(keys)]
        return order

    def landmark(self, time: float) -> Self:
        """Keep those still followed and event-free after a time, and restart the clock there.

        A row that enters after the landmark is kept, and enters that much later on the new clock.

        Parameters
        ----------
        time : float
            The landmark, from 0 to before the end of follow-up.

        Returns
        -------
        SurvivalData
        """
        if not 0 <= time < self.time.max():
            raise DataError(
                f"A landmark must be from 0 to before {self.time.max():g}, when follow-up ends, "
                f"not {time:g}."
            )
        later = self.subset(self.time > time)
        entry = None if later.entry is None else np.maximum(later.entry - time, 0)
        return later._derived(time=later.time - time, entry=entry)


def require_survival_data(data: object) -> None:
    if not isinstance(data, SurvivalData):
        raise ValueError(
            f"The data must be SurvivalData, not a {type(data).__name__}. To make it of a table, "
            "use SurvivalData.from_frame."
        )


def refuse_entry(method: str, data: SurvivalData) -> None:
    if data.entry is not None and data.entry.any():
        raise DataError(f"{method} cannot take delayed entry or start–stop rows.")


def refuse_clusters(method: str, data: SurvivalData) -> None:
    if data.n_clusters < len(data):
        raise DataError(
            f"{method} needs independent rows, but these {len(data):,} rows are in "
            f"{data.n_clusters:,} cluster{'s' * (data.n_clusters > 1)}."
        )
