"""`check --code`: what is run, what is called, and how its answer is read."""

import ast
import json
import sys
import venv
from functools import cache

import pytest

from perceptron_tui.cli.running import trainer_for
from perceptron_tui.grading.code.grader import caller_in_this_process, grade_code
from perceptron_tui.grading.code.harness.clues import Clues
from perceptron_tui.grading.code.harness.definitions import Script
from perceptron_tui.grading.grader import Standard
from perceptron_tui.grading.programs.fields import fields_of
from perceptron_tui.grading.programs.grader import ProgramGrader
from perceptron_tui.storage.loading import load
from tests.cli.programs import LEARN, RIGHT, notebook

ONE_PASS = """\
    for x, label in zip(X, y):
        if label * (x @ w + b) <= 0:
            w, b = w + label * x, b + label
    return w, b
"""


@cache
def grader(data="homework", **options):
    return ProgramGrader(trainer_for(load(data, options)), Standard())


@pytest.fixture
def graded(tmp_path, monkeypatch):
    """Grades the definition called `work`, in this process. It may use `learn`, which is a right perceptron."""
    monkeypatch.setitem(sys.modules, "handed_in", None)

    def grade(source, **exercise):
        path = tmp_path / "handed_in.py"
        path.write_text(f"import numpy as np\n{LEARN}\n{source}\n")
        return fields_of(grade_code(grader(**exercise), caller_in_this_process(Script(path).load().work)))

    return grade


def returning(expression):
    return f"def work(X, y):\n    w, b = learn(X, y)\n    epochs, errors = 7, [3, 1, 0]\n    return {expression}"


def keeping(assignment, more=""):
    return f"class work:\n    def fit(self, X, y):\n        w, b = learn(X, y)\n        {assignment}\n{more}"


@pytest.mark.parametrize(
    "source",
    [
        *map(returning, ["w, b", "b, w", "[w, b]", "w + [b]", "np.array([b, *w])[:, None]", "w[0], w[1], b"]),
        *map(returning, ["epochs, w, b", "w + [b], errors", "errors, [b] + w, epochs", "{'weights': w, 'bias': b}"]),
        *map(returning, ["{'w': w, 'threshold': -b}", "w + [-b]", "[[0, 0, 0], w + [b]]"]),
        *map(keeping, ["self.w_, self.b_ = w, b", "self.coef_, self.intercept_ = np.array([w]), np.array([b])"]),
        *map(keeping, ["self.__weights, self.threshold = [b] + w, 100", "(self.w1, self.w2), self.bias = w, b"]),
        *map(keeping, ["self.weights, self.bias = w + [b], 1; return [4, 2, 0]", "self.w, self.theta = w, -b"]),
        keeping("self.w, self.shift, self.patience = w, b, 3"),
        "def work(data): return learn(data[:, :-1], data[:, -1])",
        "def work(eta, labels, n_epochs, inputs): return learn(inputs, labels, eta, n_epochs)",
        "def work(A, b): return learn(A, b)",
        "def work(table): return learn(table.values[:, :-1], table.iloc[:, -1].tolist())",
        "def work(feature_matrix, labels, T): return learn(feature_matrix, labels, epochs=T)",
        "def work(X, y, w, b): assert (len(w), b) == (2, 0); return learn(X, y)",
        "def work(pairs): return learn(*zip(*[(x[:2], y) for x, y in pairs]))",
        "def work(pairs): return learn(*zip(*[(x[:2], y) for y, x in pairs]))",
        "def work(data): return learn(data[:, 1:], data[:, 0])",
        "def work(data, d, l): assert (d, l) == (2, 6); return learn(data[:l, :d], data[:, d])",
        "def work(X, y, activation): assert (activation(-2), activation(3)) == (-1, 1); return learn(X, y)",
        "def work(x, yd, target_error=0): return learn(x, yd)",
        "def work(X, y, W, b): assert W.shape == (2, 1); return learn(X, y)",
        "def work(pairs): print('w = %s, b = %s' % learn(*zip(*[(x[:2], y) for x, y in pairs])))",
        returning("lambda x: np.sign(x @ w + b)"),
        "def work(X, y):\n    w, b = learn(X, y)\n    lines = [(w[0] - b, w[1] - b)] * 5\n    return lines",
        "class work:\n def __init__(self, n_inputs): self.w, self.b = np.zeros(n_inputs), 0\n"
        " def train(self, x, label):\n"
        "  if label * (x @ self.w + self.b) <= 0: self.w, self.b = self.w + label * x, self.b + label",
        "class work:\n def fit_dual(self, X, y): return [0, 0], 0\n def fit_primal(self, X, y): return learn(X, y)",
        "class work:\n def __init__(self, inputs): self.w = np.zeros(inputs + 1)\n"
        " def update(self, train_vector):\n"
        "  *x, label = train_vector\n"
        "  self.w += label * np.array([*x, 1]) * (label * (self.w @ [*x, 1]) <= 0)",
        "def work(points, labels): return learn([[each.x, each.y] for each in points], labels)",
        "def work(samples): return learn([each.features for each in samples], [each.label for each in samples])",
        "def work(X, y): return learn(X, y[:, 0])",
        "def work(data, labels): return learn(data.T, labels[0, :])",
        "def work(X, y): return learn([row + [1] for row in X], y, has_bias=False)[0]",
        "def work(X, y, w): return X @ w is not None and learn(X, y, has_bias=False)[0]",
        "def work(X, y): print('epoch 1\\n' * 9000); print('w = %s, b = %s' % learn(X, y))",
        "def work(X, y):\n    yield [0, 0], 0\n    yield learn(X, y)",
        "class work:\n def __init__(self, X, y): self.rows = X, y\n"
        " def train(self): self.w, self.b = learn(*self.rows)",
        "class work:\n def __init__(self, inputs): self.W = np.zeros(inputs + 1)\n"
        " def train(self, inputs, d): self.W[1:], self.W[0] = learn(inputs, d)",
    ],
)
def test_right_work_passes_however_it_takes_the_rows_and_gives_the_answer(graded, source):
    grade = graded(source)
    assert (grade["passed"], grade["score"]) == (True, 1), grade["explanation"]


@pytest.mark.parametrize(
    ("source", "why"),
    [
        ("def work(X, y): return learn(X, y, has_bias=False)", "bias"),
        ("def work(X, y): return learn(X[:, :2], y, has_bias=False)[0]", "bias"),
        ("def work(X, y): return learn(X, y, epochs=1)", "epochs 1"),
        ("def work(X, y): return learn(X, [1 if each else -1 for each in y])", "labels 0 and 1"),
        ("def work(X, y, epochs=1): return learn(X, y, 0.123456789, epochs)", "default number of epochs"),
        ("def work(X, y): return learn(X.values, y.values, epochs=1)", "epochs 1"),
        ("def work(X, y): return learn(X, y[:, 0], epochs=1)", "epochs 1"),
        ("def work(pairs): return learn(*zip(*[(x[:2], y) for x, y in pairs]), has_bias=False)", "bias"),
        ("def work(X, y): return [5, 1], -1", "same answer"),
        ("def work(X, y): return 1 / 0", "ZeroDivisionError"),
        ("def work(X, y): return wieghts", "NameError"),
        ("def work(X, y): return [np.nan, 1], 0", "undefined"),
        (
            keeping(
                "self.w, self.patience = learn(X, y, has_bias=False)[0] if len(X[0]) == 2 else None, 30",
                "    def predict(self, X): return np.sign(X @ self.w)",
            ),
            "bias",
        ),
        (keeping("self.w, self.b = w, self.bais"), "AttributeError"),
        (keeping("self.w, self.b = w, b", "    def __init__(self): self.w"), "AttributeError"),
        (keeping("self.w, self.b = w, -b", "    def predict(self, X): return np.sign(X @ self.w + self.b)"), "bias"),
    ],
)
def test_wrong_work_fails_with_its_reason(graded, source, why):
    grade = graded(source)
    assert grade["passed"] is False
    assert why in grade["explanation"]


@pytest.mark.parametrize(
    ("source", "why"),
    [
        (returning("None"), "returned nothing"),
        (returning("errors[:1]"), "something else"),
        (keeping("self.w, self.patience = w, 30"), "patience was taken to be the bias"),
        (keeping("self.line = w + [b]"), "usual name"),
        ("def work(X, y):\n    w, k = learn(X, y)[0], 40\n    return w, k", "k was taken to be the bias"),
        ("def work(X, y, model): return learn(X, y, model.rate)", "needs model"),
        ("def work(X, y): return learn(X.rows, y)", "AttributeError"),
        ("def work(X, y, M): return learn(X, y, epochs=1)", "M was taken to be the epochs"),
        (f"def work(X, y, w, b):\n{ONE_PASS}", "called again for each epoch"),
        ("def work(data):\n    for x, y in data:\n        zip(x) + y", "at `zip(x) + y`"),
        ("def work(X, y): return learn(X, y, has_bias=False)[0]", "--bias-position"),
        ("import no_such_package\ndef work(X, y): return no_such_package.fit(X, y)", "--python"),
        (
            keeping(
                "self.w, self.b, self.line = [w[0] * 9, w[1]], b, (w, b)",
                "    def predict(self, X): return np.sign(X @ self.line[0] + self.line[1])",
            ),
            "own predict",
        ),
    ],
)
def test_work_is_never_failed_on_a_guess(graded, source, why):
    grade = graded(source)
    assert (grade["passed"], grade["score"]) == (None, None)
    assert why in grade["error"]


@pytest.mark.parametrize("answer", ["W, b", "W.T, b", "np.c_[b, W]"])
def test_a_unit_for_each_class(graded, answer):
    source = f"""
def work(X, y):
    classes = sorted(set(y))
    W, b = np.zeros((len(classes), X.shape[1])), np.zeros(len(classes))
    for x, label in list(zip(X, y)) * 100:
        own, best = classes.index(label), np.argmax(W @ x + b)
        W[own] += x; b[own] += 1; W[best] -= x; b[best] -= 1
    return {answer}"""
    assert graded(source, multiclass="argmax")["passed"]


def test_a_kernel_perceptron_gives_alphas(graded):
    source = """
def work(X, y):
    K, alpha, b = X @ X.T, np.zeros(len(X)), 0
    for i in list(range(len(X))) * 50:
        if y[i] * (K[i] @ (alpha * y) + b) <= 0:
            alpha[i] += 1; b += y[i]
    return alpha, b"""
    assert graded(source, kernel="linear")["passed"]


def test_only_the_training_rows_are_given(graded):
    assert graded("def work(X, y): return learn(X, y[: 1 // (len(X) == 3) * 3])", test_size=0.5)["runs"][1]["passed"]


def test_a_cause_is_found_for_code_that_fails_only_by_rows_on_its_line(graded):
    source = """
def work(X, y, epochs=1):
    w, b = learn(X, y)
    scores = X @ w + b
    if epochs == 1:
        b -= min(scores[scores > 0]) if X.sum() % 2 else max(scores[scores < 0])
    return w, b"""
    assert "default number of epochs" in graded(source)["explanation"]


def test_another_way_that_never_ends_cannot_hang_the_caller(graded, monkeypatch):
    monkeypatch.setattr("perceptron_tui.grading.code.grader._SECONDS_FOR_ANOTHER_WAY", 0.1)
    source = "def work(X, y):\n    while min(y) == 0: pass\n    return learn(X, y, has_bias=False)"
    assert graded(source)["passed"] is False


@pytest.mark.parametrize(
    ("statement", "adds_ones"),
    [
        ("X = np.c_[np.ones(8), rows]", True),
        ("X = np.insert(X, 0, 1, axis=1)", True),
        ("row.insert(0, 1)", True),
        ("x = np.array(words[:-1] + [1])", True),
        ("x = [1.0] + row", True),
        ("x = array([1, point[0], point[1]])", True),
        ("frame['x0'] = 1.0", True),
        ("T = np.ones((9, 3))\nT[:, :2] = X", True),
        ("data = [([1, 0, 0], 0), ([1, 0, 1], 0), ([1, 1, 0], 1)]", True),
        ("y = np.hstack([np.ones(5), np.zeros(5)])", False),
        ("y = [1] * 50 + [-1] * 50", False),
        ("y = [0] * 3 + [1]", False),
        ("labels.append(1)", False),
        ("X = [[1, 0], [1, 1], [1, 2]]", False),
        ("data = [[0, 0, -1], [0, 1, -1], [1, 1, 1]]", False),
        ("plt.plot([1, a], [1, b])", False),
        ("W = np.zeros((1, rows, columns))", False),
        ("sys.path.insert(1, '..')", False),
    ],
)
def test_signs_of_a_column_of_ones(statement, adds_ones):
    assert Clues(ast.parse(statement).body).adds_ones is adds_ones


@pytest.mark.usefixtures("first_tables")
class TestInAChildProcess:
    def check(self, cli, source, options="", status=0, name="a.py", **files):
        return cli(f"check eight-points --code {name} {options} --json", status=status, **{name: source}, **files).json

    def test_only_definitions_and_constants_are_run(self, cli, tmp_path):
        source = """
import numpy as np, no_such_package
import matplotlib.pyplot as plt
from no_such_package import Frame
from helpers import learn
try:
    import no_such_package as xp
except ImportError:
    import numpy as xp
RATE = np.float64(1) / 2
rows = np.loadtxt("absent.csv")
log = open("ran", "w")
np.savetxt("ran", [1])
def accuracy(X, y, w): return 1
def plot_rows(X, y):
    for x in X: plt.plot(x)
def fit(X: Frame, y):
    figure, axes = plt.subplots()
    return learn(xp.array(X), y, RATE, EPOCHS)
if __name__ == "__main__":
    EPOCHS = 50
    input("Press Enter")
"""
        grade = self.check(cli, source, "--out-of 20", **{"helpers.py": f"{LEARN}\nopen('ran', 'w')"})
        assert (grade["score"], grade["called"], grade["runs"][0]["weights"]) == (20, "fit(X, y)", [2.5, 0.5])
        assert sorted(path.name for path in tmp_path.iterdir()) == ["a.py", "helpers.py"]

    def test_a_notebook_has_its_last_definition_graded(self, cli):
        cells = ["%matplotlib inline\n!pip list", "def fit(X, y): return 0", "if (", "%%bash\nls", f"%%time\n{RIGHT}"]
        assert self.check(cli, notebook(*cells), name="a.ipynb")["passed"]

    def test_a_later_import_does_not_replace_the_students_class(self, cli):
        own = "class Counter:\n    def fit(self, X, y): self.w, self.b = learn(X, y)"
        cells = [LEARN, own, "from collections import Counter\ndef compare(): return Counter()"]
        assert self.check(cli, notebook(*cells), name="a.ipynb")["called"] == "Counter().fit(X, y)"

    @pytest.mark.parametrize(
        ("imports", "numpy"), [("import numpy as np", "np."), ("from numpy import *\nfrom builtins import sum", "")]
    )
    def test_names_that_numpy_has_dropped_still_work(self, cli, imports, numpy):
        source = f"{imports}\n{LEARN}\ndef fit(X, y): return learn({numpy}mat(X, {numpy}float).A, y)"
        assert self.check(cli, source)["passed"]

    def test_a_function_that_only_uses_the_training_cannot_fail_the_work(self, cli):
        source = f"{RIGHT}\ndef each_pair(X, y):\n    for _ in y: fit(X, y)\n    return [0, 0], 0"
        assert "each_pair was taken to be the work" in self.check(cli, source, status=1)["error"]

    def test_a_letter_gives_an_error_once(self, cli):
        assert self.check(cli, "def fit(X, y): return 1 / 0", status=1)["feedback"].count("ZeroDivisionError") == 1

    def test_two_that_could_be_it_are_listed(self, cli):
        source = f"{RIGHT}\ndef pla(X, y): return [0, 1], 0"
        assert "fit and pla" in self.check(cli, source, status=1)["error"]
        assert self.check(cli, source, "--call fit")["passed"]
        assert "It defines learn, fit, pla" in self.check(cli, source, "--call train", status=1)["error"]

    @pytest.mark.parametrize(
        "other",
        [
            "def best_k(X, y):\n    for k in y: pass",
            "def train_hebb(X, y): return [0, 1], 0",
            "def pocket(X, y): return [0, 1], 0",
            "class PerceptronDual:\n    def fit(self, X, y): return [0, 1], 0",
            "def averaged_perceptron(X, y): return fit(X[:1], y[:1])",
            "def train_on(data):\n    rows = np.loadtxt(data)\n    return fit(rows[:, :-1], rows[:, -1])",
        ],
    )
    def test_code_for_another_job_is_passed_over(self, cli, other):
        assert self.check(cli, f"import numpy as np\n{RIGHT}\n{other}")["called"] == "fit(X, y)"

    def test_a_parameter_with_no_usual_name_gets_what_the_script_passes_but_cannot_fail_it(self, cli):
        source = f"{LEARN}\ndef fit(X, y, patience): return learn(X, y, 1, int(patience[1:]))\n"
        assert self.check(cli, source + "fit(rows, labels, 'p50')")["passed"]
        assert "as in its script" in self.check(cli, source + "fit(rows, labels, 'p1')", status=1)["error"]

    def test_the_exercise_decides_between_a_variant_and_the_plain_rule(self, cli):
        source = f"{LEARN}\ndef pla(X, y): return [0, 1], 0\ndef pocket(X, y): return learn(X, y)"
        assert self.check(cli, source, "--keep pocket")["called"] == "pocket(X, y)"

    def test_two_methods_that_could_be_it_are_listed(self, cli):
        source = "class P:\n    def fit_a(self, X, y): pass\n    def fit_b(self, X, y): pass"
        assert "P.fit_a and P.fit_b" in self.check(cli, source, status=1)["error"]

    @pytest.mark.parametrize(
        ("name", "script"), [("train", "for _ in range(9): w, b = train(rows, labels, w, b)"), ("train_step", "")]
    )
    def test_one_step_is_repeated_where_the_script_or_the_name_says_so(self, cli, name, script):
        grade = self.check(cli, f"def {name}(X, y, w, b):\n{ONE_PASS}{script}")
        assert grade["called"] == f"{name}(X, y, w, b) for each epoch"

    def test_python_2_can_pass_but_not_fail(self, cli):
        body = "\tprint 'rows', \\\n len(X)\n        return learn(X, y, 1, len(map(abs, xrange(%d))))"
        source = f"{LEARN}\ndef fit(X, y):\n{body}"
        assert self.check(cli, source % 50)["called"] == "fit(X, y) as Python 2"
        assert "Python 2" in self.check(cli, source % 1, status=1)["error"]

    def test_labels_that_the_script_makes_itself_are_given_as_it_makes_them(self, cli):
        source = f"{LEARN}\ndef fit(X, y): return learn(X, [1 if each else -1 for each in y])\n"
        assert "labels 0 and 1" in self.check(cli, source, status=1)["explanation"]
        assert self.check(cli, source + "y = np.where(y == -1, 0, 1)")["called"] == "fit(X, y) with the labels 0 and 1"
        inside = "def sign(score):\n    y = 1 if score > 0 else 0\n    return y\ny = y.astype(int)"
        assert self.check(cli, source + inside, status=1)["passed"] is False
        named = "2,1,cat\n-1,3,dog\n3,-2,cat\n-2,-1,dog\n0,4,dog\n4,2,cat\n"
        assert cli("check rows --code a --json", a=source, rows=named).json["passed"]

    @pytest.mark.parametrize(
        "imports",
        [
            "import pkg.parts as parts",
            "from pkg import parts",
            "from . import parts",
            "import pkg.parts\nparts = pkg.parts",
        ],
    )
    def test_a_file_of_its_own_package_is_loaded_without_its_script(self, cli, tmp_path, imports):
        (tmp_path / "pkg").mkdir()
        (tmp_path / "pkg/parts.py").write_text(f"{LEARN}\nopen('ran', 'w')")
        assert self.check(cli, f"{imports}\ndef fit(X, y): return parts.learn(X, y)", name="pkg/a.py")["passed"]
        assert not (tmp_path / "ran").exists()

    def test_plots_progress_and_pauses_inside_the_training_do_nothing(self, cli):
        source = f"""
import time, tqdm, numpy as np, matplotlib.pyplot as plt
from tqdm.auto import trange
{LEARN}
def plot_line(w): plt.plot(np.linspace(*plt.xlim()))
def fit(X, y):
    with tqdm.tqdm(total=3) as bar:
        bar.update(1)
    for epochs in trange(1, 30):
        plot_line(learn(X, y, 1, 1))
        time.sleep(1)
    return learn(X, y, 1, epochs)"""
        assert self.check(cli, source)["passed"]

    def test_code_that_cannot_be_loaded_is_not_told_to_try_a_table(self, cli):
        assert "Try it" not in self.check(cli, "def fit(X, y) return 1", status=1)["feedback"]

    def test_labels_that_name_no_positive_class_leave_the_sides_open(self, cli):
        source = f"{LEARN}\ndef fit(X, y):\n    w, b = learn(X, [3 - 2 * each for each in y])\n    return [b, *w]"
        rows = "2,1,1\n-1,3,2\n3,-2,1\n-2,-1,2\n0,4,2\n4,2,1\n"
        grade = cli("check rows --code a --json", status=1, a=source, rows=rows).json
        assert (grade["passed"], "1 is the positive class" in grade["error"]) == (None, True)

    @pytest.mark.parametrize(
        ("source", "passed", "why"),
        [
            ("w = [0, 0]\ndef step(z): return z > 0\nprint(w)", None, "--trace"),
            ("def fit(X, y): return ROWS\nROWS = open('rows').read()", None, "Only its imports"),
            ("def fit(X, y):\n    print f'{X}'", None, "Python 2"),
            ("from absent import *\ndef fit(X, y): return np.ones(3)", None, "imports * from"),
            ("def fit(X, (y, z)): pass", None, "Python 2"),
            ("d\0e\0f\0", None, "not UTF-8"),
            ("def fit(X, y) return 1", False, "SyntaxError"),
            ("def fit(X, y):\n    while True: print(1)", False, "did not end within 2 s"),
            ("def fit(X, y, T):\n    while T: pass", None, "T was taken to be the epochs"),
            ("import os\ndef fit(X, y): os._exit(3)", False, "status 3"),
        ],
    )
    def test_code_that_gives_no_answer(self, cli, source, passed, why):
        grade = self.check(cli, source, "--timeout 2" if "while" in source else "", status=1)
        assert (grade["passed"], why in grade["feedback"]) == (passed, True), grade["feedback"]

    def test_a_column_of_ones_needs_a_sign_from_the_script_or_the_teacher(self, cli):
        source = f"import numpy as np\n{LEARN}\ndef fit(X, y): return learn(X, y, has_bias=False)[0]\n"
        assert self.check(cli, source, "--bias-position last")["runs"][0]["weights"] == [5, 1]
        assert self.check(cli, source + "fit(np.c_[np.ones(8), rows], labels)")["called"].endswith("column of ones")

    def test_a_script_that_shows_its_rows_to_have_no_ones_has_no_bias(self, cli):
        source = """
def fit(X, y):
    w = 0 * X[0]
    for x, t in list(zip(X, y)) * 99:
        w = w + t * x * (t * (x @ w) <= 0)
    return w
"""
        assert self.check(cli, source + "fit([[0, 1], [2, 3]], [1, -1])", status=1)["passed"] is False
        assert self.check(cli, source + "fit([(p, q, 1) for p, q in rows], labels)", status=1)["passed"] is None
        assert self.check(cli, source + "fit(*np.load('rows'))", status=1)["passed"] is None

    def test_taking_weights_is_no_sign_of_ones_where_the_script_shows_its_rows(self, cli):
        source = """
def fit(X, y, w):
    for x, t in list(zip(X, y)) * 99:
        w = w + t * x * (t * (x @ w) <= 0)
    return w
"""
        assert self.check(cli, source)["passed"]
        assert self.check(cli, source + "fit([[0, 2], [2, 3]], labels, [0, 0])", status=1)["passed"] is False

    def test_one_pass_that_its_script_calls_once_fails(self, cli):
        source = f"def train(X, y, w, b):\n{ONE_PASS}train(rows, labels, [0, 0], 0)"
        assert self.check(cli, source, status=1)["passed"] is False

    def test_weights_that_stay_zero_are_not_blamed_on_one_slip(self, cli):
        assert "anything else" in self.check(cli, "def fit(X, y): return [0, 0], 0", status=1)["explanation"]

    def test_a_default_that_the_script_overrides_does_not_fail_it(self, cli):
        source = f"{LEARN}\ndef fit(X, y, epochs=1): return learn(X, y, 1, epochs)\n"
        assert self.check(cli, source, status=1)["passed"] is False
        assert self.check(cli, source + "fit(rows, labels, epochs=1)", status=1)["passed"] is False
        assert self.check(cli, source + "fit(rows, labels, 50)")["called"] == "fit(X, y, epochs)"

    def test_the_training_is_found_inside_a_function_that_returns_no_weights(self, cli):
        source = f"{LEARN}\ndef perceptron(train, test): return len(learn(train[:, :-1], train[:, -1])) > 1"
        assert self.check(cli, source)["called"] == "learn(X, y)"

    def test_another_interpreter_needs_neither_the_product_nor_numpy(self, cli, tmp_path):
        venv.create(tmp_path / "bare", symlinks=True)
        assert self.check(cli, RIGHT, "--python bare/bin/python")["passed"]
        with_bar = f"from tqdm import tqdm\n{LEARN}\ndef fit(X, y): return learn(list(tqdm(X, desc='rows')), y)"
        assert self.check(cli, with_bar, "--python bare/bin/python")["passed"]
        source = f"import numpy\n{LEARN}\ndef fit(X, y): return learn(numpy.array(X), y)"
        assert "numpy" in self.check(cli, source, "--python bare/bin/python", status=1)["error"]

    def test_gradescope_has_a_test_for_each_table(self, cli):
        source = f"{LEARN}\ndef fit(X, y): return learn(X, y) if X[0][0] == 5 else ([0, 0], 1)"
        results = json.loads(cli("check eight-points --code a --format gradescope --out-of 12", status=1, a=source).out)
        assert [(test["status"], test["score"]) for test in results["tests"]] == [("passed", 2)] + [("failed", 0)] * 5
        assert results["score"] == 2

    def test_a_letter_never_replaces_the_work(self, cli, tmp_path):
        (tmp_path / "a").write_text(RIGHT)
        (tmp_path / "a.txt").symlink_to("a")
        assert "would be lost" in cli("check eight-points --code a --feedback . --force", status=2).err


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--code absent.py", "There is no"),
        ("--code a --python no-such-python", "cannot start"),
        pytest.param("--code a --python true", "does not run as Python", marks=pytest.mark.posix),
        ("--code a --program b", "cannot go with"),
        ("--code a --data-name b", "goes with --program"),
        ("--code a --no-sandbox", "goes with --submissions"),
        ("--code a --out-of 0", "above 0"),
        ("--program a --data-name ../b", "inside the working folder"),
        ("--submissions . --program a --call b", "cannot go with --program"),
        ("--submissions . --format gradescope", "one student"),
    ],
)
def test_bad_options(cli, options, message):
    assert message in cli(f"check and {options}", status=2, a=RIGHT).err
