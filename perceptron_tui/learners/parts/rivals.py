"""With a unit for each class, the highest score wins. A contest says which units move when a wrong one wins."""

from math import inf

from perceptron_tui.model.scalar import MISTAKE, OVERFLOW, QUIET, Hyper, Matrix, Vector, Workspace, scalar


@scalar
def best_rival(scores: Vector, label: int, tie: float) -> int:
    """The best-scoring other class: the first of equals, or the last under the tie rule positive."""
    rival, best = 1 if label == 0 else 0, -inf
    for k in range(len(scores)):
        # In this form the processor needs no branch, which it would often mispredict.
        score = -inf if k == label else scores[k]
        beats = score >= best if tie > 0 else score > best
        rival, best = k if beats else rival, max(best, score)
    return rival


@scalar
def contest(scores: Vector, label: int, rival: int, hyper: Hyper) -> int:
    """The row is a mistake unless its class leads the rival by more than the margin, or wins by the tie rule."""
    for k in range(len(scores)):
        if not abs(scores[k]) < inf:
            return OVERFLOW
    lead = scores[label] - scores[rival]
    wins_the_tie = lead == 0 and (label - rival) * hyper.tie > 0 and hyper.margin == 0
    return QUIET if lead > hyper.margin or wins_the_tie else MISTAKE


@scalar
def every_unit_is_right(w: Matrix, label: int, hyper: Hyper, out: Workspace) -> bool:
    """Clear the errors, and say whether each score is beyond the margin on its own side. This takes no branches."""
    all_right = True
    for k in range(len(w)):
        lead = out.scores[k] if k == label else -out.scores[k]
        all_right &= (hyper.margin < lead) & (lead < inf)
        out.errors[k] = 0.0
    return all_right


@scalar
def argmax(w: Matrix, label: int, hyper: Hyper, out: Workspace) -> int:
    """The true class adds the row, and its best rival subtracts it."""
    rival = best_rival(out.scores, label, hyper.tie)
    finding = contest(out.scores, label, rival, hyper)
    for k in range(len(w)):
        out.errors[k] = 0.0
    if finding == MISTAKE:
        out.errors[label], out.errors[rival] = 1.0, -1.0
    return finding


@scalar
def all_rivals(w: Matrix, label: int, hyper: Hyper, out: Workspace) -> int:
    """The true class adds the row once, and every class that scores as high subtracts it."""
    finding = argmax(w, label, hyper, out)
    if finding == MISTAKE:
        for k in range(len(w)):
            if k != label and out.scores[label] - out.scores[k] <= hyper.margin:
                out.errors[k] = -1.0
    return finding
