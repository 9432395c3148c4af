"""Find short programs from examples."""

from importlib import import_module
from typing import TYPE_CHECKING

from synth.version import VERSION

__version__ = VERSION

__all__ = [
    "BitVector",
    "Domain",
    "Graph",
    "Primitive",
    "Result",
    "SynthError",
    "Task",
    "ValueType",
    "World",
    "compress",
    "from_networkx",
    "learn",
    "read_results",
    "read_tasks",
    "result_to_json",
    "rules",
    "run",
    "solve",
    "to_networkx",
    "to_python",
]

# Each name is imported when it is first used, so that a command loads only what it needs.
if TYPE_CHECKING:
    from synth.api import (
        compress,
        from_networkx,
        learn,
        read_results,
        read_tasks,
        run,
        solve,
        to_networkx,
        to_python,
    )
    from synth.base import rules
    from synth.base.domain import Domain, Primitive
    from synth.base.errors import SynthError
    from synth.base.task import Task
    from synth.base.values import ValueType
    from synth.domains.bitvectors.values import BitVector
    from synth.domains.graphs.graph import Graph
    from synth.formats.results import result_to_json
    from synth.solving.result import Result
    from synth.systems.imitate.world import World
else:
    _HOMES = {  # of those that are not in api.py
        "BitVector": "domains.bitvectors.values",
        "Domain": "base.domain",
        "Graph": "domains.graphs.graph",
        "Primitive": "base.domain",
        "Result": "solving.result",
        "SynthError": "base.errors",
        "Task": "base.task",
        "ValueType": "base.values",
        "World": "systems.imitate.world",
        "result_to_json": "formats.results",
    }

    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module 'synth' has no attribute {name!r}")
        if name == "rules":
            found = import_module("synth.base.rules")
        else:
            found = getattr(import_module(f"synth.{_HOMES.get(name, 'api')}"), name)
        globals()[name] = found
        return found

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})
