"""The whole command and `fit`, beside scikit-learn and mlpack, on tables whose sizes are drawn anew at each run.

Fixed tables invite tuning for just those. Set SEED to draw the same again. This needs `pip install mlpack`.
"""

import os
import statistics
import subprocess
import sys
import tempfile
import warnings
from functools import partial
from importlib.util import find_spec
from pathlib import Path

import numpy as np
from scipy.sparse import csr_matrix
from sklearn.datasets import dump_svmlight_file
from sklearn.linear_model import Perceptron

from benchmarks.timing import best_of, heading, ms, row, timed
from perceptron_tui import fit

COMMAND = Path(sys.executable).with_name("perceptron-tui")
SEED = int(os.environ.get("SEED") or np.random.default_rng().integers(10_000))
random = np.random.default_rng(SEED)

# A peer's script is one way to read and one way to train. Its arguments are the file and the epochs.
READING = {
    ".csv": "import pandas; t = pandas.read_csv(sys.argv[1], header=None).to_numpy(float); "
    "x, y = t[:, :-1], t[:, -1].astype(int)",
    ".svm": "from sklearn.datasets import load_svmlight_file; x, y = load_svmlight_file(sys.argv[1]); "
    "x.indices, x.indptr = x.indices.astype('int32'), x.indptr.astype('int32')",
    ".txt": "from sklearn.feature_extraction.text import CountVectorizer; "
    r"y, lines = zip(*(line.split('\t') for line in open(sys.argv[1]))); "
    r"x = CountVectorizer(token_pattern=r'\w+').fit_transform(lines)",
}
TRAINING = {
    "scikit-learn": "from sklearn.linear_model import Perceptron; "
    "Perceptron(max_iter=int(sys.argv[2]), tol=None, shuffle=False).fit(x, y).score(x, y)",
    "mlpack": "import mlpack; mlpack.perceptron(training=x, labels=y, test=x, max_iterations=int(sys.argv[2]))",
}


def dense_table(rows, features, classes, pixels=False):
    """The classes come from noisy linear scores. Pixels are whole numbers, and four in five are 0."""
    shape = round(rows * random.uniform(0.8, 1.25)), features
    x = np.where(random.random(shape) < 0.2, random.integers(1, 256, shape), 0) if pixels else random.normal(size=shape)
    scores = (x - x.mean(axis=0)) @ random.normal(size=(features, classes))
    return x, random.normal(scores, 0.3 * scores.std()).argmax(axis=1)


def word_counts(rows, features, length=80):
    """As in real text, a few words are very common and most are rare. One label in twenty is flipped."""
    rows = round(rows * random.uniform(0.8, 1.25))
    words = np.fmod(5 * random.pareto(0.6, rows * length), features).astype(np.int32)
    x = csr_matrix((np.ones(len(words)), words, np.arange(rows + 1, dtype=np.int32) * length), (rows, features))
    x.sum_duplicates()
    return x, (x @ random.normal(size=features) > 0) != (random.random(rows) < 0.05)


def written(path, table):
    x, y = table
    if path.suffix == ".csv":
        np.savetxt(path, np.column_stack(table), fmt="%.6g", delimiter=",")
    elif path.suffix == ".svm":
        dump_svmlight_file(x, y, str(path), zero_based=False)
    else:
        sentences = (" ".join(f"w{j}" for j in words) for words in np.split(x.indices, x.indptr[1:-1]))
        path.write_text("".join(f"{label:d}\t{text}\n" for label, text in zip(y.tolist(), sentences, strict=True)))
    return path


def process(*arguments, **environment):
    command = list(map(str, arguments))
    return partial(subprocess.run, command, check=True, capture_output=True, env=os.environ | environment)


def summary(ratios):
    print()
    for peer, each in ratios.items():
        print(f"Against {peer}: geometric mean {statistics.geometric_mean(each):.2f}, least {min(each):.2f}.")


def commands(folder):
    heading("Table", "Epochs", "`train`", "Times as fast as a scikit-learn script", "As an mlpack script")
    ratios = {peer: [] for peer in TRAINING}
    for name, table, epochs in (
        ("small.csv", dense_table(570, 30, 2), 1000),
        ("medium.csv", dense_table(1800, 64, 10, pixels=True), 100),
        ("large.csv", dense_table(20_000, 784, 10, pixels=True), 5),
        ("large.csv", dense_table(20_000, 784, 10, pixels=True), 50),
        ("words.svm", word_counts(20_000, 50_000), 10),
        ("sentences.txt", word_counts(8000, 20_000, length=25), 10),
    ):
        path = written(folder / name, table)
        ours, _ = best_of(3, process(COMMAND, "train", path, "--epochs", epochs, "--stop", "limit"))
        cells = []
        for peer in TRAINING if path.suffix == ".csv" else ["scikit-learn"]:
            script = f"import sys; {READING[path.suffix]}; {TRAINING[peer]}"
            ratios[peer].append(best_of(3, process(sys.executable, "-c", script, path, epochs))[0] / ours)
            cells.append(f"{ratios[peer][-1]:.2f}")
        row(f"{name}, {size_of(*table)}", epochs, ms(ours), *[*cells, ""][:2])
    summary(ratios)


def size_of(x, y):
    return f"{x.shape[0]:,} x {x.shape[1]:,} x {len(np.unique(y))}"


def against_scikit_learn(x, y, epochs, bias=True):
    """Our time, and how many times as long theirs is. Both come to the same weights."""
    peer = Perceptron(max_iter=epochs, tol=None, shuffle=False, fit_intercept=bias)
    ours, result = best_of(5, partial(fit, x, y, preset="scikit-learn", epochs=epochs, bias_input=int(bias)))
    theirs, _ = best_of(5, partial(peer.fit, x, y))
    assert np.allclose(result.weights, peer.coef_)
    return ours, theirs / ours


def dense_fits():
    import mlpack

    heading("Rows x features x classes", "Epochs", "`fit`", "Times as fast as scikit-learn", "As mlpack")
    ratios = {"scikit-learn": [], "mlpack": []}
    for *shape, epochs in (
        (100, 2, 2, 10_000),
        (100_000, 2, 2, 5),
        (100_000, 50, 2, 5),
        (150, 4, 3, 3000),
        (1800, 64, 10, 20),
        (20_000, 784, 10, 3),
    ):
        x, y = dense_table(*shape)
        ratios["scikit-learn"].append(against_scikit_learn(x, y, epochs)[1])
        ours, _ = best_of(5, partial(fit, x, y, epochs=epochs, stop="limit"))
        theirs, _ = best_of(5, partial(mlpack.perceptron, training=x, labels=y, max_iterations=epochs))
        ratios["mlpack"].append(theirs / ours)
        row(size_of(x, y), f"{epochs:,}", ms(ours), *(f"{each[-1]:.2f}" for each in ratios.values()))
    summary(ratios)


def sparse_fits():
    """scikit-learn slows the bias on sparse rows, so both go without one."""
    heading("Sparse rows x features x classes", "Epochs", "`fit`", "Times as fast as scikit-learn")
    for x, y in (word_counts(8000, 15_000), word_counts(50_000, 200_000)):
        ours, ratio = against_scikit_learn(x, y, 20, bias=False)
        row(size_of(x, y), 20, ms(ours), f"{ratio:.2f}")


def first_compiles(folder):
    """Importing the peers is a yardstick that is as slow as the machine."""
    heading("Run", "What an empty cache adds", "Times as fast as importing pandas and scikit-learn")
    importing, _ = best_of(3, process(sys.executable, "-c", "import pandas, sklearn.linear_model"))
    path = written(folder / "medium.csv", dense_table(1800, 64, 10, pixels=True))
    for name, arguments in (
        ("Two classes", [path, "--positive", 0]),
        ("Ten classes", [path, "--epochs", 100]),
        ("A network", ["spiral", "--preset", "network"]),
    ):
        train = process(COMMAND, "train", *arguments, NUMBA_CACHE_DIR=tempfile.mkdtemp(dir=folder))
        added = timed(train)[0] - best_of(3, train)[0]
        row(name, f"{added:.1f} s", f"{importing / added:.2f}")


def main():
    if not find_spec("mlpack"):
        print("This needs mlpack: pip install mlpack")
        return
    warnings.simplefilter("ignore")
    print(f"SEED={SEED}")
    with tempfile.TemporaryDirectory() as folder:
        commands(Path(folder))
        dense_fits()
        sparse_fits()
        first_compiles(Path(folder))
