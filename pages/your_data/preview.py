"""A file's first rows as they were read, with each column's kind."""

from html import escape

from hazardlab.core.reading import Table
from hazardlab.core.reading.table import first_cells, kind_of_column
from hazardlab.ui.live import Text
from hazardlab.ui.words import table as html_table

_ROWS, _COLUMNS, _CHARACTERS = 5, 60, 30
_KINDS = {"number": "numbers", "date": "dates", "text": "text", "missing": "empty"}


def preview(table: Table) -> Text:
    def cell(text: str) -> str:
        return escape(text if len(text) <= _CHARACTERS else f"{text[: _CHARACTERS - 1]}…")

    columns = table.columns[:_COLUMNS]
    header = [
        f"<b>{cell(column.name)}</b><br>"
        + ("labelled codes" if column.is_labelled else _KINDS[kind_of_column(column)])
        for column in columns
    ]
    cells = [
        [cell(column.labels.get(text, text)) for text in first_cells(column, _ROWS)]
        for column in columns
    ]
    title = f"The first rows of {len(table.rows):,}, as they were read"
    if len(table.columns) > _COLUMNS:
        title += f", in the first {_COLUMNS} of {len(table.columns):,} columns"
    rows = zip(map(str, table.rows), *cells, strict=False)
    html = html_table(title, ["Row", *header], rows)
    return Text(html=f'<div style="white-space:nowrap">{html}</div>', role="table")
