"""Finds the row that names the columns.

A header has words where the rows below it have numbers or dates. Of such rows above the first row
of data, it is the one with the most names, and the first of those that stand together.
"""

import re
from collections.abc import Sequence
from itertools import zip_longest
from statistics import median_low

from .cells import Kind, kind_of, tidy

TOP_ROWS = 200  # that are searched
_YEAR = re.compile(r"(19|20)\d\d")

Row = tuple[int, Sequence[str]]  # its number in the file, and its cells


def find_header(top: Sequence[Row]) -> int | None:
    """The header's position among these rows, none of which is empty."""
    rows = [[tidy(cell) for cell in cells] for _, cells in top]
    kinds = [[kind_of(cell) for cell in row] for row in rows]
    filled = [sum(map(bool, row)) for row in rows]
    wide = [i for i, count in enumerate(filled) if count > 1]
    if not wide:
        return None
    body = wide[len(wide) // 2 :]  # which is below any title
    typical, valued = median_low(filled[i] for i in body), _valued([kinds[i] for i in body])

    best, best_rank, block = None, (0, 0, False, 0), 0
    for i, row in enumerate(rows):
        values = [cell for cell, kind in zip(row, kinds[i], strict=True) if cell and kind != "text"]
        # R leaves its column of row names without a heading, so a header may be one short.
        shift = "number" not in kinds[i] and len(row) == len(rows[body[-1]]) - 1
        words = sum(kind == "text" and j + shift in valued for j, kind in enumerate(kinds[i]))
        is_comment = row[0].startswith("#") and kinds[i][0] == "text"
        is_data = values and (not words or _has_a_level(row, kinds[i], rows[i + 1 :]))
        if is_data and filled[i] >= typical and not is_comment:
            break
        names = len(set(row) - {""})
        is_wide = names > 1 and 2 * names > typical
        # One word among numbers is more likely a patient's "unknown", unless they are years.
        is_wordy = words > 1 or (words and all(map(_YEAR.fullmatch, values)))
        if is_data or not is_wide or not is_wordy:
            continue
        block += best is None or top[i][0] - top[best][0] > i - best  # after an empty row
        if (rank := (names, words, not is_comment, block)) > best_rank:
            best, best_rank = i, rank
    return best


def _valued(body: Sequence[Sequence[Kind]]) -> set[int]:
    """The columns that mostly hold numbers or dates. If there are none, all of them."""
    columns = list(zip_longest(*body, fillvalue="missing"))
    values = [column.count("number") + column.count("date") for column in columns]
    valued = {j for j, count in enumerate(values) if count >= max(columns[j].count("text"), 1)}
    return valued or set(range(len(columns)))


def _has_a_level(row: Sequence[str], kinds: Sequence[Kind], below: Sequence[Sequence[str]]) -> bool:
    """Whether one of its words comes again in the same column, as a patient's arm would."""
    words = [j for j, kind in enumerate(kinds) if kind == "text"]
    others = (other for other in below if other != row)
    return any(j < len(other) and other[j] == row[j] for other in others for j in words)
