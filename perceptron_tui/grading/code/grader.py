"""Grading a function or class: first by the plain call, and then by any other that may be fairer to it."""

import random
import warnings
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from perceptron_tui.grading.code.harness import search
from perceptron_tui.grading.code.harness.child import seed_randomness
from perceptron_tui.grading.code.harness.messages import Reply, Request
from perceptron_tui.grading.code.harness.trainers import TrainingCode
from perceptron_tui.grading.code.harness.work import Work
from perceptron_tui.grading.code.request import request_for
from perceptron_tui.grading.code.verdicts import grade_of, passes
from perceptron_tui.grading.programs.grader import ProgramGrade, ProgramGrader

_SECONDS_FOR_ANOTHER_WAY = 10.0

# Calls the code on each table, in a child process or in this one. The replies end with a run that had to be stopped.
Caller = Callable[[Request], list[Reply]]


def caller_in_this_process(code: Callable[..., Any]) -> Caller:
    """Calls a function or class that is already loaded. No limit of time or memory holds for the plain call."""

    def call(request: Request) -> list[Reply]:
        def load() -> Work:
            seed_randomness()
            return Work([TrainingCode.of(code, request.exercise.variants)])

        callers_states = random.getstate(), np.random.get_state()
        try:
            with warnings.catch_warnings(action="ignore"):
                replies = search.replies(load, request, _SECONDS_FOR_ANOTHER_WAY if request.way else None)
                return [reply for reply in replies if not reply.is_announcement]
        finally:
            random.setstate(callers_states[0])
            np.random.set_state(callers_states[1])

    return call


def grade_code(grader: ProgramGrader, call: Caller) -> ProgramGrade:
    request = request_for(grader)
    plain = call(request)
    grade = grade_of(grader, plain)
    was_stopped = plain[-1].was_stopped
    is_settled = grade.passed or grade.fixed_answer or all(each.is_own_fault for each in plain)
    if was_stopped or (plain[0].call and not is_settled):
        return _searched(grade, grader, call, request, plain)
    return grade


def _searched(
    grade: ProgramGrade, grader: ProgramGrader, call: Caller, request: Request, plain: list[Reply]
) -> ProgramGrade:
    """Where the plain call does not pass, other calls may show that it was unfair to the code, or what the cause is."""
    question = cause = None
    has_answer, has_hung = any(each.has_whole_answer for each in plain), plain[-1].was_stopped
    for lead in call(request._replace(is_search=True)):
        if lead.was_stopped and (has_hung or cause):
            break
        replies = call(request._replace(way=lead.way))
        if any(each.predicts_right is False for each in plain):
            # A `predict` that is wrong stays wrong where it cannot take the rows in this form.
            replies = [each._replace(predicts_right=each.predicts_right or False) for each in replies]
        has_hung |= replies[-1].was_stopped
        if not passes(grader, replies):
            if not (has_answer or lead.question or lead.cause):
                has_answer = any(each.has_whole_answer for each in replies)
                grade = _in_place_of(grade, grader, replies)
        elif lead.question or lead.cause:
            question, cause = question or lead.question, cause or lead.cause
        else:
            return grade_of(grader, replies)
    if question:
        return ProgramGrade.not_graded(question, grade.called)
    if cause and grade.passed is False and not grade.findings.faults:
        return replace(grade, other_cause=cause)
    if cause and grade.passed is None:
        return ProgramGrade.not_graded(f"{grade.why_not_graded}. It seems that {cause}", grade.called)
    return grade


def _in_place_of(grade: ProgramGrade, grader: ProgramGrader, replies: list[Reply]) -> ProgramGrade:
    """An error or a long wait may come from the way of calling, so only answers can fail the work in another way."""
    if all(each.readings for each in replies):
        return grade_of(grader, replies)
    problem = next(str(each.problem) for each in replies if not each.readings)
    return grade if grade.passed is False else ProgramGrade.not_graded(problem, replies[0].call or grade.called)
