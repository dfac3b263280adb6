"""A table for people to read, and that table as aligned text and as Markdown. `text.latex` typesets it."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, groupby, islice
from typing import NamedTuple

from rich.cells import cell_len

from perceptron_tui.text.escaping import markdown
from perceptron_tui.text.words import printable

_SCREEN_WIDTH = 80


class Name(NamedTuple):
    """One of the table's `names`, such as a class. It is the user's text, so each format escapes it."""

    place: int


class Math(NamedTuple):
    """A formula of our own, written both ways."""

    plain: str
    latex: str


Cell = str | Name | Math | list[str]  # A str is a number or a word of our own, and a list is a vector of numbers.
RULE: list[Cell] = []  # In place of a line, this parts two groups of lines, in the formats that can draw a rule.


class Column(NamedTuple):
    name: str
    math: str = ""  # The heading in LaTeX, where it is a symbol.
    group: str = ""  # A heading over neighbouring columns, such as "before".
    entries: tuple["Column", ...] = ()  # A vector is spread over these columns, where the format has the room.
    least_width: int = 0  # Only aligned text uses it.
    key: bool = False  # It tells the lines apart, so both halves of a table that is cut in two repeat it.
    left: bool = False  # Its cells are flush left.
    wrap_share: float = 0  # Its cells may wrap, and it takes this share of the width that the other columns leave.


@dataclass(frozen=True)
class TextTable:
    columns: list[Column]
    lines: Iterable[list[Cell]]  # They may arrive one by one, so that a long trace takes no memory.
    names: Sequence[str] = ()
    legend: list[tuple[Column, str]] = field(default_factory=list)  # Symbols, and the user's names for them.
    caption: Sequence[str | Name] = ()  # The parts of a sentence that stands above the table.
    look_ahead: int = 0  # Aligned text waits for this many lines, to measure its columns.

    def spread(self) -> "TextTable":
        """The table with a column for each entry of a vector."""

        vectors = [(place, len(column.entries)) for place, column in enumerate(self.columns) if column.entries]

        def cells(line: list[Cell]) -> list[Cell]:
            if line and len(line) != len(self.columns):
                raise ValueError(f"A line has {len(line)} cells for {len(self.columns)} columns.")
            spread = line.copy()
            for place, size in reversed(vectors) if line else ():
                cell = line[place]
                entries: Sequence[Cell] = cell if isinstance(cell, list) else [cell]
                spread[place : place + 1] = [*entries, *[""] * (size - len(entries))]
            return spread

        columns = [each._replace(group=column.group) for column in self.columns for each in column.entries or [column]]
        return replace(self, columns=columns, lines=map(cells, self.lines))

    def only(self, places: list[int]) -> "TextTable":
        """These columns, without the lines that have nothing but their keys in them."""
        filled = (line for line in self.lines if line and any(line[k] for k in places if not self.columns[k].key))
        lines = [[line[k] for k in places] for line in filled]
        return replace(self, columns=[self.columns[k] for k in places], lines=lines)

    def text_of(self, cell: Cell) -> str:
        if isinstance(cell, str):
            return cell
        if isinstance(cell, Name):
            return self.names[cell.place]
        return cell.plain if isinstance(cell, Math) else f"({', '.join(cell)})"

    def texts_of(self, line: list[Cell]) -> list[str]:
        return [cell if isinstance(cell, str) else self.text_of(cell) for cell in line]

    def groups(self) -> list[tuple[str, int]]:
        """Each group's heading and its number of columns. The list is empty where no column is in a group."""
        groups = [(name, len(list(columns))) for name, columns in groupby(column.group for column in self.columns)]
        return groups if any(name for name, _ in groups) else []

    def legend_in_words(self) -> str:
        return "; ".join(f"{symbol.name} is {name}" for symbol, name in self.legend)


def aligned(rows: Sequence[Sequence[str]], left: int = 1, gap: int = 2) -> list[str]:
    """Ready cells as lines of text. The first `left` columns are flush left, and the others flush right."""
    rows = [list(map(printable, row)) for row in rows]
    widths = _widths(rows)
    flush_left = [j < left for j in range(len(widths))]
    return list(_aligned_lines(rows, widths, flush_left, gap))


def text_lines(table: TextTable) -> Iterator[str]:
    table = table.spread()
    lines = map(table.texts_of, filter(None, table.lines))
    measured = [[column.name for column in table.columns], *islice(lines, table.look_ahead)]
    widths = [max(column.least_width, width) for column, width in zip(table.columns, _widths(measured), strict=True)]
    gaps = len(widths) - 1
    fits_only_with_narrow_gaps = sum(widths) + gaps <= _SCREEN_WIDTH < sum(widths) + 2 * gaps
    gap = 1 if fits_only_with_narrow_gaps else 2
    if table.caption:
        yield "".join(map(table.text_of, table.caption)) + "\n\n"
    if groups := table.groups():
        widths, heading = _group_headings(groups, widths, gap)
        yield heading + "\n"
    flush_left = [column.left for column in table.columns]
    yield from (line + "\n" for line in _aligned_lines(chain(measured, lines), widths, flush_left, gap))
    if table.legend:
        yield f"\n{table.legend_in_words()}.\n"


def markdown_lines(table: TextTable) -> Iterator[str]:
    table = replace(table.spread(), names=list(map(markdown, table.names)))
    if table.caption:
        yield "".join(map(table.text_of, table.caption)) + "\n\n"
    # Markdown has no heading over several columns. A change needs none, since it is named by its Δ.
    headings = (
        f"{each.name} {each.group}" if each.group in ("before", "after") else each.name for each in table.columns
    )
    yield f"| {' | '.join(map(markdown, headings))} |\n"
    yield "|" + "".join("---|" if column.left else "---:|" for column in table.columns) + "\n"
    for line in filter(None, table.lines):
        yield f"| {' | '.join(table.texts_of(line))} |\n"
    if table.legend:
        yield f"\n{markdown(table.legend_in_words())}.\n"


def _widths(rows: Sequence[Sequence[str]]) -> list[int]:
    return [max(map(cell_len, column)) for column in zip(*rows, strict=True)]


def _aligned_lines(rows: Iterable[Sequence[str]], widths: list[int], flush_left: list[bool], gap: int) -> Iterator[str]:
    """Most lines are ASCII, where a character takes one cell, and one pattern then fills a whole line at once."""
    pattern = (" " * gap).join(f"%{-width if left else width}s" for width, left in zip(widths, flush_left, strict=True))
    for row in rows:
        line = pattern % tuple(row)
        yield (line if line.isascii() else (" " * gap).join(map(_filled, row, widths, flush_left))).rstrip()


def _filled(text: str, width: int, left: bool) -> str:
    characters = width + len(text) - cell_len(text)
    return text.ljust(characters) if left else text.rjust(characters)


def _group_headings(groups: list[tuple[str, int]], widths: list[int], gap: int) -> tuple[list[int], str]:
    """The widths, grown where a group is narrower than its heading, and the line of headings."""
    widths, headings, start = list(widths), [], 0
    for name, count in groups:
        width = sum(widths[start : start + count]) + gap * (count - 1)
        widths[start] += max(0, len(name) - width)
        heading = f" {name} " if width > len(name) + 3 else name
        headings.append(heading.center(width, "─") if name else " " * width)
        start += count
    return widths, (" " * gap).join(headings).rstrip()
