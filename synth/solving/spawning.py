"""Work for this machine's worker processes. One that is spawned inherits nothing, so it is sent all."""

import io
import pickle
import sys
from functools import lru_cache, partial
from pathlib import Path
from typing import Any

from synth.language.plugins import plugin_values
from synth.search import executor
from synth.search.executor import Work
from synth.solving.packing import loaded_plugins


def for_workers(work: Work) -> Work | None:
    """None if it holds something that cannot be sent, so that it has to be done in this process."""
    if executor.FORKS:
        return work
    import cloudpickle

    try:
        return partial(_call, tuple(loaded_plugins().items()), cloudpickle.dumps(work))
    except Exception:  # a plug-in's objects may raise anything
        return None


def _call(plugins: tuple[tuple[str, Path], ...], packed: bytes, *arguments: Any) -> Any:
    return _unpacked(plugins, packed)(*arguments)


@lru_cache(1)
def _unpacked(plugins: tuple[tuple[str, Path], ...], packed: bytes) -> Any:
    files = dict(plugins)

    class Unpickler(pickle.Unpickler):
        def find_class(self, module: str, name: str) -> Any:
            if module in files and module not in sys.modules:  # `import` cannot find a plug-in
                plugin_values(files[module])
            return super().find_class(module, name)

    return Unpickler(io.BytesIO(packed)).load()
