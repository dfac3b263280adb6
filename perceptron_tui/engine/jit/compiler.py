"""Compiling the loop and a learner with numba. Importing numba takes time, so only a long run imports this module."""

import hashlib
import inspect
import threading
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numba
from numba.core import event
from numba.core.registry import cpu_target
from numba.extending import register_jitable

from perceptron_tui.engine.jit.cache import enable_caching
from perceptron_tui.engine.jit.variants import Variant
from perceptron_tui.engine.loop import Loop, loop_for
from perceptron_tui.model.scalar import SCALAR_FUNCTIONS, RuleFunctions, Treatment

_PACKAGE = Path(__file__).parents[2]
# The loop allocates nothing, and counting references to each row would double its time.
_OPTIONS = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}
_registered: set[Callable[..., Any]] = set()
_compiling = threading.Lock()


class _OptimizingOnce(event.Listener):  # type: ignore[misc]
    """numba optimizes a function anew inside each of its callers, and most of that work is lost.

    So this sets numba's options for each function in turn. The whole loop gets the user's level of optimization, as
    does a function with long loops, which is also the only kind that is vectorized. The others get a light one.
    """

    def __init__(self) -> None:
        self._config: Any = numba.config
        self._outer: list[tuple[Any, int]] = []

    def on_start(self, started: Any) -> None:
        self._outer.append((self._config.OPT, self._config.LOOP_VECTORIZE))
        level, may_vectorize = self._outer[0]
        has_long_loops = SCALAR_FUNCTIONS.get(started.data["dispatcher"].py_func, Treatment()).has_long_loops
        self._config.OPT = level if has_long_loops or len(self._outer) == 1 else min(level, 1)
        self._config.LOOP_VECTORIZE = may_vectorize if has_long_loops else 0

    def on_end(self, ended: Any) -> None:
        self._config.OPT, self._config.LOOP_VECTORIZE = self._outer.pop()


def compile_loop(variant: Variant, arguments: tuple[Any, ...]) -> Loop:
    """The loop for arguments of these types. It is cached on disk where that is possible."""
    with _compiling:
        code = variant.functions()
        entry = loop_for(code, variant.branches)
        for function in list(SCALAR_FUNCTIONS.keys() - _registered):
            fastmath = {"reassoc", "contract"} if SCALAR_FUNCTIONS[function].adds_in_any_order else False
            register_jitable(forceinline=True, fastmath=fastmath, **_OPTIONS)(function)
            _registered.add(function)
        signature = tuple(map(numba.typeof, arguments))
        entry.__qualname__ = f"loop_{_fingerprint(code, (variant.branches, *signature))}"  # It names the cache file.
        compiled = numba.njit(entry, nogil=True, **_OPTIONS)
        enable_caching(compiled)
        with event.install_listener("numba:compile", _OptimizingOnce()):
            compiled.compile(signature)
        compiled.disable_compile()  # Other types would share this one's cache file.
        return compiled  # type: ignore[no-any-return]


def _fingerprint(code: RuleFunctions, signature: tuple[Any, ...]) -> str:
    """A digest of all that decides the machine code."""
    parts = [part for function in code for part in _with_closure(function)]
    files = {Path(inspect.getfile(part)) for part in parts if inspect.isfunction(part)}
    files |= {path for folder in ("model", "engine", "learners") for path in (_PACKAGE / folder).rglob("*.py")}
    names = [f"{part.__module__}.{part.__qualname__}" if inspect.isfunction(part) else repr(part) for part in parts]
    machine = cpu_target.target_context.codegen().magic_tuple()
    digest = hashlib.sha256(repr((names, signature, numba.__version__, machine)).encode())
    for path in sorted(files):
        digest.update(path.read_bytes())
    return digest.hexdigest()[:24]


def _with_closure(value: Any) -> Iterator[Any]:
    yield value
    for cell in getattr(value, "__closure__", None) or ():
        yield from _with_closure(cell.cell_contents)
