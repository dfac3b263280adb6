import pytest

from perceptron_tui.text.numbers import number, percent
from perceptron_tui.text.tables import Column, TextTable
from perceptron_tui.text.words import listed, printable


@pytest.mark.parametrize(
    ("value", "shown"),
    [
        (0.1 + 0.2, "0.3"),
        (-0.0, "0"),
        (79.80000000000159, "79.8"),
        (1234.5678, "1234.5678"),
        (1 / 3, "0.333333"),
        (666696.0, "666696"),
        (1e200, "1e+200"),
        (float("nan"), "undefined"),
    ],
)
def test_numbers(value, shown):
    assert number(value) == shown


def test_one_wrong_row_is_never_a_hundred_percent():
    assert [percent(share) for share in (0.99999, 1, 0.975)] == ["99.9%", "100%", "97.5%"]


def test_control_characters_are_removed():
    assert printable("a\x1b[31m\tb\u202e\x9b密\x1b[2J") == "a b密[2J"


def test_lists():
    assert [listed(range(n), most=3) for n in (1, 3, 9)] == ["0", "0, 1 and 2", "0, 1, 2 and 6 more"]


@pytest.mark.parametrize("line", [["1"], ["1", "2", "3"]])
def test_a_line_must_have_a_cell_for_each_column(line):
    table = TextTable(columns=[Column("x"), Column("y")], lines=[line])
    with pytest.raises(ValueError, match="cells for 2 columns"):
        list(table.spread().lines)
