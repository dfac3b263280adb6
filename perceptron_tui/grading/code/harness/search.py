"""Answering a request: calling the code on each table, or searching for other ways to call it.

This is the same in a child process and in the caller's own. The grader judges the replies. The search only weeds out
the ways that plainly cannot pass.
"""

import time
from collections.abc import Callable, Iterator
from itertools import islice
from typing import NamedTuple

from .calling import reply_to
from .caveats import NO_BIAS, described
from .failures import not_loaded
from .messages import Reply, Request
from .predictions import separates
from .ways import PAIRS, Way, forms, remedies
from .work import Work

MOST_LEADS = 6
_MOST_FORMS = 400
_UNPACKING = "values to unpack"
_SECONDS_FOR_A_CALL, _SECONDS_FOR_DEAD_ENDS = 0.5, 4.0


def replies(load: Callable[[], Work], request: Request, seconds: float | None = None) -> Iterator[Reply]:
    """`load` is called before each call, so that nothing is left over from an earlier one."""
    try:
        work = load()
    except Exception as error:
        yield from [not_loaded(error)] * len(request.tables)
        return
    if request.is_search:
        yield from islice(_Search(load, request).leads(work), MOST_LEADS)
        return
    way = Way(*request.way)
    yield described(work, way, request.exercise, request.tables[0])
    for rows in request.tables:
        yield (reply := reply_to(load(), way, request.exercise, rows, seconds))
        if reply.was_stopped:
            return


class _Attempt(NamedTuple):
    way: Way
    reply: Reply
    may_pass: bool  # One reading of the answers separates each table that has to be separated.


class _Search:
    def __init__(self, load: Callable[[], Work], request: Request) -> None:
        self._load, self._exercise, self._tables = load, request.exercise, request.tables
        self._separable = [rows for rows in request.tables if rows.must_separate]
        self._seconds_left = _SECONDS_FOR_DEAD_ENDS

    def leads(self, work: Work) -> Iterator[Reply]:
        """The ways that may pass come first, and those that were too slow to tell come last.

        Where the plain call gives no answer, the first way that gives one is a lead too, since it may fail the work.
        """
        plain, too_slow = self._attempt(Way()), []
        needs_answer = not (plain.way == Way() and plain.reply.has_whole_answer)
        # The plain call has failed. If it seems to pass, as with rows on its line, then so may other ways that fail.
        can_tell = bool(self._separable) and not (plain.may_pass and plain.way == Way())
        for way, reply, may_pass in self._attempts(work, plain, can_tell):
            could_be_graded = not (reply.question or reply.cause)
            if way == Way():
                continue
            if reply.was_stopped:
                too_slow.append(reply)
            elif may_pass or (needs_answer and could_be_graded and _tells_more(reply, plain.reply)):
                needs_answer = needs_answer and not (could_be_graded and reply.has_whole_answer)
                yield reply
            if may_pass and reply.cause == NO_BIAS and needs_answer and can_tell:
                needs_answer = False
                yield self._attempt(way.without_ones()).reply
            if may_pass and could_be_graded and can_tell:
                return
        yield from too_slow

    def _attempts(self, work: Work, plain: _Attempt, can_tell: bool) -> Iterator[_Attempt]:
        for form in islice(forms(work, self._exercise, plain.reply), _MOST_FORMS):
            if self._seconds_left < 0:
                return
            way, reply, may_pass = attempt = plain if form == Way() else self._attempt(form)
            yield attempt
            # Other labels may be why code never ends, but waiting for that in every form would take too long.
            is_worth_mending = reply.has_whole_answer or (reply.was_stopped and way._replace(ones=None) == Way())
            if is_worth_mending and not (may_pass and can_tell):
                yield from map(self._attempt, remedies(work, way, self._tables))

    def _attempt(self, way: Way) -> _Attempt:
        begun, names = time.thread_time(), None
        for rows in self._separable or self._tables[:1]:
            reply = reply_to(self._load(), way, self._exercise, rows, _SECONDS_FOR_A_CALL)
            fitting = {each.name for each in reply.readings if not rows.must_separate or separates(each, rows)}
            names = fitting if names is None else names & fitting
            if not names:
                self._seconds_left -= time.thread_time() - begun
                break
        if reply.has_ended and not (reply.readings or way.reads_variables):
            by_variables = self._attempt(way._replace(reads_variables=True))
            if by_variables.reply.readings:
                return by_variables
        return _Attempt(way, reply, bool(names))


def _tells_more(reply: Reply, plain: Reply) -> bool:
    """Whether a way that does not pass is still nearer to what the code was written for than the plain one."""
    if reply.readings or reply.printed:
        return reply.has_whole_answer or not plain.has_ended
    # Where code unpacks pairs, that line is right, and the error to read is the one that comes after it.
    return reply.way == Way(layout=PAIRS) and _UNPACKING in str(plain.problem) and _UNPACKING not in str(reply.problem)
