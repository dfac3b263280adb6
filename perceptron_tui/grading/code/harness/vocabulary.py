"""The usual names of parameters, of weights and of the functions that train."""

import re


def words_in(name: str) -> list[str]:
    """The words of `self.dataMat_1` are self, data and mat."""
    return [word.lower() for word in re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[^\W\dA-Z_]+", name)]


def _has_word(name: str, pattern: str) -> bool:
    return any(re.fullmatch(pattern, word) for word in words_in(name))


_WEIGHTS = r"ws?|\w*weights?|wts?|wgts?|wei|coeff?s?|coefficients?|betas?|params|parameters|pesos?|poids|gewichte|omega"
_BIAS = r"bs?|bias|biases|intercept|offset|sesgo|biais|vies"
_THRESHOLD = r"thresh\w*|umbral|limiar|seuil"
_THETA = r"thetas?|th|θ"
_INPUTS = r"features?|feats?|inputs?|dims?|dimensions?|attributes|entradas"
_COUNT = r"n|no|nb|nr|num|number"
_ROWS = r"xs?|x(?:train|data|mat|arr)|trainx|features?|inputs?|entradas|amostras"
_TABLE = r"data|datas|dataset|samples?|points|pts|rows|examples|instances|patterns|table|matrix|train|training|trainset"
_LABELS = (
    r"ys?|yd|y(?:train|data|mat|arr)|trainy|labels?|targets?|outputs?|class|classes|desired|expected|saidas|salidas"
)

# The first role that fits a parameter's words, joined by blanks, is its role.
_ROLES = {
    "off": r"(?:\w+ )*(?:verbose|verbosity|debug|plot|show|draw|display|print|visuali[sz]e|animate)(?: \w+)*",
    "file": r"(?:\w+ )*(?:file|filename|outfile|fname|path)(?: name)?",
    "seed": r"(?:\w+ )*seed|random state",
    "rate": r"(?:\w+ )*(?:\w*rate|lr|eta|taxa|tasa|alpha|alfa)(?: \w+)*|step size|stepsize|learning \w+|step|η|α|mu",
    "epochs": r".*(?:epoch|epoca|iter|passes|loops|rounds|steps|cycles|times).*|max ?(?:it|t|pass|updates?|\w*step)"
    r"|ne|(?:n|num) ?(?:ep|it|update)s?",
    "features": rf"(?:{_COUNT}) ?(?:of )?(?:{_INPUTS}|weights|in)|(?:{_INPUTS}) (?:{_COUNT}|size|dim\w*|len\w*|count)"
    r"|dims?|dimensions?|size|in (?:features|dim|size)",
    "samples": rf"(?:{_COUNT}) ?(?:of )?(?:samples?|rows|points|examples)",
    "classes": rf"(?:{_COUNT}) ?(?:of )?(?:class|classes|labels)",
    "weights": rf"(?:\w+ )?(?:{_WEIGHTS}|{_THETA})(?: (?:init\w*|start|vec\w*))?",
    "bias": rf"(?:(?:init\w*|start\w*) )?(?:{_BIAS})(?: (?:init\w*|start))?",
    "labels": rf"(?:\w+ )*(?:{_LABELS})(?: \w+)*",
    "rows": rf"(?:\w+ )*(?:{_ROWS}|{_TABLE})(?: \w+)*",
}

_TRAINS = r"fit\w*|train\w*|learn\w*|per[cs]e?pt\w*|pla|pocket|adaline|sgd|descent|trein\w*|entren\w*|apprend\w*"
_OTHER_LEARNERS = r"hebb\w*|adaline|delta|lms|logistic|logreg|regression|svm|pegasos|knn|bayes|mlp|winnow"
_VARIANTS = {
    "pocket": r"pocket\w*",
    "average": r"averag\w*|avg",
    "vote": r"vot(?:e|ed|ing)",
    "kernel": r"dual\w*|kernel\w*",
    "batch": r"batch",
    "margin": r"margin",
    "several classes": r"multi|multiclass|ovr|ova",
    "no bias": r"without|nobias",
    "another rule": _OTHER_LEARNERS,
}
_PREPARES = r"main|load\w*|read|parse|prepare|preprocess\w*|data\w*"
_DRAWS = r"plot\w*|draw\w*|show|display|visuali[sz]\w*|animat\w*"
_HELPS = (
    rf"{_DRAWS}|print|predict\w*|classify|test\w*|eval\w*|valid\w*|cross"
    r"|acc|accuracy|score|loss|cost|errors?|misclassified|mistakes|check|split|shuffle|load\w*|read|generate|gen"
    r"|normali[sz]e|standardi[sz]e|scale|preprocess\w*|sign|activat\w*|sigmoid|dot|output|forward|init\w*|main"
)
_IS_NO_ANSWER = (
    r"init\w*|start|delta|d|dw|db|grad\w*|old|prev\w*|rate|decay|updates?|changes?|use|fit|has|true|target|input"
)
_IS_HISTORY = r"hist\w*|list|all|trace|log|path|records?"
_IS_MEASURE = (
    r"err\w*|loss\w*|costs?|count\w*|cnt|acc\w*|epochs?|it|iter\w*|steps?|mistakes?|miss?\w*|wrong|times?|eta|lr|n|num"
    r"|converge\w*|pred\w*|labels?|[xy]|margin|scores?|passes|rounds?|success|flag"
)


def role_of_parameter(name: str) -> str | None:
    words = " ".join(words_in(name))
    return next((role for role, pattern in _ROLES.items() if re.fullmatch(pattern, words)), None)


def is_for_testing(parameter: str) -> bool:
    return _has_word(parameter, r"[xy]?test[xy]?|testing|val|valid\w*|dev")


def is_named_as_table(parameter: str) -> bool:
    return _has_word(parameter, _TABLE)


def is_named_as_trainer(function: str) -> bool:
    return _has_word(function, _TRAINS)


def variants_in(function: str) -> set[str]:
    """What a name such as `averaged_perceptron` says of how the code differs from the plain perceptron."""
    return {variant for variant, pattern in _VARIANTS.items() if _has_word(function, pattern)}


def is_named_as_step(function: str) -> bool:
    return _has_word(function, r"step|epoch|pass|update|iteration|once")


def is_named_as_drawing(function: str) -> bool:
    return _has_word(function, _DRAWS) and is_named_as_helper(function)


def is_named_as_preparing_data(function: str) -> bool:
    return _has_word(function, _PREPARES) and not is_named_as_trainer(function)


def is_named_as_prediction(variable: str) -> bool:
    return _has_word(variable, r"y?pred\w*|y?hat|out\w*|guess\w*|est\w*")


def is_named_as_helper(function: str) -> bool:
    """ "train_and_plot" is no helper, but "plot_perceptron" and "train_test_split" are."""
    return _has_word(function, _HELPS) and words_in(function)[:2] not in (["train", "and"], ["fit", "and"])


def kind_of_value(name: str) -> str:
    """What a returned value or an attribute is, by its name.

    The kinds are weights, alphas, theta, bias, threshold, history, other and unknown.
    """
    if _has_word(name, _IS_NO_ANSWER):
        return "other"
    kinds = {"weights": _WEIGHTS, "bias": _BIAS, "theta": _THETA, "threshold": _THRESHOLD, "alphas": "alphas?|α"}
    kind = next((kind for kind, pattern in kinds.items() if _has_word(name, pattern)), None)
    if _has_word(name, _IS_HISTORY):
        return "history" if kind in ("weights", "theta", None) and not _has_word(name, _IS_MEASURE) else "other"
    return kind or ("other" if _has_word(name, _IS_MEASURE) else "unknown")
