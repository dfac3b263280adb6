"""A student's code once it is loaded, with what its script says about how to call it."""

from collections.abc import Collection, Mapping
from itertools import chain
from typing import Any, NamedTuple

from .clues import NOT_KNOWN, Clues
from .trainers import TrainingCode
from .vocabulary import is_named_as_step


class Work(NamedTuple):
    """A student's code, ready for one call."""

    trainers: list[TrainingCode]  # The likeliest is first.
    clues: Clues = Clues()
    variables: Mapping[str, Any] = {}  # These are the file's definitions and constants.
    skipped_names: Collection[str] = ()  # The part of the script that is not run would define these.
    is_python_2: bool = False

    def own_arguments(self, trainer: TrainingCode) -> dict[str, Any]:
        """What the student's own script passes to each parameter, or else the parameter's default."""
        return {
            each.name: self.clues.argument(function, place, each.name, self.variables, default)
            for function, parameters in zip((trainer.name, trainer.method or ""), trainer.parameters, strict=False)
            for place, each in enumerate(parameters)
            for default in [NOT_KNOWN if each.is_required else each.default]
        }

    def is_one_step(self, trainer: TrainingCode) -> bool:
        return is_named_as_step(trainer.called_name) or self.clues.calls_in_a_loop(trainer.called_name)

    def expects_ones(self, trainer: TrainingCode) -> bool:
        """Code that takes weights but no bias leaves the bias to its caller, unless that caller is there to see."""
        leaves_bias_to_caller = trainer.has("weights") and not trainer.has("bias")
        return self.clues.adds_ones or (leaves_bias_to_caller and not self.clues.shows_rows_for(trainer.called_name))

    def roles_set_by_script(self, trainer: TrainingCode) -> tuple[str, ...]:
        """A default that the student's own script does not use is not their choice, so another may replace it."""
        passed = self.own_arguments(trainer)
        with_defaults = [each for each in chain(*trainer.parameters) if not each.is_required]
        roles = {each.role for each in with_defaults if repr(passed[each.name]) != repr(each.default)}
        return tuple(role for role in ("epochs", "rate") if role in roles)
