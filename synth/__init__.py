"""Find short programs from examples."""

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
from synth.domains.graphs.graph import Graph
from synth.formats.results import result_to_json
from synth.solving.result import Result
from synth.systems.imitate.world import World
from synth.version import VERSION

__version__ = VERSION

__all__ = [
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
