"""Find the abstraction that most shortens some programs, and rewrite programs with it."""

from synth.library.abstraction.api import best_abstraction, expand, rewrite
from synth.library.abstraction.model import Abstraction, Costs

__all__ = ["Abstraction", "Costs", "best_abstraction", "expand", "rewrite"]
