"""What is known of a rule before there is any data, and how the rules are found."""

import pkgutil
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cache
from importlib import import_module
from typing import Any, Protocol

ONE_VS_REST, ARGMAX, ALL_RIVALS = "one-vs-rest", "argmax", "all-rivals"
_PACKAGE_OF_RULES = "perceptron_tui.learners"


@dataclass(frozen=True)
class Traits:
    options: tuple[str, ...] = ()  # The settings that the rule takes beyond the common ones.
    defaults: Mapping[str, Any] = field(default_factory=dict)  # Its own defaults, in place of the common ones.
    suggested: Mapping[str, Any] = field(default_factory=dict)  # What the lab sets, to make the rule worth watching.
    schemes: tuple[str, ...] = (ONE_VS_REST,)  # Its ways of training several classes, the default first.
    exact: bool = False  # A step adds the row at most twice, times the rate, so it can work in exact decimals.
    by_sign: bool = False  # Only the side that a row is on counts, and a row on the right side changes nothing.
    mistake_driven: bool = False  # It updates on mistakes, and only on them.
    separates: bool = False  # Given enough epochs, it finds a boundary that gets every row right if there is one.
    novikoff: bool = False  # Novikoff's bound on the number of updates holds for it.
    sums: bool = True  # The steps of many rows can be added up into a batch.
    any_scale: bool = True  # Multiplying all of its parameters by one positive number changes no prediction.


class Rule(Protocol):
    """A learner's class, as far as the settings need to know it. `Learner` explains each attribute."""

    name: str
    about: str
    rank: int
    traits: Traits
    dual: bool
    solved_for: int | None
    loss_name: str | None


@cache
def _find_rules(dual: bool) -> dict[str, Rule]:
    """Rules are plug-ins: each class with a `name` of its own, in a module of the package of rules."""
    found: list[Any] = []
    for each in pkgutil.iter_modules(import_module(_PACKAGE_OF_RULES).__path__):
        module = import_module(f"{_PACKAGE_OF_RULES}.{each.name}")
        classes = [value for value in vars(module).values() if isinstance(value, type)]
        found += [cls for cls in classes if cls.__module__ == module.__name__ and "name" in vars(cls)]
    return {rule.name: rule for rule in sorted(found, key=lambda rule: rule.rank) if rule.dual == dual}


class _Rules(Mapping[str, Rule]):
    """The rules by name. They are looked for at the first use, so the order of imports does not matter."""

    def __getitem__(self, name: str) -> Rule:
        return _find_rules(dual=False)[name]

    def __iter__(self) -> Iterator[str]:
        return iter(_find_rules(dual=False))

    def __len__(self) -> int:
        return len(_find_rules(dual=False))


RULES = _Rules()


def dual_form_of(name: str) -> Rule:
    """What stands in for a rule under a kernel."""
    return _find_rules(dual=True)[name]
