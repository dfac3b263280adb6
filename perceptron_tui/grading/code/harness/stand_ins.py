"""What takes the place of an import that is missing, slow, or only for show."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from importlib import import_module
from typing import Any

_DRAWING_PACKAGES = {"matplotlib", "mpl_toolkits", "seaborn", "plotly", "IPython", "ipywidgets"}


def stand_in_for(package: str, imported_name: str) -> Any:
    """Plots and progress bars do nothing here, so their packages need not be installed. Others give None."""
    if package == "tqdm":
        return getattr(Progress(), imported_name)
    return Inert() if package in _DRAWING_PACKAGES else None


class Missing:
    """Stands for an import or a definition that failed, and raises its error once it is used."""

    def __init__(self, error: Exception, is_definition: bool = False) -> None:
        self.error, self.is_definition = error, is_definition

    def __getattr__(self, name: str) -> Any:
        raise AttributeError(name) if name.startswith("__") else self.error

    def __call__(self, *arguments: object, **keywords: object) -> Any:
        raise self.error

    def __mro_entries__(self, bases: object) -> Any:
        raise self.error


class LateImport:
    """Stands for a module, which is imported once it is used."""

    def __init__(self, imported: str, bound: str) -> None:
        self.__names = imported, bound

    def __getattr__(self, name: str) -> Any:
        imported, bound = self.__names
        with suppress(ImportError):
            import_module(imported)
        value = getattr(import_module(bound), name)
        setattr(self, name, value)
        return value


class Inert:
    """Stands for a plotting library and all that it returns, so that a plot inside the training does nothing."""

    def __getattr__(self, name: str) -> "Inert":
        if name.startswith("__"):
            raise AttributeError(name)
        return self

    def __call__(self, *arguments: Any, **keywords: Any) -> "Inert":
        return self

    def __getitem__(self, key: object) -> "Inert":
        return self

    def __setitem__(self, key: object, value: object) -> None:
        pass

    def __iter__(self) -> Iterator[Any]:
        return iter([self, self])  # As in "figure, axes = plt.subplots()".

    def __enter__(self) -> "Inert":
        return self

    def __exit__(self, *details: object) -> None:
        pass


class Progress(Inert):
    """Stands for tqdm: the package, its bars and their methods. A bar yields the items that it was given."""

    def __init__(self, items: Iterable[Any] = ()) -> None:
        self._items = items

    def __call__(self, iterable: Any = (), *arguments: Any, **keywords: Any) -> "Progress":
        return Progress(iterable)

    def __iter__(self) -> Iterator[Any]:
        return iter(self._items)

    def trange(self, *limits: int, **keywords: Any) -> "Progress":
        return Progress(range(*limits))
