"""A result as HTML, for a notebook."""

from html import escape

from perceptron_tui.analysis.advice.verdict import verdict
from perceptron_tui.cli.describing import described
from perceptron_tui.engine.state import State
from perceptron_tui.engine.timeline import Moment, Timeline
from perceptron_tui.export.picture import plot_svg
from perceptron_tui.lab.display import Display
from perceptron_tui.lab.jobs import at_once
from perceptron_tui.lab.view import View
from perceptron_tui.model.learner import Learner
from perceptron_tui.model.result import Result
from perceptron_tui.text.words import printable

# Without these classes, a notebook would typeset a label between dollar signs as mathematics.
_OPENING = '<div class="tex2jax_ignore mathjax_ignore" style="max-width: 56em">'


def result_as_html(result: Result, learner: Learner, end: State | None) -> str:
    """There is no plot without the last state of the run."""
    lines = [line.rstrip() for line in described(result, learner, in_full="as_dict()")]
    summary = "\n".join(escape(printable(line)) for line in lines)
    parts = [
        _OPENING,
        f'<pre style="white-space: pre-wrap">{summary}</pre>',
        f"<p>{escape(printable(verdict(result, None)))}</p>",
        plot_svg(_view_of_end(result, learner, end)) if end else "",
        "</div>",
    ]
    return "\n".join(parts)


def _view_of_end(result: Result, learner: Learner, end: State) -> View:
    timeline = Timeline(learner.prepared, result.settings, learner)
    if result.settings.keep != "vote":  # A vote's ballots are gathered on the way. Any other run need not be repeated.
        timeline.frontier = end
    at_once(timeline.grow())
    display = Display(Display().overlays - {"current row", "previous line"})
    return View(timeline, Moment(end, end), result.updates, result, display)
