import csv
import io

import numpy as np
import pytest

from perceptron_tui.storage.loading import load
from tests.helpers import EIGHT, FOUR, csv_of

LAB = "iris --preset iris-lab"


@pytest.mark.parametrize(
    ("line", "passed", "same_weights", "same_line", "change"),
    [
        (f"{LAB} --weights 16.1,-26.7 --bias -2", True, True, True, None),
        (f"{LAB} --weights 6.44,-10.68 --bias -0.8", True, False, True, {"rate": 0.4}),
        (f"{LAB} --weights 17.3,-28.1 --bias -5", True, False, False, {"rule": "sign-error"}),
        (f"{LAB} --weights 6.92,-11.24 --bias -2.00", True, False, False, {"rule": "sign-error", "rate": 0.4}),
        (f"{LAB} --weights -16.1,26.7 --bias 2", False, False, False, None),
        ("iris --weights 79.8,-101.4 --bias -126", True, False, False, {"arithmetic": "float"}),
        ("four --weights -2,-3 --bias 1", True, False, False, {"tie": "positive"}),
        ("eight-points --preset slope-intercept --weights -5 --bias 8.02", True, True, True, None),
        ("eight-points --preset slope-intercept --weights -5 --bias 8.03", True, False, False, None),
        ("eight-points --preset slope-intercept --weights 0 --bias 0", False, False, False, None),
        ("eight-points --rate 0.05 --weights 0,0 --bias 0", False, False, False, None),
        ("xor --weights 1,1 --bias -0.5 --min-accuracy 0.75 --epochs 5", True, False, False, None),
    ],
)
def test_an_answer_is_graded_by_accuracy_and_explained(cli, line, passed, same_weights, same_line, change):
    grade = cli(f"check {line} --json", status=int(not passed), four=csv_of(*FOUR)).json
    assert (grade["passed"], grade["same_weights"], grade["same_line"]) == (passed, same_weights, same_line)
    assert change in grade["explained_by"] if change else grade["explained_by"] == []


def test_an_answer_on_the_line_by_hand_is_a_tie(cli):
    grade = cli("check rows --tie mistake --weights 0.1,0.2 --bias -0.3 --json", status=1, rows="1,1,1\n0,0,-1\n").json
    assert grade["accuracy"] == 0.5


@pytest.mark.parametrize(
    ("answer", "passed", "tie"),
    [
        ("--weights 1,1 --bias -2", True, "positive"),
        ("--weights 1,1 --bias -1", True, "negative"),
        ("--weights 1,1 --bias -1.5", True, None),
        ("--weights 1,0 --bias -1", False, None),
        ("--weights 1,1 --bias -2 --tie mistake", False, None),
        ("--weights 1,1 --bias -1 --preset hagan", False, None),
    ],
)
def test_rows_on_the_line_may_go_to_one_class_unless_the_teacher_chose(cli, answer, passed, tie):
    grade = cli(f"check and {answer} --json", status=int(not passed)).json
    assert grade["tie"] == tie


def test_luck_on_the_test_rows_does_not_pass(cli):
    line = "check eight-points --test-size 0.25 --weights 1,0 --bias -6 --json"
    grade = cli(line, status=1).json
    assert (grade["accuracy"], "training rows wrong" in grade["feedback"]) == (1, True)
    assert cli(f"{line} --min-accuracy 1").json["passed"]


def test_zero_weights_pass_no_standard(cli):
    assert not cli("check and --weights 0,0 --bias -1 --min-accuracy 0.5 --json", status=1).json["passed"]


def test_updates_decide_only_when_given_alone(cli):
    grade = cli("check and --rate 0.1 --updates 8 --json", status=1).json
    assert {"arithmetic": "float"} in grade["explained_by"]
    assert cli("check and --updates 8 --weights 1,1 --bias -1.5 --json").json["same_updates"] is False


def test_stopping_early_and_swapped_sides_are_named(cli):
    assert {"max_updates": 2} in cli("check eight-points --weights 5,1 --bias 0 --json").json["explained_by"]
    assert "sides swapped" in cli("check eight-points --weights -10,-2 --bias 2", status=1).out


def test_an_answer_that_nothing_explains_is_said_to_be_so(cli):
    assert "no change of settings" in cli("check eight-points --weights 7.7,1.3 --bias -9").out


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("and --weights 1,2,3 --bias 0", "--weights must be 2"),
        ("xor --weights 1,1 --bias 0", "--min-accuracy"),
        ("and --weights 1,1", "--bias"),
        ("and", "no answer"),
        ("and --weights 1,x --bias 0", "--weights"),
    ],
)
def test_bad_requests(cli, line, message):
    assert message in cli(f"check {line}", status=2).err


@pytest.mark.parametrize(
    "answers",
    [
        "name,w1,w2,bias\nAnn,5,1,-1\nBo,2.5,0.5,-0.5\n",
        "Homework 1\n\nStudent;b;w2;w1;Comment\nAnn;-1;1;5;\nBo;-0,5;0,5;2,5;late\n",
        'student,weights,bias,updates\nAnn,"5,1",-1,3\nBo,"[2.5, 0.5]",−0.5,\n',
        "name\tw0\tw1\tw2\nAnn\t-1\t5\t1\nBo\t-0.5\t2.5\t0.5\n",
        "name,w_0,w_1,b\nAnn,5,1,-1\nBo,2.5,0.5,-0.5\n",
        "Ann,5,1,-1\nBo,2.5,0.5,-0.5,3\n",
    ],
)
def test_answers_as_teachers_collect_them(cli, answers):
    graded = cli("check eight-points --answers answers --json", answers=answers).json["answers"]
    assert [(each["name"], each["same_weights"], each["same_line"]) for each in graded] == [
        ("Ann", True, True),
        ("Bo", False, True),
    ]


def test_a_bad_line_loses_no_other(cli):
    answers = 'name,w1,w2,bias\nAnn,5,1,-1\nBo,five,1,-1\n"Cy,5,1,-1\nDi,5,1\nEd,5,1,-1,2\n=cmd(),-5,-1,1\n'
    done = cli("check eight-points --answers answers --format csv", status=1, answers=answers)
    rows = list(csv.DictReader(io.StringIO(done.out)))
    assert [row["passed"] for row in rows] == ["true", "", "", "", "", "false"]
    assert rows[-1]["name"] == "'=cmd()"
    assert [f"line {line} " in done.err for line in range(2, 8)] == [False, True, True, True, True, False]


ELEVEN = csv_of(EIGHT[0] + [[1, 3.3], [4, -2], [1.9, -2.7]], EIGHT[1] + [-1, 1, -1])


def test_an_explanation_gives_the_count_of_updates_too(cli):
    line = "check four --preset hagan --weights -1,-4 --bias 4 --json --updates"
    assert {"tie": "mistake"} in cli(f"{line} 14", four=csv_of(*FOUR)).json["explained_by"]
    assert cli(f"{line} 8").json["explained_by"] == []


@pytest.mark.parametrize(
    ("answer", "explained_by"),
    [
        ("rows --weights 3,0 --bias -8", []),
        ("eight-points --weights 2.52,0.504 --bias -0.504", []),
        ("eight-points --weights 1.85,0.37 --bias -0.37", [{"rate": 0.37}]),
        ("eight-points --weights 100,20 --bias -20", [{"rate": 20}]),
        ("eight-points --weights 101,20 --bias -20", []),
    ],
)
def test_a_rate_is_named_only_if_it_is_short_and_gives_whole_numbers_exactly(cli, answer, explained_by):
    assert cli(f"check {answer} --json", rows=ELEVEN).json["explained_by"] == explained_by


def test_no_random_order_is_named_that_was_not_set(cli):
    run = cli("train homework --order shuffle-each --seed 0 --json").json
    answer = f"--weights {run['weights'][0]},{run['weights'][1]} --bias {run['bias']}"
    grade = cli(f"check homework {answer} --json").json
    assert not grade["same_weights"]
    assert all(change.get("order") in (None, "first-mistake", "batch") for change in grade["explained_by"])


@pytest.mark.parametrize("options", ["--bias-input 0", "--rule adaline --rate 0.01", "--keep pocket --bias-rate 0"])
def test_every_explanation_is_what_train_gives(cli, options):
    """Without a bias this run cycles, and the search finds its end without running it."""
    reference = "--epochs 37" + " --rate 0.01" * ("adaline" in options)
    run = cli(f"train four {reference} {options} --json", four=csv_of(*FOUR)).json
    answer = f"--weights {run['weights'][0]},{run['weights'][1]} --bias {run['bias']} --updates {run['updates']}"
    grade = cli(f"check four {reference} {answer} --min-accuracy 0 --json").json
    assert grade["explained_by"] or "pocket" in options
    for change in grade["explained_by"]:
        flags = " ".join(f"--{name.replace('_', '-')} {value}" for name, value in change.items())
        again = cli(f"train four {reference} {flags} --json").json
        assert [again[name] for name in ("weights", "bias", "updates")] == [run["weights"], run["bias"], run["updates"]]


def test_zero_weights_are_no_line(cli):
    grade = cli("check eight-points --weights 0,0 --bias 0 --json", status=1).json
    assert grade["explanation"].startswith("no line at all")
    assert (grade["same_line"], grade["explained_by"], grade["slips"][0]) == (False, [], "zero-is-right")


def test_a_long_search_is_cut_short_and_says_so(cli, monkeypatch):
    monkeypatch.setattr("perceptron_tui.diagnosis.trials.EFFORT_PER_SECOND", 20_000)
    grade = cli("check eight-points --weights 7.7,1.3 --bias -9 --json").json
    assert (grade["cut_short"], "cut short" in grade["explanation"]) == (True, True)


@pytest.mark.parametrize(
    ("answer", "slip", "said"),
    [
        ("--weights -4,-1 --bias 4", "swapped-weights", "w1 and w2 are swapped"),
        ("--weights -1,4 --bias 4", "one-sign-flipped", "w2 has the wrong sign"),
        ("--weights 4,-1 --bias -4", "bias-out-of-place", "the bias is given first"),
        ("--weights -3,-1 --bias 0 --updates 2", None, "stops after one epoch"),
    ],
)
def test_feedback_names_the_likely_cause(cli, answer, slip, said):
    grade = cli(f"check four {answer} --json", status=1, four=csv_of(*FOUR)).json
    assert grade["slips"][:1] == ([slip] if slip else [])
    assert said in grade["feedback"]


def test_feedback_works_out_the_wrong_rows_and_keeps_the_reference_back(cli):
    grade = cli("check eight-points --rate 7 --weights 1,0 --bias -4 --json", status=1).json
    assert grade["wrong_rows"] == [3]
    assert "Row 3, x = (3, 2), is of class 1. It scores -1" in grade["feedback"]
    assert "35" not in grade["feedback"]


def test_held_out_rows_keep_their_numbers_in_the_table(cli):
    wrong = cli(f"check {LAB} --weights 16.1,-26.7 --bias -2 --json").json["wrong_rows"]
    rows = load("iris", {}).source.dataset.rows
    assert wrong == [k for k in range(1, 101) if (rows.x[k - 1] @ [16.1, -26.7] - 2 > 0) != rows.y[k - 1]]


@pytest.mark.parametrize(
    ("answer", "passes"),
    [("5,1,-1", "accuracy line weights"), ("10,2,-2", "accuracy line"), ("1,0 --bias -1.5", "accuracy")],
)
@pytest.mark.parametrize("require", ["accuracy", "line", "weights"])
def test_what_is_required(cli, monkeypatch, answer, passes, require):
    monkeypatch.setattr("perceptron_tui.diagnosis.trials.EFFORT_PER_SECOND", 0)
    grade = cli(f"check eight-points --weights {answer} --require {require} --json", status=int(require not in passes))
    assert grade.json["accuracy"] == 1


def test_a_vector_that_holds_the_bias(cli):
    assert cli("check eight-points --weights -1,5,1 --json").json["same_weights"]
    assert "--bias-position" in cli("check eight-points --weights -2,1,0", status=2).err
    assert cli("check eight-points --weights -2,1,0 --bias-position first --json").json["accuracy"] == 1
    assert cli("check eight-points --weights -1,5,1 --bias-position last --json", status=1).json["accuracy"] < 1


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("--answers a --weights 1,2", "cannot go with"),
        ("--trace a --program b", "cannot go with"),
        ("--updates 3 --columns name=1", "goes with --answers"),
        ("--submissions a --code b", "cannot go with --submissions"),
        ("--printed a --table-seed 1", "goes with --code, --program or --submissions"),
        ("--trace a --require line", "--require goes with"),
        ("--updates 3 --require line --min-accuracy 1", "no meaning"),
        ("--alphas 1,2 --bias 0", "--kernel"),
        ("--program a --timeout 0", "--timeout"),
    ],
)
def test_options_that_do_not_go_together(cli, line, message):
    assert message in cli(f"check and {line}", status=2).err


def test_a_gradebook_keeps_its_first_columns(cli):
    answers = "name,w1,w2,bias\nCy,0,-2,3\nDi,-2,-3,1\nEd,one,-4,4\n"
    done = cli("check four --answers a --min-accuracy 0.75 --format csv", status=1, four=csv_of(*FOUR), a=answers)
    assert [row[:4] + row[8:10] for row in csv.reader(io.StringIO(done.out))] == [
        ["line", "name", "passed", "accuracy", "explanation", "error"],
        ["2", "Cy", "true", "1", "another line: no change of settings that was tried gives it", ""],
        ["3", "Di", "true", "0.75", "another line: what you get with tie positive, or with max updates 3", ""],
        ["4", "Ed", "", "", "", 'weights must be a number such as 0.5, not "one"'],
    ]


@pytest.mark.parametrize("rate", [1, 0.1])
def test_an_answer_from_the_far_end_of_a_drifting_run_is_explained(cli, rate):
    w, b = np.zeros(2), 0
    for x, y in list(zip(*EIGHT, strict=True)) * 1000:
        if y * (w @ x + b) <= 0:
            w, b = w - y * np.array(x), b - y
    answer = f"--weights {rate * w[0]:.1f},{rate * w[1]:.1f} --bias {rate * b:.1f}"
    assert "sign-flipped" in cli(f"check eight-points {answer} --json", status=1).json["slips"]
