"""Tables and paragraphs of plain text, for the page, the report and the command alike."""

from dataclasses import dataclass
from html import escape
from itertools import zip_longest

from hazardlab.ui.live import Block, Text
from hazardlab.ui.words import name_html, table


@dataclass(frozen=True)
class Table:
    """The first cell of a row names it."""

    title: str
    header: list[str]
    rows: list[list[str]]
    note: str = ""

    def block(self, span: int = 12) -> Text:
        rows = [[_name(name), *map(_cell, cells)] for name, *cells in self.rows]
        html = table(_name(self.title), list(map(_name, self.header)), rows)
        note = f"<p>{_name(self.note)}</p>" if self.note else ""
        return Text(html=html + note, role="table", span=span)

    def text(self) -> str:
        lines = [self.header, *self.rows]
        widths = [max(map(len, column)) for column in zip_longest(*lines, fillvalue="")]
        laid_out = [
            "  ".join(
                cell.rjust(width) if i else cell.ljust(width)
                for i, (cell, width) in enumerate(zip(line, widths, strict=True))
            ).rstrip()
            for line in lines
        ]
        return "\n".join(filter(None, [self.title, *laid_out, self.note]))


def _name(text: str) -> str:
    """Only a word that is too long for a column may be broken."""
    return " ".join(map(name_html, text.split(" ")))


def _cell(text: str) -> str:
    """On a narrow screen an interval goes under its estimate, before it is broken."""
    value, bracket, rest = escape(text).partition(" (")
    return f'{value} <span style="display:inline-block">({rest}</span>' if bracket else value


def paragraphs(*texts: str) -> list[Block]:
    """A block of these plain texts, unless all are empty."""
    html = "".join(f"<p>{escape(text)}</p>" for text in texts if text)
    return [Text(html=html)] if html else []
