"""A grammar and settings as bytes for another machine, plug-ins included.

A plug-in's functions go by value, with the data that they hold. Its source goes too, with that of the
modules that it imports from beside itself, for whatever can be found only by name.
"""

import ast
import importlib
import pickle
import sys
from functools import lru_cache
from pathlib import Path
from tempfile import TemporaryDirectory

from synth.base.errors import SynthError
from synth.base.files import read_text
from synth.base.writing import write
from synth.language.grammar import Grammar
from synth.language.plugins import MODULE_PREFIX
from synth.solving.strategy import Settings


class Packer:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._latest: tuple[Grammar, bytes] | None = None

    def __call__(self, grammar: Grammar) -> bytes:
        import cloudpickle

        if self._latest is None or self._latest[0] is not grammar:
            sources = _sources()
            for name in set(map(_module_of, sources)) & sys.modules.keys():
                cloudpickle.register_pickle_by_value(sys.modules[name])
            try:
                self._latest = grammar, pickle.dumps((sources, cloudpickle.dumps((grammar, self._settings))))
            except (TypeError, pickle.PicklingError) as error:
                raise SynthError(
                    f"a plug-in holds something that cannot be sent to a worker: {error}"
                ) from None
        return self._latest[1]


def loaded_plugins() -> dict[str, Path]:
    """Their files, by the names of their modules."""
    return {n: Path(str(m.__file__)) for n, m in list(sys.modules.items()) if n.startswith(MODULE_PREFIX)}


def _sources() -> dict[str, str]:
    """Each file's text, by the path that it is imported from."""
    plugins = loaded_plugins()
    waiting, sources = [(f"{name}.py", file, file.parent) for name, file in plugins.items()], {}
    for key, file, folder in waiting:
        if key not in sources:
            sources[key] = read_text(file)
            for module in _imported(sources[key]) - {"synth", *sys.stdlib_module_names}:
                files = [*folder.glob(f"{module}.py"), *folder.glob(f"{module}/**/*.py")]
                waiting += [(path.relative_to(folder).as_posix(), path, folder) for path in files]
    return sources


def _imported(text: str) -> set[str]:
    parts = list(ast.walk(ast.parse(text)))
    modules = [alias.name for part in parts if isinstance(part, ast.Import) for alias in part.names]
    modules += [part.module for part in parts if isinstance(part, ast.ImportFrom) and part.module]
    return {module.partition(".")[0] for module in modules}


def _module_of(path: str) -> str:
    return path.partition("/")[0].removesuffix(".py")


@lru_cache(1)
def _unpacked(packed: bytes) -> tuple[tuple[Grammar, Settings], object]:
    """With the folder of sources, which lasts for as long as this is remembered."""
    sources, content = pickle.loads(packed)
    folder, modules = TemporaryDirectory(prefix=MODULE_PREFIX), set(map(_module_of, sources))
    for path, text in sources.items():
        write(Path(folder.name, path), text)
    for stale in [name for name in sys.modules if name.partition(".")[0] in modules]:
        del sys.modules[stale]
    sys.path[:] = [folder.name, *(entry for entry in sys.path if MODULE_PREFIX not in entry)]
    importlib.invalidate_caches()
    return pickle.loads(content), folder


def unpacked(packed: bytes) -> tuple[Grammar, Settings]:
    return _unpacked(packed)[0]
